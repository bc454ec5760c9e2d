package db_test

import (
	"fmt"
	"log"
	"os"

	"example.com/simdb/db"
	"example.com/simdb/graph"
	"example.com/simdb/index"
)

func Example() {
	dir, _ := os.MkdirTemp("", "store")
	defer os.RemoveAll(dir)
	store, err := db.Open(dir, db.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()

	before := store.Snapshot()
	defer before.Close()

	water, _ := graph.New([]string{"O"}, nil)
	batch := store.NewBatch()
	batch.Put("water", db.NewContent(graph.Record{Graph: water}), index.NewEntry("water", water), nil)
	if err := batch.Commit(); err != nil {
		log.Fatal(err)
	}

	after := store.Snapshot()
	defer after.Close()
	fmt.Println(before.Meta().Graphs, after.Meta().Graphs)
	// Output: 0 1
}
