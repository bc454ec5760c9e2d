// Package training fits a teacher, and then a student distilled from it, to
// labelled pairs of graphs. It imports network, nn, similarity, wl and graph.
package training

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/wl"
)

// A Label bounds the distance, or the similarity, of graphs A and B.
type Label struct {
	A, B         int
	Lower, Upper float64
}

// An example is a label on two distinct graphs of a [Set]. Its bounds are
// exponents: −ln of the similarity, whatever the kind of label.
type example struct {
	network.Pair
	lower, upper float32
	target       float32 // the best guess at the truth
}

// A Set is labelled pairs made ready for training.
//
// Graphs that no network could tell apart are kept once, and so are the pairs
// of them. Validation graphs are drawn before that, so they have a twin among
// the training graphs as often as a new query will.
type Set struct {
	Kind       graph.PairKind
	Vocabulary *network.Vocabulary

	TrainPairs, ValidationPairs int   // before any were merged
	HeldOut                     []int // the validation graphs, by their places among those given

	metric   metric
	solvable bool     // the labels are of the solver's distance
	budget   int      // of the solver, for a pair that is added
	teacher  *teacher // labels such a pair in its place; or nil

	graphs     []*graph.Graph
	inputs     []network.Input
	histograms []wl.Histogram
	numbers    map[uint64]int32 // of the graphs, by fingerprint

	examples []example
	merged   map[[2]int32]merger
	partners [][]partner // of each graph, the nearest first
	anchors  []int32     // for each label, mostly the end that has more labels

	queries [][]example // for each validation graph, its pairs
}

// A merger is the example that holds the mean of some labels, and their number.
type merger struct{ example, labels int32 }

type partner struct{ graph, example int32 }

// ErrNoSplit says that too few pairs are left once a graph is held out.
var ErrNoSplit = errors.New("no graph can be held out")

// NewSet prepares valid labels on graphs, and holds out graphs that have about
// the given share of them.
func NewSet(ctx context.Context, graphs []*graph.Graph, labels []Label, kind graph.PairKind, share float64, random *rand.Rand) (*Set, error) {
	degrees := make([]int, len(graphs))
	for _, l := range labels {
		degrees[l.A]++
		degrees[l.B]++
	}
	queryOf, queries := holdOut(labels, degrees, share, random)
	if queries == 0 {
		return nil, ErrNoSplit
	}
	var used, known []*graph.Graph
	var heldOut []int
	place := make([]int, len(graphs)) // in used
	for i, g := range graphs {
		if degrees[i] > 0 {
			place[i], used = len(used), append(used, g)
			if queryOf[i] == 0 {
				known = append(known, g)
			} else {
				heldOut = append(heldOut, i)
			}
		}
	}
	s := &Set{
		Kind: kind, Vocabulary: network.LearnVocabulary(known), HeldOut: heldOut, queries: make([][]example, queries),
		numbers: make(map[uint64]int32), merged: make(map[[2]int32]merger),
	}
	numbers, err := s.addGraphs(ctx, used)
	if err != nil {
		return nil, err
	}
	for i, l := range labels {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		a, b := l.A, l.B
		if random.IntN(degrees[a]+degrees[b]) >= degrees[a] {
			a, b = b, a
		}
		if queryOf[a] == 0 && queryOf[b] != 0 {
			a, b = b, a
		}
		e := s.example(numbers[place[a]], numbers[place[b]], l)
		if q := queryOf[a]; q != 0 {
			s.queries[q-1] = append(s.queries[q-1], e)
			s.ValidationPairs++
		} else {
			s.addExample(e)
			s.TrainPairs++
		}
	}
	s.queries = slices.DeleteFunc(s.queries, func(pairs []example) bool { return len(pairs) == 0 })
	s.linkPartners()
	s.budget = sparseBudget
	if nodes, edges := s.meanSize(); edges > 1.5*nodes && nodes > 20 {
		s.budget = denseBudget
	}
	return s, nil
}

func pairKey(a, b int32) [2]int32 { return [2]int32{min(a, b), max(a, b)} }

func (s *Set) addExample(e example) {
	s.anchors = append(s.anchors, e.A)
	key := pairKey(e.A, e.B)
	m, ok := s.merged[key]
	if !ok {
		m.example, s.examples = int32(len(s.examples)), append(s.examples, e)
	}
	m.labels++
	s.merged[key] = m
	mean := &s.examples[m.example]
	mean.lower += (e.lower - mean.lower) / float32(m.labels)
	mean.target += (e.target - mean.target) / float32(m.labels)
	mean.upper += (e.upper - mean.upper) / float32(m.labels)
}

