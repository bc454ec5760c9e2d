package scan

import (
	"math"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/wl"
)

// A Probe is a query graph made ready for scans. It is safe for concurrent use.
type Probe struct {
	Selection
	Nodes, Edges int
	Query        measure.Query

	sketch   sketch.Sketch
	features func() *featureTable
	selected func() int

	embedding *[vec.SADWidth]byte // if a cursor is to compare this, and not the sketch
	weights   *vec.SADWeights
}

// NewProbe returns the probe of g under a measure, for the selected rows.
func NewProbe(g *graph.Graph, m measure.Measure, s Selection) *Probe {
	var c colour.Colouring
	c.Set(g)
	selected := func() int { return math.MaxInt }
	if s.Only != nil {
		selected = sync.OnceValue(s.Only.Count)
	}
	return &Probe{
		Selection: s, Nodes: g.NumNodes(), Edges: g.NumEdges(), Query: m.From(g), selected: selected,
		sketch: sketch.Of(&c), features: sync.OnceValue(func() *featureTable { return newFeatureTable(g) }),
	}
}

// Probe returns one that knows only the keys of c, which is enough for [Index.Nearest].
func (c Candidate) Probe() *Probe {
	return &Probe{Nodes: c.Nodes(), Edges: c.Edges(), sketch: c.Sketch(), selected: func() int { return math.MaxInt }}
}

// WithEmbedding returns a probe for which [Index.Nearest] goes by the weighted L1 distance of the
// stored embeddings from the given one. It still takes the blocks in the order of their sketches.
func (p Probe) WithEmbedding(embedding *[vec.SADWidth]byte, weights *vec.SADWeights) *Probe {
	p.embedding, p.weights = embedding, weights
	return &p
}

// labelCosts returns what an edit of a node, and of an edge, costs at least. They are capped
// for the sake of the kernel, which only loosens a bound.
func labelCosts(q measure.Query) (node, edge int) {
	node, edge = q.Cheapest()
	return min(node, 1<<15), min(edge, 1<<15)
}

// Each pair of weights gives the distances in two parts of a sketch, in the two halves of a word.
var (
	labelParts   = sketch.Weigh(sketch.Factors{wl.NodeLabels: 1, wl.EdgeLabels: 1 << 16})
	patternParts = sketch.Weigh(sketch.Factors{wl.LabelledEdges: 1, wl.Round1: 1 << 16})
)

// Bound returns a cost that the distance to c is proven not to be below, from its keys alone.
func (p *Probe) Bound(c Candidate) int {
	if c.copy != nil {
		return c.copy.Bound
	}
	s := c.Sketch()
	return p.bound(c, sketch.Distance(&p.sketch, &s, labelParts), sketch.Distance(&p.sketch, &s, patternParts))
}

func (p *Probe) bound(c Candidate, labels, patterns uint32) int {
	return p.Query.Bound(measure.Difference{
		Nodes: c.Nodes(), Edges: c.Edges(),
		NodeLabels: int(labels & 0xffff), EdgeLabels: int(labels >> 16), LabelledEdges: int(patterns & 0xffff), Stars: int(patterns >> 16),
		Distinct: labels|patterns != 0 || c.Sketch() != p.sketch,
	})
}

// A Scored row has the distances of its histogram from the query's.
type Scored struct {
	segment.Row
	Candidate Candidate
	WL        wl.Distances
}

// Distance returns the weighted WL distance of s from the query.
func (p *Probe) Distance(s *Scored) int { return s.WL.Weighted(p.Nodes - s.Nodes) }

// Similarity returns the WL score of s: 1 for an equal histogram.
func (p *Probe) Similarity(s *Scored) float64 { return wl.Similarity(p.Distance(s), p.Nodes+s.Nodes) }

// TightBound is [Probe.Bound] from the whole histogram.
func (p *Probe) TightBound(s *Scored) int {
	return p.Query.Bound(measure.Difference{
		Nodes: s.Nodes, Edges: s.Edges,
		NodeLabels: int(s.WL[wl.NodeLabels]), EdgeLabels: int(s.WL[wl.EdgeLabels]), LabelledEdges: int(s.WL[wl.LabelledEdges]), Stars: int(s.WL[wl.Round1]),
		Distinct: s.WL != wl.Distances{},
	})
}

// distances is room for those of a block.
type distances [segment.BlockRows]uint32

func abs(x int) int { return max(x, -x) }
