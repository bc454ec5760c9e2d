package builtin_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "molecules")
	defer os.RemoveAll(dir)
	db, err := simdb.Open(dir, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if err := db.ImportModel(ctx, builtin.Model(), nil); err != nil {
		log.Fatal(err)
	}
	stats, _ := db.Stats(ctx)
	fmt.Println(stats.Model.Costs, stats.Model.EmbeddingBytes)
	// Output: unit 128
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSize(t *testing.T) {
	if size, _ := io.Copy(io.Discard, builtin.Model()); size > 500_000 {
		t.Errorf("the model has %d bytes", size)
	}
}

// molecules returns n chains of random groups.
func molecules(t *testing.T, n int) (records []graph.Record) {
	groups := []string{"C", "N", "O", "C(=O)N", "C(C)", "c1ccc(cc1)", "c1cc(ncc1)", "C1CCN(CC1)", "c1ccc(s1)", "S(=O)(=O)", "C(F)(F)", "c1c(Cl)cccc1"}
	random := graphtest.Rand(1)
	for i := range n {
		smiles := "C"
		for range 4 + random.IntN(3) {
			smiles += groups[random.IntN(len(groups))]
		}
		r, err := graphio.ParseSMILES(smiles+"C", nil)
		must(t, err)
		records = append(records, graph.Record{ID: fmt.Sprint(i), Graph: r.Graph})
	}
	return records
}

// stored returns a database of some records, and a function that searches it.
func stored(t *testing.T, records []graph.Record) (*simdb.DB, func(graph.Record, simdb.Mode) *simdb.Result) {
	db, err := simdb.Open(t.TempDir(), nil)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	must(t, db.Put(t.Context(), records...))
	return db, func(q graph.Record, mode simdb.Mode) *simdb.Result {
		r, err := db.Search(t.Context(), q.Graph, &simdb.SearchOptions{Mode: mode})
		must(t, err)
		return r
	}
}

func TestItGuidesSearchesAndTouchesNoProof(t *testing.T) {
	const queries = 30
	records := molecules(t, 5000+queries)
	db, search := stored(t, records[queries:])
	must(t, db.ImportModel(t.Context(), builtin.Model(), nil))
	recalls, guided, estimateError := make(map[simdb.Mode]float64), 0, 0.0
	for _, q := range records[:queries] {
		distances, found := make(map[string]int), make(map[simdb.Mode][]string)
		for _, mode := range []simdb.Mode{simdb.Exact, simdb.Refined, simdb.Fast, simdb.WL} {
			r := search(q, mode)
			for _, hit := range r.Hits {
				d := similarity.Distance(t.Context(), q.Graph, hit.Graph, nil).Upper
				if r.HasBounds && (d < hit.Lower || d > hit.Upper) || slices.Contains(found[mode], hit.ID) {
					t.Errorf("%s: the hit %s at %d is repeated, or has the bounds %d and %d", mode, hit.ID, d, hit.Lower, hit.Upper)
				}
				if distances[hit.ID], found[mode] = d, append(found[mode], hit.ID); mode == simdb.Fast {
					estimateError += math.Abs(hit.Distance-float64(d)) / 10 / queries
				}
			}
			if r.MissChance != nil {
				if guided++; mode != simdb.Refined || !(*r.MissChance >= 0 && *r.MissChance < 1) {
					t.Errorf("%s gave a chance of %v", mode, *r.MissChance)
				}
			}
		}
		for mode, ids := range found {
			recalls[mode] += recall.At(10, ids, distances) / queries
		}
	}
	if guided < queries-2 || recalls[simdb.Exact] < 0.9999 || recalls[simdb.Refined] < 0.98 || recalls[simdb.Fast] < recalls[simdb.WL]+0.1 || estimateError > 1.5 {
		t.Errorf("%d searches were guided; the recalls are %v, and estimates are off by %.2f", guided, recalls, estimateError)
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := search(records[0], simdb.Refined).Hits
	if runtime.GOMAXPROCS(4); !reflect.DeepEqual(search(records[0], simdb.Refined).Hits, alone) {
		t.Error("the hits depend on the number of cores")
	}
}

func TestASearchDropsItAmongStrangeGraphs(t *testing.T) {
	t.Run("no label known", func(t *testing.T) { checkDropped(t, 1) })
	t.Run("enough known to try it", func(t *testing.T) { checkDropped(t, 3) })
}

// checkDropped gives one node in so many a label that no molecule has.
func checkDropped(t *testing.T, oneIn int) {
	records, random := molecules(t, 600), graphtest.Rand(2)
	for i, r := range records {
		labels := r.Graph.Labels()
		for v := 0; v < len(labels); v += oneIn {
			labels[v] = fmt.Sprint("kind ", random.IntN(30))
		}
		edges := slices.Collect(r.Graph.Edges())
		for i := range edges {
			edges[i].Label = fmt.Sprint("kind ", random.IntN(30))
		}
		records[i].Graph = graphtest.Must(labels, edges)
	}
	_, without := stored(t, records[10:])
	db, with := stored(t, records[10:])
	must(t, db.ImportModel(t.Context(), builtin.Model(), nil))
	for _, q := range records[:10] {
		got, want := with(q, simdb.Refined), without(q, simdb.Refined)
		if got.MissChance != nil || !reflect.DeepEqual(got.Hits, want.Hits) {
			t.Errorf("the model had a say in the search for %s", q.ID)
		}
		if a, b := got.Stages[0], want.Stages[0]; a.In != b.In || a.Out != b.Out {
			t.Errorf("the first stage is %+v, and without the model %+v", a, b)
		}
	}
}
