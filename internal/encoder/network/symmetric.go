package network

import (
	"cmp"
	"math"

	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/wl"
)

// symmetricFusion is an MLP over what does not change, in any bit, when the two
// graphs change places: |u − v|, the first few values of the larger graph's
// embedding and of the smaller's, and what their sizes and WL distances say.
type symmetricFusion struct {
	context                     int
	counts                      nn.Linear
	larger, smaller, difference nn.Param
	joint                       nn.Linear
}

func newSymmetricFusion(l *nn.Layout, d Design) *symmetricFusion {
	return &symmetricFusion{
		context:    d.Context,
		counts:     l.Linear(countsWidth, d.Hidden, 0.7),
		larger:     l.Map(d.Context, d.Hidden, 0.1),
		smaller:    l.Map(d.Context, d.Hidden, 0.1),
		difference: l.Map(d.EmbeddingWidth(), d.Hidden, 0.5),
		joint:      l.Linear(d.Hidden, d.Joint, 1),
	}
}

func (f *symmetricFusion) join(t *nn.Tape, x *nn.Tensor, a, b []int32, pairs []Pair) *nn.Tensor {
	counts := t.Constant(len(pairs), countsWidth)
	// Each row of either context is a weighted sum of the pair's two rows.
	larger := nn.Sparse{Rows: len(pairs), To: t.Indexes(2 * len(pairs)), From: t.Indexes(2 * len(pairs))}
	smaller := larger
	larger.Weights, smaller.Weights = t.Constant(len(pairs), 2).Data, t.Constant(len(pairs), 2).Data
	for i := range pairs {
		p, row := &pairs[i], int32(i)
		order := cmp.Compare(p.SizeA.rank(), p.SizeB.rank())
		share := float32(order+1) / 2 // of A in the larger; at equal sizes both get the mean
		larger.To[2*i], larger.To[2*i+1] = row, row
		larger.From[2*i], larger.From[2*i+1] = p.A, p.B
		larger.Weights[2*i], larger.Weights[2*i+1] = share, 1-share
		smaller.Weights[2*i], smaller.Weights[2*i+1] = 1-share, share
		p.describe((*[countsWidth]float32)(counts.Row(i)), order)
	}
	context := t.Columns(x, 0, f.context)
	h := f.counts.Apply(t, counts)
	h = t.Affine(t.Sum(larger, context, nil), t.Param(f.larger), h)
	h = t.Affine(t.Sum(smaller, context, nil), t.Param(f.smaller), h)
	h = t.RectifiedAffine(t.AbsDiff(x, a, b), t.Param(f.difference), h)
	return f.joint.Rectified(t, h)
}

// rank orders sizes by nodes and then by edges.
func (s Size) rank() int64 { return int64(s.Nodes)<<32 + int64(s.Edges) }

const countsWidth = 16

// describe sets the inputs that come from counting. Order is positive if A is
// the larger graph, and negative if B is.
func (p *Pair) describe(in *[countsWidth]float32, order int) {
	// Arithmetic picks the smaller graph, as a branch on order would be guessed badly.
	swap := int32(order) >> 31
	nodes, edges := p.SizeA.Nodes-p.SizeB.Nodes, p.SizeA.Edges-p.SizeB.Edges
	small := Size{p.SizeB.Nodes + nodes&swap, p.SizeB.Edges + edges&swap}
	nodes, edges = (nodes^swap)-swap, (edges^swap)-swap

	// What the sizes do not explain of a WL distance is twice the unmatched
	// features of the graph that has fewer.
	in[0] = soften(p.WL[wl.NodeLabels]-nodes) - 1
	in[1] = soften(p.WL[wl.EdgeLabels]-max(edges, -edges)) - 1
	in[2] = soften(p.WL[wl.LabelledEdges]-max(edges, -edges)) - 1
	perNode := 1 / float32(small.Nodes+1)
	for round, distance := range p.WL[wl.Round1:] {
		in[3+round] = soften(distance-nodes) - 1
		in[6+round] = float32(distance-nodes)*perNode - 1
	}
	in[9] = soften(nodes) - 1
	in[10] = soften(edges)
	in[11] = soften(-edges)
	in[12] = soften(edges - nodes)
	in[13] = soften(nodes - edges)
	in[14] = soften(small.Nodes) - 2
	in[15] = soften(small.Edges - small.Nodes + 1)
}

// soften is about count/2 for small counts and √count for large; it is 0 for
// negative ones.
func soften(count int32) float32 {
	if i := uint32(count + 128); i < uint32(len(softened)) {
		return softened[i]
	}
	return softenAny(count)
}

func softenAny(count int32) float32 { return float32(math.Sqrt(float64(max(count, 0))+1)) - 1 }

// softened holds the results for the usual counts, from −128.
var softened = func() (table [512]float32) {
	for i := range table {
		table[i] = softenAny(int32(i) - 128)
	}
	return table
}()

// LowerBound returns the number of edits that the labels of the nodes and of
// the edges need, whatever the structure.
func (p *Pair) LowerBound() int32 {
	nodes, edges := p.SizeA.Nodes-p.SizeB.Nodes, p.SizeA.Edges-p.SizeB.Edges
	return (p.WL[wl.NodeLabels]+max(nodes, -nodes))/2 + (p.WL[wl.EdgeLabels]+max(edges, -edges))/2
}
