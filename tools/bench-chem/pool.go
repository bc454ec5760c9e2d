package main

import (
	"cmp"
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/wl"
)

// A pool has mappings between some training molecules of a target and their likely
// neighbours. The cost of a mapping is linear in the prices, so the cheapest of a
// pair's mappings stands in for its distance under any prices near those that found them.
type pool struct {
	graphs     []*flat.Graph
	activities []float64
	queries    []query
}

type query struct {
	molecule  int
	shortlist []candidate // the nearest others by WL
}

type candidate struct {
	molecule int
	mappings []termCounts
}

// termCounts say how often a mapping pays each term.
type termCounts [cost.Terms]int16

// newPool draws up to so many queries.
func newPool(train []measured, queries int) *pool {
	const shortlist = 80
	p, histograms := new(pool), make([]wl.Histogram, len(train))
	for i, m := range train {
		p.graphs, p.activities, histograms[i] = append(p.graphs, flat.Of(m.Graph)), append(p.activities, m.activity), wl.NewHistogram(m.Graph)
	}
	distances := make([]int, len(train))
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(train))[:min(queries, len(train))] {
		matcher, others := wl.NewMatcher(histograms[i]), []candidate(nil)
		for j, h := range histograms {
			if distances[j] = matcher.Distances(h).Weighted(len(p.graphs[i].Nodes) - len(p.graphs[j].Nodes)); j != i {
				others = append(others, candidate{molecule: j})
			}
		}
		slices.SortFunc(others, func(a, b candidate) int {
			return cmp.Or(distances[a.molecule]-distances[b.molecule], a.molecule-b.molecule)
		})
		p.queries = append(p.queries, query{i, slices.Clone(others[:min(shortlist, len(others))])})
	}
	return p
}

// distance returns the cost of the cheapest mapping so far.
func (c *candidate) distance(prices *cost.Chem) int {
	least := measure.Unknown
	for i := range c.mappings {
		sum := 0
		for term, n := range &c.mappings[i] {
			sum += prices[term] * int(n)
		}
		least = min(least, sum)
	}
	return least
}

// extend adds the mappings that the solver finds for each query's nearest under some prices.
func (p *pool) extend(ctx context.Context, prices cost.Chem) error {
	const nearest, budget = 12, 80
	weighted, counter := ged.Weighted{Model: prices.Model()}, newTermCounter()
	for _, q := range p.queries {
		from := p.graphs[q.molecule]
		solver, best := weighted.NewSolver(from), slices.Repeat([]int{measure.Unknown}, nearest)
		for i := range q.shortlist {
			c := &q.shortlist[i]
			bounds := measure.Bounds{Upper: c.distance(&prices)}
			if solver.Narrow(ctx, p.graphs[c.molecule], &bounds, best[nearest-1], budget); bounds.Mapping != nil {
				c.mappings = append(c.mappings, counter.count(from, p.graphs[c.molecule], bounds.Mapping))
			}
			best[nearest-1] = min(best[nearest-1], bounds.Upper)
			slices.Sort(best)
		}
	}
	return ctx.Err()
}

// A termCounter has, for each term, the model in which only that costs anything.
type termCounter [cost.Terms]*cost.Model

func newTermCounter() (c termCounter) {
	for term := range c {
		var only cost.Chem
		only[term] = 1
		c[term] = only.Model()
	}
	return c
}

func (c *termCounter) count(a, b *flat.Graph, mapping []int) (counts termCounts) {
	nodesA, edgesA := c[0].Kinds(a)
	nodesB, edgesB := c[0].Kinds(b)
	for u, v := range paired(mapping, len(nodesB)) {
		for term, model := range c {
			counts[term] += price(model.Nodes, nodesA, nodesB, u, v)
		}
	}
	for i, j := range pairedEdges(a, b, mapping) {
		for term, model := range c {
			counts[term] += price(model.Edges, edgesA, edgesB, i, j)
		}
	}
	return counts
}

func price(p cost.Prices, from, to []cost.Kind, i, j int) int16 {
	switch {
	case j < 0:
		return int16(p.Delete(from[i]))
	case i < 0:
		return int16(p.Insert(to[j]))
	}
	return int16(p.Substitute(from[i], to[j]))
}

// paired yields each index of a mapping with its image, and then -1 with each
// number below n that is no image.
func paired(mapping []int, n int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, j := range mapping {
			if !yield(i, j) {
				return
			}
		}
		for j := range n {
			if !slices.Contains(mapping, j) && !yield(-1, j) {
				return
			}
		}
	}
}

// pairedEdges is paired for the edges of two undirected graphs, under a mapping of their nodes.
func pairedEdges(a, b *flat.Graph, mapping []int) iter.Seq2[int, int] {
	images := make([]int, len(a.Edges))
	for i, e := range a.Edges {
		u, v := int32(mapping[e.U]), int32(mapping[e.V])
		images[i] = slices.IndexFunc(b.Edges, func(f flat.Edge) bool { return f.U == min(u, v) && f.V == max(u, v) })
	}
	return paired(images, len(b.Edges))
}
