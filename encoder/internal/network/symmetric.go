package network

import (
	"cmp"
	"math"

	"example.com/simdb/encoder/internal/nn"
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
	larger, smaller := t.Sparse(len(pairs), 2*len(pairs)), t.Sparse(len(pairs), 2*len(pairs))
	for i := range pairs {
		p, row := &pairs[i], int32(i)
		order := cmp.Or(cmp.Compare(p.SizeA.Nodes, p.SizeB.Nodes), cmp.Compare(p.SizeA.Edges, p.SizeB.Edges))
		share := float32(order+1) / 2 // of A in the larger; at equal sizes both get the mean
		larger.Add(row, p.A, 0, share)
		larger.Add(row, p.B, 0, 1-share)
		smaller.Add(row, p.A, 0, 1-share)
		smaller.Add(row, p.B, 0, share)
		p.describe((*[countsWidth]float32)(counts.Row(i)), order)
	}
	context := t.Columns(x, 0, f.context)
	h := f.counts.Apply(t, counts)
	h = t.Affine(t.Sum(larger, context, nil), t.Param(f.larger), h)
	h = t.Affine(t.Sum(smaller, context, nil), t.Param(f.smaller), h)
	h = t.RectifiedAffine(t.AbsDiff(x, a, b), t.Param(f.difference), h)
	return f.joint.Rectified(t, h)
}

const countsWidth = 16

// describe sets the inputs that come from counting. Order is positive if A is
// the larger graph, and negative if B is.
func (p *Pair) describe(in *[countsWidth]float32, order int) {
	large, small := p.SizeA, p.SizeB
	if order < 0 {
		large, small = small, large
	}
	nodes, edges := large.Nodes-small.Nodes, large.Edges-small.Edges
	perNode := 1 / float32(small.Nodes+1)
	for part, distance := range p.WL {
		// What the sizes do not explain: twice the unmatched features of the
		// graph that has fewer.
		if wl.Part(part) == wl.EdgeLabels || wl.Part(part) == wl.LabelledEdges {
			distance -= max(edges, -edges)
		} else {
			distance -= nodes
		}
		in[part] = soften(distance) - 1
		if wl.Part(part) >= wl.Round1 {
			in[part+3] = float32(distance)*perNode - 1
		}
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
func soften(count int32) float32 { return float32(math.Sqrt(float64(float32(max(count, 0)+1)))) - 1 }

// LowerBound returns the number of edits that the labels of the nodes and of
// the edges need, whatever the structure.
func (p *Pair) LowerBound() int32 {
	nodes, edges := p.SizeA.Nodes-p.SizeB.Nodes, p.SizeA.Edges-p.SizeB.Edges
	return (p.WL[wl.NodeLabels]+max(nodes, -nodes))/2 + (p.WL[wl.EdgeLabels]+max(edges, -edges))/2
}
