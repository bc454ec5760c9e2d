package flat

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"
)

// The packed form is part of the disk format. A molecule takes about 50 bytes:
//
//	the numbers of nodes, edges, node labels and edge labels    unsigned varints
//	each label: its place in commonLabels, or else the number
//	    of those plus its length, and then its bytes             unsigned varint
//	the widths in bits of a step and of a span                   a byte each
//	with hasVectors, their length and then their numbers         unsigned varint, doubles
//	the label of each node; and of each edge its step (U less the U before), its
//	    span (V less U less 1) and its label                     fields of bits, lowest first
//
// A label's field is as wide as the greatest needs. That of a node has a bit at
// least, and so has a step, so the length of the text limits the size of the graph.
// The span of a directed edge is its V.

// These flags share a byte with the width of a step.
const (
	isDirected = 1 << (5 + iota)
	hasVectors
)

var commonLabels = [...]string{"", "single", "double", "triple", "aromatic", "C", "N", "O", "S", "F", "Cl", "Br", "I", "P"}

// byInitial has the place of the common label with a first byte, among those of one byte and the longer.
var byInitial = func() (table [2][256]uint8) {
	for i, label := range commonLabels[1:] {
		table[min(len(label), 2)-1][label[0]] = uint8(i + 1)
	}
	return table
}()

// commonPlace returns that of a label in commonLabels, or -1.
func commonPlace[T string | []byte](label T) int {
	if len(label) == 0 {
		return 0
	}
	if i := byInitial[min(len(label), 2)-1][label[0]]; i > 0 && (len(label) == 1 || commonLabels[i] == string(label)) {
		return int(i)
	}
	return -1
}

// ErrPacked says that a text is not the packed form of a graph.
var ErrPacked = errors.New("malformed packed graph")

// width returns the bits that the numbers below n need.
func width(n int) uint { return uint(bits.Len(uint(max(n, 1) - 1))) }

// Pack appends the packed form of f to b. Equal graphs have equal bytes.
func (f *Graph) Pack(b []byte) []byte {
	for _, n := range [...]int{len(f.Nodes), len(f.Edges), len(f.NodeLabels), len(f.EdgeLabels)} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	for _, labels := range [...][]string{f.NodeLabels, f.EdgeLabels} {
		for _, label := range labels {
			if i := commonPlace(label); i >= 0 {
				b = append(b, byte(i))
			} else {
				b = append(binary.AppendUvarint(b, uint64(len(commonLabels)+len(label))), label...)
			}
		}
	}
	var steps, spans, last int32 = 1, 0, 0
	for _, e := range f.Edges {
		steps, spans, last = steps|(e.U-last), spans|f.span(e), e.U
	}
	step, span := uint(bits.Len32(uint32(steps))), uint(bits.Len32(uint32(spans)))
	var flags byte
	if f.Directed {
		flags = isDirected
	}
	if f.Dim == 0 {
		b = append(b, flags|byte(step), byte(span))
	} else {
		b = binary.AppendUvarint(append(b, flags|hasVectors|byte(step), byte(span)), uint64(f.Dim))
		for _, x := range f.Vectors {
			b = binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
		}
	}

	var pending uint64
	var used uint
	put := func(x int32, width uint) {
		if pending, used = pending|uint64(x)<<used, used+width; used >= 32 {
			b, pending, used = binary.LittleEndian.AppendUint32(b, uint32(pending)), pending>>32, used-32
		}
	}
	nodeLabel, edgeLabel := max(width(len(f.NodeLabels)), 1), width(len(f.EdgeLabels))
	for _, label := range f.Nodes {
		put(label, nodeLabel)
	}
	last = 0
	for _, e := range f.Edges {
		put(e.U-last, step)
		put(f.span(e), span)
		put(e.Label, edgeLabel)
		last = e.U
	}
	return binary.LittleEndian.AppendUint32(b, uint32(pending))[:len(b)+int(used+7)/8]
}

func (f *Graph) span(e Edge) int32 {
	if f.Directed {
		return e.V
	}
	return e.V - e.U - 1
}

// Unpack makes f the graph that [Graph.Pack] wrote, and reuses its memory. The
// labels may be parts of the text.
func (f *Graph) Unpack(packed string) error {
	f.bits = append(append(f.bits[:0], packed...), make([]byte, 8)...) // so that any field can be read as a word
	h := header{text: packed, bytes: f.bits[:len(packed)]}
	nodes, edges, nodeLabels, edgeLabels := h.count(), h.count(), h.count(), h.count()
	f.NodeLabels, f.EdgeLabels = h.labels(f.NodeLabels, nodeLabels), h.labels(f.EdgeLabels, edgeLabels)
	flags, span := h.number(hasVectors|isDirected|31), uint(h.number(31))
	step := uint(flags & 31)
	f.Directed, f.Dim, f.Vectors = flags&isDirected != 0, 0, f.Vectors[:0]
	if flags&hasVectors != 0 {
		f.Dim, f.Vectors = h.vectors(f.Vectors, nodes)
	}
	nodeLabel, edgeLabel := max(width(nodeLabels), 1), width(edgeLabels)
	if size := uint64(nodes)*uint64(nodeLabel) + uint64(edges)*uint64(step+span+edgeLabel); h.failed || step == 0 || (size+7)/8 != uint64(len(packed)-h.at) {
		return ErrPacked
	}

	f.Nodes, f.Edges = slices.Grow(f.Nodes[:0], nodes)[:nodes], slices.Grow(f.Edges[:0], edges)[:edges]
	data := f.bits[h.at:]
	room := unpackNodes(f.Nodes, data, nodeLabel, nodeLabels)
	if f.Directed {
		room |= f.unpackArcs(data, uint(nodes)*nodeLabel, step, span, edgeLabel)
	} else {
		room |= unpackEdges(f.Edges, data, uint(nodes)*nodeLabel, step, span, edgeLabel, nodes, edgeLabels)
	}
	if room < 0 {
		return ErrPacked
	}
	return nil
}

