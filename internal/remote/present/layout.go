package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/remote/wire"
)

var wedgeNames = []string{molecule.Up: "up", molecule.Down: "down", molecule.Either: "either"}

// layOut returns the layout of r's picture, or nil if r is too large for one.
func layOut(r graph.Record) *wire.Layout {
	at := picture.Places(r)
	if at == nil {
		return nil
	}
	g := r.Graph
	l := &wire.Layout{Directed: g.Directed(), Nodes: make([]wire.Node, g.NumNodes()), Edges: []wire.Link{}}
	round := func(x float64) float64 { return math.Round(x*1e4)/1e4 + 0 }
	for v, z := range at {
		l.Nodes[v] = wire.Node{Label: g.Label(v), X: round(real(z)), Y: round(imag(z)), Vector: g.Vector(v)}
	}
	for e := range g.Edges() {
		l.Edges = append(l.Edges, wire.Link{U: e.U, V: e.V, Label: e.Label})
	}
	if d := source.Depict(r); d != nil && !slices.Contains(g.Labels(), "") {
		addChemistry(l, d, at)
	}
	return l
}

func addChemistry(l *wire.Layout, d *molecule.Depiction, at []complex128) {
	l.Molecule = true
	for v, atom := range d.Atoms {
		n := &l.Nodes[v]
		n.Charge, n.Isotope, n.Radical, n.Hydrogens = atom.Charge, atom.Isotope, atom.Radical, atom.Hydrogens
	}
	links := make(map[[2]int]*wire.Link)
	for i := range l.Edges {
		e := &l.Edges[i]
		links[[2]int{e.U, e.V}], links[[2]int{e.V, e.U}] = e, e
		if order, ok := d.Orders[[2]int{e.U, e.V}]; ok {
			e.Label = order.String()
		}
	}
	lead := func(from, to int) *wire.Link {
		e := cmp.Or(links[[2]int{from, to}], new(wire.Link))
		e.U, e.V = from, to
		return e
	}
	for _, ends := range d.Dative {
		lead(ends[0], ends[1]).Label = molecule.Dative.String()
	}
	for _, ends := range d.Either {
		lead(ends[0], ends[1]).Stereo = wedgeNames[molecule.Either]
	}
	for _, w := range d.Wedges(at) {
		lead(w.From, w.To).Stereo = wedgeNames[w.Mark]
	}
}

// molfile spells out the layout of a molecule in V3000, for the reader that checks and normalises any other.
func molfile(l *wire.Layout) (string, error) {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, "M  V30 "+format+"\n", args...) }
	b.WriteString("\n\n\n  0  0  0     0  0            999 V3000\n")
	line("BEGIN CTAB")
	line("COUNTS %d %d 0 0 1", len(l.Nodes), len(l.Edges))
	line("BEGIN ATOM")
	for v, n := range l.Nodes {
		if molecule.Lookup(n.Label).String() != n.Label {
			return "", fmt.Errorf("atom %d has the label %q, which is no element", v, n.Label)
		}
		radical := []int{0, 2, 3}[min(max(n.Radical, 0), 2)] // a doublet or a triplet
		line("%d %s %.4f %.4f 0 0 CHG=%d MASS=%d RAD=%d", v+1, n.Label, n.X, n.Y, n.Charge, n.Isotope, radical)
	}
	line("END ATOM")
	line("BEGIN BOND")
	orders := map[string]int{"single": 1, "double": 2, "triple": 3, "aromatic": 4, "dative": 9}
	for i, e := range l.Edges {
		mark := slices.Index([]string{"", "up", "either", "down"}, e.Stereo)
		if orders[e.Label] == 0 || mark < 0 {
			return "", fmt.Errorf("bond %d is %q with the stereo %q: use single, double, triple, aromatic or dative, and up, down or either", i, e.Label, e.Stereo)
		}
		line("%d %d %d %d CFG=%d", i+1, orders[e.Label], e.U+1, e.V+1, mark)
	}
	line("END BOND")
	line("END CTAB")
	return b.String() + "M  END\n", nil
}

// graphOf returns the graph of a layout that is no molecule's.
func graphOf(l *wire.Layout, o *graphio.Options) (*graph.Graph, error) {
	var labels []string
	var vectors [][]float64
	for _, n := range l.Nodes {
		if labels = append(labels, n.Label); n.Vector != nil {
			vectors = append(vectors, n.Vector)
		}
	}
	var edges []graph.Edge
	for _, e := range l.Edges {
		edges = append(edges, graph.Edge{U: e.U, V: e.V, Label: e.Label})
	}
	build := graph.New
	if l.Directed || o.Directed {
		build = graph.NewDirected
	}
	g, err := build(labels, edges)
	if err != nil {
		return nil, err
	}
	return g.WithVectors(vectors)
}
