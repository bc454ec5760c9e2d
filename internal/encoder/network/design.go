// Package network defines the teacher and the student as settings of one set of
// layers, and the file that holds both. A [Network] encodes each graph alone and
// then fuses pairs of embeddings; its weights are a flat slice that the caller
// keeps. It imports nn, wl and graph.
package network

import (
	"errors"
	"fmt"
	"slices"

	"example.com/simdb/internal/encoder/nn"
)

// A Design describes a network in full. It is stored with the weights.
type Design struct {
	Widths []int // of the message-passing layers

	// Residual selects layers that add to their input, see edge labels, and
	// start from each node's degree and surroundings as well as its label. They
	// are all of one width. Otherwise layers are the paper's normalised GIN.
	Residual bool

	GCN        bool // the convolution of Kipf and Welling in place of the paper's GIN
	LinearLast bool // no rectifier after the last layer
	NodeGate   bool // gate the nodes before pooling them
	Attention  bool // pool by attention, not by a plain sum
	LastLevel  bool // pool the last layer alone

	TypicalNodes int  // a plain sum is divided by the root of this
	Readout      int  // the width to which the pooled levels are mapped, or 0 for none
	KeepLevels   bool // the embedding holds the pooled levels after the readout

	Fusion        Fusion
	Gate          bool // gate the inputs of the paper's fusions
	Hidden, Joint int  // the widths of a fusion's last two layers
	Context       int  // how many values of each embedding a symmetric fusion sees as they are

	// Floor adds a symmetric fusion's estimate to a lower bound on the distance.
	Floor bool

	// Binned makes the embedding a learned histogram: each node of the last layer adds to its
	// [Bins]. The L1 distance of two is itself an estimate: see [Network.Gaps].
	Binned bool
}

// A Fusion is a way to turn two embeddings into one joint embedding.
type Fusion int

const (
	// ByLevel is the paper's teacher: a fusion for each level, and one across them.
	ByLevel Fusion = iota
	// Once is the paper's student: one fusion of the whole embeddings.
	Once
	// Symmetric compares the embeddings value by value, beside the WL distances.
	Symmetric
)

// switches and sizes list the fields of d in their stored order.
func (d *Design) switches() []*bool {
	return []*bool{&d.Residual, &d.GCN, &d.LinearLast, &d.NodeGate, &d.Attention, &d.LastLevel, &d.KeepLevels, &d.Gate, &d.Floor, &d.Binned}
}

func (d *Design) sizes() []*int {
	return []*int{&d.TypicalNodes, &d.Readout, (*int)(&d.Fusion), &d.Hidden, &d.Joint, &d.Context}
}

// Numbers returns the stored form of d: its switches as the bits of one number,
// its sizes, and its widths.
func (d Design) Numbers() []int {
	numbers := []int{0}
	for bit, on := range d.switches() {
		if *on {
			numbers[0] |= 1 << bit
		}
	}
	for _, size := range d.sizes() {
		numbers = append(numbers, *size)
	}
	return append(numbers, d.Widths...)
}

// DesignOf is the inverse of [Design.Numbers]. It returns only valid designs.
func DesignOf(numbers []int) (d Design, err error) {
	if len(numbers) <= len(d.sizes()) || numbers[0]>>len(d.switches()) != 0 || slices.Min(numbers) < 0 {
		return d, errors.New("the design is malformed")
	}
	for bit, on := range d.switches() {
		*on = numbers[0]>>bit&1 != 0
	}
	for i, size := range d.sizes() {
		*size = numbers[1+i]
	}
	d.Widths = numbers[1+len(d.sizes()):]
	return d, d.validate()
}

// validate returns an error if New cannot build d, or d is absurdly large.
func (d Design) validate() error {
	const maxLayers, maxWidth = 16, 1024
	if len(d.Widths) == 0 || len(d.Widths) > maxLayers {
		return fmt.Errorf("a network cannot have %d layers", len(d.Widths))
	}
	for _, width := range append([]int{d.Hidden, d.Joint}, d.Widths...) {
		if width < 4 || width > maxWidth {
			return fmt.Errorf("a layer cannot be %d wide", width)
		}
	}
	for _, width := range d.Widths {
		if d.Residual && width != d.Widths[0] {
			return errors.New("residual layers differ in width")
		}
	}
	if d.Binned && (d.Readout != Bins || d.KeepLevels || d.NodeGate || d.Attention) {
		return errors.New("the bins do not fit the design")
	}
	if d.Readout > maxWidth || d.Fusion > Symmetric || d.Fusion == ByLevel && d.Readout > 0 || d.Context > d.EmbeddingWidth() {
		return errors.New("the fusion does not fit the embedding")
	}
	return nil
}

// levels returns the widths of the pooled levels.
func (d Design) levels() []int {
	switch {
	case d.LastLevel:
		return d.Widths[len(d.Widths)-1:]
	case d.Residual:
		return append([]int{d.Widths[0]}, d.Widths...) // the input is a level too
	}
	return d.Widths
}

func (d Design) pooledWidth() (width int) {
	for _, w := range d.levels() {
		width += w
	}
	return width
}

// EmbeddingWidth returns the number of values in the embedding of a graph.
func (d Design) EmbeddingWidth() int {
	if d.Readout == 0 || d.KeepLevels {
		return d.Readout + d.pooledWidth()
	}
	return d.Readout
}

// A Network is a design with its parameters laid out. It never changes.
type Network struct {
	Design
	Layout nn.Layout

	// EncoderSize is the number of weights, at the start, that Encode uses.
	EncoderSize int

	vocabulary *Vocabulary
	encoder    encoder
	fusion     fusion
	score      nn.Linear
}

// New returns the network of a valid design, for graphs read with vocabulary.
func New(d Design, vocabulary *Vocabulary) *Network {
	n := &Network{Design: d, vocabulary: vocabulary}
	n.encoder = newEncoder(&n.Layout, d, vocabulary)
	n.EncoderSize = n.Layout.Size()
	switch d.Fusion {
	case ByLevel:
		n.fusion = newFusionByLevel(&n.Layout, d)
	case Once:
		n.fusion = newFusionOnce(&n.Layout, d)
	case Symmetric:
		n.fusion = newSymmetricFusion(&n.Layout, d)
	}
	n.score = n.Layout.Linear(d.Joint, 1, 0.3)
	return n
}

// Trained is a network with its weights.
type Trained struct {
	*Network
	Weights   []float32
	Quantiser *Quantiser // of a binned student
}
