package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/tools/internal/measure"
)

// A study is a collection, stored once with a model and once without, and its queries.
type study struct {
	collection
	given truth // queries that come with the data
	drawn int   // the number of further queries to draw
	spent int   // the first of the draw, which served to choose settings and are skipped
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

func (b *bench) aidsStudy() (study, error) {
	c := study{collection: b.aids(), given: make(truth), drawn: 1000, spent: 300}
	ids, err := graphio.ReadIDs(measure.Data("molecules/aids-queries.csv"))
	if err != nil {
		return c, err
	}
	for _, id := range ids {
		c.given[id] = make(map[string]int)
	}
	for p, err := range graphio.ReadPairs(measure.Data("molecules/aids-neighbours.csv")) {
		if err != nil {
			return c, err
		}
		c.given[p.A][p.B] = int(p.Upper)
	}
	return c, nil
}

func (b *bench) recall(ctx context.Context) error {
	c, err := b.aidsStudy()
	if err != nil {
		return err
	}
	points, err := b.tradeOff(ctx, c, []float64{0.03, 0.1, 0.3, 1, 3})
	if err != nil {
		return err
	}
	fmt.Println("\nThe plot is", b.Path("recall.svg"))
	return plotRecall(points, b.Path("recall.svg"))
}

func (b *bench) proteins(ctx context.Context) error {
	_, err := b.tradeOff(ctx, study{collection: b.archived("enzymes", "tu/ENZYMES.tar.gz", "ENZYMES"), drawn: 40}, []float64{1})
	return err
}

// A drawing is the truth of the drawn queries.
type drawing struct {
	Truth  truth
	Proven int
}

// prepare draws queries from the database without a model.
func (b *bench) prepare(ctx context.Context, c study) (drawing, error) {
	return measure.Kept(&b.Runner, c.name+"-truth", func() (d drawing, err error) {
		plain, err := b.database(ctx, &b.now, c.collection)
		if err != nil {
			return d, err
		}
		err = with(b.Path(plain.Name), readOnly, func(db *simdb.DB) error {
			var ids []string
			for id, err := range db.IDs(ctx, "") {
				if err != nil {
					return err
				}
				if c.given[id] == nil {
					ids = append(ids, id)
				}
			}
			rand.New(rand.NewPCG(2026, 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
			d, err = solve(ctx, db, ids[c.spent:][:c.drawn])
			return err
		})
		return d, err
	})
}

// solve finds the neighbours of stored graphs up to the distance of the tenth.
// Where the proof takes too long, the best that exact search has found stands.
func solve(ctx context.Context, db *simdb.DB, ids []string) (drawing, error) {
	const patience = 2 * time.Second
	d := drawing{Truth: make(truth)}
	for _, id := range ids {
		r, err := db.Get(ctx, id)
		if err != nil {
			return d, err
		}
		opts := &simdb.SearchOptions{Mode: simdb.Exact, Exclude: []string{id}, Timeout: patience}
		nearest, err := db.Search(ctx, r.Graph, opts)
		if err != nil {
			return d, err
		}
		opts.Within = &nearest.Hits[len(nearest.Hits)-1].Upper
		ties, err := db.Search(ctx, r.Graph, opts)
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

// train returns the database with a model, from a plain training without the queries.
func (b *bench) train(ctx context.Context, c study, drawn truth) (path string, err error) {
	return b.Made("now-"+c.name+"-trained.db", func(path string) error {
		source, err := c.source(ctx)
		if err != nil {
			return err
		}
		return with(path, nil, func(db *simdb.DB) error {
			if _, err := db.Load(ctx, source, nil); err != nil {
				return err
			}
			var report *simdb.TrainReport
			start := time.Now()
			cpu, err := measure.CPU(func() (err error) {
				report, err = db.Train(ctx, &simdb.TrainOptions{Exclude: append(c.given.ids(), drawn.ids()...)})
				return err
			})
			if err == nil {
				fmt.Printf("Training labelled %d pairs, and took %.0f s, or %.0f s of CPU.\n", report.Labelled, time.Since(start).Seconds(), cpu.Seconds())
			}
			return err
		})
	})
}

func (b *bench) tradeOff(ctx context.Context, c study, efforts []float64) ([]point, error) {
	drawn, err := b.prepare(ctx, c)
	if err != nil {
		return nil, err
	}
	trained, err := b.train(ctx, c, drawn.Truth)
	if err != nil {
		return nil, err
	}
	plain, err := b.database(ctx, &b.now, c.collection)
	if err != nil {
		return nil, err
	}
	fmt.Printf("The neighbours of %d of the %d drawn queries are proven.\n\n", drawn.Proven, c.drawn)
	fmt.Println("| Mode | Student | Effort | Recall@10, given queries | Drawn queries | CPU, ms a query |\n|---|---|--:|--:|--:|--:|")
	points := []point{{Mode: simdb.WL, Effort: 1}}
	for _, p := range []point{{Mode: simdb.Fast, Student: true}, {Mode: simdb.Refined}, {Mode: simdb.Refined, Student: true}} {
		for _, p.Effort = range efforts {
			points = append(points, p)
		}
	}
	for i, p := range points {
		path := b.Path(plain.Name)
		if p.Student {
			path = trained
		}
		p, err := timed(ctx, b, &b.now, driverPackage, c.name+"-point", p, func() (point, error) { return p.measured(ctx, path, c, drawn.Truth) })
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

// measured returns the point with its figures, from the database at path.
func (p point) measured(ctx context.Context, path string, c study, drawn truth) (point, error) {
	err := with(path, readOnly, func(db *simdb.DB) error {
		found, cpu, err := searchStored(ctx, db, append(c.given.ids(), drawn.ids()...), &simdb.SearchOptions{Mode: p.Mode, Effort: p.Effort})
		p.Given, p.Drawn, p.Milliseconds = c.given.recall(found), drawn.recall(found), measure.Milliseconds(cpu)/float64(len(c.given)+len(drawn))
		return err
	})
	return p, err
}

// searchStored returns the hits of stored graphs, and their CPU time on one core.
func searchStored(ctx context.Context, db *simdb.DB, ids []string, opts *simdb.SearchOptions) (found map[string][]string, cpu time.Duration, err error) {
	if _, err := db.Search(ctx, new(graph.Graph), opts); err != nil { // warms up
		return nil, 0, err
	}
	queries := make([]graph.Record, len(ids))
	for i, id := range ids {
		queries[i].ID = id
	}
	found = make(map[string][]string)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	cpu, err = measure.CPU(func() error {
		for result, err := range db.SearchAll(ctx, slices.Values(queries), opts) {
			if err != nil {
				return err
			}
			for _, hit := range result.Hits {
				found[result.Query.ID] = append(found[result.Query.ID], hit.ID)
			}
		}
		return nil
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