// holdOut numbers the validation graphs from 1. It prefers anchors, the ends of
// labels that have more labels, since only they have something to rank.
func holdOut(labels []Label, degrees []int, share float64, random *rand.Rand) (queryOf []int, queries int) {
	const maxQueries, maxPairs = 200, 60_000
	anchor := make([]bool, len(degrees))
	for _, l := range labels {
		anchor[l.A] = anchor[l.A] || 2*degrees[l.A] > degrees[l.B]
		anchor[l.B] = anchor[l.B] || 2*degrees[l.B] > degrees[l.A]
	}
	order := random.Perm(len(degrees))
	queryOf = make([]int, len(degrees))
	pairs, wanted := 0, min(share*float64(len(labels)), maxPairs)
	for _, anchors := range []bool{true, false} {
		for _, g := range order {
			if float64(pairs) >= wanted || queries == maxQueries {
				return queryOf, queries
			}
			if anchor[g] == anchors && degrees[g] > 0 && 2*(pairs+degrees[g]) <= len(labels) {
				pairs, queries = pairs+degrees[g], queries+1
				queryOf[g] = queries
			}
		}
	}
	return queryOf, queries
}

// addGraphs adds those graphs that s lacks, and returns the numbers of all.
func (s *Set) addGraphs(ctx context.Context, graphs []*graph.Graph) ([]int32, error) {
	inputs, histograms := make([]network.Input, len(graphs)), make([]wl.Histogram, len(graphs))
	prints := make([]uint64, len(graphs))
	readers := make([]network.Reader, parallel.Workers())
	err := parallel.ForWorkers(ctx, len(readers), len(graphs), func(worker, i int) error {
		readers[worker].Read(&inputs[i], graphs[i], s.Vocabulary)
		readers[worker].Survey(&inputs[i])
		histograms[i] = wl.NewHistogram(graphs[i])
		prints[i] = fingerprint(&inputs[i], histograms[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	numbers := make([]int32, len(graphs))
	for i, print := range prints {
		if _, ok := s.numbers[print]; !ok {
			s.numbers[print] = int32(len(s.graphs))
			s.graphs, s.inputs, s.histograms = append(s.graphs, graphs[i]), append(s.inputs, inputs[i]), append(s.histograms, histograms[i])
		}
		numbers[i] = s.numbers[print]
	}
	return numbers, nil
}

// fingerprint hashes what a network sees of a graph, in any order of its nodes.
func fingerprint(in *network.Input, histogram wl.Histogram) uint64 {
	bins := make([]byte, 0, 4*len(histogram))
	for _, bin := range histogram {
		bins = binary.LittleEndian.AppendUint32(bins, uint32(bin))
	}
	sum := xxh3.Hash(bins)
	for v, label := range in.Labels {
		seed, dim := uint64(label), len(in.Vectors)/len(in.Labels)
		for _, x := range in.Vectors[v*dim:][:dim] {
			seed = colour.Mix(seed) + uint64(math.Float32bits(x))
		}
		sum += xxh3.HashSeed(in.Surroundings[v*network.SurroundingsWidth:][:network.SurroundingsWidth], seed)
	}
	return sum
}

func (s *Set) example(a, b int32, l Label) example {
	const farthest = 20 // the exponent that stands for a similarity of 0
	p := network.Pair{A: a, B: b, SizeA: s.inputs[a].Size(), SizeB: s.inputs[b].Size(), WL: s.histograms[a].Distances(s.histograms[b])}
	if s.Kind == graph.Similarity {
		lower, upper := float32(min(-math.Log(l.Upper), farthest)), float32(min(-math.Log(l.Lower), farthest))
		return example{p, lower, upper, (lower + upper) / 2}
	}
	lower, upper := float32(min(l.Lower/p.MeanNodes(), network.MaxExponent)), float32(min(l.Upper/p.MeanNodes(), network.MaxExponent))
	return example{p, lower, upper, upper} // which comes from a real edit path, and is seldom far off
}

func (s *Set) linkPartners() {
	s.partners = make([][]partner, len(s.inputs))
	for i, e := range s.examples {
		s.partners[e.A] = append(s.partners[e.A], partner{e.B, int32(i)})
		if e.A != e.B {
			s.partners[e.B] = append(s.partners[e.B], partner{e.A, int32(i)})
		}
	}
	for _, partners := range s.partners {
		slices.SortFunc(partners, func(p, q partner) int {
			return cmp.Or(cmp.Compare(s.examples[p.example].upper, s.examples[q.example].upper), cmp.Compare(p.graph, q.graph))
		})
	}
}

// respectsFloor reports whether the labels are distances that next to never lie
// below the bound that a network can add its estimate to. Distances under other
// costs than simdb's may.
func (s *Set) respectsFloor() bool {
	below := 0
	for _, e := range s.examples {
		if e.A != e.B && float64(e.upper)*e.MeanNodes() < float64(max(e.LowerBound(), 1))-0.01 {
			below++
		}
	}
	return s.Kind == graph.Distance && 100*below <= len(s.examples)
}

// meanSize returns the mean numbers of nodes, at least 1, and of edges.
func (s *Set) meanSize() (nodes, edges float64) {
	for _, g := range s.graphs {
		nodes, edges = nodes+float64(g.NumNodes()), edges+float64(g.NumEdges())
	}
	return max(nodes/float64(len(s.graphs)), 1), edges / float64(len(s.graphs))
}

// largest returns the most nodes of a graph, and at least 1.
func (s *Set) largest() int {
	nodes := 1
	for _, g := range s.graphs {
		nodes = max(nodes, g.NumNodes())
	}
	return nodes
}
