package training

import (
	"context"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/similarity"
)

// A metric is the distance that labels are of, and how a network learns it.
type metric struct {
	costs *similarity.Costs // nil for unit costs
	network.Costs
}

// newMetric takes the skews from the mean prices of the graphs of some labels, and
// the scale from how those labels compare with distances under unit costs.
func newMetric(ctx context.Context, costs similarity.Costs, graphs []*graph.Graph, labels []Label) (metric, error) {
	const budget = 100
	model, err := cost.Table(costs).Model()
	if err != nil || cost.Table(costs).IsUnit() {
		return metric{}, err
	}
	var sample []Label
	var nodes, edges []cost.Kind
	var size float64
	for _, l := range labels {
		size += float64(graphs[l.A].NumNodes()) / float64(len(labels))
	}
	for l := range evenly(labels, sampleSize(size)) {
		n, e := model.Kinds(flat.Of(graphs[l.A]))
		sample, nodes, edges = append(sample, l), append(nodes, n...), append(edges, e...)
	}
	skew := func(p cost.Prices, kinds []cost.Kind) (mean float64) {
		for _, k := range kinds {
			mean += model.Unit.Distance(p.Delete(k)-p.Insert(k)) / 2 / float64(len(kinds))
		}
		return mean
	}
	m := metric{&costs, network.Costs{Text: costs.String(), Scale: 1, NodeSkew: skew(model.Nodes, nodes), EdgeSkew: skew(model.Edges, edges)}}
	total, edits := 0.0, 0
	for _, l := range sample {
		total += m.learned(l, graphs).Upper
		edits += max(similarity.Distance(ctx, graphs[l.A], graphs[l.B], &similarity.Options{Budget: budget}).Upper, 1)
	}
	if total > 0 {
		m.Scale = total / float64(edits)
	}
	return m, ctx.Err()
}

// learned returns a label as a network learns it.
func (m metric) learned(l Label, graphs []*graph.Graph) Label {
	size := func(g *graph.Graph) network.Size {
		return network.Size{Nodes: int32(g.NumNodes()), Edges: int32(g.NumEdges())}
	}
	a, b := size(graphs[l.A]), size(graphs[l.B])
	return Label{l.A, l.B, m.Learned(l.Lower, a, b), m.Learned(l.Upper, a, b)}
}

// solve returns a label, as a network learns it, from a solver of the distances from graphs[a].
func (m metric) solve(ctx context.Context, solver *similarity.Solver, graphs []*graph.Graph, a, b, budget int) Label {
	d := solver.Distance(ctx, graphs[b], &similarity.Options{Costs: m.costs, Budget: budget})
	return m.learned(Label{a, b, d.LowerCost, d.UpperCost}, graphs)
}
