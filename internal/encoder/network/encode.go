package network

import (
	"math"

	"example.com/simdb/internal/encoder/nn"
)

// An encoder holds the parameters that turn one graph into its embedding.
type encoder struct {
	labels, degrees    nn.Param // a row for each
	surroundings       nn.Linear
	inDegrees, vectors nn.Param // for graphs that have them
	classes            int      // the width of the paper's one-hot input
	byDegree           bool     // that input is the degree, for lack of labels

	layers  []layer
	pools   []pool
	readout readout
	bins    nn.Linear
}

func newEncoder(l *nn.Layout, d Design, vocabulary *Vocabulary) encoder {
	var e encoder
	width := d.Widths[0]
	if d.Residual {
		e.labels = l.Random(len(vocabulary.NodeLabels)+1, width, 0.3)
		e.degrees = l.Random(degreeClasses, width, 0.3)
		e.surroundings = l.Linear(SurroundingsWidth, width, 0.3)
		if vocabulary.Directed {
			e.inDegrees = l.Random(degreeClasses, width, 0.3)
		}
		if vocabulary.Dim > 0 {
			e.vectors = l.Random(padded(vocabulary.Dim), width, float32(0.7/math.Sqrt(float64(vocabulary.Dim))))
		}
	} else {
		if e.classes = len(vocabulary.NodeLabels) + 1; e.classes <= 2 {
			e.classes, e.byDegree = degreeClasses, true
		}
		e.classes = padded(e.classes)
		width = e.classes + padded(vocabulary.Dim)
	}
	for _, out := range d.Widths {
		e.layers = append(e.layers, newLayer(l, d, width, out, vocabulary))
		width = out
	}
	for _, width := range d.levels() {
		e.pools = append(e.pools, newPool(l, d, width))
	}
	if d.Binned {
		e.bins = l.Linear(width, Bins, 1)
	} else if d.Readout > 0 {
		e.readout = readout{l.Linear(d.pooledWidth(), d.Readout, 1), l.Linear(d.pooledWidth(), d.Readout, 1), l.Map(d.Readout, d.Readout, 0.3)}
	}
	return e
}

// Encode returns the embeddings of graphs, one to a row.
func (n *Network) Encode(t *nn.Tape, graphs []*Input) *nn.Tensor {
	e, b := &n.encoder, n.newBatch(t, graphs)
	x := n.input(t, &b)
	levels := append(make([]*nn.Tensor, 0, 8), x)
	for i := range e.layers {
		x = e.layers[i].apply(t, n, &b, x)
		if !n.Residual && !(n.LinearLast && i == len(e.layers)-1) {
			x = t.Rectify(x)
		}
		levels = append(levels, x)
	}
	if n.Binned {
		return e.pools[0].apply(t, &n.Design, &b, e.bins.Rectified(t, x))
	}
	levels = levels[len(levels)-len(e.pools):]
	for i, x := range levels {
		levels[i] = e.pools[i].apply(t, &n.Design, &b, x)
	}
	pooled := t.Concat(levels...)
	switch {
	case n.Readout == 0:
		return pooled
	case n.KeepLevels:
		return t.Concat(e.readout.apply(t, pooled), pooled)
	}
	return e.readout.apply(t, pooled)
}

// input returns the first features of the nodes.
func (n *Network) input(t *nn.Tape, b *batch) *nn.Tensor {
	e := &n.encoder
	if n.Residual {
		x := e.surroundings.Apply(t, b.surroundings)
		x = t.Sum(t.Lookup(b.labels, 1), t.Param(e.labels), x)
		if n.vocabulary.Directed {
			x = t.Sum(t.Lookup(b.inDegrees, 1), t.Param(e.inDegrees), x)
		}
		if b.vectors != nil {
			x = t.Affine(b.vectors, t.Param(e.vectors), x)
		}
		return t.Sum(t.Lookup(b.degrees, 1), t.Param(e.degrees), x)
	}
	classes := b.labels
	if e.byDegree {
		classes = b.degrees
	}
	x := t.Constant(len(classes), e.classes)
	clear(x.Data)
	for v, class := range classes {
		x.Row(v)[class] = 1
	}
	if b.vectors != nil {
		return t.Concat(x, b.vectors)
	}
	return x
}

