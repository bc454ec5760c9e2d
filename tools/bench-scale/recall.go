package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/tools/internal/measure"
)

// A collection is a set of graphs, stored once with a model and once without.
type collection struct {
	name, archive, source string
	given                 truth // queries that come with the data
	drawn                 int   // the number of further queries to draw
	spent                 int   // the first of the draw, which served to choose settings and are skipped
}

// A truth holds, for each query, the distances of its known neighbours.
type truth map[string]map[string]int

// A point is one way to search, with its recall@10 on the given and the drawn
// queries, and its CPU a query over both.
type point struct {
	Mode         simdb.Mode
	Student      bool
	Effort       float64
	Given, Drawn float64
	Milliseconds float64
}

func aids() (collection, error) {
	c := collection{name: "aids", archive: "molecules/aids-full.tar.gz", source: "aids.txt", given: make(truth), drawn: 1000, spent: 300}
	ids, err := graphio.ReadIDs(data("molecules/aids-queries.csv"))
	if err != nil {
		return c, err
	}
	for _, id := range ids {
		c.given[id] = make(map[string]int)
	}
	for p, err := range graphio.ReadPairs(data("molecules/aids-neighbours.csv")) {
		if err != nil {
			return c, err
		}
		c.given[p.A][p.B] = int(p.Upper)
	}
	return c, nil
}

func (b *bench) recall() error {
	c, err := aids()
	if err != nil {
		return err
	}
	points, err := b.tradeOff(c, []float64{0.03, 0.1, 0.3, 1, 3})
	if err != nil {
		return err
	}
	fmt.Println("\nThe plot is", b.path("recall.svg"))
	return plotRecall(points, b.path("recall.svg"))
}

func (b *bench) proteins() error {
	_, err := b.tradeOff(collection{name: "enzymes", archive: "tu/ENZYMES.tar.gz", source: "ENZYMES", drawn: 40}, []float64{1})
	return err
}

// A drawing is the truth of the drawn queries.
type drawing struct {
	Truth  truth
	Proven int
}

