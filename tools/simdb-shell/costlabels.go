package main

import (
	"fmt"
	"maps"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// unseenLabels have costs of their own, and have not yet been seen in a graph. One that
// no graph has is likely to be mistyped.
type unseenLabels struct{ nodes, edges map[string]float64 }

func labelsOf(c similarity.Costs) unseenLabels {
	named := func(inserts, deletes map[string]float64, relabels map[string]map[string]float64) map[string]float64 {
		labels := map[string]float64{}
		maps.Copy(labels, inserts)
		maps.Copy(labels, deletes)
		for from, costs := range relabels {
			labels[from] = 0
			maps.Copy(labels, costs)
		}
		return labels
	}
	return unseenLabels{named(c.NodeInsertByLabel, c.NodeDeleteByLabel, c.NodeRelabelByLabel), named(c.EdgeInsertByLabel, c.EdgeDeleteByLabel, c.EdgeRelabelByLabel)}
}

func (u unseenLabels) none() bool { return len(u.nodes)+len(u.edges) == 0 }

func (u unseenLabels) see(g *graph.Graph) {
	for v := range g.NumNodes() {
		delete(u.nodes, g.Label(v))
	}
	for e := range g.Edges() {
		delete(u.edges, e.Label)
	}
}

// warn says that the graphs, such as "no stored graph", have them.
func (u unseenLabels) warn(j *job, graphs string) {
	const most = 8
	for i, labels := range []map[string]float64{u.nodes, u.edges} {
		if names := slices.Sorted(maps.Keys(labels)); len(names) > 0 {
			j.notef("warning: the costs name %s that %s has: %q", count(len(names), [...]string{"node label", "edge label"}[i]), graphs, names[:min(len(names), most)])
		}
	}
}

// mindLabels warns of the labels in some costs that the stored graphs lack. Of a large database
// it reads only the first.
func (c *client) mindLabels(costs similarity.Costs) error {
	const mostElements = 1 << 20 // nodes and edges
	unseen, graphs, elements := labelsOf(costs), 0, 0
	if unseen.none() {
		return nil
	}
	for r, err := range c.scan("") {
		if err != nil {
			return err
		}
		if elements > mostElements {
			unseen.warn(c.job, fmt.Sprint("none of the first ", count(graphs, "stored graph")))
			return nil
		}
		if unseen.see(r.Graph); unseen.none() {
			return nil
		}
		graphs, elements = graphs+1, elements+1+r.Graph.NumNodes()+r.Graph.NumEdges()
	}
	unseen.warn(c.job, "no stored graph")
	return nil
}
