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

	"example.com/simdb/encoder/internal/network"
	"example.com/simdb/graph"
	"example.com/simdb/internal/parallel"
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
}

// A Set is labelled pairs made ready for training.
//
// Graphs that no network could tell apart are kept once, and so are the pairs
// of them. Validation graphs are drawn before that, so they have a twin among
// the training graphs as often as a new query will.
type Set struct {
	Kind       graph.PairKind
	Vocabulary *network.Vocabulary

	TrainPairs, ValidationPairs int // before any were merged

	inputs     []network.Input
	histograms []wl.Histogram

	examples []example
	partners [][]partner // of each graph, the nearest first
	anchors  []int32     // graphs, as often as they were the anchor of a label

	queries [][]example // for each validation graph, its pairs
}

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
	s := &Set{Kind: kind, queries: make([][]example, queries)}
	distinct, err := s.addGraphs(ctx, graphs, degrees, queryOf)
	if err != nil {
		return nil, err
	}
	merged := make(map[[2]int32]int32)
	var copies []float32
	for i, l := range labels {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if degrees[l.B] > degrees[l.A] {
			l.A, l.B = l.B, l.A
		}
		if queryOf[l.A] == 0 && queryOf[l.B] != 0 {
			l.A, l.B = l.B, l.A
		}
		a, b := distinct[l.A], distinct[l.B]
		if q := queryOf[l.A]; q != 0 {
			s.queries[q-1] = append(s.queries[q-1], s.example(a, b, l))
			s.ValidationPairs++
			continue
		}
		s.TrainPairs++
		s.anchors = append(s.anchors, a)
		e, key := s.example(a, b, l), [2]int32{min(a, b), max(a, b)}
		if at, ok := merged[key]; ok {
			copies[at]++
			mean := &s.examples[at]
			mean.lower += (e.lower - mean.lower) / copies[at]
			mean.upper += (e.upper - mean.upper) / copies[at]
		} else {
			merged[key] = int32(len(s.examples))
			s.examples, copies = append(s.examples, e), append(copies, 1)
		}
	}
	s.queries = slices.DeleteFunc(s.queries, func(pairs []example) bool { return len(pairs) == 0 })
	s.linkPartners()
	return s, nil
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

// addGraphs reads the graphs that have labels, and returns for each its number
// among the distinct ones.
func (s *Set) addGraphs(ctx context.Context, graphs []*graph.Graph, degrees, queryOf []int) ([]int32, error) {
	var used []int
	var known []*graph.Graph
	for i, g := range graphs {
		if degrees[i] > 0 {
			used = append(used, i)
			if queryOf[i] == 0 {
				known = append(known, g)
			}
		}
	}
	s.Vocabulary = network.LearnVocabulary(known)
	inputs, histograms := make([]network.Input, len(used)), make([]wl.Histogram, len(used))
	prints := make([]uint64, len(used))
	readers := make([]network.Reader, parallel.Workers())
	err := parallel.ForWorkers(ctx, len(readers), len(used), func(worker, i int) error {
		readers[worker].Read(&inputs[i], graphs[used[i]], s.Vocabulary)
		histograms[i] = wl.NewHistogram(graphs[used[i]])
		prints[i] = fingerprint(&inputs[i], histograms[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	distinct, seen := make([]int32, len(graphs)), make(map[uint64]int32)
	for i, print := range prints {
		if _, ok := seen[print]; !ok {
			seen[print] = int32(len(s.inputs))
			s.inputs, s.histograms = append(s.inputs, inputs[i]), append(s.histograms, histograms[i])
		}
		distinct[used[i]] = seen[print]
	}
	return distinct, nil
}

// fingerprint hashes what a network sees of a graph, in any order of its nodes.
func fingerprint(in *network.Input, histogram wl.Histogram) uint64 {
	bins := make([]byte, 0, 4*len(histogram))
	for _, bin := range histogram {
		bins = binary.LittleEndian.AppendUint32(bins, uint32(bin))
	}
	sum := xxh3.Hash(bins)
	for v, label := range in.Labels {
		sum += xxh3.HashSeed(in.Surroundings[v*network.SurroundingsWidth:][:network.SurroundingsWidth], uint64(label))
	}
	return sum
}

func (s *Set) pair(a, b int32) network.Pair {
	return network.Pair{A: a, B: b, SizeA: s.inputs[a].Size(), SizeB: s.inputs[b].Size(), WL: s.histograms[a].Distances(s.histograms[b])}
}

func (s *Set) example(a, b int32, l Label) example {
	const farthest = 20 // the exponent that stands for a similarity of 0
	p := s.pair(a, b)
	if s.Kind == graph.Similarity {
		return example{p, float32(min(-math.Log(l.Upper), farthest)), float32(min(-math.Log(l.Lower), farthest))}
	}
	return example{p, float32(min(l.Lower/p.MeanNodes(), network.MaxExponent)), float32(min(l.Upper/p.MeanNodes(), network.MaxExponent))}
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

// meanNodes returns the mean size of the graphs.
func (s *Set) meanNodes() float64 {
	nodes := 0
	for i := range s.inputs {
		nodes += len(s.inputs[i].Labels)
	}
	return max(float64(nodes)/float64(len(s.inputs)), 1)
}
