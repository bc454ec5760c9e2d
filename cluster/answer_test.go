package cluster

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// A twin is a cluster and one database that are sent the same requests, the cluster's at each node in turn.
type twin struct {
	*rig
	db   *simdb.DB
	turn int
}

func newTwin(t *testing.T, nodes, shards, replicas int) *twin {
	r := newRig(t, nodes, shards, replicas)
	db, err := simdb.Open(t.TempDir(), nil)
	r.must(err)
	t.Cleanup(func() { db.Close() })
	return &twin{rig: r, db: db}
}

// lines returns what must be the same of some rows.
func lines(rows []simdb.Row) (list []string) {
	for _, row := range rows {
		switch {
		case row.Result != nil:
			for _, h := range row.Result.Hits {
				list = append(list, fmt.Sprint(row.Result.Query.ID, row.Result.Mode, row.Result.Incomplete, row.Result.Offset, h.ID, h.Distance, h.Similarity, h.Exact, simdb.VersionOf(h.Record)))
			}
		case row.Record != nil:
			list = append(list, row.Record.ID+" "+string(simdb.VersionOf(*row.Record)))
		case row.NearPair != nil:
			a, b := row.NearPair.A.ID, row.NearPair.B.ID
			list = append(list, fmt.Sprint(min(a, b), max(a, b), row.NearPair.Distance))
		case row.Group != nil:
			list = append(list, fmt.Sprint(slices.Sorted(slices.Values(row.Group))))
		case row.Match != nil:
			list = append(list, fmt.Sprint(row.Match.Pattern, row.Match.ID))
		case row.Stats != nil:
			list = append(list, fmt.Sprint(row.Stats.Graphs, row.Stats.Nodes, row.Stats.Edges, row.Stats.Pairs))
		case row.Contrast != nil:
			list = append(list, fmt.Sprint(row.Contrast.Sizes, *row.Contrast.Split, row.Contrast.Tests, row.Contrast.Patterns[0].P))
		case row.Comparison != nil:
			list = append(list, fmt.Sprint(row.Comparison.Upper))
		case row.Replicas == nil:
			list = append(list, fmt.Sprintf("%s %s %v %v %+v %+v %+v %+v %+v", row.Name, row.Renamed, row.Skipped, row.Rejected, value(row.Count), value(row.Tally), value(row.Load), value(row.Pair), value(row.ReadOptions)))
		}
	}
	return list
}

func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// same returns the cluster's rows and error, which must be the database's; the rows in any order unless it is ordered.
func (w *twin) same(what string, ordered bool, r simdb.Request) ([]simdb.Row, error) {
	w.Helper()
	want, wantErr := try(w.db, r)
	if r.Upload != nil {
		r.Upload.(io.Seeker).Seek(0, io.SeekStart)
	}
	w.turn++
	got, err := try(w.nodes[w.turn%len(w.nodes)], r)
	a, b := lines(got), lines(want)
	if !ordered {
		slices.Sort(a)
		slices.Sort(b)
	}
	w.equal(what, a, b)
	w.equal(what+", the kinds of error", value(simdb.FailureOf(err)).Kinds, value(simdb.FailureOf(wantErr)).Kinds)
	if (err == nil) != (wantErr == nil) {
		w.Errorf("%s: got the error %v, want %v", what, err, wantErr)
	}
	return got, err
}

// answers is same for a request that must have rows.
func (w *twin) answers(what string, ordered bool, r simdb.Request) []simdb.Row {
	w.Helper()
	rows, err := w.same(what, ordered, r)
	if err != nil || len(lines(rows)) == 0 {
		w.Fatalf("%s: %d rows, and the error %v", what, len(rows), err)
	}
	return rows
}

func (w *twin) refuses(what string, r simdb.Request) {
	w.Helper()
	if _, err := w.same(what, false, r); err == nil {
		w.Errorf("%s was not refused", what)
	}
}

