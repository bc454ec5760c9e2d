package db_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"testing"

	"example.com/simdb"
	"example.com/simdb/db"
	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/testing/graphtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Packages simdb and db can take turns at one database, though only the first knows of segments.
func TestEntriesOfASealedDatabase(t *testing.T) {
	ctx, dir, r := t.Context(), t.TempDir(), graphtest.Rand(1)
	file, err := os.ReadFile("../encoder/testdata/default.model")
	must(t, err)
	model, err := encoder.Decode(file)
	must(t, err)
	records := make([]graph.Record, 400)
	for i := range records {
		records[i] = graph.Record{ID: fmt.Sprint("g", i), Graph: graphtest.Random(r, 1+r.IntN(9))}
	}
	embedding := func(r graph.Record) []byte { return model.Embed(nil, []*graph.Graph{r.Graph}) }
	high, err := simdb.Open(dir, nil)
	must(t, err)
	must(t, high.Put(ctx, records[:390]...))
	must(t, high.ImportModel(ctx, bytes.NewReader(file), nil))
	must(t, cmp.Or(high.Put(ctx, records[390:399]...), high.Delete(ctx, "g0"), high.Close()))

	for _, readOnly := range []bool{true, false} {
		low, err := db.Open(dir, db.Options{ReadOnly: readOnly})
		must(t, err)
		s, next := low.Snapshot(), uint64(2)
		must(t, s.Entries(0, math.MaxUint64, func(serial uint64, entry, stored []byte) error {
			if r := records[serial-1]; serial != next || !bytes.Equal(entry, index.NewEntry(r.ID, r.Graph)) || !bytes.Equal(stored, embedding(r)) {
				return fmt.Errorf("in place of entry %d there is a wrong one for %d", next, serial)
			}
			next++
			return nil
		}))
		if s.Close(); next != 400 {
			t.Errorf("the entries end at %d", next)
		}
		if b, r := low.NewBatch(), records[399]; !readOnly {
			b.Put(r.ID, db.NewContent(r), index.NewEntry(r.ID, r.Graph), embedding(r))
			b.Delete("g1")
			must(t, b.Commit())
		}
		must(t, low.Close())
	}

	for _, readOnly := range []bool{true, false, true} {
		high, err := simdb.Open(dir, &simdb.Options{ReadOnly: readOnly})
		must(t, err)
		_, err = high.Check(ctx, nil)
		must(t, err)
		result, err := high.Search(ctx, records[399].Graph, &simdb.SearchOptions{Mode: simdb.Fast, K: 1000})
		if must(t, cmp.Or(err, high.Close())); len(result.Hits) != 398 {
			t.Errorf("found %d graphs of 398", len(result.Hits))
		}
	}
}
