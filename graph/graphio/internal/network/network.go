// Package network builds a record from nodes that have ids and attributes, and
// edges that may be directed, parallel or loops.
package network

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
	"example.com/simdb/internal/graph/source"
)

// A Builder collects one graph from the elements of a file, in any order.
// The zero value is empty.
type Builder struct {
	Nodes, Edges Attributes

	// A format may have further usual labels, which come after those of all formats.
	NodeLabels, EdgeLabels []string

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
	b.open = append(b.open, owner{&b.Nodes, b.Node(id)})
	return format.CheckSize(len(b.ids), 0)
}

// OpenEdge begins an edge whose ends are in the attributes source and target, and
// adds any that is new.
func (b *Builder) OpenEdge(e xmlwalk.Element, source, target string, directed bool) error {
	from, okFrom := e.Lookup(source)
	to, okTo := e.Lookup(target)
	if !okFrom || !okTo {
		return fmt.Errorf("an <edge> lacks its %s or its %s", source, target)
	}
	b.open = append(b.open, owner{&b.Edges, b.Edge(e.Attr("id"), b.Node(from), b.Node(to), directed)})
	return format.CheckSize(len(b.ids), len(b.edges))
}

// Set gives a value to the innermost open node or edge. Of several, the last counts.
func (b *Builder) Set(key, text string) {
	if len(b.open) > 0 {
		o := b.open[len(b.open)-1]
		o.attrs.Set(o.number, key, text)
	}
}

// Close ends the innermost open node or edge.
func (b *Builder) Close() { b.open = b.open[:len(b.open)-1] }

// Size returns the numbers of nodes and edges so far.
func (b *Builder) Size() (nodes, edges int) { return len(b.ids), len(b.edges) }

// Edge adds an edge, and returns its number.
func (b *Builder) Edge(id string, u, v int, directed bool) int {
	b.edges, b.edgeIDs = append(b.edges, source.Edge{U: u, V: v, Directed: directed}), append(b.edgeIDs, id)
	return len(b.edges) - 1
}

// Node returns the number of a node, which it adds if it is new.
func (b *Builder) Node(id string) int {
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

// Job returns the job that makes the record, with those properties that are not
// empty. The id "G", which is what most programs call every graph, counts as none.
func (b *Builder) Job(id string, props map[string]string, o format.Options) format.Job {
	if id == "G" {
		id = ""
	}
	maps.DeleteFunc(props, func(_, text string) bool { return text == "" })
	return func() []format.Result {
		r := b.Result(id, o)
		if len(props) > 0 {
			r.Props = props
		}
		return []format.Result{r}
	}
}

// Result chooses the labels and returns the record.
func (b *Builder) Result(id string, o format.Options) format.Result {
	vectors, err := b.Nodes.vectors(o.NodeVector, b.ids)
	if err != nil {
		return format.Result{Err: err}
	}
	nodes, err := b.Nodes.choose("node", o.NodeLabel, slices.Concat(usualNodeLabels, b.NodeLabels), b.ids)
	if err != nil {
		return format.Result{Err: err}
	}
	edges, err := b.Edges.choose("edge", o.EdgeLabel, slices.Concat(usualEdgeLabels, b.EdgeLabels), b.edgeIDs)
	if err != nil {
		return format.Result{Err: err}
	}
	for i, label := range edges.labels {
		b.edges[i].Label = label
	}
	r := Parts{b.ids, nodes.labels, vectors, b.edges}.Assemble(id, o)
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
