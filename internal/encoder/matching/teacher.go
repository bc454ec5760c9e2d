// Package matching is a teacher that estimates an edit distance by matching the
// nodes of two graphs. It is slow beside the student, and learns from few labels.
//
// Node embeddings give a first soft mapping, as in GEDGNN (Piao et al., VLDB 2023)
// and GEDIOT (Cheng et al., SIGMOD 2025). Rounds of neighbourhood consensus (Fey et
// al., ICLR 2020) sharpen it: they are graduated assignment (Gold and Rangarajan,
// 1996) under the real costs, with learned steps. The distance is read from what
// the mappings cost. Read teacher.go for the network, and gains.go for the problem.
//
// It imports network, nn, wl, graph and the similarity layer.
package matching

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/internal/similarity/assignment"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/similarity"
	"example.com/simdb/wl"
)

// The design of every teacher. It is part of the format of a model file.
const (
	layers, width = 2, 16 // of the node encoder
	rounds        = 8     // of consensus
	sweeps        = 6     // of Sinkhorn's iteration, in a round
	maxStarts     = 4
	features      = rounds + 1 + counts // from which the correction is read
	counts        = 6 + len(wl.Distances{})
)

// A Teacher is a trained network. It never changes, so goroutines may share one.
type Teacher struct {
	costs      similarity.Costs
	prices     *cost.Model // of those
	vocabulary *network.Vocabulary
	starts     int     // the number of times that it matches a pair
	scale      float32 // of the labels, beside distances under the costs

	layout  nn.Layout
	weights []float32

	encoder         *network.NodeEncoder
	affinity, price nn.Param
	rounds          [rounds]struct{ memory, step, nodes, prior nn.Param }
	direct, hidden  nn.Linear
	output          nn.Param
}

// newTeacher returns a teacher without weights. It fails if the costs are not valid.
func newTeacher(costs similarity.Costs, vocabulary *network.Vocabulary) (*Teacher, error) {
	prices, err := cost.Table(costs).Model()
	if err != nil {
		return nil, err
	}
	m := &Teacher{costs: costs, prices: prices, vocabulary: vocabulary, starts: 1, scale: 1}
	l := &m.layout
	m.encoder = network.NewNodeEncoder(l, layers, width, vocabulary)
	m.affinity, m.price = l.Map(width, width, 0.5), l.Map(width, width, 0.05)
	for i := range m.rounds {
		r := &m.rounds[i]
		r.memory, r.step = l.Filled(1, 1, 0.85), l.Filled(1, 1, 1+float32(i)/rounds)
		r.nodes, r.prior = l.Filled(1, 1, 0), l.Filled(1, 1, 0.1)
	}
	m.direct, m.hidden, m.output = l.Linear(features, 1, 0), l.Linear(features, width, 1), l.Map(width, 1, 0.05)
	return m, nil
}

var tapes = sync.Pool{New: func() any { return new(nn.Tape) }}

// Distance estimates that from a to b, which have the shape of the vocabulary. If either is
// too large to match (see [MaxNodes]), the estimate is the solver's quick upper bound.
// It fails only if ctx has ended.
func (m *Teacher) Distance(ctx context.Context, a, b *graph.Graph) (float64, error) {
	if parallel.Ended(ctx) {
		return 0, ctx.Err()
	}
	from, to := m.read(a), m.read(b)
	if from == nil || to == nil {
		return float64(m.scale) * m.solve(ctx, a, b).UpperCost, nil
	}
	t := tapes.Get().(*nn.Tape)
	defer tapes.Put(t)
	t.Reset(m.weights, nil)
	if c := m.compare(t, from, to); c.distance.Data[0] > 0 {
		return c.unit * float64(c.distance.Data[0]), nil
	}
	return 0, nil
}

// solve asks the solver about a pair, for about as long as the teacher would take.
func (m *Teacher) solve(ctx context.Context, a, b *graph.Graph) similarity.Result {
	return similarity.Distance(ctx, a, b, &similarity.Options{Costs: &m.costs, Budget: 300})
}

// A comparison is the result of the network for one pair.
type comparison struct {
	guess    *nn.Tensor // the first soft mapping, from the embeddings alone
	distance *nn.Tensor // in units
	unit     float64
}

