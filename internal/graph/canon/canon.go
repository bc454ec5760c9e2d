// Package canon numbers the vertices of a graph so that isomorphic graphs become
// equal. Of the public packages it imports only graph.
//
// The method is individualisation and refinement, pruned by the automorphisms
// that it finds (McKay and Piperno, J. Symbolic Computation, 2014). Wherever the
// vertices that are not yet told apart fall into independent components, those
// are labelled one by one and sorted (after Junttila and Kaski, TAPAS 2011), so
// trees, twins and repeated parts need no search.
//
// Hashes only steer the search. Every equality that a result rests on is checked.
package canon

import (
	"context"
	"slices"
	"sync"
)

// An Arc leads from one vertex to another. An undirected edge is an arc each way.
type Arc struct {
	From, To int32
	Label    uint32
}

// A Graph has one vertex for each colour, numbered from 0. It may have loops and
// parallel arcs, and the order of its arcs does not matter.
type Graph struct {
	Colors []uint64
	Arcs   []Arc
}

// A Labelling is a canonical order of a graph's vertices, with its symmetries.
type Labelling struct {
	// Order[i] is the vertex in place i. Lesser colours come first, and
	// isomorphic graphs are equal once they are renumbered by their places.
	Order []int32
	// Orbits[v] is the least vertex that an automorphism maps v to.
	Orbits []int32
}

// Label returns the canonical labelling of g. It fails only if ctx ends.
func Label(ctx context.Context, g Graph) (Labelling, error) {
	l, ok := label(ctx, g, Unlimited)
	if !ok {
		return Labelling{}, ctx.Err()
	}
	return l, nil
}

// LabelWithin is [Label] with a budget of steps, each of a few nanoseconds. A
// molecule takes some thousands. If the budget ends first, ok is false: Order is
// then sorted by colour but not canonical, and Orbits may be too fine. The steps
// needed are the same on every machine, but vary with the numbering of g.
func LabelWithin(g Graph, steps int64) (l Labelling, ok bool) {
	return label(context.Background(), g, steps)
}

// Refine returns the coarsest equitable partition that respects the colours of
// g: for each vertex, the number of vertices in the cells before its own. Lesser
// colours come first, and no number depends on the numbering of g.
func Refine(g Graph) []int32 {
	w := newWorkspace(context.Background(), Unlimited)
	defer w.release()
	return slices.Clone(w.load(g).cell)
}

func label(ctx context.Context, g Graph, steps int64) (Labelling, bool) {
	w := newWorkspace(ctx, steps)
	defer w.release()
	s := w.load(g)
	s.solve()
	n := len(g.Colors)
	both := make([]int32, 2*n)
	l := Labelling{both[:n:n], both[n:]}
	copy(l.Order, s.order)
	for v := range l.Orbits {
		l.Orbits[v] = s.orbits.find(int32(v))
	}
	return l, !w.stopped
}

// A workspace is all the memory of one call.
type workspace struct {
	budget
	builder
	top     search
	buckets [][]link // by kind of link; all empty between uses
	key     []byte   // of a Form
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func newWorkspace(ctx context.Context, steps int64) *workspace {
	w := workspaces.Get().(*workspace)
	w.budget = newBudget(ctx, steps)
	return w
}

func (w *workspace) release() {
	w.ctx = nil
	workspaces.Put(w)
}

// load returns a search of g, at its coarsest equitable partition.
func (w *workspace) load(g Graph) *search {
	kinds := w.build(&w.top.adjacency, g)
	return w.start(w.colours(g), kinds)
}

// start is load for a graph whose adjacency is in place, with ranks for colours.
func (w *workspace) start(colours []uint64, kinds int) *search {
	s := &w.top
	s.work, w.buckets = w, resized(w.buckets, kinds)
	w.spend(2 * (len(colours) + len(s.links)))
	s.reset(len(colours))
	s.colour(colours)
	s.refine()
	return s
}

// resized returns a slice of n elements with any values, in s if they fit.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func zeroed[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}

// mix folds x into the hash h.
func mix(h, x uint64) uint64 {
	h = (h ^ x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	return h ^ h>>29
}

// pack returns a word that sorts by high and then by low. Neither is negative.
func pack(high, low int32) uint64 { return uint64(high)<<32 | uint64(low) }
