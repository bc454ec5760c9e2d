package similarity

import (
	"fmt"
	"maps"
	"slices"

	"example.com/simdb/graph"
)

// Apply returns the graph that the edits make of a. The nodes that remain keep
// their order and are numbered afresh. An edit that does not fit the graph as
// it is by then, such as deleting a node that still has an edge, is an error.
// The result is directed if a is, and has no vectors.
func (p EditPath) Apply(a *graph.Graph) (*graph.Graph, error) {
	a = orEmpty(a)
	d := draft{labels: map[[2]int]string{}, degree: map[int]int{}}
	if a.Directed() {
		d.arcs = map[graph.Edge]int{}
	}
	for v, label := range a.Labels() {
		d.labels[nodeKey(v)], d.degree[v] = label, 0
	}
	for e := range a.Edges() {
		if d.link(e.U, e.V, 1); d.arcs != nil {
			d.arcs[e]++
		} else {
			d.labels[[2]int{e.U, e.V}] = e.Label
		}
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
	labels map[[2]int]string  // of each edge {u, v} with u < v, and of each node {v, v}
	degree map[int]int        // of each node
	arcs   map[graph.Edge]int // if it is directed, the number of each edge, and labels has none
}

func (d draft) link(u, v, edges int) {
	d.degree[u] += edges
	d.degree[v] += edges
}

func nodeKey(v int) [2]int { return [2]int{v, v} }

// apply makes the edit, or says why it cannot.
func (d draft) apply(e Edit) (fault string) {
	key := nodeKey(e.U)
	if e.Op.onEdge() {
		_, hasU := d.degree[e.U]
		_, hasV := d.degree[e.V]
		if !hasU || !hasV || e.U == e.V && d.arcs == nil {
			return "an edge needs two nodes of the graph"
		}
		if d.arcs != nil {
			return d.applyToArc(e)
		}
		key = [2]int{min(e.U, e.V), max(e.U, e.V)}
	}
	label, present := d.labels[key]
	switch inserts := e.Op == InsertNode || e.Op == InsertEdge; {
	case e.Op < DeleteEdge || e.Op > MoveNode:
		return "no such operation"
	case inserts && present:
		return "it is already in the graph"
	case !inserts && !present:
		return "it is not in the graph"
	case e.Op == MoveNode:
		return ""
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
		d.link(e.U, e.V, 1)
	case DeleteEdge:
		delete(d.labels, key)
		d.link(e.U, e.V, -1)
	}
	return ""
}

func (d draft) applyToArc(e Edit) (fault string) {
	if e.Op != InsertEdge {
		old := graph.Edge{U: e.U, V: e.V, Label: e.From}
		if d.arcs[old] == 0 {
			return "it is not in the graph"
		}
		d.arcs[old]--
		d.link(e.U, e.V, -1)
	}
	if e.Op != DeleteEdge {
		d.arcs[graph.Edge{U: e.U, V: e.V, Label: e.To}]++
		d.link(e.U, e.V, 1)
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
	if d.arcs != nil {
		for e, count := range d.arcs {
			edges = append(edges, slices.Repeat([]graph.Edge{{U: number[e.U], V: number[e.V], Label: e.Label}}, count)...)
		}
		return graph.NewDirected(labels, edges)
	}
	for key, label := range d.labels {
		if key[0] != key[1] {
			edges = append(edges, graph.Edge{U: number[key[0]], V: number[key[1]], Label: label})
		}
	}
	return graph.New(labels, edges)
}
