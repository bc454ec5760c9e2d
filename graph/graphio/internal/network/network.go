// Package network builds a record from nodes that have ids and attributes, and
// edges that may be directed, parallel or loops.
package network

import (
	"errors"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
	"example.com/simdb/internal/graph/source"
)

// A Builder collects one graph from the elements of an XML file, in any order.
// The zero value is empty.
type Builder struct {
	Nodes, Edges Attributes

	ids     []string
	numbers map[string]int
	edges   []source.Edge
	edgeIDs []string
	open    []owner // innermost last
}

// An owner is a node or an edge.
type owner struct {
	attrs  *Attributes
	number int
}

// OpenNode begins a node, which may have been seen before.
func (b *Builder) OpenNode(e xmlwalk.Element) error {
	id, ok := e.Lookup("id")
	if !ok {
		return errors.New("a <node> has no id")
	}
	b.open = append(b.open, owner{&b.Nodes, b.node(id)})
	return format.CheckSize(len(b.ids), 0)
}

// OpenEdge begins an edge, and adds any end that is new.
func (b *Builder) OpenEdge(e xmlwalk.Element, directed bool) error {
	from, okFrom := e.Lookup("source")
	to, okTo := e.Lookup("target")
	if !okFrom || !okTo {
		return errors.New("an <edge> lacks its source or its target")
	}
	b.open = append(b.open, owner{&b.Edges, len(b.edges)})
	b.edges = append(b.edges, source.Edge{U: b.node(from), V: b.node(to), Directed: directed})
	b.edgeIDs = append(b.edgeIDs, e.Attr("id"))
	return format.CheckSize(len(b.ids), len(b.edges))
}

// Set gives a value to the innermost open node or edge. Of several, the last counts.
func (b *Builder) Set(key, text string) {
	if len(b.open) > 0 {
		o := b.open[len(b.open)-1]
		a := o.attrs.at(key)
		a.values = append(a.values, value{o.number, text})
	}
}

// Close ends the innermost open node or edge.
func (b *Builder) Close() { b.open = b.open[:len(b.open)-1] }

func (b *Builder) node(id string) int {
	v, known := b.numbers[id]
	if !known {
		if b.numbers == nil {
			b.numbers = make(map[string]int)
		}
		v = len(b.ids)
		b.numbers[id], b.ids = v, append(b.ids, id)
	}
	return v
}

// The attributes that serve as labels unless one is asked for, best first.
var (
	usualNodeLabels = []string{"label", "type", "element", "symbol", "atom", "kind"}
	usualEdgeLabels = []string{"label", "type", "bond", "order", "kind"}
)

// Result chooses the labels and returns the record.
func (b *Builder) Result(id string, o format.Options) format.Result {
	nodes, err := b.Nodes.choose("node", o.NodeLabel, usualNodeLabels, b.ids)
	if err != nil {
		return format.Result{Err: err}
	}
	edges, err := b.Edges.choose("edge", o.EdgeLabel, usualEdgeLabels, b.edgeIDs)
	if err != nil {
		return format.Result{Err: err}
	}
	for i, label := range edges.labels {
		b.edges[i].Label = label
	}
	r := Assemble(id, b.ids, nodes.labels, b.edges, o.SelfLoops)
	r.Notes.NodeLabel, r.Notes.NodeAttrs = nodes.name, nodes.others
	r.Notes.EdgeLabel, r.Notes.EdgeAttrs = edges.name, edges.others
	if o.NodeLabel == "" {
		r.Notes.Warnings = append(r.Notes.Warnings, nodes.suggest("node", "labels", "labelV")...)
	}
	if o.EdgeLabel == "" {
		r.Notes.Warnings = append(r.Notes.Warnings, edges.suggest("edge", "labelE")...)
	}
	return r
}

// Assemble returns the record of a graph whose labels are settled, and notes
// what the graph leaves out. The node ids may be nil. With countLoops, the
// loops of a node become part of its label.
func Assemble(id string, ids, labels []string, edges []source.Edge, countLoops bool) (r format.Result) {
	if r.Err = format.CheckSize(len(labels), len(edges)); r.Err != nil {
		return r
	}
	plain := make([]graph.Edge, len(edges))
	for i, e := range edges {
		plain[i] = graph.Edge{U: e.U, V: e.V, Label: e.Label}
		if e.U == e.V {
			r.Notes.SelfLoops++
		}
		if e.Directed {
			r.Notes.Directed++
		}
	}
	n := source.Network{IDs: ids}
	if countLoops {
		folded := source.FoldLoops(labels, edges)
		n.Folded, labels = !slices.Equal(folded, labels), folded
	}
	if r.Graph, r.Err = graph.New(labels, plain); r.Err != nil {
		return r
	}
	r.Notes.Parallel = len(edges) - r.Notes.SelfLoops - r.Graph.NumEdges()
	if r.Notes.Directed+r.Notes.Parallel+r.Notes.SelfLoops > 0 {
		n.Edges = edges
	}
	if countLoops {
		r.Notes.SelfLoops = 0
	}
	r.ID, r.Source = id, n.Encode()
	return r
}
