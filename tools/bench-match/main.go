// Bench-match is simdb's side of match.py, which runs it:
//
//	bench-match DB QUERIES
//
// It counts the graphs that contain each query on one thread, as a batch and one by one,
// and prints the counts and the CPU times as JSON. A first batch brings the pages into memory.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/internal/measure"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: bench-match DB QUERIES")
	}
	runtime.GOMAXPROCS(1)
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(path, file string) error {
	patterns, err := read(file)
	if err != nil {
		return err
	}
	db, err := simdb.Open(path, &simdb.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer db.Close()
	var report struct {
		Counts  []int
		Seconds [3]float64 // of the first batch, of the second, and one by one
	}
	for pass, size := range []int{len(patterns), len(patterns), 1} {
		var counts []int
		took, err := measure.CPU(func() error {
			for batch := range slices.Chunk(patterns, size) {
				tallies, err := db.Match(context.Background(), batch, nil, nil)
				if err != nil {
					return err
				}
				for _, t := range tallies {
					counts = append(counts, t.Count)
				}
			}
			return nil
		})
		if err != nil {
			return err
		} else if pass > 0 && !slices.Equal(counts, report.Counts) {
			return errors.New("two passes have different counts")
		}
		report.Counts, report.Seconds[pass] = counts, took.Seconds()
	}
	return json.NewEncoder(os.Stdout).Encode(report)
}

// read returns the patterns of a .smarts file, or the molecules of one like it.
func read(file string) ([]simdb.Pattern, error) {
	lines, err := graphio.ReadSMARTS(file)
	patterns := make([]simdb.Pattern, len(lines))
	for i := 0; i < len(lines) && err == nil; i++ {
		if strings.HasSuffix(file, ".smarts") {
			patterns[i].SMARTS = lines[i].SMARTS
		} else {
			patterns[i].Record, err = graphio.ParseSMILES(lines[i].SMARTS, nil)
		}
	}
	if err == nil && len(lines) == 0 {
		err = errors.New("there is no query")
	}
	return patterns, err
}
