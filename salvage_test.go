package simdb_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"example.com/simdb"
)

func ExampleSalvage() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "salvage")
	defer os.RemoveAll(dir)
	damaged, saved := filepath.Join(dir, "damaged.db"), filepath.Join(dir, "saved.db")

	db, err := simdb.Open(damaged, nil)
	if err != nil {
		log.Fatal(err)
	}
	_, err = db.LoadReader(ctx, strings.NewReader("CCO ethanol\nCO methanol\n"), "alcohols.smi", nil)
	if err := errors.Join(err, db.Close(), os.Truncate(filepath.Join(damaged, "MANIFEST-000001"), 10)); err != nil {
		log.Fatal(err)
	}

	if _, err := simdb.Open(damaged, nil); errors.Is(err, simdb.ErrCorrupt) {
		report, err := simdb.Salvage(ctx, damaged, saved, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(report.Graphs, "saved,", report.LostGraphs, "lost, complete:", report.Complete())
	}
	// Output: 2 saved, 0 lost, complete: true
}
