package matching

import (
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/wl"
)

// A teacher does not match a graph past any of these limits. Its time for a pair grows with the
// cube of the nodes, and its memory with their square, both times the relations.
const (
	MaxNodes     = 128
	maxRelations = 16
	maxBundle    = 16 // parallel edges
)

// An input is a graph as a teacher reads it, with the kinds of its parts.
type input struct {
	network.Input
	flat      *flat.Graph
	histogram wl.Histogram

	nodeKinds []cost.Kind // the distinct ones
	kindOf    []int       // of each node
	relations []relation

	deletion, insertion price
}

// A price is that of all the nodes and of all the edges of a graph.
type price struct{ nodes, edges int }

// A relation is the pairs of nodes that are joined alike: by an edge of one kind, or
// in a directed graph by one bundle of parallel edges.
type relation struct {
	bundle []cost.Kind
	edges  []flat.Edge
}

func (in *input) nodes() int { return len(in.flat.Nodes) }
func (in *input) edges() int { return len(in.flat.Edges) }

// read returns the input of g, or nil if g is past a limit.
func (m *Teacher) read(g *graph.Graph) *input {
	if g.NumNodes() > MaxNodes || g.NumEdges() > MaxNodes*MaxNodes {
		return nil
	}
	in := &input{flat: flat.Of(g), histogram: wl.NewHistogram(g)}
	nodes, edges := m.prices.Kinds(in.flat)
	for _, kind := range nodes {
		if !slices.Contains(in.nodeKinds, kind) {
			in.nodeKinds = append(in.nodeKinds, kind)
		}
		in.kindOf = append(in.kindOf, slices.Index(in.nodeKinds, kind))
		in.deletion.nodes += m.prices.Nodes.Delete(kind)
		in.insertion.nodes += m.prices.Nodes.Insert(kind)
	}
	first := 0 // of a bundle, whose edges are adjacent
	for i, e := range in.flat.Edges {
		in.deletion.edges += m.prices.Edges.Delete(edges[i])
		in.insertion.edges += m.prices.Edges.Insert(edges[i])
		if later := in.flat.Edges[i+1:]; len(later) > 0 && later[0].U == e.U && later[0].V == e.V {
			continue
		}
		bundle := edges[first : i+1]
		if in.relate(e, bundle); len(in.relations) > maxRelations || len(bundle) > maxBundle {
			return nil
		}
		first = i + 1
	}
	var reader network.Reader
	reader.Read(&in.Input, g, m.vocabulary)
	reader.Survey(&in.Input)
	return in
}

// relate adds the ends of e to the relation of a bundle.
func (in *input) relate(e flat.Edge, bundle []cost.Kind) {
	i := slices.IndexFunc(in.relations, func(r relation) bool { return slices.Equal(r.bundle, bundle) })
	if i < 0 {
		i, in.relations = len(in.relations), append(in.relations, relation{bundle: bundle})
	}
	in.relations[i].edges = append(in.relations[i].edges, e)
}
