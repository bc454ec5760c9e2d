package source

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/wire"
)

// A Network is what a graph that is no molecule leaves out of its file.
type Network struct {
	IDs   []string // of the nodes; nil if they are numbered from 0
	Edges []Edge   // all of them, as given; nil if they are those of the graph

	// Folded says that the graph's labels are those of [FoldLoops], and differ
	// from the file's.
	Folded bool
}

// An Edge joins two nodes, which may be the same.
type Edge struct {
	U, V     int
	Label    string
	Directed bool
}

// Encode returns the source of n.
func (n Network) Encode() []byte {
	first, rising := firstNumber(n.IDs)
	if rising && first == 0 {
		n.IDs = nil
	}
	if len(n.IDs) == 0 && len(n.Edges) == 0 && !n.Folded {
		return nil
	}
	b := binary.AppendUvarint([]byte{kindNetwork}, uint64(len(n.IDs)))
	switch {
	case len(n.IDs) == 0:
	case rising:
		b = binary.AppendUvarint(b, first+1)
	default:
		b = append(b, 0)
		for _, id := range n.IDs {
			b = wire.AppendText(b, id)
		}
	}
	b = binary.AppendUvarint(b, uint64(len(n.Edges)))
	for _, e := range n.Edges {
		v := uint64(e.V) << 1
		if e.Directed {
			v |= 1
		}
		b = wire.AppendText(binary.AppendUvarint(binary.AppendUvarint(b, uint64(e.U)), v), e.Label)
	}
	if n.Folded {
		b = append(b, 1)
	}
	return b
}

// firstNumber reports whether ids are numbers that rise by one, and from where.
func firstNumber(ids []string) (first uint64, rising bool) {
	if len(ids) > 0 {
		first, _ = strconv.ParseUint(ids[0], 10, 31)
	}
	var digits [20]byte
	for i, id := range ids {
		if id != string(strconv.AppendUint(digits[:0], first+uint64(i), 10)) {
			return 0, false
		}
	}
	return first, true
}

// EdgesOf returns the edges of g as its file gave them.
func (n Network) EdgesOf(g *graph.Graph) []Edge {
	if n.Edges != nil {
		return n.Edges
	}
	edges := make([]Edge, 0, g.NumEdges())
	for e := range g.Edges() {
		edges = append(edges, Edge{U: e.U, V: e.V, Label: e.Label, Directed: g.Directed()})
	}
	return edges
}

// loopMark starts a loop in a label. Two of them stand for one that was there.
const loopMark = "↻"

// FoldLoops returns the labels of nodes with those of their loops added in sorted
// order, as in "work↻[retry]". Two nodes get one label only if they agree in both.
func FoldLoops(labels []string, edges []Edge) []string {
	escape := func(label string) string { return strings.ReplaceAll(label, loopMark, loopMark+loopMark) }
	loops := make(map[int][]string)
	for _, e := range edges {
		if e.U == e.V {
			loops[e.U] = append(loops[e.U], loopMark+"["+escape(e.Label)+"]")
		}
	}
	folded := make([]string, len(labels))
	for v, label := range labels {
		slices.Sort(loops[v])
		folded[v] = escape(label) + strings.Join(loops[v], "")
	}
	return folded
}

// LabelsOf returns the labels of the nodes of g as its file gave them.
func (n Network) LabelsOf(g *graph.Graph) []string {
	labels := g.Labels()
	if n.Folded {
		for v, label := range labels {
			labels[v] = unfold(label)
		}
	}
	return labels
}

func unfold(label string) string {
	parts := strings.Split(label, loopMark+loopMark)
	for i, part := range parts {
		if own, _, looped := strings.Cut(part, loopMark); looped {
			parts = append(parts[:i], own)
			break
		}
	}
	return strings.Join(parts, loopMark)
}

// DecodeNetwork is the inverse of Encode, for a graph of so many nodes.
func DecodeNetwork(data []byte, nodes int) (Network, error) {
	var n Network
	if len(data) == 0 {
		return n, nil
	}
	r := wire.NewReader(data)
	r.Require(r.UpTo(kindNetwork) == kindNetwork && nodes > 0)
	if ids := int(r.UpTo(uint64(nodes))); ids > 0 {
		r.Require(ids == nodes)
		n.IDs = make([]string, nodes)
		first := r.UpTo(math.MaxInt32 + 1)
		for i := range n.IDs {
			if first == 0 {
				n.IDs[i] = r.Text()
			} else {
				n.IDs[i] = strconv.FormatUint(first-1+uint64(i), 10)
			}
		}
	}
	for range r.Count() {
		u, v := r.UpTo(uint64(nodes-1)), r.UpTo(uint64(2*nodes-1))
		n.Edges = append(n.Edges, Edge{int(u), int(v >> 1), r.Text(), v&1 != 0})
	}
	if n.Folded = r.Len() > 0; n.Folded {
		r.Require(r.UpTo(1) == 1)
	}
	return n, finish(&r)
}
