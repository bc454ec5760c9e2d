package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// A point is one way to search, with what it gave for every query.
type point struct {
	Mode    simdb.Mode
	Student bool
	Effort  float64

	results []*simdb.Result
	cpu     time.Duration

	Drawn, Milliseconds float64 // its recall@10 on the drawn queries, and its CPU a query
}

// tradeOff prints the recall and the CPU of each way to search in a study.
func (b *bench) tradeOff(ctx context.Context, c study) ([]point, error) {
	plain, trained, drawn, err := b.setUp(ctx, c)
	if err != nil {
		return nil, err
	}
	queries := append(c.given.ids(), drawn.Truth.ids()...)
	points := []point{{Mode: simdb.WL, Effort: 1}, {Mode: simdb.Fast, Student: true, Effort: 1}}
	for _, effort := range c.efforts {
		points = append(points, point{Mode: simdb.Refined, Effort: effort})
	}
	for _, effort := range c.guidedEfforts {
		points = append(points, point{Mode: simdb.Refined, Student: true, Effort: effort})
	}
	alike := &simdb.Options{ReadOnly: true, CacheSize: 288 * mebibyte} // the default with a model
	err = with(plain, alike, func(without *simdb.DB) error {
		return with(trained, alike, func(db *simdb.DB) error {
			return takeTurns(ctx, map[bool]*simdb.DB{false: without, true: db}, points, queries, c.costs)
		})
	})
	if err != nil {
		return nil, err
	}
	for _, p := range points {
		c.learnFrom(ctx, p.results, drawn.Truth)
	}
	fmt.Printf("The neighbours of %d of the %d drawn queries are proven. The reference took %.0f ms of CPU a query.\n\n",
		drawn.Proven, c.drawn, measure.Milliseconds(drawn.CPU)/float64(c.drawn))
	fmt.Println("| Mode | Model | Effort | Recall@10 | Its standard error | Of given queries | Of the farthest quarter | Hits proven | Lists with a miss | Foreseen | CPU, ms |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	far := drawn.Truth.farthestQuarter()
	for i := range points {
		p := &points[i]
		p.Drawn, p.Milliseconds = drawn.Truth.recall(p.results), measure.Milliseconds(p.cpu)/float64(len(queries))
		proven, missed, foreseen := drawn.Truth.claims(p.results)
		fmt.Printf("| %s | %s | %g | %.4f | %.4f | %.3f | %.3f | %.3f | %.3f | %.3f | %.2f |\n", p.Mode, map[bool]string{true: "yes", false: "no"}[p.Student], p.Effort,
			p.Drawn, drawn.Truth.standardError(p.results), c.given.recall(p.results), far.recall(p.results), proven, missed, foreseen, p.Milliseconds)
	}
	const level = 0.99
	if without, with := cpuAt(points, false, level), cpuAt(points, true, level); without > 0 && with > 0 {
		fmt.Printf("\nFor a recall of %g, refined takes %.2f ms without the model and %.2f with it, which is %.2f times less.\n", level, without, with, without/with)
	} else if len(c.efforts) > 1 && len(c.guidedEfforts) > 1 {
		fmt.Printf("\nThese efforts do not lie on both sides of a recall of %g, so there is no ratio at that recall.\n", level)
	}
	return points, nil
}

// cpuAt returns the milliseconds that refined takes for a recall, or 0 if no two efforts enclose
// that. It interpolates the logarithms of the CPU and of the share that is missed.
func cpuAt(points []point, student bool, recall float64) float64 {
	curve := slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.Mode != simdb.Refined || p.Student != student })
	i := slices.IndexFunc(curve, func(p point) bool { return p.Drawn >= recall })
	if i < 1 {
		return 0
	}
	low, high := curve[i-1], curve[i]
	share := math.Log((1-low.Drawn)/(1-recall)) / math.Log((1-low.Drawn)/(1-high.Drawn))
	if high.Drawn == 1 {
		share = 1
	}
	return low.Milliseconds * math.Pow(high.Milliseconds/low.Milliseconds, share)
}