// prepare makes the database without a model, and draws queries from it.
func (b *bench) prepare(c collection) (drawing, error) {
	return measure.Kept(b.Work, c.name+"-truth", func() (d drawing, err error) {
		if err := corpus.Unpack(data(c.archive), b.Work); err != nil {
			return d, err
		}
		err = b.withNew(c.name+"-plain.db", b.path(c.source), func(db *simdb.DB) error {
			var ids []string
			for id, err := range db.IDs(b.ctx, "") {
				if err != nil {
					return err
				}
				if c.given[id] == nil {
					ids = append(ids, id)
				}
			}
			rand.New(rand.NewPCG(2026, 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
			d, err = b.solve(db, ids[c.spent:][:c.drawn])
			return err
		})
		return d, err
	})
}

// solve finds the neighbours of stored graphs up to the distance of the tenth.
// Where the proof takes too long, the best that exact search has found stands.
func (b *bench) solve(db *simdb.DB, ids []string) (drawing, error) {
	const patience = 2 * time.Second
	d := drawing{Truth: make(truth)}
	for _, id := range ids {
		r, err := db.Get(b.ctx, id)
		if err != nil {
			return d, err
		}
		opts := &simdb.SearchOptions{Mode: simdb.Exact, Exclude: []string{id}, Timeout: patience}
		nearest, err := db.Search(b.ctx, r.Graph, opts)
		if err != nil {
			return d, err
		}
		opts.Within = &nearest.Hits[len(nearest.Hits)-1].Upper
		ties, err := db.Search(b.ctx, r.Graph, opts)
		if err != nil {
			return d, err
		}
		d.Truth[id] = make(map[string]int)
		for _, hit := range slices.Concat(nearest.Hits, ties.Hits) {
			if known, ok := d.Truth[id][hit.ID]; !ok || hit.Upper < known {
				d.Truth[id][hit.ID] = hit.Upper
			}
		}
		if !nearest.Incomplete && !ties.Incomplete {
			d.Proven++
		}
	}
	return d, nil
}

// train makes the database with a model, by a plain training without the queries.
func (b *bench) train(c collection, drawn truth) (summary string, err error) {
	return measure.Kept(b.Work, c.name+"-train", func() (summary string, err error) {
		err = b.withNew(c.name+".db", b.path(c.source), func(db *simdb.DB) error {
			var report *simdb.TrainReport
			start := time.Now()
			cpu, err := measure.CPU(func() (err error) {
				report, err = db.Train(b.ctx, &simdb.TrainOptions{Exclude: append(c.given.ids(), drawn.ids()...)})
				return err
			})
			if err == nil {
				summary = fmt.Sprintf("Training labelled %d pairs, and took %.0f s, or %.0f s of CPU.", report.Labelled, time.Since(start).Seconds(), cpu.Seconds())
			}
			return err
		})
		return summary, err
	})
}

func (b *bench) tradeOff(c collection, efforts []float64) ([]point, error) {
	drawn, err := b.prepare(c)
	if err != nil {
		return nil, err
	}
	summary, err := b.train(c, drawn.Truth)
	if err != nil {
		return nil, err
	}
	fmt.Printf("%s The neighbours of %d of the %d drawn queries are proven.\n\n", summary, drawn.Proven, c.drawn)
	fmt.Println("| Mode | Student | Effort | Recall@10, given queries | Drawn queries | CPU, ms a query |\n|---|---|--:|--:|--:|--:|")
	points := []point{{Mode: simdb.WL, Effort: 1}}
	for _, p := range []point{{Mode: simdb.Fast, Student: true}, {Mode: simdb.Refined}, {Mode: simdb.Refined, Student: true}} {
		for _, p.Effort = range efforts {
			points = append(points, p)
		}
	}
	for i, p := range points {
		p, err := measure.Kept(b.Work, fmt.Sprint(c.name, "-point-", p.Mode, "-", p.Student, "-", p.Effort), func() (point, error) {
			return b.place(p, c, drawn.Truth)
		})
		if err != nil {
			return nil, err
		}
		points[i] = p
		given := ""
		if c.given != nil {
			given = fmt.Sprintf("%.3f", p.Given)
		}
		fmt.Printf("| %s | %s | %g | %s | %.3f | %.2f |\n", p.Mode, map[bool]string{true: "yes", false: "no"}[p.Student], p.Effort, given, p.Drawn, p.Milliseconds)
	}
	return points, nil
}

// place measures a point.
func (b *bench) place(p point, c collection, drawn truth) (point, error) {
	name := c.name + "-plain.db"
	if p.Student {
		name = c.name + ".db"
	}
	err := b.with(name, func(db *simdb.DB) error {
		found, cpu, err := b.searchStored(db, append(c.given.ids(), drawn.ids()...), &simdb.SearchOptions{Mode: p.Mode, Effort: p.Effort})
		p.Given, p.Drawn, p.Milliseconds = c.given.recall(found), drawn.recall(found), milliseconds(cpu)/float64(len(c.given)+len(drawn))
		return err
	})
	return p, err
}

// searchStored returns the hits of stored graphs, and their CPU time on one core.
func (b *bench) searchStored(db *simdb.DB, ids []string, opts *simdb.SearchOptions) (found map[string][]string, cpu time.Duration, err error) {
	if _, err := db.Search(b.ctx, new(graph.Graph), opts); err != nil { // reads the index
		return nil, 0, err
	}
	queries := make([]graph.Record, len(ids))
	for i, id := range ids {
		queries[i].ID = id
	}
	found = make(map[string][]string)
	cpu, err = measure.CPU(func() error {
		return onCores(1, func() error {
			for result, err := range db.SearchAll(b.ctx, slices.Values(queries), opts) {
				if err != nil {
					return err
				}
				for _, hit := range result.Hits {
					found[result.Query.ID] = append(found[result.Query.ID], hit.ID)
				}
			}
			return nil
		})
	})
	return found, cpu, err
}

func (t truth) ids() []string { return slices.Sorted(maps.Keys(t)) }

// recall is the mean over the queries that have a known neighbour.
func (t truth) recall(found map[string][]string) float64 {
	sum, queries := 0.0, 0
	for id, neighbours := range t {
		if len(neighbours) > 0 {
			sum, queries = sum+recall.At(10, found[id], neighbours), queries+1
		}
	}
	return sum / float64(max(queries, 1))
}
