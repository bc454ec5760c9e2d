package graph

import (
	"cmp"
	"errors"
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/simple"
)

// GonumOptions say where the labels of a gonum graph are. By default a label is
// the attribute "label" of a node or an edge that is an [encoding.Attributer],
// and otherwise empty.
type GonumOptions struct {
	NodeLabel func(gonum.Node) string
	EdgeLabel func(gonum.Edge) string

	// Dropped, if not nil, is told of each edge that the copy leaves out, as by
	// [Dropped], with its nodes numbered as in the copy.
	Dropped func(Edge)
}

// FromGonum copies a gonum graph, directed or not, under the rules of [New].
// Nodes are numbered by rising ID. The options may be nil.
func FromGonum(from gonum.Graph, opts *GonumOptions) (*Graph, error) {
	if from == nil {
		return nil, errors.New("the gonum graph is nil")
	}
	nodeLabel := func(n gonum.Node) string { a, _ := n.(encoding.Attributer); return labelOf(a) }
	edgeLabel := func(e gonum.Edge) string { a, _ := e.(encoding.Attributer); return labelOf(a) }
	if opts != nil && opts.NodeLabel != nil {
		nodeLabel = opts.NodeLabel
	}
	if opts != nil && opts.EdgeLabel != nil {
		edgeLabel = opts.EdgeLabel
	}

	nodes := gonum.NodesOf(from.Nodes())
	slices.SortFunc(nodes, func(a, b gonum.Node) int { return cmp.Compare(a.ID(), b.ID()) })
	labels, number := make([]string, len(nodes)), make(map[int64]int, len(nodes))
	for v, n := range nodes {
		labels[v], number[n.ID()] = nodeLabel(n), v
	}
	var edges, given []Edge // given has an undirected edge once, and each line of a multigraph
	_, directed := from.(gonum.Directed)
	for u, n := range nodes {
		for to := from.From(n.ID()); to.Next(); {
			id := to.Node().ID()
			e := Edge{u, number[id], edgeLabel(from.Edge(n.ID(), id))}
			edges = append(edges, e)
			if opts != nil && opts.Dropped != nil && (directed || e.U <= e.V) {
				given = append(given, slices.Repeat([]Edge{e}, multiplicity(from, n.ID(), id))...)
			}
		}
	}
	for _, e := range Dropped(given) {
		opts.Dropped(e)
	}
	return New(labels, edges)
}

// multiplicity returns the number of edges from u to its neighbour v.
func multiplicity(g gonum.Graph, u, v int64) int {
	if multi, ok := g.(gonum.Multigraph); ok {
		return len(gonum.LinesOf(multi.Lines(u, v)))
	}
	return 1
}

func labelOf(a encoding.Attributer) string {
	if a != nil {
		for _, attribute := range a.Attributes() {
			if attribute.Key == labelKey {
				return attribute.Value
			}
		}
	}
	return ""
}

// Gonum returns a copy of g for gonum's algorithms and encoders. Node v has the
// ID v, and nodes and edges carry their labels as the attribute "label".
// The copy of a directed graph is what [New] makes of its edges. Vectors are left out.
func (g *Graph) Gonum() *simple.UndirectedGraph {
	to := simple.NewUndirectedGraph()
	for v := range g.NumNodes() {
		to.AddNode(gonumNode{simple.Node(v), gonumLabel(g.Label(v))})
	}
	undirected := Graph{names: g.names, nodes: g.nodes, start: g.start, arcs: g.arcs}
	for e := range undirected.Edges() {
		to.SetEdge(gonumEdge{simple.Edge{F: to.Node(int64(e.U)), T: to.Node(int64(e.V))}, gonumLabel(e.Label)})
	}
	return to
}

const labelKey = "label"

type gonumLabel string

func (l gonumLabel) Attributes() []encoding.Attribute {
	return []encoding.Attribute{{Key: labelKey, Value: string(l)}}
}

type gonumNode struct {
	simple.Node
	gonumLabel
}

type gonumEdge struct {
	simple.Edge
	gonumLabel
}

func (e gonumEdge) ReversedEdge() gonum.Edge {
	e.F, e.T = e.T, e.F
	return e
}
