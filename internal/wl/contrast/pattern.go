package contrast

import (
	"cmp"
	"context"
	"iter"
	"math/bits"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/graph/flat"
)

// A Pattern is a colour of some round under two independent hashes of 64 bits, so a
// collision of either keeps patterns apart. That any two of a billion patterns
// collide in both has a chance of 10⁻²¹.
type Pattern struct {
	colour, check uint64
	Round         int32
}

const checkSeed = 0x5eed

func (p Pattern) compare(q Pattern) int {
	if p.colour != q.colour {
		return cmp.Compare(p.colour, q.colour)
	}
	return cmp.Or(cmp.Compare(p.check, q.check), cmp.Compare(p.Round, q.Round))
}

// Centres returns the nodes of g that have the pattern.
func (p Pattern) Centres(g *graph.Graph) (nodes []int) {
	for v, q := range new(refiner).patterns(g, int(p.Round)) {
		if p == q {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

// A refiner is the working memory of one goroutine.
type refiner struct {
	flat          flat.Graph
	colour, check colour.Colouring
	slots         []int32 // places in a list of occurrences, plus 1
}

// patterns yields each node with its pattern, for each round up to the last.
func (r *refiner) patterns(g *graph.Graph, last int) iter.Seq2[int, Pattern] {
	return func(yield func(int, Pattern) bool) {
		r.flat.Set(g)
		r.colour.SetFlat(&r.flat)
		r.check.SetSeeded(&r.flat, checkSeed)
		for round := range int32(last + 1) {
			if round > 0 {
				r.colour.Refine()
				r.check.Refine()
			}
			for v, c := range r.colour.Colours {
				if !yield(v, Pattern{c, r.check.Colours[v], round}) {
					return
				}
			}
		}
	}
}

// An occurrence says how many times one graph has a pattern.
type occurrence struct {
	Pattern
	place, times, degree int32 // the graph's place in the outcome; the greatest degree of a centre
}

// A batch is the work of one core at a time: some graphs, and then what occurs in them.
type batch struct {
	first  int32
	graphs []*graph.Graph
	found  []occurrence
	err    error
}

// pass reads all the graphs, and calls use with each occurrence of a wanted pattern, in the
// order of the graphs. Wanted is called on all cores, and use on the caller's goroutine.
func (s *Study) pass(ctx context.Context, wanted func(Pattern) bool, use func(occurrence)) error {
	s.passes, s.nodes = s.passes+1, s.nodes[:0]
	for b := range parallel.Map(s.batches, func(b batch) batch { return b.refined(s.Rounds, wanted) }) {
		if parallel.Ended(ctx) || b.err != nil {
			return cmp.Or(b.err, ctx.Err())
		}
		for _, g := range b.graphs {
			s.nodes = append(s.nodes, int32(g.NumNodes()))
		}
		for _, o := range b.found {
			use(o)
		}
		if s.Progress != nil {
			s.Progress(s.passes, len(s.nodes))
		}
	}
	return nil
}

// batchColours is the size at which a batch is full, in nodes times rounds.
const batchColours = 1 << 13

func (s *Study) batches(yield func(batch) bool) {
	var b batch
	size := 0
	for g, err := range s.Graphs {
		if b.err = err; err != nil {
			break
		}
		b.graphs = append(b.graphs, g)
		if size += (1 + g.NumNodes()) * (1 + s.Rounds); size >= batchColours {
			if !yield(b) {
				return
			}
			b, size = batch{first: b.first + int32(len(b.graphs))}, 0
		}
	}
	yield(b)
}

func (b batch) refined(rounds int, wanted func(Pattern) bool) batch {
	var r refiner
	b.found = make([]occurrence, 0, batchColours)
	for i, g := range b.graphs {
		start := len(b.found)
		b.found = r.appendOccurrences(b.found, g, b.first+int32(i), rounds)
		kept := slices.DeleteFunc(b.found[start:], func(o occurrence) bool { return !wanted(o.Pattern) })
		b.found = b.found[:start+len(kept)]
	}
	return b
}

// appendOccurrences appends one for each pattern of g. It finds them again through a table
// with linear probing, for which the colours are hashes enough.
func (r *refiner) appendOccurrences(found []occurrence, g *graph.Graph, place int32, rounds int) []occurrence {
	size := 2 << bits.Len(uint(g.NumNodes()*(rounds+1)))
	r.slots = append(r.slots[:0], make([]int32, size)...)
	for v, p := range r.patterns(g, rounds) {
		i := int(p.colour) & (size - 1)
		for r.slots[i] != 0 && found[r.slots[i]-1].Pattern != p {
			i = (i + 1) & (size - 1)
		}
		if r.slots[i] == 0 {
			found = append(found, occurrence{Pattern: p, place: place})
			r.slots[i] = int32(len(found))
		}
		o := &found[r.slots[i]-1]
		o.times, o.degree = o.times+1, max(o.degree, int32(g.Degree(v)))
	}
	return found
}
