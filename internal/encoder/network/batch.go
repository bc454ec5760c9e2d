package network

import (
	"math"
	"math/bits"

	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/nn"
)

// A batch is several graphs as one, whose nodes are the rows of a tensor.
type batch struct {
	labels, degrees []int32 // of each node; degrees by class
	surroundings    *nn.Tensor

	messages nn.Sparse // along each arc, by way of its label
	pool     nn.Sparse // from each node to its graph, with weight 1/nodes
}

// degreeClasses is the number of classes of degree: one each for 0 to 31, and
// then four for each doubling.
const degreeClasses = 48

func degreeClass(degree int32) int32 {
	if degree < 32 {
		return degree
	}
	octave := int32(bits.Len32(uint32(degree))) - 6
	return min(32+4*octave+degree>>(octave+3)&3, degreeClasses-1)
}

func newBatch(t *nn.Tape, d Design, graphs []*Input) batch {
	nodes, arcs := 0, 0
	for _, g := range graphs {
		nodes, arcs = nodes+len(g.Labels), arcs+len(g.neighbours)
	}
	b := batch{
		labels:       t.Indexes(nodes),
		degrees:      t.Indexes(nodes),
		surroundings: t.Constant(nodes, SurroundingsWidth),
		messages:     t.Sparse(nodes, nodes+arcs),
		pool:         t.Sparse(len(graphs), nodes),
	}
	var first int32
	for i, g := range graphs {
		n := g.Size().Nodes
		vec.Widen(b.surroundings.Data[int(first)*SurroundingsWidth:][:len(g.Surroundings)], g.Surroundings, 1.0/surroundingsUnit)
		for v := range n {
			b.labels[first+v], b.degrees[first+v] = int32(g.Labels[v]), degreeClass(g.degree(v))
			b.pool.Add(int32(i), first+v, 0, 1/float32(n))
			b.addMessages(d, g, first, v)
		}
		first += n
	}
	return b
}

// addMessages lists what node v of g receives.
func (b *batch) addMessages(d Design, g *Input, first, v int32) {
	// A hub takes the mean of its messages, scaled to this many, so that dense
	// graphs need no normalisation.
	const maxMessages = 4
	weight := float32(1)
	if d.Residual && g.degree(v) > maxMessages {
		weight = maxMessages / float32(g.degree(v))
	}
	if d.GCN {
		b.messages.Add(first+v, first+v, 0, 1/float32(g.degree(v)+1))
	}
	for arc := g.start[v]; arc < g.start[v+1]; arc++ {
		u := g.neighbours[arc]
		if d.GCN {
			weight = float32(1 / math.Sqrt(float64(g.degree(v)+1)*float64(g.degree(u)+1)))
		}
		b.messages.Add(first+v, first+u, int32(g.arcLabels[arc]), weight)
	}
}
