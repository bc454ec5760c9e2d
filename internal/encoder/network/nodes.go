package network

import (
	"slices"

	"example.com/simdb/internal/encoder/nn"
)

// A NodeEncoder is the residual layers of a [Network] without its pooling, for a
// model that compares graphs node by node.
type NodeEncoder struct{ network Network }

// NewNodeEncoder places some layers of one width, for graphs read with vocabulary.
func NewNodeEncoder(l *nn.Layout, layers, width int, vocabulary *Vocabulary) *NodeEncoder {
	d := Design{Widths: slices.Repeat([]int{width}, layers), Residual: true}
	return &NodeEncoder{Network{Design: d, vocabulary: vocabulary, encoder: newEncoder(l, d, vocabulary)}}
}

// Encode returns a row for each node of the graphs in turn, which have been surveyed.
func (e *NodeEncoder) Encode(t *nn.Tape, graphs ...*Input) *nn.Tensor {
	n := &e.network
	b := n.newBatch(t, graphs)
	x := n.input(t, &b)
	for i := range n.encoder.layers {
		x = n.encoder.layers[i].apply(t, n, &b, x)
	}
	return x
}
