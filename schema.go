package simdb

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/shape"
)

// checkQuery returns an [ErrSchema] unless g can be compared with the stored graphs.
func (s *state) checkQuery(g *graph.Graph) error {
	if m := s.Meta(); m.Graphs > 0 {
		return checkShape(m.Settings.Shape(), g, "the query")
	}
	return nil
}

func checkShape(want shape.Shape, g *graph.Graph, what string) error {
	if want.Fits(g) {
		return nil
	}
	return fmt.Errorf("%w: %s is %v, but the database's graphs are %v", ErrSchema, what, shape.Of(g), want)
}

// checkModel returns an [ErrSchema] unless the model, which may be nil, was
// trained for graphs of the given shape.
func checkModel(model *encoder.Model, want shape.Shape) error {
	if model != nil && shapeOf(model) != want {
		return fmt.Errorf("%w: the model was trained for graphs that are %v, but these are %v", ErrSchema, shapeOf(model), want)
	}
	return nil
}

func shapeOf(m *encoder.Model) shape.Shape { return shape.Shape{Directed: m.Directed(), Dim: m.Dim()} }

// fitSchema returns an [ErrSchema] unless p can be stored. The first graph of a
// database sets its direction and the length of its vectors.
func (t *transaction) fitSchema(p *prepared, model *encoder.Model) error {
	m := t.Meta()
	switch s := m.Settings.Shape(); {
	case m.Graphs == 0 && !s.Fits(p.graph):
		m.Settings.SetShape(shape.Of(p.graph))
		t.SetSettings(m.Settings)
	case !s.Fits(p.graph):
		return checkShape(s, p.graph, fmt.Sprintf("record %q", p.id))
	}
	if err := checkModel(model, m.Settings.Shape()); err != nil {
		return fmt.Errorf("%w; to store them, first run `model remove`", err)
	}
	return nil
}

// inherit gives the options that are unset the values of the stored graphs.
func (o *LoadOptions) inherit(stored store.Meta) {
	if stored.Graphs == 0 {
		return
	}
	s := stored.Settings
	o.NodeLabel, o.EdgeLabel, o.NodeVector = cmp.Or(o.NodeLabel, s.NodeLabel), cmp.Or(o.EdgeLabel, s.EdgeLabel), cmp.Or(o.NodeVector, s.NodeVector)
	o.AsDrawn, o.Parent, o.Standardize = o.AsDrawn || s.AsDrawn, o.Parent || s.Parent, o.Standardize || s.Standardize
	o.SelfLoops, o.Directed = o.SelfLoops || s.SelfLoops, o.Directed || s.Directed
}

// settings returns those that the database will have after the load.
func (o *LoadOptions) settings(stored store.Meta) (store.Settings, error) {
	s := stored.Settings
	vector, err := shape.VectorNames(o.NodeVector)
	if err != nil {
		return s, &OptionError{"NodeVector", err}
	}
	s.NodeLabel, s.EdgeLabel, s.NodeVector = o.NodeLabel, o.EdgeLabel, strings.Join(vector, ",")
	s.AsDrawn, s.Parent, s.Standardize = o.AsDrawn, o.Parent, o.Standardize
	s.SelfLoops, s.Directed = o.SelfLoops && !o.Directed, o.Directed // whose loops are edges
	if stored.Graphs > 0 && s != stored.Settings {
		return s, badOption("Options", "%w: its graphs were read with %s, and this load has %s; leave the options out, or use another database",
			ErrLabelOptions, describe(stored.Settings), describe(s))
	}
	return s, nil
}

func describe(s store.Settings) string {
	bonds := "normalised"
	if s.AsDrawn {
		bonds = "as drawn"
	}
	parts := []string{"node label " + cmp.Or(s.NodeLabel, "default"), "edge label " + cmp.Or(s.EdgeLabel, "default")}
	if s.Parent {
		parts = append(parts, "parents compared")
	}
	if s.Standardize {
		parts = append(parts, "molecules standardized")
	}
	if s.SelfLoops {
		parts = append(parts, "self-loops counted")
	}
	if s.Directed {
		parts = append(parts, "direction counted")
	}
	if s.NodeVector != "" {
		parts = append(parts, "node vector "+s.NodeVector)
	}
	return strings.Join(parts, ", ") + " and bonds " + bonds
}
