package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// The costs under which the data sets give their distances.
var (
	foriCosts = similarity.Costs{
		NodeInsert: new(2.75), NodeDelete: new(2.75), NodeRelabel: new(5.5),
		EdgeInsert: new(0.825), EdgeDelete: new(0.825), EdgeRelabel: new(0.825),
	}
	flowCosts = similarity.Costs{
		NodeInsert: new(1.5), NodeDelete: new(3.0), NodeRelabel: new(1.25),
		EdgeInsert: new(0.5), EdgeDelete: new(1.0), EdgeRelabel: new(2.0),
	}
	letterCosts = similarity.Costs{
		NodeInsert: new(0.675), NodeDelete: new(0.675), NodeVector: 0.75,
		EdgeInsert: new(0.425), EdgeDelete: new(0.425),
	}
)

var (
	foriGraphs   = source{archive: "ged/fori", path: "graphs.jsonl"}
	directedFlow = source{archive: "ged/cfg", path: "graphs.jsonl", directed: true}
)

// tolerance is how near a distance must be to a published one.
const tolerance = 1e-4

// A knownPair has a published distance.
type knownPair struct {
	a, b     *graph.Graph
	distance float64
}

func (p knownPair) nodes() int { return max(p.a.NumNodes(), p.b.NumNodes()) }

// check fails if a bound is false.
func (p knownPair) check(r similarity.Result) error {
	if r.Err == nil && (r.LowerCost > p.distance+tolerance || r.UpperCost < p.distance-tolerance) {
		return fmt.Errorf("a distance of %v is bounded by %v and %v", p.distance, r.LowerCost, r.UpperCost)
	}
	return r.Err
}

// knownPairs reads a table whose rows start with the ids of two graphs, and have their distance in a column.
func (b *bench) knownPairs(ctx context.Context, table source, column int, sources ...source) ([]knownPair, error) {
	records, err := b.read(ctx, sources...)
	if err != nil {
		return nil, err
	}
	graphs := map[string]*graph.Graph{}
	for _, r := range records {
		graphs[r.ID] = r.Graph
	}
	path, err := b.unpack(table)
	if err != nil {
		return nil, err
	}
	rows, err := measure.ReadCSV(path)
	if err != nil {
		return nil, err
	}
	var pairs []knownPair
	for _, row := range rows[1:] {
		p := knownPair{a: graphs[row[0]], b: graphs[row[1]]}
		if p.distance, err = strconv.ParseFloat(row[column], 64); err != nil || p.a == nil || p.b == nil {
			return nil, fmt.Errorf("%s: the row %v names no two graphs and a distance", path, row)
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}

// solveFor bounds a distance until a time has passed by the clock, and returns the CPU that it took.
func solveFor(ctx context.Context, limit time.Duration, a, b *graph.Graph, costs *similarity.Costs) (r similarity.Result, cpu time.Duration, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cpu, err = measure.CPU(func() error {
		r = similarity.Distance(limited, a, b, &similarity.Options{Costs: costs})
		return ctx.Err()
	})
	return r, cpu, err
}

// A tally sums up some results.
type tally struct {
	proven int
	times  []time.Duration
}

func (t *tally) add(r similarity.Result, cpu time.Duration) {
	if t.times = append(t.times, cpu); r.Exact() {
		t.proven++
	}
}

// String returns four cells: the pairs, those proven, and the median and longest CPU in ms.
func (t *tally) String() string {
	slices.Sort(t.times)
	n := len(t.times)
	return fmt.Sprintf("%d | %d | %.2f | %.0f", n, t.proven, measure.Milliseconds(t.times[n/2]), measure.Milliseconds(t.times[n-1]))
}

func (b *bench) fori(ctx context.Context) error {
	const glance = 100 * time.Millisecond
	pairs, err := b.knownPairs(ctx, foriGraphs.at("pairs.csv"), 2, foriGraphs)
	if err != nil {
		return err
	}
	fmt.Printf("| Nodes | Pairs | Proven in %v | Median CPU, ms | Longest | Upper bound at %v, mean excess, %% |\n|---|--:|--:|--:|--:|--:|\n", b.limit, glance)
	for _, size := range [][2]int{{21, 50}, {51, 70}, {71, 100}} {
		err := b.Row(fmt.Sprint("fori-", size, b.limit), func() (string, error) {
			var all tally
			excess := 0.0
			for _, p := range pairs {
				if p.nodes() < size[0] || p.nodes() > size[1] {
					continue
				}
				r, cpu, err := solveFor(ctx, glance, p.a, p.b, &foriCosts)
				if excess += (r.UpperCost - p.distance) / math.Max(p.distance, tolerance); err == nil && p.check(r) == nil && !r.Exact() {
					r, cpu, err = solveFor(ctx, b.limit, p.a, p.b, &foriCosts)
				}
				if err == nil {
					err = p.check(r)
				}
				if err != nil {
					return "", err
				}
				all.add(r, cpu)
			}
			return fmt.Sprintf("| %d to %d | %v | %.2f |", size[0], size[1], &all, math.Abs(100*excess/float64(len(all.times)))), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