// compare is the forward pass.
func (m *Teacher) compare(t *nn.Tape, a, b *input) comparison {
	g := newGains(t, m.prices, a, b)
	x := m.encoder.Encode(t, &a.Input, &b.Input)
	ofA := func(x *nn.Tensor) *nn.Tensor { return padded(t, x, 0, a.nodes(), g.size) }
	ofB := func(x *nn.Tensor) *nn.Tensor { return padded(t, x, a.nodes(), b.nodes(), g.size) }

	// H = tanh(X·W), affinity = H_a·H_bᵀ, and S₀ = Sinkhorn(affinity + N).
	h := t.Tanh(t.Affine(x, t.Param(m.affinity), nil))
	affinity := t.Affine(ofA(h), t.Transpose(ofB(h)), nil)
	guess, logits := t.Sinkhorn(t.Scale(affinity, 1, g.nodes), sweeps)
	slope := g.slope(t, guess)

	// Each start ends in a true mapping, and the cheapest is P.
	var best, meanCosts *nn.Tensor
	var least float32
	starts := min(m.starts, MaxNodes/g.size) // which bounds the memory
	for start := range starts {
		s, softCosts := m.refine(t, g, affinity, t.Scale(noise(t, g.size, start), 1, logits), slope)
		p := rounded(t, s)
		hardCost := g.cost(t, p, g.slope(t, p)).Data[0]
		if best == nil || hardCost < least {
			best, least = p, hardCost
		}
		meanCosts = t.Scale(t.Concat(softCosts, t.Filled(1, 1, hardCost)), 1/float32(starts), meanCosts)
	}

	// distance = cost(P) + ⟨P, X_a·W·X_bᵀ⟩ + √n·MLP(the costs along the way, sizes, WL distances).
	// The second term is a learned price of each node's place, and the third mostly
	// says how far P is from the cheapest mapping.
	placed := t.Inner(ofA(t.Affine(x, t.Param(m.price), nil)), t.Affine(best, ofB(x), nil))
	root := float32(math.Sqrt(float64(g.size)))
	f := t.Concat(t.Scale(meanCosts, 1/root, t.Filled(1, rounds+1, -least/root)), describe(t, a, b, g.nodeCost(t, best), least, root))
	correction := t.Affine(m.hidden.Rectified(t, f), t.Param(m.output), m.direct.Apply(t, f))
	distance := t.Scale(correction, 0.3*root, t.Scale(placed, 0.1, t.Filled(1, 1, least)))
	return comparison{guess, distance, g.unit * float64(m.scale)}
}

// refine runs the rounds of consensus from some logits z, and the slope of their
// mapping. It returns the last soft mapping, and a row with the cost of each.
//
//	Z ← memory·Z + step·(N + consensus(S)) + nodes·N + prior·affinity
//	S ← Sinkhorn(Z)
func (m *Teacher) refine(t *nn.Tape, g *gains, affinity, z, slope *nn.Tensor) (s, costs *nn.Tensor) {
	var each [rounds]*nn.Tensor
	for i, r := range m.rounds {
		pull := t.Times(t.Param(r.nodes), g.nodes, t.Times(t.Param(r.prior), affinity, nil))
		z = t.Times(t.Param(r.memory), z, t.Times(t.Param(r.step), slope, pull))
		s, z = t.Sinkhorn(z, sweeps)
		slope = g.slope(t, s)
		each[i] = g.cost(t, s, slope)
	}
	return s, t.Concat(each[:]...)
}

// describe returns the features of a pair that come from counting, and from a mapping
// with some cost, of which the nodes have a part. They are of the order of 1.
func describe(t *nn.Tape, a, b *input, ofNodes, cost, root float32) *nn.Tensor {
	nodes, edges := float32(a.nodes()-b.nodes()), float32(a.edges()-b.edges())
	nodes, edges = max(nodes, -nodes), max(edges, -edges)
	f := t.Constant(1, counts)
	first := copy(f.Data, []float32{
		nodes / root, edges / root, (ofNodes - nodes) / root, (cost - ofNodes - edges) / (2 * root),
		root/4 - 1, float32(math.Log1p(float64(a.edges()+b.edges())/float64(root*root))) - 1,
	})
	for part, distance := range a.histogram.Distances(b.histogram) {
		f.Data[first+part] = (float32(distance) - nodes) / (2 * root)
	}
	return f
}

// padded returns some rows of x, and then rows of zeros for the dummy nodes.
func padded(t *nn.Tape, x *nn.Tensor, first, rows, size int) *nn.Tensor {
	s := t.Sparse(size, rows)
	for i := range int32(rows) {
		s.Add(i, int32(first)+i, 0, 1)
	}
	return t.Sum(s, x, nil)
}

// noise returns what a start adds to the first logits, which is the same for every pair.
// That of the first only breaks ties, since a blend of two cheapest mappings is a dear one.
// The later ones get enough to end elsewhere.
func noise(t *nn.Tape, size, start int) *nn.Tensor {
	span := float32(10)
	if start == 0 {
		span = 1
	}
	x, random := t.Constant(size, size), rand.NewPCG(uint64(start), 0)
	for i := range x.Data {
		x.Data[i] = span * float32(random.Uint64()>>40) / (1 << 24)
	}
	return x
}

// rounded returns the permutation matrix that is nearest to s.
func rounded(t *nn.Tape, s *nn.Tensor) *nn.Tensor {
	row := make([]int, s.Cols)
	places, _ := assignment.Best(context.Background(), s.Rows, s.Cols, func(i int) []int { // fails only if the context ends
		for j, share := range s.Row(i) {
			if row[j] = 0; share > 0 {
				row[j] = int(min(share, 1) * (1 << 20))
			}
		}
		return row
	})
	p := t.Filled(s.Rows, s.Cols, 0)
	for i, j := range places {
		p.Row(i)[j] = 1
	}
	return p
}
