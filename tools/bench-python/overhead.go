package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
)

// A timing is that of one search, from the SMILES to the hits.
type timing struct {
	Seconds float64
	IDs     []string
}

// A way is one to search.
type way struct {
	name   string
	search func(smiles string) (timing, error)
}

// overhead prints the time by the clock of a default top ten, in each way.
func (b *bench) overhead(ctx context.Context) (err error) {
	path, queries, err := b.prepare(ctx)
	if err != nil {
		return err
	}
	db, err := simdb.Open(path, &simdb.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer db.Close()

	python := b.command(ctx, client, "serve", path)
	python.Stderr = os.Stderr
	in, inErr := python.StdinPipe()
	out, outErr := python.StdoutPipe()
	if err := errors.Join(inErr, outErr, python.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close(), python.Wait()) }()
	answers := json.NewDecoder(out)
	fromPython := func(field string) func(string) (timing, error) {
		return func(smiles string) (t timing, err error) {
			if _, err = fmt.Fprintln(in, smiles, field); err == nil {
				err = answers.Decode(&t)
			}
			return t, err
		}
	}
	return compare(queries, []way{
		{"Go, in one process", func(smiles string) (timing, error) { return search(ctx, db, smiles) }},
		{"Python", fromPython("")},
		{"Python, with each hit's SMILES", fromPython("smiles")},
	})
}

func search(ctx context.Context, db *simdb.DB, smiles string) (t timing, _ error) {
	start := time.Now()
	query, err := graphio.ParseSMILES(smiles, nil)
	if err != nil {
		return t, err
	}
	result, err := db.Search(ctx, query.Graph, nil)
	if err != nil {
		return t, err
	}
	t.Seconds = time.Since(start).Seconds()
	for _, hit := range result.Hits {
		t.IDs = append(t.IDs, hit.ID)
	}
	return t, nil
}

// compare has the ways take turns at each query, so that they meet the same noise, and keeps the
// best of three rounds. It fails unless they find the same hits.
func compare(queries []string, ways []way) error {
	const rounds = 3
	times, more := make([][]float64, len(ways)), make([][]float64, len(ways)) // in ms, by way and query
	for q, smiles := range queries {
		var first []string
		tries := make([][]float64, len(ways))
		for turn := range rounds * len(ways) {
			w := (q + turn) % len(ways)
			t, err := ways[w].search(smiles)
			if err != nil {
				return err
			} else if turn == 0 {
				first = t.IDs
			} else if !slices.Equal(t.IDs, first) {
				return fmt.Errorf("the hits of %s are both %v and %v", smiles, first, t.IDs)
			}
			tries[w] = append(tries[w], 1000*t.Seconds)
		}
		for w := range ways {
			times[w], more[w] = append(times[w], slices.Min(tries[w])), append(more[w], slices.Min(tries[w])-slices.Min(tries[0]))
		}
	}
	median := func(x []float64) float64 {
		return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(x)), nil)
	}
	fmt.Printf("| A default top ten, of %d queries | p50, ms | Mean | More for a query: p50 | Mean |\n|---|--:|--:|--:|--:|\n", len(queries))
	for w, way := range ways {
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f |\n", way.name, median(times[w]), stat.Mean(times[w], nil), median(more[w]), stat.Mean(more[w], nil))
	}
	return nil
}
