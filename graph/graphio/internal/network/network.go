// Package network builds a record from nodes that have ids and attributes, and
// edges that may be directed, parallel or loops.
package network

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/source"
)

// A Builder collects one graph, in any order. The zero value is empty.
type Builder struct {
	Nodes, Edges Attributes
	Props        map[string]string

	ids     []string
	numbers map[string]int
	edges   []source.Edge
	edgeIDs []string
}

// Node returns the number of the node with an id, and adds it if it is new.
func (b *Builder) Node(id string) (int, error) {
	v, known := b.numbers[id]
	if !known {
		if b.numbers == nil {
			b.numbers = make(map[string]int)
		}
		v = len(b.ids)
		b.numbers[id], b.ids = v, append(b.ids, id)
	}
	return v, format.CheckSize(len(b.ids), 0)
}

// Edge adds an edge, and any end that is new, and returns its number.
func (b *Builder) Edge(id, from, to string, directed bool) (int, error) {
	u, _ := b.Node(from)
	v, _ := b.Node(to)
	b.edges, b.edgeIDs = append(b.edges, source.Edge{U: u, V: v, Directed: directed}), append(b.edgeIDs, id)
	return len(b.edges) - 1, format.CheckSize(len(b.ids), len(b.edges))
}

// The attributes that serve as labels unless one is asked for, best first.
var (
	usualNodeLabels = []string{"label", "type", "element", "symbol", "atom", "kind"}
	usualEdgeLabels = []string{"label", "type", "bond", "order", "kind"}
)

// Result chooses the labels and returns the record.
func (b *Builder) Result(o format.Options) (format.Result, error) {
	nodes, err := b.Nodes.choose("node", o.NodeLabel, usualNodeLabels, b.ids)
	if err != nil {
		return format.Result{}, err
	}
	edges, err := b.Edges.choose("edge", o.EdgeLabel, usualEdgeLabels, b.edgeIDs)
	if err != nil {
		return format.Result{}, err
	}
	for i, label := range edges.labels {
		b.edges[i].Label = label
	}
	r, err := Assemble(b.ids, nodes.labels, b.edges)
	r.Props = b.Props
	r.Notes.NodeLabel, r.Notes.NodeAttrs = nodes.name, nodes.others
	r.Notes.EdgeLabel, r.Notes.EdgeAttrs = edges.name, edges.others
	return r, err
}

// Assemble returns the record of a graph whose labels are settled, and notes
// what the graph leaves out. The ids may be nil.
func Assemble(ids, labels []string, edges []source.Edge) (r format.Result, err error) {
	if err := format.CheckSize(len(labels), len(edges)); err != nil {
		return r, err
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
	if r.Graph, err = graph.New(labels, plain); err != nil {
		return r, err
	}
	r.Notes.Parallel = len(edges) - r.Notes.SelfLoops - r.Graph.NumEdges()
	if r.Notes.Directed+r.Notes.Parallel+r.Notes.SelfLoops == 0 {
		edges = nil
	}
	r.Source = source.Network{IDs: ids, Edges: edges}.Encode()
	return r, nil
}

// Attributes holds the values that the nodes, or the edges, have under each key.
type Attributes struct{ byKey map[string]*attribute }

type attribute struct {
	name     string
	fallback string
	values   []value
}

type value struct {
	owner int
	text  string
}

// OwnLabel is the key of the label that a format gives outside its attributes.
const OwnLabel = "\x00label"

func (as *Attributes) at(key string) *attribute {
	a := as.byKey[key]
	if a == nil {
		if as.byKey == nil {
			as.byKey = make(map[string]*attribute)
		}
		a = &attribute{name: strings.TrimPrefix(key, "\x00")}
		as.byKey[key] = a
	}
	return a
}

// Declare names an attribute. One that has no name goes by its key.
func (as *Attributes) Declare(key, name string) {
	if a := as.at(key); name != "" {
		a.name = name
	}
}

// Default sets the value of those that have none of their own.
func (as *Attributes) Default(key, text string) { as.at(key).fallback = text }

// Set gives a node or an edge a value. Of several, the last counts.
func (as *Attributes) Set(owner int, key, text string) {
	a := as.at(key)
	a.values = append(a.values, value{owner, text})
}

type choice struct {
	name   string
	others []string
	labels []string
}

// choose returns the labels that the attribute wanted gives to the owners of ids.
func (as *Attributes) choose(owners, wanted string, usual, ids []string) (choice, error) {
	c := choice{labels: make([]string, len(ids))}
	keys := slices.Sorted(maps.Keys(as.byKey))
	find := func(name string, same func(a, b string) bool) bool {
		for _, key := range slices.Backward(keys) { // so that OwnLabel comes last
			if a := as.byKey[key]; same(a.name, name) && (wanted != "" || a.informs(ids)) {
				c.name = a.name
				a.fill(c.labels)
				return true
			}
		}
		return false
	}
	found := wanted == format.None || len(ids) == 0
	if wanted == "" {
		found = slices.ContainsFunc(usual, func(name string) bool { return find(name, strings.EqualFold) }) || true
	}
	found = found || find(wanted, func(a, b string) bool { return a == b }) || find(wanted, strings.EqualFold)
	for _, a := range as.byKey {
		if a.name != c.name && (a.name != "label" || a.informs(ids)) {
			c.others = append(c.others, a.name)
		}
	}
	slices.Sort(c.others)
	c.others = slices.Compact(c.others)
	if !found {
		return c, fmt.Errorf("the %ss have no attribute %q: choose from %q", owners, wanted, append(c.others, format.None))
	}
	return c, nil
}

// informs reports whether a does more than repeat the ids.
func (a *attribute) informs(ids []string) bool {
	return a.fallback != "" || slices.ContainsFunc(a.values, func(v value) bool { return v.text != "" && v.text != ids[v.owner] })
}

func (a *attribute) fill(labels []string) {
	for i := range labels {
		labels[i] = a.fallback
	}
	for _, v := range a.values {
		labels[v.owner] = v.text
	}
}