// takeTurns runs every point on every query. The points alternate, so that a change in the machine's
// speed touches all alike, and each is at another stretch of the queries, so that none warms the cache for another.
func takeTurns(ctx context.Context, byStudent map[bool]*simdb.DB, points []point, queries []string, costs similarity.Costs) error {
	stretches := slices.Collect(slices.Chunk(queries, len(queries)/40+1))
	for turn := -1; turn < len(stretches); turn++ { // the first warms up
		for i := range points {
			p, stretch := &points[i], stretches[(turn+len(stretches)+i*len(stretches)/len(points))%len(stretches)]
			results, cpu, err := searchStored(ctx, byStudent[p.Student], stretch, &simdb.SearchOptions{Mode: p.Mode, Effort: p.Effort, Costs: costs})
			if err != nil {
				return err
			}
			if turn >= 0 {
				p.results, p.cpu = append(p.results, results...), p.cpu+cpu
			}
		}
	}
	return nil
}

// searchStored returns the results of stored graphs, and their CPU time on one core.
func searchStored(ctx context.Context, db *simdb.DB, ids []string, opts *simdb.SearchOptions) (results []*simdb.Result, cpu time.Duration, err error) {
	r, err := db.Get(ctx, ids[0])
	if err == nil {
		_, err = db.Search(ctx, r.Graph, &simdb.SearchOptions{Within: new(0)}) // which reads the indexes
	}
	if err != nil {
		return nil, 0, err
	}
	queries := make([]graph.Record, len(ids))
	for i, id := range ids {
		queries[i].ID = id
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	cpu, err = measure.CPU(func() error {
		for result, err := range db.SearchAll(ctx, slices.Values(queries), opts) {
			if err != nil {
				return err
			}
			results = append(results, result)
		}
		return nil
	})
	return results, cpu, err
}

// learnFrom adds the hits of some results to a truth. The reference search lists only some of
// the graphs that tie with its tenth, so the solver looks at each hit that is new.
func (c study) learnFrom(ctx context.Context, results []*simdb.Result, t truth) {
	budget := int(5000 * max(c.reference.Effort, 1))
	for _, r := range results {
		for _, hit := range r.Hits {
			if t[r.Query.ID] == nil {
				break
			}
			if _, known := t[r.Query.ID][hit.ID]; !known && !hit.Exact {
				o := &similarity.Options{Costs: &c.costs, Budget: budget, Below: int(t.tenth(r.Query.ID)) + 1}
				t.note(r.Query.ID, hit.ID, similarity.Distance(ctx, r.Query.Graph, hit.Graph, o).UpperCost)
			}
			if r.HasBounds {
				t.note(r.Query.ID, hit.ID, hit.UpperCost)
			}
		}
	}
}

// tenth returns the distance of a query's tenth neighbour, or its last.
func (t truth) tenth(query string) float64 {
	distances := slices.Sorted(maps.Values(t[query]))
	return distances[min(10, len(distances))-1]
}

// farthestQuarter returns the queries whose tenth neighbours are farthest.
func (t truth) farthestQuarter() truth {
	ids, far := t.ids(), make(truth)
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(t.tenth(b), t.tenth(a)) })
	for _, id := range ids[:len(ids)/4] {
		far[id] = t[id]
	}
	return far
}

// recall is the mean over the results whose queries have a known neighbour.
func (t truth) recall(results []*simdb.Result) float64 {
	sum, queries := 0.0, 0
	for _, r := range results {
		if neighbours := t[r.Query.ID]; len(neighbours) > 0 {
			var found []string
			for _, hit := range r.Hits {
				found = append(found, hit.ID)
			}
			sum, queries = sum+recall.At(10, found, neighbours), queries+1
		}
	}
	return sum / float64(max(queries, 1))
}

// standardError is that of recall.
func (t truth) standardError(results []*simdb.Result) float64 {
	mean, squares, queries := t.recall(results), 0.0, 0.0
	for i, r := range results {
		if len(t[r.Query.ID]) > 0 {
			squares, queries = squares+math.Pow(t.recall(results[i:i+1])-mean, 2), queries+1
		}
	}
	return math.Sqrt(squares / max(queries*(queries-1), 1))
}

// claims returns, for the queries of t, the shares of the hits that are proven and of the lists
// that miss a neighbour, and the mean chance of that by the model's estimate, where it gave one.
func (t truth) claims(results []*simdb.Result) (proven, missed, foreseen float64) {
	estimates := 0.0
	for i, r := range results {
		if t[r.Query.ID] == nil {
			continue
		}
		for _, hit := range r.Hits {
			if hit.Exact {
				proven += 1 / float64(len(r.Hits)*len(t))
			}
		}
		if t.recall(results[i:i+1]) < 1 {
			missed += 1 / float64(len(t))
		}
		if r.MissChance != nil {
			foreseen, estimates = foreseen+*r.MissChance, estimates+1
		}
	}
	return proven, missed, foreseen / max(estimates, 1)
}
