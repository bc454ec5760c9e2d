// Package detail is what a substructure search must know of a molecule beyond its
// graph: charges, hydrogens and isotopes. It may import the graph layer.
//
// The details of a graph are part of the disk format. They list only what does not
// follow from the graph, so most are empty:
//
//	the length of the molecule's packed normal form, and that form; or 0 if the
//	    graph is that form, as it is unless it is as drawn or has no labels
//	for each atom that is not as its element and bonds suggest: its node, a byte of
//	    hydrogens<<3 | flags, and for each flag that is set: 1 its charge as a byte,
//	    2 its isotope, 4 a byte each for how many hydrogens are deuterium and tritium
//
// Numbers that are not bytes are unsigned varints.
package detail

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

const (
	hasCharge = 1 << iota
	hasIsotope
	hasHeavyHydrogen

	flagBits     = 3
	maxHydrogens = math.MaxUint8 >> flagBits
)

// ErrMalformed says that a text is not the details of a graph.
var ErrMalformed = errors.New("malformed details of a molecule")

// An Atom is a node, read as part of a molecule. A label that is no element makes a pseudo-atom.
type Atom struct {
	molecule.Description
	bonds uint32 // the sum of their orders, plus aromaticBond for each that is aromatic
}

const aromaticBond = 1 << 16

// Aromatic reports whether the atom has an aromatic bond.
func (a *Atom) Aromatic() bool { return a.bonds >= aromaticBond }

// Valence returns the sum of its bond orders in a Kekulé form, with its hydrogens.
func (a *Atom) Valence() int {
	used := int(a.bonds%aromaticBond) + int(a.Hydrogens)
	if a.Aromatic() && a.Element.Spare(a.Charge, used) > 0 {
		used++
	}
	return used
}

// spare is that of each neutral element, by the valence that it has used.
var spare = func() (table [molecule.NumElements][8]uint8) {
	for e := range table {
		for used := range table[e] {
			table[e][used] = uint8(molecule.Element(e).Spare(0, used))
		}
	}
	return table
}()

// A Reader gives the atoms of graphs. It is the working memory of one goroutine.
type Reader struct {
	Atoms []Atom

	elements []molecule.Element // of each node label
	orders   []uint32           // of each edge label
	bytes    []byte
}

// Normal returns the packed normal form that some details hold, or else nothing.
func Normal(details string) string {
	if details == "" || details[0] == 0 {
		return ""
	}
	length, size := binary.Uvarint([]byte(details[:min(len(details), binary.MaxVarintLen64)]))
	if size <= 0 || length > uint64(len(details)-size) {
		return ""
	}
	return details[size:][:length]
}

// Set makes Atoms those of g, with its details.
func (r *Reader) Set(g *flat.Graph, details string) error {
	if r.guess(g); details == "" {
		return nil
	}
	r.bytes = append(r.bytes[:0], details...)
	in := wire.NewReader(r.bytes)
	in.Bytes(in.Count())
	next := func() byte {
		if b := in.Bytes(1); b != nil {
			return b[0]
		}
		return 0
	}
	for in.Len() > 0 {
		v, head := in.Below(len(r.Atoms)), next()
		if in.Failed() {
			break
		}
		a := &r.Atoms[v]
		if a.Hydrogens = head >> flagBits; head&hasCharge != 0 {
			a.Charge = int8(next())
		}
		if head&hasIsotope != 0 {
			a.Isotope = uint16(in.UpTo(math.MaxUint16))
		}
		if head&hasHeavyHydrogen != 0 {
			a.Deuterium, a.Tritium = next(), next()
		}
	}
	if in.Failed() {
		return ErrMalformed
	}
	return nil
}

// guess makes every atom neutral, with the hydrogens that fill its valence. An
// aromatic atom that has any to spare is taken to have a double bond.
func (r *Reader) guess(g *flat.Graph) {
	r.elements, r.orders = r.elements[:0], r.orders[:0]
	for _, label := range g.NodeLabels {
		r.elements = append(r.elements, molecule.Lookup(label))
	}
	for _, label := range g.EdgeLabels {
		order := uint32(1)
		switch label {
		case "double":
			order = 2
		case "triple":
			order = 3
		case "aromatic":
			order += aromaticBond
		}
		r.orders = append(r.orders, order)
	}
	atoms := slices.Grow(r.Atoms[:0], len(g.Nodes))[:len(g.Nodes)]
	clear(atoms)
	for _, e := range g.Edges {
		atoms[e.U].bonds += r.orders[e.Label]
		atoms[e.V].bonds += r.orders[e.Label]
	}
	for v, label := range g.Nodes {
		a := &atoms[v]
		a.Element = r.elements[label]
		free := uint32(spare[a.Element][min(a.bonds%aromaticBond, 7)])
		a.Hydrogens = uint8(free - min(free, a.bonds/aromaticBond, 1))
	}
	r.Atoms = atoms
}

// A Writer makes details. It is the working memory of one goroutine.
type Writer struct {
	// Options are those with which the graphs are likely to have been made.
	Options molecule.GraphOptions

	guessed   Reader
	molecule  molecule.Molecule
	described []molecule.Description
	normal    flat.Graph
	bytes     []byte
}

// Details returns those of a graph and its source. They are empty unless that is
// a molecule of which the graph was made.
func (w *Writer) Details(g *flat.Graph, from []byte) string {
	if !source.IsMolecule(from) || source.DecodeMoleculeInto(&w.molecule, from) != nil {
		return ""
	}
	for way := range 4 {
		o := molecule.GraphOptions{Parent: w.Options.Parent != (way&1 != 0), Standardize: w.Options.Standardize != (way&2 != 0)}
		if details, ok := w.under(o, g); ok {
			return details
		}
	}
	return ""
}

// under returns the details of g if the molecule has its atoms under some options.
func (w *Writer) under(o molecule.GraphOptions, g *flat.Graph) (_ string, ok bool) {
	var err error
	if w.described, err = w.molecule.Describe(w.described[:0], o); err != nil || len(w.described) != len(g.Nodes) {
		return "", false
	}
	b := append(w.bytes[:0], 0)
	if w.Options.AsDrawn || slices.Contains(g.NodeLabels, "") || slices.Contains(g.EdgeLabels, "") {
		w.molecule.Changed()
		if normal, err := w.molecule.Graph(o); err == nil { // or else its rings are too tangled, and stay as drawn
			w.normal.Set(normal)
			if packed := w.normal.Pack(nil); !slices.Equal(packed, g.Pack(nil)) {
				b, g = append(binary.AppendUvarint(b[:0], uint64(len(packed))), packed...), &w.normal
			}
		}
	}
	w.guessed.guess(g)
	for v, a := range w.described {
		if guessed := &w.guessed.Atoms[v]; a.Element != guessed.Element {
			return "", false
		} else if a != guessed.Description {
			b = appendAtom(binary.AppendUvarint(b, uint64(v)), a)
		}
	}
	if w.bytes = b; len(b) == 1 {
		return "", true
	}
	return string(b), true
}

func appendAtom(b []byte, a molecule.Description) []byte {
	head := len(b)
	b = append(b, min(a.Hydrogens, maxHydrogens)<<flagBits)
	if a.Charge != 0 {
		b[head] |= hasCharge
		b = append(b, byte(a.Charge))
	}
	if a.Isotope != 0 {
		b[head] |= hasIsotope
		b = binary.AppendUvarint(b, uint64(a.Isotope))
	}
	if a.Deuterium|a.Tritium != 0 {
		b[head] |= hasHeavyHydrogen
		b = append(b, a.Deuterium, a.Tritium)
	}
	return b
}
