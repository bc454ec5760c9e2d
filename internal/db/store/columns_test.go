package store

import (
	"fmt"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/column"
)

func commitTo(t *testing.T, s *Store, change func(b *Batch, from *Snapshot)) {
	t.Helper()
	b, from := s.NewBatch(), s.Snapshot()
	defer b.Close()
	defer from.Close()
	change(b, from)
	if err := b.Commit(); err != nil {
		t.Fatal(err)
	}
}

// named returns a store with every step'th of n records, each with a name of its own.
func named(t *testing.T, n, step int) *Store {
	s, err := Open(t.TempDir(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	commitTo(t, s, func(b *Batch, _ *Snapshot) {
		for i := 0; i < n; i += step {
			b.Put(fmt.Sprint("g", i), NewContent(graph.Record{Graph: new(graph.Graph), Props: map[string]string{"name": fmt.Sprint("compound ", i)}}), nil)
		}
	})
	return s
}

func problemsOf(t *testing.T, s *Store) (problems string) {
	from := s.Snapshot()
	defer from.Close()
	if err := from.Check(t.Context(), func(problem string) { problems += problem + "\n" }); err != nil {
		t.Fatal(err)
	}
	return problems
}

func TestWrongColumnsAreFoundAndRebuilt(t *testing.T) {
	s := named(t, column.PageRows+100, 1)
	for want, damage := range map[string]func(*Batch){
		"page 1 of the columns is missing": func(b *Batch) { b.delete(headerKey(1)) },
		"page 0 of the columns is missing": func(b *Batch) { b.set(headerKey(0), []byte{1}) },
		`page 0 of the column "name"`:      func(b *Batch) { b.delete(chunkKey("name", 0)) },
		`page 1 of the column "edges"`:     func(b *Batch) { b.delete(fieldKey(1, "edges")) },
		"belongs to no page":               func(b *Batch) { b.set(chunkKey("name", 7), []byte{1}) },
		`page 1 of the column "nodes"`: func(b *Batch) {
			names, _ := b.lookUp(chunkKey("name", 1))
			b.set(chunkKey("nodes", 1), names)
		},
	} {
		commitTo(t, s, func(b *Batch, _ *Snapshot) { damage(b) })
		if got := problemsOf(t, s); !strings.Contains(got, want) {
			t.Errorf("got %q, want %s", got, want)
		}
		for page := range s.meta.Pages() {
			commitTo(t, s, func(b *Batch, from *Snapshot) { b.RebuildPage(from, page) })
		}
		commitTo(t, s, (*Batch).DeleteStrayColumns)
		if got := problemsOf(t, s); got != "" {
			t.Fatalf("%s: the rebuild leaves %s", want, got)
		}
	}
}

func TestDeletedRowsLeaveTheColumns(t *testing.T) {
	const n = 3 * column.PageRows
	size := func(s *Store) (total int) {
		if err := scanFamily(s.pebble, columnFamily, func(k, value []byte) error { total += len(k) + len(value); return nil }); err != nil {
			t.Fatal(err)
		}
		return total
	}
	s := named(t, n, 1)
	deleteEvery100th := func(first int) {
		commitTo(t, s, func(b *Batch, _ *Snapshot) {
			for i := first; i < n; i += 100 {
				b.Delete(fmt.Sprint("g", i))
			}
		})
	}
	for first := 1; first < 100; first++ {
		deleteEvery100th(first)
	}
	if got, anew := size(s), size(named(t, n, 100)); got > 4*anew {
		t.Errorf("the last hundredth takes %d bytes, and %d in a new store", got, anew)
	}
	if deleteEvery100th(0); size(s) > 0 {
		t.Errorf("no rows take %d bytes", size(s))
	}
}
