package index

import (
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/wl"
)

// A Probe is a query graph made ready for scans. It is safe for concurrent use.
type Probe struct {
	nodes, edges int
	sketch       sketch
	matcher      *wl.Matcher
	topDegrees   []int // topDegrees[i] is the sum of the i highest degrees
	accept       func(serial uint64) bool
}

// NewProbe returns a Probe for g. Scans with it see only the rows that accept
// returns true for, or all if accept is nil.
func NewProbe(g *graph.Graph, accept func(serial uint64) bool) *Probe {
	h := wl.NewHistogram(g)
	sums := make([]int, g.NumNodes()+1)
	for v := range g.NumNodes() {
		sums[v+1] = g.Degree(v)
	}
	slices.SortFunc(sums[1:], func(a, b int) int { return b - a })
	for i := 1; i < len(sums); i++ {
		sums[i] += sums[i-1]
	}
	return &Probe{g.NumNodes(), g.NumEdges(), newSketch(h), wl.NewMatcher(h), sums, accept}
}

// A Candidate is a row with the distances of its histogram from the query's.
type Candidate struct {
	Row
	WL wl.Distances
}

func (p *Probe) candidate(r Row) Candidate { return Candidate{r, p.matcher.Distances(r.Histogram())} }

func (p *Probe) accepts(r Row) bool { return p.accept == nil || p.accept(r.Serial()) }

// Distance returns the weighted WL distance of c from the query.
func (p *Probe) Distance(c Candidate) int { return c.WL.Weighted(p.nodes - c.Nodes()) }

// Similarity returns the WL score of c: 1 for an equal histogram.
func (p *Probe) Similarity(c Candidate) float64 {
	return wl.Similarity(p.Distance(c), p.nodes+c.Nodes())
}

// LowerBound returns a number that the edit distance between the query and c
// is proven not to be below.
//
// Nodes and edges whose labels find no partner need an edit each. Beyond that
// it is the count filter of q-gram indexes: every labelled edge and round-1
// pattern of the query that c lacks must be destroyed by some edit. One edit of
// an edge destroys at most one and two of them; one of a node of degree d, at
// most d and d + 1. Hash collisions only lower the bound.
func (p *Probe) LowerBound(c Candidate) int {
	moreNodes, moreEdges := p.nodes-c.Nodes(), p.edges-c.edges()
	nodeEdits := (int(c.WL[wl.NodeLabels]) + abs(moreNodes)) / 2
	edgeEdits := (int(c.WL[wl.EdgeLabels]) + abs(moreEdges)) / 2
	lostEdges := (int(c.WL[wl.LabelledEdges])+moreEdges)/2 - edgeEdits
	lostPatterns := (int(c.WL[wl.Round1])+moreNodes)/2 - 2*edgeEdits

	// Insertions of nodes destroy nothing. Each other edit is granted the next
	// highest degree, and at least 1, which covers an edit of an edge too.
	inserted := max(0, -moreNodes)
	for edits := nodeEdits - inserted; ; edits++ {
		reach := p.topDegrees[min(edits, p.nodes)]
		if reach == p.topDegrees[p.nodes] || reach >= lostEdges && reach+edits >= lostPatterns {
			if bound := inserted + edits + edgeEdits; bound > 0 || c.WL == (wl.Distances{}) {
				return bound
			}
			return 1
		}
	}
}