// A layer is one round of message passing.
type layer struct {
	first, second nn.Linear
	norm          nn.BatchNorm
	epsilon       nn.Param

	edges, update nn.Param // of a residual layer
}

func newLayer(l *nn.Layout, d Design, in, out int, vocabulary *Vocabulary) layer {
	edgeLabels := len(vocabulary.EdgeLabels) + 1
	if vocabulary.Directed && d.Residual {
		edgeLabels *= ways
	} else if vocabulary.Directed {
		in *= 2
	}
	switch {
	case d.Residual:
		return layer{edges: l.Random(edgeLabels, in, 0.5), first: l.Linear(in, out, 1), update: l.Map(out, out, 0.5)}
	case d.GCN:
		return layer{first: l.Linear(in, out, 1)}
	}
	return layer{epsilon: l.Filled(1, 1, 0), first: l.Linear(in, out, 1), second: l.Linear(out, out, 1), norm: l.BatchNorm(out)}
}

func (l *layer) apply(t *nn.Tape, n *Network, b *batch, x *nn.Tensor) *nn.Tensor {
	if n.Residual {
		// x + MLP(x + Σ e ⊙ neighbour), where e is a vector for the edge's label and way.
		sum := t.SumProducts(b.messages, x, t.Param(l.edges), x)
		return t.Affine(l.first.Rectified(t, sum), t.Param(l.update), x)
	}
	var own *nn.Tensor
	if !n.GCN {
		own = t.AmplifyAll(x, t.Param(l.epsilon))
	}
	sum := t.Sum(b.messages, x, own)
	if n.vocabulary.Directed { // the sum over predecessors, beside that over successors
		sum = t.Concat(sum, t.Sum(b.against, x, nil))
	}
	if n.GCN {
		return l.first.Apply(t, sum)
	}
	// BN(MLP((1 + ε)·x + Σ neighbour)), the GIN of Xu et al. (ICLR 2019).
	return l.norm.Apply(t, l.second.Apply(t, l.first.Rectified(t, sum)))
}

// A pool turns the nodes of one level into one vector for each graph.
type pool struct {
	gate    bottleneck
	context nn.Param
}

func newPool(l *nn.Layout, d Design, width int) (p pool) {
	if d.NodeGate {
		p.gate = newBottleneck(l, width)
	}
	if d.Attention {
		p.context = l.Map(width, width, 1)
	}
	return p
}

func (p *pool) apply(t *nn.Tape, d *Design, b *batch, x *nn.Tensor) *nn.Tensor {
	if d.NodeGate {
		x = t.Amplify(x, t.Tanh(p.gate.apply(t, x)))
	}
	if !d.Attention {
		sum := b.pool
		sum.Weights = t.Filled(1, x.Rows, float32(1/math.Sqrt(float64(max(d.TypicalNodes, 1))))).Data
		return t.Sum(sum, x, nil)
	}
	// c = tanh(mean(x)·W), and h = Σ σ(x·c)·x.
	c := t.Tanh(t.Affine(t.Sum(b.pool, x, nil), t.Param(p.context), nil))
	return t.SumWeighted(b.pool, x, t.Sigmoid(t.Dots(x, b.pool.From, c, b.pool.To)))
}

// A readout maps the pooled levels h to h·W + MLP(h).
type readout struct {
	direct, hidden nn.Linear
	update         nn.Param
}

func (r *readout) apply(t *nn.Tape, h *nn.Tensor) *nn.Tensor {
	return t.Affine(r.hidden.Rectified(t, h), t.Param(r.update), r.direct.Apply(t, h))
}

// A bottleneck is U·ReLU(D·x), a quarter as wide in the middle: the inside of a gate.
type bottleneck struct{ down, up nn.Linear }

func newBottleneck(l *nn.Layout, width int) bottleneck {
	middle := max(width/4, 1)
	return bottleneck{l.Linear(width, middle, 0.5), l.Linear(middle, width, 0.5)}
}

func (g *bottleneck) apply(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
	return g.up.Apply(t, g.down.Rectified(t, x))
}
