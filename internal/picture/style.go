package picture

import (
	"cmp"
	"math"
	"regexp"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/layout"
)

// A style is how graphs that are seen together are drawn.
type style struct {
	atoms   bool    // the nodes are atoms, so the layout is skeletal
	formula bool    // and the edges are bonds, so this is a structural formula
	scale   float64 // pixels to a bond length

	// If every node has two coordinates, they are drawn there: span is the box around
	// them, at half size so that it cannot overflow, and its longer side takes so many bond lengths.
	placed  bool
	span    layout.Box
	lengths float64
}

const (
	maxLabel      = 14 // the columns of a label that are shown
	labelSize     = 11 // in pixels, of a label in a network
	edgeLabelSize = 10
	charWidth     = 0.6 // of a column of text, as a share of its size
)

var (
	element = regexp.MustCompile(`^[A-Z][a-z]?$`)
	bonds   = map[string]bool{"single": true, "double": true, "triple": true, "aromatic": true}
)

// styleOf tells molecules by their bond labels. Without those, graphs of element
// symbols that are mostly carbon still get the layout of a molecule.
func styleOf(graphs ...*graph.Graph) style {
	var nodes, edges, elements, carbons, bonded, nodeColumns, edgeColumns, degree, most int
	var points []complex128
	directed := false
	for _, g := range graphs {
		directed, most = directed || g.Directed(), max(most, g.NumNodes())
		nodes, edges = nodes+g.NumNodes(), edges+g.NumEdges()
		for v, label := range g.Labels() {
			nodeColumns, degree = max(nodeColumns, columns(shorten(label, maxLabel))), max(degree, g.Degree(v))
			if g.Dim() == 2 {
				points = append(points, halfPoint(g, v))
			}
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
	s := style{scale: max(44, 24+labelSize*charWidth*float64(nodeColumns+edgeColumns))}
	if directed {
		s.scale += 20 // for the heads of arrows
	}
	switch {
	case nodes > 0 && len(points) == nodes:
		s.placed, s.span, s.lengths = true, layout.Bounds(points), 2+1.5*math.Sqrt(float64(min(most, maxNodes)))
	case directed:
	case bonded == edges && (edges > 0 || elements == nodes):
		return style{atoms: true, formula: true, scale: 32}
	default:
		s.atoms = elements == nodes && 3*carbons >= nodes && degree <= 6
	}
	return s
}

// halfPoint returns half the position of a node on the page, on which y runs down.
func halfPoint(g *graph.Graph, v int) complex128 {
	xy := g.Vector(v)
	return complex(xy[0]/2, -xy[1]/2)
}

func (s style) layout(f *figure, anchors layout.Anchors) []complex128 {
	if s.placed {
		at, side := make([]complex128, len(f.nodes)), cmp.Or(max(s.span.Width(), s.span.Height()), 1)
		for v, node := range f.nodes {
			z := halfPoint(f.whole, node) - s.span.Centre()
			at[v] = complex(real(z)/side*s.lengths, imag(z)/side*s.lengths)
		}
		return at
	}
	if s.atoms {
		return layout.Skeletal(f.Graph, anchors, f.doubles()...)
	}
	return layout.Stress(f.Graph, anchors)
}
