// Package labelling picks the pairs that a model learns from, and solves them.
package labelling

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/measure"
)

const (
	pairsPerAnchor = 24   // in each pass over the graphs
	farShare       = 0.04 // of partners, drawn from the whole collection
	deepestRank    = 2000 // in the shortlist
	anchorsPerStep = 128
	mostAnchors    = 1 << 18

	// The solver's budget for a pair. A model gains more from many labels than
	// from tight ones, so only a small collection gets the larger.
	smallCollection = 5000
	largeBudget     = 1000
	smallBudget     = 200
)

// A Labeller makes training labels like the pairs that the student will meet in
// a search. It takes the graphs in a random order as anchors, and pairs each
// with members of its own shortlist at log-uniform ranks, which covers the few
// true neighbours as well as the many that must be told from them.
type Labeller struct {
	index   *scan.Index
	measure measure.Measure
	accept  func(uint64) bool
	seed    uint64
	rows    []segment.Row // the accepted ones, or a sample of them, shuffled

	known    map[[2]uint64]bool // pairs of accepted rows, lesser serial number first
	anchored map[uint64]int     // the number of known pairs that each row is the anchor of
	visits   int                // to anchors, over all passes
}

// A Label bounds the distance from an anchor A to another graph.
type Label struct {
	A, B         segment.Row
	Lower, Upper float64
}

// New returns a Labeller under a measure, of the rows that accept returns true
// for, or of all if it is nil.
func New(ctx context.Context, x *scan.Index, m measure.Measure, accept func(serial uint64) bool, seed uint64) (*Labeller, error) {
	if accept == nil {
		accept = func(uint64) bool { return true }
	}
	l := &Labeller{index: x, measure: m, accept: accept, seed: seed, known: make(map[[2]uint64]bool), anchored: make(map[uint64]int)}
	oneIn := uint64(1 + x.Len()/mostAnchors)
	err := x.Each(ctx, scan.Selection{Accept: accept}, func(c scan.Candidate) error {
		if rand.NewPCG(seed, c.Serial()).Uint64()%oneIn != 0 {
			return nil
		}
		row, err := x.Row(c)
		row.ID, row.Packed = strings.Clone(row.ID), strings.Clone(row.Packed)
		l.rows = append(l.rows, row)
		return err
	})
	slices.SortFunc(l.rows, func(a, b segment.Row) int { return cmp.Or(a.Nodes-b.Nodes, cmp.Compare(a.Serial, b.Serial)) })
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(l.rows), func(i, j int) { l.rows[i], l.rows[j] = l.rows[j], l.rows[i] })
	return l, err
}

// Skip notes that a pair has a label already. It reports whether the pair is
// one that the Labeller could otherwise have picked.
func (l *Labeller) Skip(anchor, other uint64) bool {
	if anchor == other || !l.accept(anchor) || !l.accept(other) || l.known[pairKey(anchor, other)] {
		return false
	}
	l.known[pairKey(anchor, other)] = true
	l.anchored[anchor]++
	return true
}

func pairKey(a, b uint64) [2]uint64 { return [2]uint64{min(a, b), max(a, b)} }

// Left returns the number of pairs that have no label.
func (l *Labeller) Left() int { return len(l.rows)*(len(l.rows)-1)/2 - len(l.known) }

// Next returns up to limit new labels, about a second's work on all cores. It
// returns none only if none is left.
func (l *Labeller) Next(ctx context.Context, limit int) ([]Label, error) {
	var groups [][]Label // by anchor
	for len(groups) == 0 && limit > 0 && l.Left() > 0 {
		picks, err := l.pickStep(ctx)
		if err != nil {
			return nil, err
		}
		for _, picked := range picks {
			var group []Label
			for _, p := range picked {
				if limit > 0 && l.Skip(p.A.Serial, p.B.Serial) {
					group, limit = append(group, p), limit-1
				}
			}
			if group != nil {
				groups = append(groups, group)
			}
		}
	}
	err := parallel.For(ctx, len(groups), func(_, i int) error { return l.solve(ctx, groups[i]) })
	if err != nil {
		return nil, err
	}
	return slices.Concat(groups...), nil
}

// pickStep picks partners for the next anchors that are short of their quota.
func (l *Labeller) pickStep(ctx context.Context) ([][]Label, error) {
	first := l.visits
	picks := make([][]Label, min(anchorsPerStep, len(l.rows)))
	l.visits += len(picks)
	return picks, parallel.For(ctx, len(picks), func(_, i int) (err error) {
		visit := first + i
		anchor := l.rows[visit%len(l.rows)]
		quota := (visit/len(l.rows) + 1) * min(pairsPerAnchor, 1+len(l.rows)/16)
		if wanted := quota - l.anchored[anchor.Serial]; wanted > 0 {
			picks[i], err = l.pick(anchor, wanted, rand.New(rand.NewPCG(l.seed, uint64(visit)+1)))
		}
		return err
	})
}

func (l *Labeller) pick(anchor segment.Row, wanted int, random *rand.Rand) ([]Label, error) {
	near, err := l.neighbours(anchor)
	if err != nil {
		return nil, err
	}
	var picked []Label
	taken := map[uint64]bool{anchor.Serial: true}
	take := func(r segment.Row) bool {
		if taken[r.Serial] || l.known[pairKey(anchor.Serial, r.Serial)] {
			return false
		}
		taken[r.Serial], picked = true, append(picked, Label{A: anchor, B: r})
		return true
	}
	for range wanted {
		// A partner that is taken gives way to the next.
		rank := int(math.Pow(float64(len(near)), random.Float64()))
		if random.Float64() >= farShare && slices.ContainsFunc(near[min(rank, len(near)):], func(c scan.Scored) bool { return take(c.Row) }) {
			continue
		}
		if from := random.IntN(len(l.rows)); !slices.ContainsFunc(l.rows[from:], take) && !slices.ContainsFunc(l.rows[:from], take) {
			break
		}
	}
	return picked, nil
}

// neighbours returns the shortlist of an anchor, by WL distance.
func (l *Labeller) neighbours(anchor segment.Row) ([]scan.Scored, error) {
	g, err := anchor.Graph()
	if err != nil {
		return nil, err
	}
	probe := scan.NewProbe(g, l.measure, scan.Selection{Accept: l.accept})
	shortlist, err := l.index.Shortlist(probe, deepestRank, 1)
	near, scorer := make([]scan.Scored, len(shortlist)), l.index.NewScorer(probe)
	for i := 0; i < len(near) && err == nil; i++ {
		near[i], err = scorer.Score(shortlist[i])
	}
	slices.SortFunc(near, func(a, b scan.Scored) int {
		return cmp.Or(probe.Distance(&a)-probe.Distance(&b), cmp.Compare(a.Serial, b.Serial))
	})
	return near, err
}

// solve sets the bounds of labels that share an anchor.
func (l *Labeller) solve(ctx context.Context, labels []Label) error {
	a, err := labels[0].A.Graph()
	if err != nil {
		return err
	}
	solver, budget := l.measure.From(a).NewSolver(), smallBudget
	if len(l.rows) <= smallCollection {
		budget = largeBudget
	}
	var other flat.Graph
	for i := range labels {
		if err := labels[i].B.Unpack(&other); err != nil {
			return err
		}
		known := measure.Bounds{Upper: measure.Unknown}
		solver.Narrow(ctx, &other, &known, measure.Unknown, budget)
		labels[i].Lower, labels[i].Upper = l.measure.Distance(known.Lower), l.measure.Distance(known.Upper)
	}
	return ctx.Err()
}
