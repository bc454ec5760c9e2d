package picture

import (
	"regexp"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/layout"
)

// A style is how graphs that are seen together are drawn.
type style struct {
	atoms   bool    // the nodes are atoms, so the layout is skeletal
	formula bool    // and the edges are bonds, so this is a structural formula
	scale   float64 // pixels to a bond length
}

const (
	maxLabel  = 14  // the columns of a label that are shown
	labelSize = 11  // in pixels, of a label in a network
	charWidth = 0.6 // of a column of text, as a share of its size
)

var (
	element = regexp.MustCompile(`^[A-Z][a-z]?$`)
	bonds   = map[string]bool{"single": true, "double": true, "triple": true, "aromatic": true}
)

// styleOf tells molecules by their bond labels. Without those, graphs of element
// symbols that are mostly carbon still get the layout of a molecule.
func styleOf(graphs ...*graph.Graph) style {
	var nodes, edges, elements, carbons, bonded, nodeColumns, edgeColumns, degree int
	for _, g := range graphs {
		nodes, edges = nodes+g.NumNodes(), edges+g.NumEdges()
		for v, label := range g.Labels() {
			nodeColumns, degree = max(nodeColumns, columns(shorten(label, maxLabel))), max(degree, g.Degree(v))
			if element.MatchString(label) {
				elements++
			}
			if label == "C" {
				carbons++
			}
		}
		for e := range g.Edges() {
			edgeColumns = max(edgeColumns, columns(shorten(e.Label, maxLabel)))
			if bonds[e.Label] {
				bonded++
			}
		}
	}
	if bonded == edges && (edges > 0 || elements == nodes) {
		return style{atoms: true, formula: true, scale: 32}
	}
	return style{
		atoms: elements == nodes && 3*carbons >= nodes && degree <= 6,
		scale: max(44, 24+labelSize*charWidth*float64(nodeColumns+edgeColumns)),
	}
}

func (s style) layout(f *figure, anchors layout.Anchors) []complex128 {
	if s.atoms {
		return layout.Skeletal(f.Graph, anchors, f.doubles()...)
	}
	return layout.Stress(f.Graph, anchors)
}
