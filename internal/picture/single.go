package picture

import (
	"fmt"
	"io"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// Single writes one SVG picture of r with no caption, and with a part highlighted.
func Single(w io.Writer, r graph.Record, part Part) error {
	s := styleOf(r.Graph)
	f := whole(r, s)
	f.highlight(part)
	f.at = s.layout(f, nil)
	_, err := io.WriteString(w, string(inline(newPlate(s, panel{figure: f}), r.ID)))
	return err
}

// Edited writes one SVG picture of b with no caption, with the edits that a mapping makes to a
// marked, and turned as [Single] has a. With both it has a beside it, and so shows deletions too.
func Edited(w io.Writer, a, b graph.Record, mapping []int, costs similarity.Costs, both bool) error {
	s := styleOf(a.Graph, b.Graph)
	before, after, err := compare(a, b, mapping, costs, s, portrait(a, s))
	if err != nil {
		return fmt.Errorf("drawing %q and %q: %w", a.ID, b.ID, err)
	}
	panels := []panel{{figure: before}, {figure: after}}
	if !both {
		panels = panels[1:]
	}
	_, err = io.WriteString(w, string(inline(newPlate(s, panels...), b.ID)))
	return err
}

// Places returns where [Single] has each node of r, in bond lengths and with y up, or nil if it
// would show only some.
func Places(r graph.Record) []complex128 {
	if r.Graph.NumNodes() > maxNodes || r.Graph.NumEdges() > maxEdges {
		return nil
	}
	at := make([]complex128, r.Graph.NumNodes())
	f := portrait(r, styleOf(r.Graph))
	for v, z := range f.at {
		at[f.nodes[v]] = complex(real(z), -imag(z))
	}
	return at
}
