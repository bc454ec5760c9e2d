package similarity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/simdb/graph"
)

// An Op is a kind of edit. Each costs 1.
type Op int

// The kinds of edit, in the order in which [NewEditPath] lists them.
const (
	DeleteEdge Op = iota + 1
	DeleteNode
	RelabelNode
	RelabelEdge
	InsertNode
	InsertEdge
)

var opNames = [...]string{
	DeleteEdge: "delete edge", DeleteNode: "delete node",
	RelabelNode: "relabel node", RelabelEdge: "relabel edge",
	InsertNode: "insert node", InsertEdge: "insert edge",
}

// String returns two words, such as "relabel node".
func (op Op) String() string {
	if op < DeleteEdge || op > InsertEdge {
		return "Op(" + strconv.Itoa(int(op)) + ")"
	}
	return opNames[op]
}

func (op Op) onEdge() bool { return op == DeleteEdge || op == RelabelEdge || op == InsertEdge }

// An Edit changes the node U, or the edge between U and V. Nodes keep the
// numbers that they have in the source graph; inserted ones are numbered from
// its NumNodes up.
type Edit struct {
	Op       Op
	U, V     int    // V is -1 in an edit of a node
	From, To string // the label before and after, where there is one
}

// String describes the edit, as in "relabel node 4 C → N" or "insert edge 2-7 double".
func (e Edit) String() string {
	text := e.Op.String() + " " + strconv.Itoa(e.U)
	if e.Op.onEdge() {
		text += "-" + strconv.Itoa(e.V)
	}
	if e.Op == RelabelNode || e.Op == RelabelEdge {
		return text + " " + cmp.Or(e.From, `""`) + " → " + cmp.Or(e.To, `""`)
	}
	if label := cmp.Or(e.From, e.To); label != "" {
		text += " " + label
	}
	return text
}

// An EditPath turns one graph into another. Its cost is its length.
type EditPath []Edit

// NewEditPath returns the edits that turn a into b when each node v of a
// becomes node mapping[v] of b, or is deleted if that is -1.
func NewEditPath(a, b *graph.Graph, mapping []int) (EditPath, error) {
	a, b = orEmpty(a), orEmpty(b)
	source, err := invert(a, b, mapping)
	if err != nil {
		return nil, err
	}
	path := EditPath{}
	for v, w := range mapping {
		if w < 0 {
			path = append(path, Edit{DeleteNode, v, -1, a.Label(v), ""})
		} else if a.Label(v) != b.Label(w) {
			path = append(path, Edit{RelabelNode, v, -1, a.Label(v), b.Label(w)})
		}
	}
	for e := range a.Edges() {
		if label, kept := edgeLabel(b, mapping[e.U], mapping[e.V]); !kept {
			path = append(path, Edit{DeleteEdge, e.U, e.V, e.Label, ""})
		} else if label != e.Label {
			path = append(path, Edit{RelabelEdge, e.U, e.V, e.Label, label})
		}
	}
	next := a.NumNodes()
	for w, v := range source {
		if v < 0 {
			path = append(path, Edit{InsertNode, next, -1, "", b.Label(w)})
			source[w] = next
			next++
		}
	}
	for e := range b.Edges() {
		u, v := source[e.U], source[e.V]
		if _, kept := edgeLabel(a, u, v); !kept {
			path = append(path, Edit{InsertEdge, min(u, v), max(u, v), "", e.Label})
		}
	}
	slices.SortFunc(path, func(x, y Edit) int { return cmp.Or(int(x.Op-y.Op), x.U-y.U, x.V-y.V) })
	return path, nil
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

// edgeLabel is g.EdgeLabel for nodes that may not be in g.
func edgeLabel(g *graph.Graph, u, v int) (label string, ok bool) {
	if min(u, v) < 0 || max(u, v) >= g.NumNodes() {
		return "", false
	}
	return g.EdgeLabel(u, v)
}

// Apply returns the graph that the edits make of a. The nodes that remain keep
// their order and are numbered afresh. An edit that does not fit the graph as
// it is by then, such as deleting a node that still has an edge, is an error.
func (p EditPath) Apply(a *graph.Graph) (*graph.Graph, error) {
	a = orEmpty(a)
	d := draft{labels: map[[2]int]string{}, degree: map[int]int{}}
	for v, label := range a.Labels() {
		d.labels[nodeKey(v)], d.degree[v] = label, a.Degree(v)
	}
	for e := range a.Edges() {
		d.labels[[2]int{e.U, e.V}] = e.Label
	}
	for i, e := range p {
		if fault := d.apply(e); fault != "" {
			return nil, fmt.Errorf("edit %d (%v): %s", i, e, fault)
		}
	}
	return d.graph()
}

// A draft is a graph that is being edited.
type draft struct {
	labels map[[2]int]string // of each edge {u, v} with u < v, and of each node {v, v}
	degree map[int]int       // of each node
}

func nodeKey(v int) [2]int { return [2]int{v, v} }

// apply makes the edit, or says why it cannot.
func (d draft) apply(e Edit) (fault string) {
	key := nodeKey(e.U)
	if e.Op.onEdge() {
		_, hasU := d.degree[e.U]
		_, hasV := d.degree[e.V]
		if !hasU || !hasV || e.U == e.V {
			return "an edge needs two nodes of the graph"
		}
		key = [2]int{min(e.U, e.V), max(e.U, e.V)}
	}
	label, present := d.labels[key]
	switch inserts := e.Op == InsertNode || e.Op == InsertEdge; {
	case e.Op < DeleteEdge || e.Op > InsertEdge:
		return "no such operation"
	case inserts && present:
		return "it is already in the graph"
	case !inserts && !present:
		return "it is not in the graph"
	case !inserts && label != e.From:
		return fmt.Sprintf("its label is %q", label)
	case e.Op == DeleteNode && d.degree[e.U] > 0:
		return "its edges must be deleted first"
	}
	d.labels[key] = e.To
	switch e.Op {
	case InsertNode:
		d.degree[e.U] = 0
	case DeleteNode:
		delete(d.labels, key)
		delete(d.degree, e.U)
	case InsertEdge:
		d.degree[e.U]++
		d.degree[e.V]++
	case DeleteEdge:
		delete(d.labels, key)
		d.degree[e.U]--
		d.degree[e.V]--
	}
	return ""
}

func (d draft) graph() (*graph.Graph, error) {
	var labels []string
	number := make(map[int]int, len(d.degree))
	for _, v := range slices.Sorted(maps.Keys(d.degree)) {
		number[v] = len(labels)
		labels = append(labels, d.labels[nodeKey(v)])
	}
	var edges []graph.Edge
	for key, label := range d.labels {
		if key[0] != key[1] {
			edges = append(edges, graph.Edge{U: number[key[0]], V: number[key[1]], Label: label})
		}
	}
	return graph.New(labels, edges)
}
