package simdb

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/similarity"
)

// dealt is a collection in one database, and again in some shards.
type dealt struct {
	*testing.T
	whole   *DB
	shards  []*DB
	records []graph.Record

	beforeRecords func() // is called ahead of the last round
}

func (d *dealt) must(err error) {
	if d.Helper(); err != nil {
		d.Fatal(err)
	}
}

func (d *dealt) open(records []graph.Record) *DB {
	db, err := Open(d.TempDir(), nil)
	d.must(err)
	d.Cleanup(func() { db.Close() })
	d.must(db.Put(d.Context(), records...))
	return db
}

func deal(t *testing.T, n, shards int) *dealt {
	d, parts, random := &dealt{T: t}, make([][]graph.Record, shards), rand.New(rand.NewPCG(1, 0))
	for i := range n {
		smiles := "C"
		for range 3 + random.IntN(4) {
			smiles += []string{"C", "O", "N", "C(=O)", "C(C)", "c1ccccc1", "C(F)", "S"}[random.IntN(8)]
		}
		r, err := graphio.ParseSMILES(smiles, nil)
		d.must(err)
		r.ID, r.Props = fmt.Sprint("m", i), map[string]string{"lot": fmt.Sprint(i % 50)}
		d.records, parts[i%shards] = append(d.records, r), append(parts[i%shards], r)
	}
	d.whole = d.open(d.records)
	for _, part := range parts {
		d.shards = append(d.shards, d.open(part))
	}
	return d
}

func (d *dealt) gather(g *graph.Graph, o SearchOptions) (*Result, error) {
	sizes := slices.Repeat([]int{len(d.records) / len(d.shards)}, len(d.shards))
	return clusterHooks{}.Gather(d.Context(), d.shards[0], g, o, sizes, true, func(ctx context.Context, o SearchOptions, demands []*plan.Demand) ([][]Row, error) {
		if d.beforeRecords != nil && slices.ContainsFunc(demands, func(d *plan.Demand) bool { return d != nil && d.Hits != nil }) {
			d.beforeRecords()
		}
		answers := make([][]Row, len(demands))
		for i, demand := range demands {
			if demand == nil {
				continue
			} else if err := (clusterHooks{}).Supply(ctx, d.shards[i], g, o, demand, func(row Row) error { answers[i] = append(answers[i], row); return nil }); err != nil {
				return nil, err
			}
		}
		return answers, nil
	})
}

func TestGatheredSearchesAreThoseOfOneDatabase(t *testing.T) {
	defer func(usual int) { commonHits = usual }(commonHits)
	commonHits = 0 // so that the shards test a common core lazily
	d := deal(t, 4000, 8)
	costs, err := similarity.ParseCosts("node-insert=0.25,node-relabel=1.5")
	d.must(err)
	hits := func(r *Result) (list []float64) { // ties may go either way
		for _, h := range r.Hits {
			if stored, err := d.whole.Get(t.Context(), h.ID); err != nil || VersionOf(stored) != VersionOf(h.Record) || len(h.Mapping) == 0 {
				t.Errorf("the hit %+v lacks its record or its mapping", h)
			}
			list = append(list, h.Distance)
		}
		return list
	}
	for _, o := range []SearchOptions{
		{}, {K: 400}, {Costs: costs}, {Timeout: time.Hour, Exclude: []string{"m0", "m1", "m2"}}, {K: 3, Within: new(4)},
		{Where: "lot < 25"}, {Where: "lot = 7", K: 100}, {Contains: "C=O"},
	} {
		alone, gathered := 0, 0
		for _, q := range d.records[:3] {
			want, err := d.whole.Search(t.Context(), q.Graph, &o)
			d.must(err)
			got, err := d.gather(q.Graph, o)
			d.must(err)
			if !slices.Equal(hits(got), hits(want)) || got.Incomplete || len(got.Hits) == 0 {
				t.Errorf("%+v: the hits are %.500s, want %.500s", o, fmt.Sprint(hits(got)), fmt.Sprint(hits(want)))
			}
			if o.Where != "" && (got.Stages[0].Name != "filter" || got.Stages[0].Out != want.Stages[0].Out) {
				t.Errorf("%+v: the first stage is %+v, want %+v", o, got.Stages[0], want.Stages[0])
			}
			alone, gathered = alone+want.Stages[len(want.Stages)-1].In, gathered+got.Stages[len(got.Stages)-1].In
		}
		if 2*gathered > 3*alone {
			t.Errorf("%+v: the solver met %d candidates, and in one database %d", o, gathered, alone)
		}
	}

	if r, err := d.gather(d.records[0].Graph, SearchOptions{Timeout: time.Nanosecond, Where: "lot > 3"}); err != nil || !r.Incomplete {
		t.Errorf("with no time: got %+v, %v", r, err)
	}
	if r, err := d.gather(d.records[0].Graph, SearchOptions{K: len(d.records)}); r != nil || err != nil {
		t.Errorf("a search for all that the shards were last known to hold: got a result, or the error %v", err)
	}
}

func TestAGatheredSearchNoticesAWriteToAHit(t *testing.T) {
	d := deal(t, 100, 2)
	for i, write := range []func(db *DB, r graph.Record) error{
		func(db *DB, r graph.Record) error { return db.Delete(t.Context(), r.ID) },
		func(db *DB, r graph.Record) error { r.Graph = d.records[99].Graph; return db.Put(t.Context(), r) },
		func(db *DB, r graph.Record) error {
			return db.Update(t.Context(), Change{ID: r.ID, Set: map[string]string{"lot": "99"}})
		},
	} {
		d.beforeRecords = func() { d.must(write(d.shards[i%2], d.records[i])) }
		if _, err := d.gather(d.records[i].Graph, SearchOptions{Where: "lot < 50"}); !errors.Is(err, errChanged) {
			t.Errorf("write %d: got the error %v", i, err)
		}
	}
}