// wordBits is the number of bits that wordAt gives at least.
const wordBits = 57

func wordAt(data []byte, bit uint) uint64 {
	return binary.LittleEndian.Uint64(data[bit/8:bit/8+8]) >> (bit % 8)
}

// unpackNodes returns a negative number if a label is out of range.
func unpackNodes(nodes []int32, data []byte, width uint, labels int) (room int) {
	mask, perWord := uint64(1)<<width-1, int(wordBits/uint32(width))
	for from := 0; from < len(nodes); from += perWord {
		word, run := wordAt(data, uint(from)*width), nodes[from:min(from+perWord, len(nodes))]
		for v := range run {
			run[v], room = int32(word&mask), room|(labels-1-int(word&mask))
			word >>= width & 63
		}
	}
	return room
}

// unpackEdges returns a negative number if a field is out of range, or the edges out of order.
func unpackEdges(edges []Edge, data []byte, at, step, span, label uint, nodes, labels int) (room int) {
	width, u, last := step+span+label, 0, 0
	stepMask, spanMask, labelMask := uint64(1)<<step-1, uint64(1)<<span-1, uint64(1)<<label-1
	for i := range edges {
		a := wordAt(data, at)
		b := a >> (step & 63)
		c := b >> (span & 63)
		if width > wordBits {
			b, c = wordAt(data, at+step), wordAt(data, at+step+span)
		}
		ahead := int(a & stepMask)
		u += ahead
		v := u + 1 + int(b&spanMask)
		room |= (nodes - 1 - v) | (labels - 1 - int(c&labelMask)) | (v-last-1)&((ahead-1)>>31)
		edges[i], last, at = Edge{int32(u), int32(v), int32(c & labelMask)}, v, at+width
	}
	return room
}

// unpackArcs is unpackEdges for a directed graph.
func (f *Graph) unpackArcs(data []byte, at, step, span, label uint) (room int) {
	field := func(width uint) int {
		at += width
		return int(wordAt(data, at-width) & (1<<width - 1))
	}
	var last Edge
	for i := range f.Edges {
		ahead, v, l := field(step), field(span), field(label)
		if ahead >= len(f.Nodes)-int(last.U) || v >= len(f.Nodes) || l >= len(f.EdgeLabels) ||
			i > 0 && ahead == 0 && (v < int(last.V) || v == int(last.V) && f.EdgeLabels[l] < f.EdgeLabels[last.Label]) {
			return -1
		}
		last = Edge{last.U + int32(ahead), int32(v), int32(l)}
		f.Edges[i] = last
	}
	return 0
}

// A header reads what comes before the bits, and remembers any failure.
type header struct {
	text   string
	bytes  []byte // the same
	at     int
	failed bool
}

func (h *header) number(limit int) int {
	x, size := binary.Uvarint(h.bytes[h.at:])
	if size <= 0 || x > uint64(limit) {
		h.failed = true
		return 0
	}
	h.at += size
	return int(x)
}

func (h *header) count() int { return h.number(min(8*len(h.text), 1<<30)) }

func (h *header) labels(list []string, n int) []string {
	list = list[:0]
	for ; n > 0 && !h.failed; n-- {
		code := h.number(len(commonLabels) + len(h.text))
		if length := code - len(commonLabels); length < 0 {
			list = append(list, commonLabels[code])
		} else if h.failed = length > len(h.text)-h.at; !h.failed {
			list, h.at = append(list, h.text[h.at:][:length]), h.at+length
		}
	}
	return list
}

func (h *header) vectors(numbers []float64, nodes int) (dim int, _ []float64) {
	dim = h.number((len(h.text) - h.at - 1) / 8 / max(nodes, 1))
	if h.failed = h.failed || dim == 0 || nodes == 0 || 8*dim*nodes > len(h.text)-h.at; h.failed {
		return 0, numbers
	}
	for range dim * nodes {
		x := math.Float64frombits(binary.LittleEndian.Uint64(h.bytes[h.at:]))
		numbers, h.at, h.failed = append(numbers, x), h.at+8, h.failed || math.IsNaN(x) || math.IsInf(x, 0)
	}
	return dim, numbers
}