func (w *twin) sameRecords(what string) {
	w.Helper()
	w.answers(what, false, simdb.Request{Scan: new(simdb.ScanOptions)})
	w.answers(what+", the counts", true, simdb.Request{Stats: true})
}

func TestReadsAreThoseOfOneDatabase(t *testing.T) {
	w := newTwin(t, 3, 4, 2) // so that a node lacks some shards
	queries := []graph.Record{{ID: "m007"}, w.record("new", "CC(=O)NCc1ccccc1"), {ID: "absent"}, {ID: "m100"}}
	search := func(o simdb.SearchOptions) simdb.Request {
		return simdb.Request{Search: &simdb.SearchRequest{Queries: queries, Options: o}}
	}
	w.same("a search of nothing", true, search(simdb.SearchOptions{}))
	w.answers("the load", false, loadOf(molecules(1, "m", 240), csv))
	w.do(w.db, simdb.Request{Update: []simdb.Change{{ID: "m003", Set: map[string]string{"rare": "yes"}}}})
	w.do(w.nodes[0], simdb.Request{Update: []simdb.Change{{ID: "m003", Set: map[string]string{"rare": "yes"}}}})
	lopsided, err := similarity.ParseCosts("node-insert=0.25,edge-insert=0.5,node-relabel=1.5")
	w.must(err)

	for what, o := range map[string]simdb.SearchOptions{
		"exact": {Mode: simdb.Exact}, "wl": {Mode: simdb.WL}, "refined": {K: 5}, "more than there are": {Mode: simdb.Exact, K: 1000, Where: "nodes < 7"},
		"within": {Within: new(2)}, "within and k": {Mode: simdb.Exact, Within: new(3), K: 4}, "costs": {Mode: simdb.Exact, K: 3, Costs: lopsided},
		"a filter": {Mode: simdb.Exact, Where: "size < 300000", Contains: "C=O", Exclude: []string{"m001"}}, "a field of one shard": {Where: "rare = 'yes'"},
		"a timeout": {Mode: simdb.Exact, Timeout: time.Hour},
	} {
		w.answers(what, true, search(o))
	}
	patterns := []simdb.Pattern{{SMARTS: "c1ccccc1"}, {Record: graph.Record{ID: "m010"}}, {SMARTS: "[Br]"}}
	for what, r := range map[string]simdb.Request{
		"get": {Get: []string{"m200", "absent", "m001", "m200"}}, "ids": {IDs: new("m1")}, "options": {ReadOptions: true},
		"a sorted page": {Scan: &simdb.ScanOptions{Sort: "size", Descending: true, Offset: 30, Limit: 20}},
		"counts":        {Match: &simdb.MatchRequest{Patterns: patterns, Count: true}},
		"limited":       {Match: &simdb.MatchRequest{Patterns: patterns, Count: true, Options: simdb.MatchOptions{Limit: 7}}},
		"patterns":      {Contrast: &simdb.ContrastOptions{By: "size", Alpha: 1, Where: "nodes < 12", Timeout: time.Hour}},
		"diff":          {Diff: &simdb.CompareRequest{A: queries[0], B: queries[3]}},
	} {
		w.answers(what, true, r)
	}
	for what, r := range map[string]simdb.Request{
		"fields": {Fields: true}, "a filtered scan": {Scan: &simdb.ScanOptions{Where: "size > 500000"}}, "a sample of all": {Scan: &simdb.ScanOptions{Sample: 999}},
		"match":  {Match: &simdb.MatchRequest{Patterns: patterns, Options: simdb.MatchOptions{Where: "size > 100000"}}},
		"dedupe": {Dedupe: new(simdb.DedupeOptions)}, "molecules": {Dedupe: &simdb.DedupeOptions{Same: simdb.SameMolecule, Where: "size > 100000"}},
		"chains": {Dedupe: &simdb.DedupeOptions{Within: 1, Where: "size > 500000"}},
		"join":   {Join: &simdb.JoinOptions{Within: new(1.0)}}, "a lopsided join": {Join: &simdb.JoinOptions{Within: new(0.75), Costs: lopsided, Where: "size > 500000"}},
		"a nearest join": {Join: &simdb.JoinOptions{K: 1, Mode: simdb.Exact, Where: "size < 50000"}},
	} {
		w.answers(what, false, r)
	}
	for what, r := range map[string]simdb.Request{
		"nothing": {}, "an unknown field": search(simdb.SearchOptions{Where: "colour = 1"}), "a bad mode": search(simdb.SearchOptions{Mode: "best"}),
		"no model": search(simdb.SearchOptions{Mode: simdb.Fast}), "a bad pattern": {Match: &simdb.MatchRequest{Patterns: []simdb.Pattern{{SMARTS: "C("}}}},
		"a bad sameness": {Dedupe: &simdb.DedupeOptions{Same: "alike"}}, "a negative distance": {Dedupe: &simdb.DedupeOptions{Within: -1}},
		"a negative timeout": search(simdb.SearchOptions{Timeout: -1}), "a negative k": search(simdb.SearchOptions{K: -1, Mode: simdb.Exact}),
	} {
		if _, err := try(w.nodes[0], r); err == nil || errors.Is(err, simdb.ErrUnavailable) {
			t.Errorf("%s: got the error %v", what, err)
		}
	}
	w.equal("the size of a sample", len(w.do(w.nodes[1], simdb.Request{Scan: &simdb.ScanOptions{Sample: 7}})), 7)

	queries = queries[:1]
	first := w.do(w.nodes[0], search(simdb.SearchOptions{Mode: simdb.Exact, K: 6}))[0].Result
	w.answers("the second page", true, search(simdb.SearchOptions{Mode: simdb.Exact, K: 6, After: first.Next}))

	v, err := w.nodes[0].viewShards(t.Context(), false)
	w.must(err)
	once, thrice := make(forest), make(forest)
	w.must(v.joinByKeys(t.Context(), simdb.DedupeOptions{}, 240, once, nil))
	w.must(v.joinByKeys(t.Context(), simdb.DedupeOptions{}, 2*keysAtOnce, thrice, nil))
	w.equal("the groups of three passes", thrice.groups(), once.groups())
}

