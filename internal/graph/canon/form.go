package canon

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/wire"
)

// A Form is the canonical form of a labelled graph, directed or not.
type Form struct {
	Key   string // equal for two graphs if, and only if, they are isomorphic
	Steps int64  // that it took to find, as [LabelWithin] counts them
	order []int32
}

// Unlimited is a budget of steps that never ends.
const Unlimited = math.MaxInt64

var errBudget = errors.New("the budget for canonical labelling has ended")

// NewForm returns the form of g, in which vectors play no part. It fails only if
// ctx or the budget of steps ends, and then returns only the Steps.
func NewForm(ctx context.Context, g *graph.Graph, steps int64) (Form, error) {
	return newForm(ctx, g, 0, steps)
}

// NewVectorForm is [NewForm] for isomorphisms that map each node to one with an equal vector.
func NewVectorForm(ctx context.Context, g *graph.Graph, steps int64) (Form, error) {
	return newForm(ctx, g, g.Dim(), steps)
}

// A key starts with the length of a vector<<2, plus one of these or neither.
const (
	keyComplemented = 1
	keyDirected     = 2
)

func newForm(ctx context.Context, g *graph.Graph, dim int, steps int64) (Form, error) {
	w := newWorkspace(ctx, steps)
	defer w.release()
	labelOf := g.Label
	if dim > 0 {
		labelOf = func(v int) string {
			vector, _ := binary.Append(nil, binary.BigEndian, g.Vector(v)) // never fails
			return string(vector) + g.Label(v)
		}
	}
	var (
		s        *search
		names    [2][]string
		directed Graph
		kind     = dim << 2
	)
	if g.Directed() {
		directed, names = convertDirected(g, labelOf)
		s, kind = w.load(directed), kind|keyDirected
	} else {
		var complemented bool
		if names, complemented = w.convert(g, labelOf); complemented {
			kind |= keyComplemented
		}
		s = w.start(w.keys, len(names[1]))
	}
	if s.solve(); w.stopped {
		return Form{Steps: steps - w.left}, cmp.Or(ctx.Err(), errBudget)
	}

	key := binary.AppendUvarint(w.key[:0], uint64(kind))
	for _, list := range names {
		key = binary.AppendUvarint(key, uint64(len(list)))
		for _, name := range list {
			key = wire.AppendText(key, name)
		}
	}
	key = binary.AppendUvarint(key, uint64(len(s.order)))
	for _, v := range s.order {
		key = binary.AppendUvarint(key, w.keys[v])
	}
	if g.Directed() {
		key = appendArcs(key, directed.Arcs, s.place)
	} else {
		s.words = s.appendLinks(s.words[:0])
		for _, word := range s.words {
			key = binary.AppendUvarint(binary.AppendUvarint(key, word>>32), word&math.MaxUint32)
		}
	}
	w.key = key
	return Form{string(key), steps - w.left, slices.Clone(s.order)}, nil
}

// MappingTo returns the node of the graph of h that each node of the graph of f
// becomes under an isomorphism, and whether there is one.
func (f Form) MappingTo(h Form) (mapping []int, ok bool) {
	if f.Key != h.Key {
		return nil, false
	}
	mapping = make([]int, len(f.order))
	for i, v := range f.order {
		mapping[v] = int(h.order[i])
	}
	return mapping, true
}

// convert puts g in the top search, with the ranks of its edge labels for kinds,
// and those of its node labels in w.keys. It returns the distinct labels of the
// nodes and of the edges, in order. If most pairs of nodes are joined, all by one
// label, it takes the complement, which has the same symmetries.
func (w *workspace) convert(g *graph.Graph, labelOf func(v int) string) (names [2][]string, complemented bool) {
	var nodes, edges alphabet
	colours, a := w.keys[:0], adjacency{append(w.top.start[:0], 0), resized(w.top.links, 2*g.NumEdges())[:0]}
	for v := range g.NumNodes() {
		colours = append(colours, uint64(nodes.number(labelOf(v))))
		for to, label := range g.Neighbors(v) {
			a.links = append(a.links, link{int32(to), edges.number(label)})
		}
		a.start = append(a.start, int32(len(a.links)))
	}
	nodeNames, rank := nodes.sorted()
	for v, number := range colours {
		colours[v] = uint64(rank[number])
	}
	edgeNames, rank := edges.sorted()
	if complemented = len(edgeNames) == 1 && len(a.links)/len(colours) > len(colours)/2; complemented {
		a = a.complement()
	}
	for i, l := range a.links {
		a.links[i].kind = rank[l.kind]
	}
	w.keys, w.top.adjacency = colours, a
	return [2][]string{nodeNames, edgeNames}, complemented
}

// An alphabet numbers labels in the order in which it meets them.
type alphabet struct {
	numbers    map[string]int32
	last       string
	lastNumber int32
}

func (a *alphabet) number(label string) int32 {
	if a.numbers == nil {
		a.numbers = make(map[string]int32)
	} else if label == a.last {
		return a.lastNumber
	}
	number, ok := a.numbers[label]
	if !ok {
		number = int32(len(a.numbers))
		a.numbers[label] = number
	}
	a.last, a.lastNumber = label, number
	return number
}

// sorted returns the labels in order, and the place there of each number.
func (a *alphabet) sorted() (labels []string, rank []int32) {
	labels = slices.AppendSeq(make([]string, 0, len(a.numbers)), maps.Keys(a.numbers))
	slices.Sort(labels)
	rank = make([]int32, len(labels))
	for i, label := range labels {
		rank[a.numbers[label]] = int32(i)
	}
	return labels, rank
}
