package source

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/graph/molecule"
)

const (
	hasCharge = 1 << iota
	hasHydrogens
	hasIsotope
	hasRadical
	hasSymbol

	jump = 1 << 3
)

var powersOfTen = [...]int64{1, 10, 100, 1000, 10_000, 100_000, 1_000_000}

// EncodeMolecule returns the source of m.
func EncodeMolecule(m *molecule.Molecule) []byte {
	b := append(make([]byte, 0, 512), kindFlatMolecule)
	if m.Known {
		b = appendStereo(append(b[:0], kindMolecule), m)
	}
	b = binary.AppendUvarint(b, uint64(len(m.Atoms)))
	b = binary.AppendUvarint(b, uint64(len(m.Bonds)))
	var moved [3]int64
	for i := range m.Atoms {
		a := &m.Atoms[i]
		if a.Charge == 0 && !a.Counted && a.Isotope == 0 && a.Radical == 0 && a.Symbol == "" {
			b = binary.AppendUvarint(b, uint64(a.Element)<<1)
		} else {
			b = appendDetails(binary.AppendUvarint(b, uint64(a.Element)<<1|1), a)
		}
		moved[0] |= a.Position[0]
		moved[1] |= a.Position[1]
		moved[2] |= a.Position[2]
	}
	var last, top int32
	for _, bond := range m.Bonds {
		head := zigzag(int64(bond.U-last))<<4 | uint64(bond.Order)
		if bond.V == top+1 {
			b = binary.AppendUvarint(b, head)
		} else {
			b = binary.AppendVarint(binary.AppendUvarint(b, head|jump), int64(bond.V-bond.U))
		}
		last, top = bond.V, max(top, bond.U, bond.V)
	}
	if moved != [3]int64{} {
		b = appendPositions(b, m.Atoms, moved)
	}
	return slices.Clone(b)
}

func appendDetails(b []byte, a *molecule.Atom) []byte {
	flags := len(b)
	b = append(b, 0)
	put := func(flag byte, present bool, x uint64) {
		if present {
			b[flags] |= flag
			b = binary.AppendUvarint(b, x)
		}
	}
	put(hasCharge, a.Charge != 0, zigzag(int64(a.Charge)))
	put(hasHydrogens, a.Counted, uint64(a.Hydrogens))
	put(hasIsotope, a.Isotope != 0, uint64(a.Isotope))
	put(hasRadical, a.Radical != 0, uint64(a.Radical))
	put(hasSymbol, a.Symbol != "", uint64(len(a.Symbol)))
	return append(b, a.Symbol...)
}

func appendPositions(b []byte, atoms []molecule.Atom, moved [3]int64) []byte {
	power := len(powersOfTen) - 1
	for i := range atoms {
		for _, x := range atoms[i].Position {
			for x%powersOfTen[power] != 0 {
				power--
			}
		}
	}
	axes := len(b)
	b = append(b, 0, byte(power))
	for axis := range moved {
		if moved[axis] == 0 {
			continue
		}
		b[axes] |= 1 << axis
		var last int64
		for i := range atoms {
			x := atoms[i].Position[axis] / powersOfTen[power]
			b, last = binary.AppendVarint(b, x-last), x
		}
	}
	return b
}

// DecodeMolecule is the inverse of EncodeMolecule.
func DecodeMolecule(data []byte) (*molecule.Molecule, error) {
	m := new(molecule.Molecule)
	return m, DecodeMoleculeInto(m, data)
}

// DecodeMoleculeInto is DecodeMolecule with the memory of m.
func DecodeMoleculeInto(m *molecule.Molecule, data []byte) error {
	r := wire.NewReader(data)
	r.Require(IsMolecule(data))
	m.Reset()
	if m.Known = false; r.UpTo(kindMolecule) == kindMolecule {
		readStereo(&r, m)
	}
	m.Atoms, m.Bonds = append(m.Atoms, make([]molecule.Atom, r.Count())...), append(m.Bonds, make([]molecule.Bond, r.Count())...)
	for i := range m.Atoms {
		head, ok := r.Small()
		if !ok {
			head = r.UpTo(2*molecule.NumElements - 1)
		}
		m.Atoms[i].Element = molecule.Element(head >> 1)
		if head&1 != 0 {
			readDetails(&r, &m.Atoms[i])
		}
	}
	var last, top int64
	for i := range m.Bonds {
		head, ok := r.Small()
		if !ok {
			head = r.UpTo(math.MaxUint32)
		}
		u, v := last+unzigzag(head>>4), top+1
		if head&jump != 0 {
			v = u + unzigzag(r.UpTo(math.MaxUint32))
		}
		r.Require(min(u, v) >= 0 && max(u, v) < int64(len(m.Atoms)))
		m.Bonds[i] = molecule.Bond{U: int32(u), V: int32(v), Order: molecule.Order(head % molecule.NumOrders)}
		last, top = v, max(top, u, v)
	}
	if r.Len() > 0 {
		readPositions(&r, m.Atoms)
	}
	r.Require(m.ValidateStereo() == nil)
	return finish(&r)
}

// MoleculeOf returns the molecule in the source of r, or else the one that the
// labels of its graph spell.
func MoleculeOf(r graph.Record) (*molecule.Molecule, error) {
	if IsMolecule(r.Source) {
		return DecodeMolecule(r.Source)
	}
	m := &molecule.Molecule{Stereo: molecule.Stereo{Known: true}}
	for v, label := range r.Graph.Labels() {
		e := molecule.Lookup(label)
		if e.String() != label {
			return nil, fmt.Errorf("node %d has the label %q, which is no element", v, label)
		}
		m.Atoms = append(m.Atoms, molecule.Atom{Element: e})
	}
	for e := range r.Graph.Edges() {
		order, ok := molecule.ParseOrder(e.Label)
		if !ok {
			return nil, fmt.Errorf("an edge has the label %q, not single, double, triple or aromatic", e.Label)
		}
		m.Bonds = append(m.Bonds, molecule.Bond{U: int32(e.U), V: int32(e.V), Order: order})
	}
	return m, nil
}

// Depict returns what a picture of r's graph should show beside its labels, or nil
// if r is no molecule.
func Depict(r graph.Record) *molecule.Depiction {
	m, err := DecodeMolecule(r.Source)
	if err != nil {
		return nil
	}
	return m.Depict(r.Graph)
}

func readDetails(r *wire.Reader, a *molecule.Atom) {
	flags := r.UpTo(2*hasSymbol - 1)
	get := func(flag, limit uint64) uint64 {
		if flags&flag == 0 {
			return 0
		}
		return r.UpTo(limit)
	}
	a.Charge = int8(unzigzag(get(hasCharge, math.MaxUint8)))
	a.Counted, a.Hydrogens = flags&hasHydrogens != 0, uint8(get(hasHydrogens, math.MaxUint8))
	a.Isotope = uint16(get(hasIsotope, math.MaxUint16))
	a.Radical = uint8(get(hasRadical, 3))
	if flags&hasSymbol != 0 {
		a.Symbol = r.Text()
	}
}

func readPositions(r *wire.Reader, atoms []molecule.Atom) {
	axes, scale := r.UpTo(7), powersOfTen[r.UpTo(uint64(len(powersOfTen)-1))]
	for axis := range 3 {
		var x int64
		for i := 0; i < len(atoms) && axes>>axis&1 != 0; i++ {
			x += unzigzag(r.UpTo(4*molecule.MaxPosition/uint64(scale))) * scale
			r.Require(max(x, -x) <= molecule.MaxPosition)
			atoms[i].Position[axis] = x
		}
	}
}