func TestWritesAreThoseOfOneDatabase(t *testing.T) {
	w := newTwin(t, 2, 3, 2)
	directed := graph.Record{ID: "arrow", Graph: graphtest.RandomDirected(graphtest.Rand(1), 4)}
	w.refuses("a first write of two kinds", simdb.Request{Put: []graph.Record{directed, w.record("a", "CC")}})
	parents := csv
	parents.Parent = true
	w.answers("a load with repeats and bad rows", false, loadOf(molecules(1, "m", 30)+"m001,CCCl,1\nbad,C(,2\nm001,CCBr,3\nm001,CCCl,1\nsalt,CCN.Cl,4\n", parents))
	w.answers("the options", true, simdb.Request{ReadOptions: true})
	w.answers("a load that inherits them", false, loadOf(molecules(2, "m", 40)+"brine,CCCN.Cl,4\n", csv))
	other, replace, strict := csv, csv, csv
	other.AsDrawn, replace.Replace, strict.Strict = true, true, true
	w.refuses("other options", loadOf(molecules(3, "x", 5), other))
	w.refuses("a strict load", loadOf(molecules(3, "s", 9)+"bad,C(,2\nlate,CC,3\n", strict))
	w.sameRecords("after the loads")

	pairs := "a,b,ged\nm002,m003,4\nm002,absent,1\nm004,m005,x\nm004,m005,2\nm006,m007,3\nm002,m003,4\nm008,m009,1\n"
	w.answers("pairs", false, simdb.Request{LoadPairs: &simdb.LoadPairsRequest{Name: "p.csv"}, Upload: strings.NewReader(pairs)})
	w.refuses("a pair of an unknown graph", simdb.Request{PutPairs: []graph.Pair{{A: "m010", B: "m011"}, {A: "m010", B: "absent"}}})
	w.answers("a load that replaces", false, loadOf("id,smiles\nm008,CCI\nm008,CCCI\n", replace))
	big := w.record("big", "CCO")
	big.Props = map[string]string{"text": strings.Repeat("long \xff", 30*smallPayload)}
	version := simdb.VersionOf(*w.do(w.db, simdb.Request{Get: []string{"m020"}})[0].Record)
	change := func(id string, version simdb.Version) simdb.Change {
		return simdb.Change{ID: id, Set: map[string]string{"seen": id}, If: version}
	}
	for what, r := range map[string]simdb.Request{
		"put": {Put: []graph.Record{big, w.record("m004", "OCCO"), w.record("c", "CN")}}, "delete": {Delete: []string{"m006", "m012", "m013"}},
		"update": {Update: []simdb.Change{change("m020", version), change("m021", ""), change("m002", "")}}, "no records": {Put: []graph.Record{}},
	} {
		_, err := w.same(what, true, r)
		w.must(err)
	}
	w.refuses("a conflict", simdb.Request{Update: []simdb.Change{change("m022", ""), change("m023", ""), change("m024", ""), change("m020", version)}})
	w.refuses("an unknown id", simdb.Request{Delete: []string{"m022", "m023", "m024", "m025", "absent"}})
	w.refuses("one unknown id", simdb.Request{Delete: []string{"absent"}})
	w.refuses("another kind of graph", simdb.Request{Put: []graph.Record{w.record("d", "CC"), directed}})
	w.refuses("no graph", simdb.Request{Put: []graph.Record{w.record("d", "CC"), {ID: "e"}}})
	w.sameRecords("after the writes")
	w.equal("the pairs that are left", len(w.answers("those", false, simdb.Request{Pairs: true})), 1)
	w.same("clearing them", true, simdb.Request{ClearPairs: true})
	w.sameRecords("after that")
	w.check(w.nodes[0], len(w.ids(w.db)))
}

