package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

func (b *bench) search(ctx context.Context) error {
	const warmUp = 30
	queries, err := outsiders(b.first, b.queries+warmUp)
	if err != nil {
		return err
	}
	db, err := simdb.Open(b.db, &simdb.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer db.Close()
	fmt.Println("| Costs | CPU, ms a query | Hits proven, % | Paths that open or close a ring, % | that do so or edit a ring bond, % | Recall@10 | `exact` finished | its CPU, ms |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, costs := range compared {
		if _, _, err := searchAll(ctx, db, queries[b.queries:], simdb.SearchOptions{Costs: costs}); err != nil {
			return err
		}
		if err := b.searchRow(ctx, db, queries[:b.queries], costs); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) searchRow(ctx context.Context, db *simdb.DB, queries []*graph.Graph, costs similarity.Costs) error {
	found, cpu, err := searchAll(ctx, db, queries, simdb.SearchOptions{Costs: costs})
	if err != nil {
		return err
	}
	exact, exactCPU, err := searchAll(ctx, db, queries[:min(max(b.exact, 1), len(queries))], simdb.SearchOptions{Costs: costs, Mode: simdb.Exact, Timeout: b.limit})
	if err != nil {
		return err
	}
	var hits, proven, edited, opened, recall, finished float64
	for i, result := range found {
		for _, hit := range result.Hits {
			edits, opens := ringEdits(queries[i], hit.Graph, hit.Mapping)
			hits, proven, edited, opened = hits+1, proven+count(hit.Exact), edited+count(edits || opens), opened+count(opens)
		}
	}
	for i, truth := range exact {
		recall, finished = recall+recallOf(found[i].Hits, truth.Hits)/float64(len(exact)), finished+count(!truth.Incomplete)
	}
	fmt.Printf("| %v | %.1f | %.1f | %.1f | %.1f | %.3f | %.0f of %d | %.0f |\n",
		costs, cpu, 100*proven/hits, 100*opened/hits, 100*edited/hits, recall, finished, len(exact), exactCPU)
	return nil
}

func count(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// searchAll also returns the mean CPU time, in milliseconds.
func searchAll(ctx context.Context, db *simdb.DB, queries []*graph.Graph, opts simdb.SearchOptions) (results []*simdb.Result, ms float64, err error) {
	cpu, err := measure.CPU(func() error {
		for _, g := range queries {
			result, err := db.Search(ctx, g, &opts)
			if err != nil {
				return err
			}
			results = append(results, result)
		}
		return nil
	})
	return results, measure.Milliseconds(cpu) / float64(max(len(queries), 1)), err
}

// recallOf returns the share of the exact hits that were found. Ties with the
// last of them fill only the places that the nearer ones leave.
func recallOf(found, exact []simdb.Hit) float64 {
	if len(exact) == 0 {
		return 1
	}
	last := exact[len(exact)-1].Distance
	nearer, ties, places := 0, 0, slices.IndexFunc(exact, func(h simdb.Hit) bool { return h.Distance == last })
	for _, hit := range found {
		if slices.ContainsFunc(exact[:places], func(h simdb.Hit) bool { return h.ID == hit.ID }) {
			nearer++
		} else if hit.Distance <= last {
			ties++
		}
	}
	return float64(nearer+min(ties, len(exact)-places)) / float64(len(exact))
}

// ringEdits reports whether a mapping deletes or inserts a bond of a ring, as it must
// for a ring that comes or goes whole; and whether it keeps a bond that is in a ring
// on one side only, which opens or closes that ring.
func ringEdits(from, to *graph.Graph, mapping []int) (edits, opens bool) {
	a, b, model := flat.Of(from), flat.Of(to), cost.ChemPreset().Model()
	_, ofA := model.Kinds(a)
	_, ofB := model.Kinds(b)
	for i, j := range pairedEdges(a, b, mapping) {
		switch {
		case j < 0:
			edits = edits || ofA[i].Context != 0
		case i < 0:
			edits = edits || ofB[j].Context != 0
		default:
			opens = opens || ofA[i].Context != ofB[j].Context
		}
	}
	return edits, opens
}

// outsiders returns n molecules that the million lacks, after passing over some rows.
func outsiders(skip, n int) (graphs []*graph.Graph, err error) {
	const stored = 1_000_000
	f, err := os.Open(measure.Data("molecules/molecules-1m.smi.gz"))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(text)
	for row := 0; len(graphs) < n && lines.Scan(); row++ {
		if row < stored+skip {
			continue
		}
		smiles, _, _ := strings.Cut(lines.Text(), "\t")
		if record, err := graphio.ParseSMILES(smiles, nil); err == nil {
			graphs = append(graphs, record.Graph)
		}
	}
	if err = lines.Err(); err == nil && len(graphs) < n {
		err = fmt.Errorf("--first and --queries ask for %d molecules, and there are %d", n, len(graphs))
	}
	return graphs, err
}
