package similarity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
)

// An Op is a kind of edit.
type Op int

// The kinds of edit, in the order in which [NewEditPath] lists them.
const (
	DeleteEdge Op = iota + 1
	DeleteNode
	RelabelNode
	RelabelEdge
	InsertNode
	InsertEdge
	MoveNode // changes a node's vector; only [Costs.EditPath] lists it
)

var opNames = [...]string{
	DeleteEdge: "delete edge", DeleteNode: "delete node",
	RelabelNode: "relabel node", RelabelEdge: "relabel edge",
	InsertNode: "insert node", InsertEdge: "insert edge",
	MoveNode: "move node",
}

// String returns two words, such as "relabel node".
func (op Op) String() string {
	if op < DeleteEdge || op > MoveNode {
		return "Op(" + strconv.Itoa(int(op)) + ")"
	}
	return opNames[op]
}

func (op Op) onEdge() bool { return op == DeleteEdge || op == RelabelEdge || op == InsertEdge }

// An Edit changes the node U, or the edge between U and V, which in a directed
// graph leads from U to V. Nodes keep the numbers that they have in the source
// graph; inserted ones are numbered from its NumNodes up.
type Edit struct {
	Op       Op
	U, V     int    // V is -1 in an edit of a node
	From, To string // the label before and after, where there is one; for MoveNode, the vector
}

// String describes the edit, as in "relabel node 4 C → N" or "insert edge 2-7 double".
func (e Edit) String() string { return e.Describe(false) }

// Describe is [Edit.String] for an edit of a graph that may be directed, whose edges it writes as "2>7".
func (e Edit) Describe(directed bool) string {
	text := e.Op.String() + " " + strconv.Itoa(e.U)
	if e.Op.onEdge() && directed {
		text += ">" + strconv.Itoa(e.V)
	} else if e.Op.onEdge() {
		text += "-" + strconv.Itoa(e.V)
	}
	if e.Op == RelabelNode || e.Op == RelabelEdge || e.Op == MoveNode {
		return text + " " + cmp.Or(e.From, `""`) + " → " + cmp.Or(e.To, `""`)
	}
	if label := cmp.Or(e.From, e.To); label != "" {
		text += " " + label
	}
	return text
}

// An EditPath turns one graph into another. Under unit costs, its cost is its length.
type EditPath []Edit

// NewEditPath returns the edits that turn a into b when each node v of a
// becomes node mapping[v] of b, or is deleted if that is -1.
func NewEditPath(a, b *graph.Graph, mapping []int) (EditPath, error) {
	path, _, err := Costs{}.EditPath(a, b, mapping)
	return path, err
}

// EditPath is [NewEditPath] under the costs, and also returns the cost of each edit.
// It has the cheapest edits of edges that the mapping allows. Where a preset charges
// for what an edit does to the rest, such as the bonds of an opened ring, that is
// part of the cost of the nearest edge that is deleted or inserted.
func (c Costs) EditPath(a, b *graph.Graph, mapping []int) (path EditPath, costs []float64, err error) {
	a, b = orEmpty(a), orEmpty(b)
	model, err := cost.Table(c).Model()
	if err != nil {
		return nil, nil, err
	}
	source, err := invert(a, b, mapping)
	if err = cmp.Or(checkComparable(a, b, cost.Table(c)), err); err != nil {
		return nil, nil, err
	}
	s := script{model: model, a: flat.Of(a), b: flat.Of(b), sideEffects: map[int]int{}}
	nodesA, edgesA := model.Kinds(s.a)
	nodesB, edgesB := model.Kinds(s.b)
	s.editNodes(nodesA, nodesB, mapping, source)
	s.editEdges(edgesA, edgesB, source)
	slices.SortStableFunc(s.edits, func(x, y pricedEdit) int { return cmp.Or(int(x.Op-y.Op), x.U-y.U, x.V-y.V) })
	s.chargeSideEffects()
	path, costs = make(EditPath, len(s.edits)), make([]float64, len(s.edits))
	for i, e := range s.edits {
		path[i], costs[i] = e.Edit, model.Unit.Distance(e.price)
	}
	return path, costs, nil
}

// A script collects the edits from a to b.
type script struct {
	model *cost.Model
	a, b  *flat.Graph
	edits []pricedEdit

	sideEffects map[int]int // by node of a: the price of changes of context alone, to it or its edges
}

type pricedEdit struct {
	Edit
	price int
}

func (s *script) add(op Op, u, v int, from, to string, price int) {
	s.edits = append(s.edits, pricedEdit{Edit{op, u, v, from, to}, price})
}