func TestALoadNeverReplacesItsOwnRecords(t *testing.T) {
	w := newTwin(t, 1, 1, 1)
	replace := csv
	replace.Replace = true
	table := "id,smiles\ntwice,CCO\n" + strings.Repeat("filler,C\n", batchSize) + "twice,CCN\n"
	rows := w.answers("an id in two batches", false, loadOf(table, replace))
	w.equal("renamed", rows[len(rows)-1].Load.Renamed, 1)
}

func TestOneSchemaWinsARace(t *testing.T) {
	r := newRig(t, 2, 4, 1)
	options := []graphio.Options{{Format: "csv", Parent: true}, {Format: "csv", AsDrawn: true}}
	errs := sideBySide(options, func(i int, o graphio.Options) error {
		_, err := try(r.nodes[i], loadOf(molecules(1, nodeName(i), 1), simdb.LoadOptions{Options: o}))
		return err
	})
	winner := slices.Index(errs, nil)
	if winner < 0 || !errors.Is(errs[1-winner], simdb.ErrLabelOptions) {
		t.Fatalf("the loads ended in %v", errs)
	}
	r.equal("the records", r.ids(r.nodes[1-winner]), []string{nodeName(winner) + "000"})
}

// kindsOfRow returns the fields that any of the rows has.
func kindsOfRow(rows []simdb.Row) map[string]bool {
	kinds := make(map[string]bool)
	for _, row := range rows {
		for field, value := range reflect.ValueOf(row).Fields() {
			if !value.IsZero() && field.Name != "Replicas" {
				kinds[field.Name] = true
			}
		}
	}
	return kinds
}

