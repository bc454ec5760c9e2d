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
	vectors         *nn.Tensor // or nil

	messages nn.Sparse // along each arc, by way of its label
	pool     nn.Sparse // from each node to its graph, with weight 1/nodes

	// In directed graphs, degrees count the edges that leave a node, and these the
	// edges that enter it. The paper's layers keep apart what comes against an edge.
	inDegrees []int32
	against   nn.Sparse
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

func (n *Network) newBatch(t *nn.Tape, graphs []*Input) batch {
	d, known := n.Design, n.vocabulary
	nodes, arcs := 0, 0
	for _, g := range graphs {
		nodes, arcs = nodes+len(g.Labels), arcs+max(len(g.neighbours), 2*len(g.directed))
	}
	b := batch{
		labels:       t.Indexes(nodes),
		degrees:      t.Indexes(nodes),
		surroundings: t.Constant(nodes, SurroundingsWidth),
		messages:     t.Sparse(nodes, nodes+arcs),
		pool:         t.Sparse(len(graphs), nodes),
	}
	if known.Directed {
		b.inDegrees, b.against = t.Indexes(nodes), t.Sparse(nodes, arcs/2)
	}
	if known.Dim > 0 {
		b.vectors = t.Constant(nodes, padded(known.Dim))
		clear(b.vectors.Data)
	}
	var first int32
	for i, g := range graphs {
		n := g.Size().Nodes
		vec.Widen(b.surroundings.Data[int(first)*SurroundingsWidth:][:len(g.Surroundings)], g.Surroundings, 1.0/surroundingsUnit)
		for v := range n {
			b.labels[first+v], b.degrees[first+v] = int32(g.Labels[v]), degreeClass(g.degree(v))
			b.pool.Add(int32(i), first+v, 0, 1/float32(n))
			if known.Dim > 0 {
				copy(b.vectors.Row(int(first+v)), g.Vectors[int(v)*known.Dim:][:known.Dim])
			}
			if !known.Directed {
				b.addMessages(d, g, first, v)
			}
		}
		if known.Directed {
			b.addDirected(d, g, first)
		}
		first += n
	}
	return b
}

// padded rounds a width up to whole vectors of the processor.
func padded(width int) int { return (width + 7) &^ 7 }

// In a residual layer a hub takes the mean of its messages, scaled to this many, so
// that dense graphs need no normalisation.
const maxMessages = 4

// addMessages lists what node v of g receives.
func (b *batch) addMessages(d Design, g *Input, first, v int32) {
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

// A residual layer has a vector for each label and each of these ways in which a
// message can travel a directed edge.
const (
	along = iota
	against
	around // a loop
	ways
)

// addDirected lists what the nodes of a directed graph receive, from both ends of
// every edge, and sets their degrees.
func (b *batch) addDirected(d Design, g *Input, first int32) {
	out, in := b.degrees[first:][:len(g.Labels)], b.inDegrees[first:][:len(g.Labels)]
	clear(out)
	clear(in)
	for _, e := range g.directed {
		out[e.from]++
		in[e.to]++
	}
	share := func(v int32) float32 { return min(1, maxMessages/float32(in[v]+out[v])) }
	for _, e := range g.directed {
		u, v, via := first+e.from, first+e.to, ways*int32(e.label)
		switch {
		case d.Residual && u == v:
			b.messages.Add(v, u, via+around, share(e.to))
		case d.Residual:
			b.messages.Add(v, u, via+along, share(e.to))
			b.messages.Add(u, v, via+against, share(e.from))
		default:
			weight := float32(1)
			if d.GCN {
				weight = float32(1 / math.Sqrt(float64(out[e.from]+1)*float64(in[e.to]+1)))
			}
			b.messages.Add(v, u, 0, weight)
			b.against.Add(u, v, 0, weight)
		}
	}
	for v := range int32(len(g.Labels)) {
		if d.GCN {
			b.messages.Add(first+v, first+v, 0, 1/float32(in[v]+1))
		}
		out[v], in[v] = degreeClass(out[v]), degreeClass(in[v])
	}
}
