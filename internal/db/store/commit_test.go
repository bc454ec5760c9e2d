package store_test

import (
	"fmt"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// BenchmarkPut times a commit of one small record, on the disk that holds the
// temporary folder.
func BenchmarkPut(b *testing.B) {
	db, err := simdb.Open(b.TempDir(), nil)
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	g := graphtest.Random(graphtest.Rand(1), 20)
	for i := 0; b.Loop(); i++ {
		if err := db.Put(b.Context(), graph.Record{ID: fmt.Sprint(i), Graph: g}); err != nil {
			b.Fatal(err)
		}
	}
}
