// Package labelling picks the pairs that a model learns from, and solves them.
package labelling

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/training"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/measure"
)

const (
	farShare    = 0.02 // of the members of a neighbourhood, drawn from the whole collection
	mostAnchors = 1 << 17

	// The solver's budget for a pair. A model gains more from many labels than
	// from tight ones, so only a small collection gets the larger.
	smallCollection = 5000
	largeBudget     = 1000
	smallBudget     = 200
)

// A Labeller makes training labels like the pairs that the student will meet in
// a search. It takes the graphs in a random order as anchors, draws a few of each
// one's shortlist, and labels every pair of that neighbourhood. A step of training
// then has many pairs for each graph that it encodes.
type Labeller struct {
	index   *scan.Index
	measure measure.Measure
	accept  func(uint64) bool
	seed    uint64
	rows    []scan.Candidate // the accepted ones, or a sample of them, shuffled

	known  map[[2]uint64]bool // pairs of accepted rows, lesser serial number first
	visits int                // to anchors
}

// A Label bounds the distance from A to B.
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
	l := &Labeller{index: x, measure: m, accept: accept, seed: seed, known: make(map[[2]uint64]bool)}
	oneIn := uint64(1 + x.Len()/mostAnchors)
	err := x.Each(ctx, scan.Selection{Accept: accept}, func(c scan.Candidate) error {
		if rand.NewPCG(seed, c.Serial()).Uint64()%oneIn == 0 {
			l.rows = append(l.rows, c)
		}
		return nil
	})
	slices.SortFunc(l.rows, func(a, b scan.Candidate) int { return cmp.Compare(a.Serial(), b.Serial()) })
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(l.rows), func(i, j int) { l.rows[i], l.rows[j] = l.rows[j], l.rows[i] })
	return l, err
}

// Skip notes that a pair has a label already. It reports whether the pair is
// one that the Labeller could otherwise have picked.
func (l *Labeller) Skip(a, b uint64) bool {
	if a == b || !l.accept(a) || !l.accept(b) || l.known[pairKey(a, b)] {
		return false
	}
	l.known[pairKey(a, b)] = true
	return true
}

func pairKey(a, b uint64) [2]uint64 { return [2]uint64{min(a, b), max(a, b)} }

// Left returns the number of pairs that have no label.
func (l *Labeller) Left() int { return len(l.rows)*(len(l.rows)-1)/2 - len(l.known) }

// Next returns limit new labels, or as many as are left. It works on all cores.
func (l *Labeller) Next(ctx context.Context, limit int) ([]Label, error) {
	var lists [][]Label // those of each share their A
	for limit > 0 && l.Left() > 0 {
		neighbourhoods, err := l.pickFor(ctx, limit)
		if err != nil {
			return nil, err
		}
		for _, members := range neighbourhoods {
			for i, a := range members {
				var list []Label
				for _, b := range members[:i] {
					if limit > 0 && l.Skip(a.Serial, b.Serial) {
						list, limit = append(list, Label{A: a, B: b}), limit-1
					}
				}
				if list != nil {
					lists = append(lists, list)
				}
			}
		}
	}
	if err := parallel.For(ctx, len(lists), func(_, i int) error { return l.solve(ctx, lists[i]) }); err != nil {
		return nil, err
	}
	return slices.Concat(lists...), nil
}

// pickFor picks neighbourhoods with about so many pairs. They grow with the number
// of labels, so that even a few labels are of many graphs.
func (l *Labeller) pickFor(ctx context.Context, pairs int) ([][]segment.Row, error) {
	size := min(4+2*len(l.known)/len(l.rows), training.Neighbourhood)
	if l.visits == 0 {
		l.visits = len(l.known) // so as not to start again with the anchors of an earlier call
	}
	first, picks := l.visits, make([][]segment.Row, min(2*pairs/(size*(size-1))+1, len(l.rows)))
	l.visits += len(picks)
	return picks, parallel.For(ctx, len(picks), func(_, i int) (err error) {
		visit := first + i
		picks[i], err = l.pick(l.rows[visit%len(l.rows)], size, rand.New(rand.NewPCG(l.seed, uint64(visit)+1)))
		return err
	})
}

// pick returns an anchor with others that it has no label with.
func (l *Labeller) pick(anchor scan.Candidate, size int, random *rand.Rand) ([]segment.Row, error) {
	const effort = 0.5
	probe := anchor.Probe()
	probe.Accept = l.accept
	near, err := l.index.Shortlist(probe, training.DeepestRank, effort)
	if err != nil {
		return nil, err
	}
	members := []scan.Candidate{anchor}
	take := func(c scan.Candidate) bool {
		if slices.ContainsFunc(members, func(m scan.Candidate) bool { return m.Serial() == c.Serial() }) || l.known[pairKey(anchor.Serial(), c.Serial())] {
			return false
		}
		members = append(members, c)
		return true
	}
	for len(members) < size {
		// A graph that is taken gives way to the next.
		if random.Float64() >= farShare && slices.ContainsFunc(near[training.DrawRank(len(near), random):], take) {
			continue
		}
		if from := random.IntN(len(l.rows)); !slices.ContainsFunc(l.rows[from:], take) && !slices.ContainsFunc(l.rows[:from], take) {
			break
		}
	}
	rows := make([]segment.Row, len(members))
	for i, c := range members {
		if rows[i], err = l.index.Row(c); err != nil {
			return nil, err
		}
		rows[i].ID, rows[i].Packed = strings.Clone(rows[i].ID), strings.Clone(rows[i].Packed)
	}
	return rows, nil
}

// solve sets the bounds of labels that share their A.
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
