package simdb_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/graphtest"
)

func wantSchema(t *testing.T, db *simdb.DB, want graphio.Options) {
	t.Helper()
	if got, err := db.ReadOptions(t.Context()); err != nil || *got != want {
		t.Errorf("the schema is %+v, %v; want %+v", got, err, want)
	}
}

func TestTheFirstLoadFixesDirectionAndVectors(t *testing.T) {
	dir := t.TempDir()
	db := openAt(t, dir, nil)
	loadText(t, db, "a.dot", "digraph { node [x=1 y=2] a -> b -> a -> a c }", &simdb.LoadOptions{Options: graphio.Options{Directed: true, NodeVector: "x, y"}})
	must(t, db.Close())
	db = openAt(t, dir, nil)
	wantSchema(t, db, graphio.Options{Directed: true, NodeVector: "x,y"})
	loadText(t, db, "b.dot", "digraph { a [x=3 y=4] a -> a }", &simdb.LoadOptions{Options: graphio.Options{SelfLoops: true}})
	if got := get(t, db, "b").Graph.String(); got != "[[3 4]] 0>0" {
		t.Errorf("a later load stored %s", got)
	}
	_, err := db.LoadReader(t.Context(), strings.NewReader(""), "c.dot", &simdb.LoadOptions{Options: graphio.Options{NodeVector: "y,x"}})
	wantError(t, err, simdb.ErrLabelOptions)
	if got := collect(t, db.Scan(t.Context(), &simdb.ScanOptions{Where: "edges = 3 and rings = 2 and components = 2"})); len(got) != 1 {
		t.Errorf("the computed fields chose %v", got)
	}
	_, err = db.Check(t.Context(), nil)
	must(t, err)
}

func TestRecordsSetTheSchemaOrFitIt(t *testing.T) {
	plain, directed := graph.Record{ID: "plain", Graph: graphtest.Parse("a b", "0-1")}, graph.Record{ID: "directed", Graph: graphtest.Parse("a b", "0>1")}
	placed := graph.Record{ID: "placed", Graph: graphtest.WithRandomVectors(graphtest.Rand(1), directed.Graph, 2)}
	db := openWith(t)
	wantError(t, db.Put(t.Context(), directed, plain), simdb.ErrSchema)
	wantSchema(t, db, graphio.Options{})
	must(t, db.Put(t.Context(), placed, graph.Record{ID: "empty", Graph: graphtest.MustDirected(nil, nil)}))
	wantSchema(t, db, graphio.Options{Directed: true, NodeVector: "v0,v1"})
	wantError(t, db.Put(t.Context(), directed), simdb.ErrSchema)
	_, err := db.Search(t.Context(), directed.Graph, nil)
	wantError(t, err, simdb.ErrSchema)
	must(t, db.Delete(t.Context(), "placed", "empty"))
	must(t, db.Put(t.Context(), plain))
	wantSchema(t, db, graphio.Options{})

	for _, c := range []struct {
		opts, schema graphio.Options
		stored       int
	}{
		{graphio.Options{}, graphio.Options{Directed: true}, 100},
		{graphio.Options{Directed: true, NodeVector: "x,y"}, graphio.Options{Directed: true, NodeVector: "x,y"}, 100},
		{graphio.Options{NodeVector: "x"}, graphio.Options{NodeVector: "x"}, 0},
	} {
		db := openWith(t)
		report, err := db.LoadRecords(t.Context(), func(yield func(graph.Record, error) bool) {
			for i := 0; i < 300 && yield(graph.Record{ID: fmt.Sprint(i), Graph: []graph.Record{directed, plain, placed}[i%3].Graph}, nil); {
				i++
			}
		}, &simdb.LoadOptions{Options: c.opts, Rejected: func(bad *graphio.RecordError) { wantError(t, bad, simdb.ErrSchema) }})
		if wantSchema(t, db, c.schema); err != nil || report.Stored != c.stored || report.Rejected != 300-c.stored {
			t.Errorf("with %+v: %+v, %v", c.opts, report, err)
		}
	}
}

func TestAModelServesOneSchema(t *testing.T) {
	r, data := graphtest.Rand(1), encoder.Dataset{}
	for a := range 8 {
		data.Graphs = append(data.Graphs, graphtest.RandomDirected(r, 5))
		for b := range a {
			data.Examples = append(data.Examples, encoder.Example{A: a, B: b, Lower: 0.1, Upper: 0.1})
		}
	}
	data.Kind = graph.Similarity
	model, _, err := encoder.Train(t.Context(), data, nil)
	must(t, err)
	file, _ := model.MarshalBinary()
	plain := randomRecords(1)[0]
	wantError(t, openWith(t, plain).ImportModel(t.Context(), bytes.NewReader(file), nil), simdb.ErrSchema)

	db := openWith(t)
	must(t, db.ImportModel(t.Context(), bytes.NewReader(file), nil))
	wantError(t, db.Put(t.Context(), plain), simdb.ErrSchema)
	must(t, db.Put(t.Context(), graph.Record{ID: "a", Graph: data.Graphs[0]}))
	_, err = db.Embed(t.Context(), plain.Graph)
	wantError(t, err, simdb.ErrSchema)
}