func TestEveryKindOfRequestIsServed(t *testing.T) {
	w := newTwin(t, 1, 2, 1)
	a, b := graph.Record{ID: "m001"}, graph.Record{ID: "m002"}
	model, err := io.ReadAll(builtin.Model())
	w.must(err)
	requests := []simdb.Request{
		loadOf(molecules(1, "m", 20), csv), {ImportModel: true, Upload: bytes.NewReader(model)}, {ExportModel: true},
		{Put: []graph.Record{w.record("new", "CC")}}, {Update: []simdb.Change{{ID: "new", Set: map[string]string{"x": "1"}}}}, {Delete: []string{"new"}},
		{PutPairs: []graph.Pair{{A: a.ID, B: b.ID}}}, {LoadPairs: new(simdb.LoadPairsRequest), Upload: strings.NewReader("a,b,ged\nm003,m004,2\n")},
		{Label: &simdb.LabelRequest{N: 4}}, {Pairs: true}, {ClearPairs: true},
		{Search: &simdb.SearchRequest{Queries: []graph.Record{a}}}, {Match: &simdb.MatchRequest{Patterns: []simdb.Pattern{{SMARTS: "C"}}}},
		{Get: []string{a.ID}}, {Scan: &simdb.ScanOptions{Limit: 1}}, {IDs: new("m")}, {Fields: true}, {Embed: []*graph.Graph{w.record("", "CO").Graph}},
		{Dedupe: &simdb.DedupeOptions{Within: 3}}, {Join: &simdb.JoinOptions{K: 1}}, {Cluster: &simdb.ClusterOptions{Within: 1}}, {Pick: &simdb.PickOptions{N: 2}},
		{Contrast: &simdb.ContrastOptions{By: "size"}}, {Stats: true}, {ReadOptions: true}, {Check: new(simdb.CheckOptions)}, {Backup: true},
		{Eval: &simdb.EvalOptions{Queries: []graph.Record{w.record("q", "CO")}, Truth: []graph.Pair{{A: "q", B: a.ID}, {A: "q", B: b.ID, Upper: 1}}}},
		{Recall: &simdb.RecallOptions{Queries: 1}}, {Diff: &simdb.CompareRequest{A: a, B: b}}, {Common: &simdb.CompareRequest{A: a, B: b}}, {RemoveModel: true},
	}
	served := map[string]bool{"Upload": true, "Other": true, "Train": true, "Retire": true} // the last two have tests of their own
	for _, r := range requests {
		var kind string
		for field, value := range reflect.ValueOf(r).Fields() {
			if !value.IsZero() && field.Name != "Upload" {
				kind, served[field.Name] = field.Name, true
			}
		}
		want := w.do(w.db, r)
		if r.Upload != nil {
			r.Upload.(io.Seeker).Seek(0, io.SeekStart)
		}
		if got, err := try(w.nodes[0], r); err != nil {
			t.Errorf("%s: %v", kind, err)
		} else {
			w.equal("the rows of "+kind, kindsOfRow(got), kindsOfRow(want))
		}
	}
	for field := range reflect.TypeFor[simdb.Request]().Fields() {
		if !served[field.Name] {
			t.Errorf("a cluster must answer %s too: add it to Node.answer, and to this test", field.Name)
		}
	}
}

func TestABackupIsOrdinaryDatabases(t *testing.T) {
	r, dir := newRig(t, 1, 2, 1), t.TempDir()
	r.do(r.nodes[0], loadOf(molecules(1, "m", 50), csv))
	r.must(eachFile(func(w io.Writer) error {
		return relay(t.Context(), r.nodes[0], simdb.Request{Backup: true}, func(row simdb.Row) error { _, err := w.Write(row.Bytes); return err })
	}, func(file *tar.Header, content io.Reader) error {
		path := filepath.Join(dir, file.Name)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), writeFile(path, content))
	}))
	var parts []simdb.Searcher
	for _, name := range []string{"shard-0", "shard-1", "catalogue"} {
		db, err := simdb.Open(filepath.Join(dir, name), &simdb.Options{MustExist: true})
		r.must(err)
		defer db.Close()
		r.do(db, simdb.Request{Check: new(simdb.CheckOptions)})
		parts = append(parts, db)
	}
	r.equal("the ids", r.ids(simdb.Merge(parts...)), r.ids(r.nodes[0]))
}
