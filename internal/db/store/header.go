package store

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/shape"
)

// Meta is what a store knows of itself.
type Meta struct {
	NextSerial                  uint64
	Graphs, Nodes, Edges, Pairs int
	Generation                  uint64 // of the model, or 0 if there is none
	OwnPairs                    bool   // only training has labelled pairs, and so it may label more
	Settings                    Settings

	// Unembedded says that the model went live before there was time to embed the graphs.
	// Until the indexes are made anew, any embedding that is stored means nothing.
	Unembedded bool
}

// HasEmbeddings reports whether every graph has a stored embedding by the live model.
func (m Meta) HasEmbeddings() bool { return m.Generation > 0 && !m.Unembedded }

// Settings say how the stored graphs were read and indexed.
type Settings struct {
	NormalForm, WLFormat int
	NodeLabel, EdgeLabel string
	AsDrawn              bool
	Parent               bool // a molecule is compared by its parent, and stored whole
	Standardize          bool // molecules are brought to a standard form
	SelfLoops            bool // an edge from a node to itself counts
	Directed             bool
	NodeVector           string // the names of its numbers, with commas between them
	PairCosts            string // names the costs of all the computed pairs, unless they are unit costs
}

// GraphOptions returns those with which the stored molecules became graphs, apart from their labels.
func (s Settings) GraphOptions() molecule.GraphOptions {
	return molecule.GraphOptions{AsDrawn: s.AsDrawn, Parent: s.Parent, Standardize: s.Standardize}
}

// Shape returns that of the stored graphs.
func (s Settings) Shape() shape.Shape {
	if s.NodeVector == "" {
		return shape.Shape{Directed: s.Directed}
	}
	return shape.Shape{Directed: s.Directed, Dim: 1 + strings.Count(s.NodeVector, ",")}
}

// SetShape makes s the settings of graphs that came without any.
func (s *Settings) SetShape(to shape.Shape) {
	s.Directed, s.NodeVector = to.Directed, strings.Join(shape.DefaultNames(to.Dim), ",")
	s.SelfLoops = s.SelfLoops && !s.Directed
}

// fields lists the settings under their stored names. Only those that are not
// zero are stored, so a new one takes a line here and no new format: versions
// that do not know it refuse just the databases that use it.
func (m *Meta) fields() []field {
	s := &m.Settings
	return []field{
		newField("unembedded", &m.Unembedded, (*packer).bool, (*unpacker).bool),
		newField("normal form", &s.NormalForm, (*packer).int, (*unpacker).int),
		newField("wl format", &s.WLFormat, (*packer).int, (*unpacker).int),
		newField("node label", &s.NodeLabel, (*packer).string, (*unpacker).string),
		newField("edge label", &s.EdgeLabel, (*packer).string, (*unpacker).string),
		newField("as drawn", &s.AsDrawn, (*packer).bool, (*unpacker).bool),
		newField("parent", &s.Parent, (*packer).bool, (*unpacker).bool),
		newField("standardize", &s.Standardize, (*packer).bool, (*unpacker).bool),
		newField("self-loops", &s.SelfLoops, (*packer).bool, (*unpacker).bool),
		newField("directed", &s.Directed, (*packer).bool, (*unpacker).bool),
		newField("node vector", &s.NodeVector, (*packer).string, (*unpacker).string),
		newField("pair costs", &s.PairCosts, (*packer).string, (*unpacker).string),
	}
}

// A field is one setting, with its codec.
type field struct {
	name  string
	zero  bool
	write func(*packer)
	read  func(*unpacker)
}

func newField[T comparable](name string, value *T, write func(*packer, T), read func(*unpacker) T) field {
	var zero T
	return field{name, *value == zero, func(p *packer) { write(p, *value) }, func(u *unpacker) { *value = read(u) }}
}

// The lengths of the header in each format.
const (
	headerFields1 = 12
	headerFields2 = 8
)

func (m *Meta) encode() []byte {
	return pack(func(p *packer) {
		p.array(headerFields2)
		p.uint(m.NextSerial)
		p.int(m.Graphs)
		p.int(m.Nodes)
		p.int(m.Edges)
		p.int(m.Pairs)
		p.uint(m.Generation)
		p.bool(m.OwnPairs)
		set := slices.DeleteFunc(m.fields(), func(f field) bool { return f.zero })
		p.entries(len(set))
		for _, f := range set {
			p.string(f.name)
			f.write(p)
		}
	})
}

func (m *Meta) decode(data []byte) error {
	var newer error
	err := unpackArray("header", data, func(u *unpacker, length int) {
		*m = Meta{NextSerial: u.uint(), Graphs: u.int(), Nodes: u.int(), Edges: u.int(), Pairs: u.int(), Generation: u.uint(), OwnPairs: u.bool()}
		switch length {
		case headerFields1:
			m.Settings = Settings{NormalForm: u.int(), WLFormat: u.int(), NodeLabel: u.string(), EdgeLabel: u.string(), AsDrawn: u.bool()}
		case headerFields2:
			newer = m.readFields(u)
		default:
			u.keep(errLength)
		}
	})
	if err != nil {
		return err
	}
	return newer
}

// readFields stops with an error at a setting that this version does not know.
func (m *Meta) readFields(u *unpacker) error {
	fields := m.fields()
	for range u.entries() {
		name := u.string()
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return fmt.Errorf("%w: it has the setting %q, which this version does not know", ErrNewerFormat, name)
		}
		fields[i].read(u)
	}
	return nil
}
