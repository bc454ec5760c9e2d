package simdb_test

import (
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
)

// loadRecords stores records by a load, which does the work on the indexes before it returns.
func loadRecords(t *testing.T, db *simdb.DB, records []graph.Record) {
	t.Helper()
	_, err := db.LoadRecords(t.Context(), func(yield func(graph.Record, error) bool) {
		for i := 0; i < len(records) && yield(records[i], nil); i++ {
		}
	}, nil)
	must(t, err)
}

func TestSpaceThatAReaderHeldIsFreedLater(t *testing.T) {
	dir, records, noise := t.TempDir(), randomRecords(800), rand.NewChaCha8([32]byte{})
	bulky, rest := records[:500], records[500:]
	var ids []string
	for _, r := range bulky {
		text := make([]byte, 4<<10)
		noise.Read(text)
		r.Props["text"], ids = hex.EncodeToString(text), append(ids, r.ID)
	}
	db := openAt(t, dir, nil)
	loadRecords(t, db, bulky)
	for range db.Scan(t.Context(), nil) {
		must(t, db.Delete(t.Context(), ids...))
		loadRecords(t, db, rest)
		break
	}
	must(t, db.Close())
	size := 0
	for _, content := range contents(t, dir) {
		size += len(content)
	}
	if size > 500<<10 {
		t.Errorf("%d bytes are left of 4 MB that were deleted", size)
	}
}

func TestSegmentsServeOddSearchesThroughAnyCache(t *testing.T) {
	dir, records := t.TempDir(), randomRecords(400)
	for i := range 70 {
		records[i].Graph = new(graph.Graph)
	}
	db := openAt(t, dir, nil)
	loadRecords(t, db, records)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	must(t, db.Shutdown(ended))

	answers := func(db *simdb.DB, graphs int) (all []string) {
		for _, g := range []*graph.Graph{records[0].Graph, records[100].Graph} {
			for _, mode := range []simdb.Mode{simdb.WL, simdb.Refined, simdb.Exact} {
				for _, o := range []simdb.SearchOptions{{K: math.MaxInt}, {K: 1, Effort: 10000}, {K: 80, Effort: 1e-300}} {
					o.Mode = mode
					result, err := db.Search(t.Context(), g, &o)
					if must(t, err); len(result.Hits) != min(o.K, graphs) {
						t.Errorf("%d hits among %d graphs for %s, k %d, effort %g", len(result.Hits), graphs, mode, o.K, o.Effort)
					}
					all = append(all, fmt.Sprint(hitIDs(result)))
				}
			}
		}
		return all
	}
	db = openAt(t, dir, &simdb.Options{ReadOnly: true})
	want := answers(db, len(records))
	must(t, db.Close())
	db = openAt(t, dir, &simdb.Options{CacheSize: 1})
	if !slices.Equal(answers(db, len(records)), want) {
		t.Error("the hits depend on the cache")
	}

	must(t, db.Delete(t.Context(), collect(t, db.IDs(t.Context(), ""))...))
	answers(db, 0)
	must(t, db.Close())
	db = openAt(t, dir, nil)
	answers(db, 0)
	_, err := db.Check(t.Context(), nil)
	must(t, err)
}
