package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/simdb"
	"example.com/simdb/graph"
)

// A finding is a query's hit on a graph.
type finding struct {
	Query      string   `json:"query"`
	Rank       int      `json:"rank"`
	Similarity float64  `json:"similarity"`
	Distance   *float64 `json:"distance,omitempty"`
	Exact      bool     `json:"exact"`
	Incomplete bool     `json:"incomplete"`
}

// A foundGraph is a stored graph with all the hits on it, in the order of the queries.
type foundGraph struct {
	graph.Record
	findings []finding
}

// foundGraphs returns each graph of the results once, in the order of first hits.
func foundGraphs(results []simdb.Row) (found []foundGraph) {
	type key struct {
		part int
		id   string
	}
	places := make(map[key]int)
	for _, row := range results {
		r := row.Result
		for i, hit := range r.Hits {
			k := key{partOf(row, i), hit.ID}
			place, seen := places[k]
			if !seen {
				place, places[k] = len(found), len(found)
				found = append(found, foundGraph{Record: hit.Record})
			}
			f := finding{Query: r.Query.ID, Rank: r.Offset + i + 1, Similarity: hit.Similarity, Exact: hit.Exact, Incomplete: r.Incomplete}
			if r.HasDistance {
				f.Distance = new(hit.Distance)
			}
			found[place].findings = append(found[place].findings, f)
		}
	}
	return found
}

// partOf returns the place among the merged databases of the one that has a hit.
func partOf(row simdb.Row, hit int) int {
	if row.Parts == nil {
		return 0
	}
	return row.Parts[hit]
}

// oneByOne repeats each graph for each of its findings.
func oneByOne(found []foundGraph) (each []foundGraph) {
	for _, g := range found {
		for _, f := range g.findings {
			each = append(each, foundGraph{g.Record, []finding{f}})
		}
	}
	return each
}

// hitProps describes the hit of the nearest query in plain values, which sort
// and filter. If there are several, "queries" lists them all.
func (g foundGraph) hitProps() map[string]string {
	best := g.findings[0]
	for _, f := range g.findings {
		if valueOf(f.Distance) < valueOf(best.Distance) || valueOf(f.Distance) == valueOf(best.Distance) && f.Similarity > best.Similarity {
			best = f
		}
	}
	props := map[string]string{"query": best.Query, "rank": strconv.Itoa(best.Rank), "similarity": strconv.FormatFloat(best.Similarity, 'g', -1, 64)}
	if best.Distance != nil {
		props["distance"], props["exact"] = strconv.FormatFloat(*best.Distance, 'f', -1, 64), strconv.FormatBool(best.Exact)
	}
	if best.Incomplete {
		props["incomplete"] = "true"
	}
	if len(g.findings) > 1 {
		list, _ := json.Marshal(g.findings) // scores are finite
		props["queries"] = string(list)
	}
	return props
}

var hitFields = []string{"query", "rank", "similarity", "distance", "exact", "incomplete", "queries"}

// hitPrefix returns the first of "", "hit_", "hit2_" and so on that sets the
// names of hitFields apart from every stored property of the graphs.
func hitPrefix(found []foundGraph) string {
	stored := make(map[string]bool)
	for _, g := range found {
		for name := range g.Props {
			stored[name] = true
		}
	}
	prefix := ""
	for n := 1; slices.ContainsFunc(hitFields, func(name string) bool { return stored[prefix+name] }); n++ {
		if prefix = "hit_"; n > 1 {
			prefix = fmt.Sprintf("hit%d_", n)
		}
	}
	return prefix
}

// exportHits writes the graphs that were found, with what the search knows of them.
func (j *job) exportHits(db *client, path string, results []simdb.Row) error {
	found := foundGraphs(results)
	prefix := hitPrefix(found)
	format, _ := exportFormat(path, "") // checked by Validate
	e := &exporter{job: j, db: db}
	if format == "smiles" { // which has columns for properties, and so a line for each hit
		e.columns, found = []string{prefix + "query", prefix + "rank", prefix + "distance"}, oneByOne(found)
	}
	e.records = func(yield func(graph.Record, error) bool) {
		for _, g := range found {
			r := g.Record
			r.Props = make(map[string]string)
			maps.Copy(r.Props, g.Props)
			for name, value := range g.hitProps() {
				r.Props[prefix+name] = value
			}
			if !yield(r, nil) {
				return
			}
		}
	}
	sentence, err := e.write(path, format)
	if err != nil {
		return err
	}
	j.notef("%s", sentence)
	if prefix != "" && !ofEmbeddings(format) && e.columns == nil {
		j.notef("stored properties have the usual names, so the search's are %[1]squery, %[1]srank and so on", prefix)
	}
	return nil
}