// substitute adds a relabelling, or a side effect if the label stays.
func (s *script) substitute(op Op, u, v int, prices cost.Prices, from, to cost.Kind) {
	if price := prices.Substitute(from, to); from.Label != to.Label {
		s.add(op, u, v, from.Label, to.Label, price)
	} else if price > 0 {
		s.sideEffects[u] += price
	}
}

// chargeSideEffects adds each to the nearest deletion or insertion of an edge, by a
// breadth-first search from all of those. A context changes only if its component has one.
func (s *script) chargeSideEffects() {
	if len(s.sideEffects) == 0 {
		return
	}
	neighbours, cause := make([][]int, len(s.a.Nodes)), make([]*pricedEdit, len(s.a.Nodes))
	for _, e := range s.a.Edges {
		neighbours[e.U], neighbours[e.V] = append(neighbours[e.U], int(e.V)), append(neighbours[e.V], int(e.U))
	}
	var queue []int
	reach := func(e *pricedEdit, nodes ...int) {
		for _, v := range nodes {
			if v < len(cause) && cause[v] == nil {
				cause[v], queue = e, append(queue, v)
				e.price += s.sideEffects[v]
			}
		}
	}
	for i, e := range s.edits {
		if e.Op == DeleteEdge || e.Op == InsertEdge {
			reach(&s.edits[i], e.U, e.V)
		}
	}
	for at := 0; at < len(queue); at++ {
		reach(cause[queue[at]], neighbours[queue[at]]...)
	}
}

// editNodes also completes source with the numbers of the inserted nodes.
func (s *script) editNodes(from, to []cost.Kind, mapping, source []int) {
	for v, w := range mapping {
		if w < 0 {
			s.add(DeleteNode, v, -1, from[v].Label, "", s.model.Nodes.Delete(from[v]))
			continue
		}
		s.substitute(RelabelNode, v, -1, s.model.Nodes, from[v], to[w])
		x, y := s.a.Vectors[v*s.a.Dim:][:s.a.Dim], s.b.Vectors[w*s.b.Dim:][:s.b.Dim]
		if price := s.model.Move(x, y); price > 0 {
			s.add(MoveNode, v, -1, fmt.Sprint(x), fmt.Sprint(y), price)
		}
	}
	next := len(mapping)
	for w, v := range source {
		if v < 0 {
			s.add(InsertNode, next, -1, "", to[w].Label, s.model.Nodes.Insert(to[w]))
			source[w] = next
			next++
		}
	}
}

func (s *script) editEdges(from, to []cost.Kind, source []int) {
	type parallel struct{ from, to []cost.Kind }
	between, prices := map[[2]int]parallel{}, s.model.Edges
	for i, e := range s.a.Edges {
		ends := [2]int{int(e.U), int(e.V)}
		between[ends] = parallel{from: append(between[ends].from, from[i])}
	}
	for i, e := range s.b.Edges {
		ends := [2]int{source[e.U], source[e.V]}
		if !s.b.Directed {
			slices.Sort(ends[:])
		}
		between[ends] = parallel{between[ends].from, append(between[ends].to, to[i])}
	}
	for ends, p := range between {
		u, v, kept := ends[0], ends[1], make([]bool, len(p.to))
		partners, _ := cost.Match(context.Background(), prices, p.from, p.to) // which fails only if its context ends
		for i, j := range partners {
			if j < 0 {
				s.add(DeleteEdge, u, v, p.from[i].Label, "", prices.Delete(p.from[i]))
			} else {
				s.substitute(RelabelEdge, u, v, prices, p.from[i], p.to[j])
				kept[j] = true
			}
		}
		for j, kind := range p.to {
			if !kept[j] {
				s.add(InsertEdge, u, v, "", kind.Label, prices.Insert(kind))
			}
		}
	}
}

// invert checks mapping and returns the node of a that each node of b comes from, or -1.
func invert(a, b *graph.Graph, mapping []int) ([]int, error) {
	if len(mapping) != a.NumNodes() {
		return nil, fmt.Errorf("the mapping has %d entries, but the source graph has %d nodes", len(mapping), a.NumNodes())
	}
	source := slices.Repeat([]int{-1}, b.NumNodes())
	for v, w := range mapping {
		switch {
		case w == -1:
		case w < 0 || w >= len(source):
			return nil, fmt.Errorf("node %d is mapped to %d, but the target graph has %d nodes, numbered from 0", v, w, len(source))
		case source[w] >= 0:
			return nil, fmt.Errorf("nodes %d and %d are both mapped to %d", source[w], v, w)
		default:
			source[w] = v
		}
	}
	return source, nil
}
