// Package molecule holds a molecule as its file drew it, and brings it to the
// normal form in which all spellings of one molecule are one graph.
//
// The normal form drops hydrogens, replaces aromatic bonds by one Kekulé form,
// gives each polar group one spelling, and then labels as aromatic every bond
// that lies on a Hückel ring or changes between Kekulé forms. Neither test
// depends on the order of atoms or on the Kekulé form that it starts from.
//
// A load needs no more than that. Whatever asks which molecule it is, such as its
// SMILES, its parent or its picture, first resolves the drawing into a structure.
package molecule

import (
	"errors"
	"slices"

	"example.com/simdb/graph"
)

// A Molecule is a list of atoms and bonds, with the scratch memory to analyse
// it. Fill the lists before calling any method, and Reset it to use it again.
type Molecule struct {
	Atoms       []Atom
	Bonds       []Bond
	Attachments []Attachment
	Stereo

	skeleton
	matching
	orders    []Order // of each bond, on the way to the normal form
	aromatic  []bool  // of each bond, in the normal form
	electrons []int8  // that each atom gives to a ring
	undecided []int32 // the ring bonds not yet found aromatic
	work      int     // steps of search so far
	haptic    bool    // a dative bond does not keep an atom from being aromatic
	labels    []string
	edges     []graph.Edge
}

// An Atom is an element or a pseudo-atom such as an R-group.
type Atom struct {
	Element   Element
	Charge    int8
	Radical   uint8 // as in a MOL file: 1 singlet, 2 doublet, 3 triplet
	Counted   bool  // Hydrogens was stated, and is not left to the valence
	Hydrogens uint8 // besides those drawn as atoms
	Class     uint8 // the number of a fragment's attachment point, as in [*:1]; it is never stored
	Isotope   uint16
	Symbol    string   // of a pseudo-atom
	Position  [3]int64 // in units of 1/Unit
}

// Unit is the length 1 in an atom's Position, and MaxPosition its bound.
const (
	Unit        = 1_000_000
	MaxPosition = 1e9 * Unit
)

// A Bond joins two atoms, numbered from 0.
type Bond struct {
	U, V  int32
	Order Order
}

// An Order is the kind of a bond. The values are part of the disk format.
type Order uint8

// The orders. A graph has only the first four.
const (
	Single Order = iota
	Double
	Triple
	Aromatic
	Quadruple
	Dative // from U to V
	Query  // any of several orders
	Zero   // such as a hydrogen bond

	NumOrders = 8
)

var (
	orderNames    = [NumOrders]string{"single", "double", "triple", "aromatic", "quadruple", "dative", "query", "zero"}
	orderLabels   = [NumOrders]string{"single", "double", "triple", "aromatic", "triple", "single", "single", "single"}
	orderValences = [NumOrders]int32{1, 2, 3, 1, 4, 0, 1, 0}
)

func (o Order) String() string { return orderNames[o] }

// ParseOrder is the inverse of String.
func ParseOrder(name string) (Order, bool) {
	i := slices.Index(orderNames[:], name)
	return Order(i), i >= 0
}

// maxWork bounds the searches for rings and Kekulé forms. Real molecules need thousands of steps.
const maxWork = 50_000_000

var errTangled = errors.New("the ring system is too tangled to find its aromatic bonds: read the file with bonds as drawn")

// Reset empties m and keeps its memory.
func (m *Molecule) Reset() {
	m.Atoms, m.Bonds, m.Attachments = m.Atoms[:0], m.Bonds[:0], nil
	m.Stereo = Stereo{Known: true, Centres: m.Centres[:0], Marks: m.Marks[:0]}
	m.Changed()
}

// Changed makes m forget what it has worked out from its lists.
func (m *Molecule) Changed() { m.linked, m.work = false, 0 }

// GraphOptions say how a molecule becomes a graph.
type GraphOptions struct {
	AsDrawn              bool // leave out the normal form
	BareNodes, BareEdges bool // leave out the labels
	Parent               bool // take the main part alone, made neutral
	Standardize          bool // give salts, resonance forms and metal complexes one drawing
}

// Graph returns the graph of m's heavy atoms, in their order.
func (m *Molecule) Graph(o GraphOptions) (*graph.Graph, error) {
	m, err := m.compared(o)
	if err != nil {
		return nil, err
	}
	m.link()
	m.haptic = o.Standardize
	if o.AsDrawn {
		m.takeOrders()
	} else if err := m.normalize(); err != nil {
		return nil, err
	}
	labels, edges := m.labels[:0], m.edges[:0]
	for v := range m.Atoms {
		if e := m.Atoms[v].Element; e != H {
			m.sites[v].node = int32(len(labels))
			labels = append(labels, e.String())
		}
	}
	for i, b := range m.Bonds {
		if m.heavy(b) {
			e := graph.Edge{U: int(m.sites[b.U].node), V: int(m.sites[b.V].node)}
			if !o.BareEdges {
				e.Label = orderLabels[m.orders[i]]
			}
			edges = append(edges, e)
		}
	}
	if o.BareNodes {
		clear(labels)
	}
	m.labels, m.edges = labels, edges
	return graph.New(labels, edges)
}

// normalize leaves the orders of the normal form in m.orders.
func (m *Molecule) normalize() error {
	m.kekulize()
	m.respell()
	m.aromatic = zeroed(m.aromatic, len(m.Bonds))
	if m.cyclic {
		m.countElectrons()
		m.markHuckelRings()
		m.markShiftingBonds()
		m.trustOpenRings()
	}
	if m.work > maxWork {
		return errTangled
	}
	for i, aromatic := range m.aromatic {
		if aromatic {
			m.orders[i] = Aromatic
		}
	}
	return nil
}

func (m *Molecule) takeOrders() {
	m.orders = zeroed(m.orders, len(m.Bonds))
	for i, b := range m.Bonds {
		m.orders[i] = b.Order
	}
}

// zeroed returns n zero values, in the memory of s if they fit.
func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }
