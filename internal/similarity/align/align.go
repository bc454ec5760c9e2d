// Package align proposes mappings between the nodes of two graphs of any size, and
// finds the best or nearly if the graphs are close. It knows nothing of costs: it
// seeks agreement, which is the number of edges and of labels that a mapping keeps.
// A solver prices what it proposes.
//
// A mapping grows from seeds by percolation (Yartseva and Grossglauser, 2013), guided
// by individualisation and refinement (McKay and Piperno, 2014) in a form that
// tolerates edits. Ruin and recreate (Schrimpf et al., 2000) repairs it around its
// faults, restarts undo wrong guesses, and partition crossover (Whitley et al., 2009)
// keeps the better parts of each try. Memory is linear, and no clock is read.
//
// It imports only the graph layer.
package align

import (
	"context"
	"math/rand/v2"

	"example.com/simdb/internal/graph/flat"
)

// An Aligner aligns one pair of graphs at a time, and reuses its memory. A result
// never depends on earlier pairs. The zero value is ready for [Aligner.Start].
//
// Its field Steps counts its work, in steps of about a nanosecond.
type Aligner struct {
	percolation
	best, current []int32 // mates: of all tries, and of those since the last restart
	faults        []int32 // of current
	restarts      int
	stalled       int     // the repairs since one last gained
	cycles        []uint8 // by link; empty until needed
	source        rand.PCG
	random        *rand.Rand

	mapping, list []int32 // scratch
	seen          []bool
}

// firstSteps is what the first mapping may take for each node and edge, whatever the budget.
const firstSteps = 300

// Start returns a first mapping from the nodes of x to those of y, or to -1. It
// does nearly linear work however few the steps are. Every node of the smaller graph
// has a mate. A mapping is the caller's until the next call, and the graphs are not kept.
func (a *Aligner) Start(ctx context.Context, x, y *flat.Graph, steps int64) []int32 {
	size := len(x.Nodes) + len(x.Edges) + len(y.Nodes) + len(y.Edges)
	a.allow(ctx, max(steps, firstSteps*int64(size)))
	a.load(x, y)
	a.spend(12 * size)
	if a.source.Seed(0, 0); a.random == nil {
		a.random = rand.New(&a.source)
	}
	a.restarts, a.cycles = 0, a.cycles[:0]
	a.tactics = tactics{noise: 4, wholeWeight: 3, seedDoubt: uniqueEvidence + 2*roundEvidence, sureMargin: 6, patience: 2}
	if a.colour(false); a.whole.coarse() && steps >= 3*firstSteps*int64(size) {
		a.colour(true)
	}
	a.build()
	a.best = append(a.best[:0], a.current...)
	return a.proposal()
}

// Improve goes on until it has a mapping with more agreement than any before, which it
// returns, or until the steps or the context end. It returns nil then, and at once if
// the last mapping was an isomorphism.
func (a *Aligner) Improve(ctx context.Context, steps int64) []int32 {
	a.allow(ctx, steps)
	for len(a.faults) > 0 && min(a.split, a.nodes()-a.split) > 0 && !a.spent() {
		if a.stalled > a.repairs() {
			a.restart()
		} else {
			a.repair()
		}
		if a.stalled == 0 && a.recombine(a.best, a.current) > 0 {
			return a.proposal()
		}
	}
	return nil
}

// repairs returns how many may fail in a row before a restart. A matching with faults
// all over is more likely to have started wrong than to need repair.
func (a *Aligner) repairs() int {
	if 4*len(a.faults) > int(a.split) && a.restarts%8 != 7 {
		return 1
	}
	return 12 + 2*a.restarts
}

// colour frees all nodes and colours them, with or without regard to short cycles.
func (a *Aligner) colour(withCycles bool) {
	if withCycles && len(a.cycles) == 0 {
		a.cycles = shortCycles(&a.union, a.cycles, &a.budget)
	}
	cycles, longest := []uint8(nil), uint8(0)
	if withCycles && len(a.cycles) > 0 { // up to a length that some link has, or just below it
		cycles, longest = a.cycles, max(a.cycles[a.random.IntN(len(a.cycles))], 4)-uint8(a.random.IntN(2))
	}
	a.mate = filled(a.mate, a.nodes(), -1)
	a.whole.refine(&a.union, a.mate, cycles, longest, &a.budget)
}

// build makes a new current matching of the nodes that have just been coloured.
func (a *Aligner) build() {
	a.extend()
	a.current, a.stalled = append(a.current[:0], a.mate...), 0
	a.findFaults()
}

func (a *Aligner) restart() {
	a.restarts++
	a.vary()
	a.noise, a.spare = 4, a.random.Int32N(6)
	a.colour(a.restarts%3 != 0)
	a.build()
}

func (a *Aligner) repair() {
	a.vary()
	a.ruin()
	a.extend()
	if a.stalled++; a.recombine(a.current, a.mate) > 0 {
		a.stalled = 0
	}
	a.findFaults()
}

func (a *Aligner) vary() {
	r := a.random
	a.tactics = tactics{
		salt: r.Int32(), noise: [...]int32{4, 4, 30, 100}[r.IntN(4)], wholeWeight: r.Int32N(7),
		seedDoubt: uniqueEvidence + r.Int32N(150), sureMargin: [...]int32{6, 6, 40, 90}[r.IntN(4)], patience: 2 << r.IntN(3),
	}
}

func (a *Aligner) proposal() []int32 {
	a.mapping = a.mapping[:0]
	for _, v := range a.best[:a.split] {
		a.mapping = append(a.mapping, max(v-a.split, -1))
	}
	return a.mapping
}
