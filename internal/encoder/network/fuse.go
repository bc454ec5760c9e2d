package network

import (
	"math"

	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/wl"
)

// A Pair is two graphs to be compared.
type Pair struct {
	A, B         int32 // the rows of their embeddings
	SizeA, SizeB Size
	WL           wl.Distances
}

// MeanNodes returns the number by which a distance is divided in a similarity.
func (p *Pair) MeanNodes() float64 { return max(float64(p.SizeA.Nodes)+float64(p.SizeB.Nodes), 1) / 2 }

type fusion interface {
	// join returns the joint embeddings of pairs, whose rows in x are a and b.
	join(t *nn.Tape, x *nn.Tensor, a, b []int32, pairs []Pair) *nn.Tensor
}

// Fuse returns the joint embedding of each pair, and the output from which
// [Network.Exponent] gives its similarity.
func (n *Network) Fuse(t *nn.Tape, embeddings *nn.Tensor, pairs []Pair) (joint, outputs *nn.Tensor) {
	a, b := rowsOf(t, pairs)
	joint = n.fusion.join(t, embeddings, a, b, pairs)
	return joint, n.score.Apply(t, joint)
}

// Gaps returns the L1 distance of each pair's embeddings, in edits. A binned design is trained to make that their distance.
func (n *Network) Gaps(t *nn.Tape, embeddings *nn.Tensor, pairs []Pair) *nn.Tensor {
	a, b := rowsOf(t, pairs)
	return t.Affine(t.AbsDiff(embeddings, a, b), t.Filled(embeddings.Cols, 1, n.EditsPerGap()), nil)
}

// EditsPerGap returns the edits that a unit of L1 distance between embeddings stands for.
func (d Design) EditsPerGap() float32 {
	return float32(math.Sqrt(float64(max(d.TypicalNodes, 1)))) / 32
}

func rowsOf(t *nn.Tape, pairs []Pair) (a, b []int32) {
	a, b = t.Indexes(len(pairs)), t.Indexes(len(pairs))
	for i := range pairs {
		a[i], b[i] = pairs[i].A, pairs[i].B
	}
	return a, b
}

// MaxExponent is the largest exponent whose similarity is a normal number.
const MaxExponent = 700

// Exponent returns −ln s for the similarity s that output stands for, and its
// derivative by output. It is the edit distance over the mean number of nodes.
func (n *Network) Exponent(p *Pair, output float32) (exponent, slope float64) {
	z := float64(output)
	if n.Fusion != Symmetric {
		return SigmoidExponent(z)
	}
	// (z + √(z² + c))/2 is a smooth rectifier that needs no exponential.
	nodes := p.MeanNodes()
	root, unit := math.Sqrt(z*z+0.25), 1/math.Sqrt(nodes)
	exponent = unit * (z + root) / 2
	slope = exponent / root
	if n.Floor {
		exponent += float64(max(p.LowerBound(), 1)) / nodes
	}
	return exponent, slope
}

// SigmoidExponent returns −ln σ(z) and its derivative.
func SigmoidExponent(z float64) (exponent, slope float64) {
	small := math.Exp(-math.Abs(z))
	if z < 0 {
		return math.Log(1+small) - z, -1 / (1 + small)
	}
	return math.Log(1 + small), -small / (1 + small)
}

// A gate is z ⊙ (1 + σ(U·ReLU(D·z))), the attention of the paper's equation 4.
type gate struct {
	bottleneck
	on bool
}

func newGate(l *nn.Layout, d Design, width int) gate {
	if !d.Gate {
		return gate{}
	}
	return gate{newBottleneck(l, width), true}
}

func (g *gate) apply(t *nn.Tape, z *nn.Tensor) *nn.Tensor {
	if !g.on {
		return z
	}
	return t.Amplify(z, t.Sigmoid(g.bottleneck.apply(t, z)))
}

// fusionByLevel is the embedding fusion network of the paper's teacher.
type fusionByLevel struct {
	levels []levelFusion
	gate   gate
	joint  nn.Linear
}

type levelFusion struct {
	width         int
	gate          gate
	first, second nn.Linear
}

func newFusionByLevel(l *nn.Layout, d Design) *fusionByLevel {
	f, all := new(fusionByLevel), 0
	for _, w := range d.levels() {
		f.levels = append(f.levels, levelFusion{w, newGate(l, d, 2*w), l.Linear(2*w, 2*w, 0.5), l.Linear(2*w, w/2, 0.5)})
		all += w / 2
	}
	f.gate, f.joint = newGate(l, d, all), l.Linear(all, d.Joint, 0.5)
	return f
}

func (f *fusionByLevel) join(t *nn.Tape, x *nn.Tensor, a, b []int32, _ []Pair) *nn.Tensor {
	fused, first := make([]*nn.Tensor, 0, 8), 0
	for i := range f.levels {
		level := &f.levels[i]
		z := level.gate.apply(t, t.SideBySide(t.Columns(x, first, level.width), a, b))
		fused = append(fused, level.second.Rectified(t, level.first.Rectified(t, z)))
		first += level.width
	}
	return f.joint.Rectified(t, f.gate.apply(t, t.Concat(fused...)))
}

// fusionOnce is the fusion of the paper's student.
type fusionOnce struct {
	gate          gate
	first, second nn.Linear
}

func newFusionOnce(l *nn.Layout, d Design) *fusionOnce {
	width := 2 * d.EmbeddingWidth()
	return &fusionOnce{newGate(l, d, width), l.Linear(width, d.Hidden, 0.5), l.Linear(d.Hidden, d.Joint, 0.5)}
}

func (f *fusionOnce) join(t *nn.Tape, x *nn.Tensor, a, b []int32, _ []Pair) *nn.Tensor {
	// No rectifier parts the two layers, and their product is far smaller.
	weight, bias := f.first.Then(t, f.second)
	return t.RectifiedAffine(f.gate.apply(t, t.SideBySide(x, a, b)), weight, bias)
}
