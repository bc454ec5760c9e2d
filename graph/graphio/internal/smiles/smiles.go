// Package smiles reads SMILES strings, and files and tables of them.
package smiles

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/molecule"
)

// Parse returns a record with the graph and the source of one SMILES string, which
// may have an extension, and warns of what it says that a record cannot keep.
func Parse(text string, o format.Options) (r graph.Record, warnings []string, err error) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	if err := p.parse(text); err != nil {
		return r, nil, fmt.Errorf("SMILES %s: %w", format.Excerpt(text), err)
	}
	if p.ignored {
		warnings = []string{ignoredWarning}
	}
	if p.misnumbered {
		warnings = append(warnings, misnumberedWarning)
	}
	r, err = format.MoleculeRecord(&p.mol, o)
	return r, warnings, err
}

const ignoredWarning = "some SMILES have what simdb does not store: atom maps, stereo other than that of tetrahedral centres and lone double bonds, or in an extension coordinates, remarks or S-groups"

const misnumberedWarning = "the extensions of some SMILES name an atom or a bond that is not there, so those stereo groups, radicals or bonds are left out; write the file again with the program that made it"

var parsers = sync.Pool{New: func() any { return new(parser) }}

type parser struct {
	text string
	at   int // the next byte of text
	mol  molecule.Molecule

	last     int32 // the atom that the next one bonds to, or noAtom
	bond     bond  // that was written since
	atoms    []atom
	implied  []int32 // the bonds that are aromatic only if they lie on a ring
	branches []int32
	rings    []openRing

	centres []*centre
	slashes []slash
	ends    []end
	runs    []run
	wild    []int32 // the unwritten bonds of wildcards
	ignored bool    // the text says something that a molecule cannot hold

	misnumbered bool // a list in its extension was left out
}

// An atom is how one was written.
type atom struct {
	lower       bool  // as aromatic
	centre, end int32 // its place in those lists, from 1
}

const noAtom = -1

// A bond is the symbol between two atoms. The zero value is that of none.
type bond struct {
	written  bool
	order    molecule.Order
	backward bool // a dative bond that points at the earlier atom
	slash    byte // which says nothing of the order
}

type openRing struct {
	number int
	atom   int32
	bond   bond
	slot   int // among the neighbours of its atom, if that is a centre
}

func (p *parser) parse(text string) error {
	text, extension := cutExtension(text)
	p.mol.Reset()
	p.centres, p.slashes, p.wild, p.ignored, p.misnumbered = p.centres[:0], p.slashes[:0], p.wild[:0], false, false
	p.text, p.at, p.last, p.bond = text, 0, noAtom, bond{}
	p.atoms, p.implied, p.branches, p.rings = p.atoms[:0], p.implied[:0], p.branches[:0], p.rings[:0]
	for p.at < len(text) {
		start := p.at
		if err := p.token(); err != nil {
			return fmt.Errorf("at character %d: %w", start+1, err)
		}
	}
	switch {
	case len(p.mol.Atoms) == 0:
		return errors.New("it has no atoms")
	case p.bond.written:
		return errors.New("it ends in a bond")
	case len(p.branches) > 0:
		return errors.New(`a "(" is not closed`)
	case len(p.rings) > 0:
		return fmt.Errorf("ring %d is not closed", p.rings[0].number)
	}
	if p.settleCentres(); len(p.slashes) > 0 {
		p.settleSlashes()
	}
	if err := p.settleAromatic(); err != nil || extension == "" {
		return err
	}
	p.extend(extension)
	return nil
}

// bare holds the elements of one letter that need no brackets.
var bare = func() (table [256]molecule.Element) {
	for _, c := range "BCNOPSFIbcnops" {
		table[c] = molecule.Lookup(strings.ToUpper(string(c)))
	}
	return table
}()

func (p *parser) token() error {
	c := p.text[p.at]
	p.at++
	if e := bare[c]; e != molecule.Pseudo || c == '*' {
		if c == 'C' && p.skip('l') || c == 'B' && p.skip('r') {
			e = molecule.Lookup(p.text[p.at-2 : p.at])
		}
		return p.addAtom(e, c >= 'a')
	}
	switch c {
	case '[':
		return p.bracketAtom()
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return p.ring(int(c - '0'))
	case '%':
		return p.longRing()
	case '(':
		if p.last == noAtom || p.bond.written {
			return errors.New("a branch must follow an atom")
		}
		if p.branches = append(p.branches, p.last); len(p.branches) > format.MaxDepth {
			return fmt.Errorf("branches are nested above the limit of %d", format.MaxDepth)
		}
	case ')':
		if len(p.branches) == 0 {
			return errors.New(`")" closes no branch`)
		}
		if p.bond.written || p.text[p.at-2] == '(' {
			return errors.New("the branch ends without an atom")
		}
		p.last, p.branches = p.branches[len(p.branches)-1], p.branches[:len(p.branches)-1]
	case '.':
		if p.bond.written {
			return errors.New("a bond leads to a dot")
		}
		p.last = noAtom
	default:
		return p.bondSymbol(c)
	}
	return nil
}

func (p *parser) bondSymbol(c byte) error {
	b := bond{written: true}
	switch {
	case c == '-' && p.skip('>'):
		b.order = molecule.Dative
	case c == '<' && p.skip('-'):
		b.order, b.backward = molecule.Dative, true
	case c == '-':
	case c == '/' || c == '\\':
		if p.last != noAtom && !p.bond.written {
			p.bond.slash = c
			return nil
		}
	case c == '=':
		b.order = molecule.Double
	case c == '#':
		b.order = molecule.Triple
	case c == '$':
		b.order = molecule.Quadruple
	case c == ':':
		b.order = molecule.Aromatic
	case c == '~':
		b.order = molecule.Query
	case c|' '-'a' < 26:
		return fmt.Errorf("unexpected %q: elements other than B, C, N, O, P, S and the halogens go in brackets", c)
	default:
		r, _ := utf8.DecodeRuneInString(p.text[p.at-1:])
		return fmt.Errorf("unexpected %q", r)
	}
	if p.last == noAtom || p.bond.written {
		return errors.New("a bond must follow an atom")
	}
	p.bond = b
	return nil
}

func (p *parser) addAtom(e molecule.Element, lower bool) error {
	v := int32(len(p.mol.Atoms))
	if v >= format.MaxNodes {
		return format.CheckSize(int(v)+1, 0)
	}
	p.mol.Atoms, p.atoms = append(p.mol.Atoms, molecule.Atom{}), append(p.atoms, atom{lower: lower})
	p.mol.Atoms[v].Element = e
	p.mol.Atoms[v].Counted = lower && e == molecule.N // a bare "n" has no hydrogen
	if p.last != noAtom {
		p.addBond(p.last, v, p.bond)
		if c := p.centreAt(p.last); c != nil {
			c.neighbors, c.unsaturated = append(c.neighbors, v), c.unsaturated || p.bond.order == molecule.Double
		}
	}
	p.last, p.bond = v, bond{}
	return nil
}

func (p *parser) addBond(u, v int32, b bond) {
	switch {
	case b.written:
	case p.atoms[u].lower && p.atoms[v].lower:
		b.order = molecule.Aromatic
		p.implied = append(p.implied, int32(len(p.mol.Bonds)))
	case min(p.mol.Atoms[u].Element, p.mol.Atoms[v].Element) == molecule.Pseudo:
		p.wild = append(p.wild, int32(len(p.mol.Bonds)))
	}
	if b.slash != 0 {
		p.slashes = append(p.slashes, slash{u, v, b.slash == '/'})
	}
	if b.backward {
		u, v = v, u
	}
	p.mol.Bonds = append(p.mol.Bonds, molecule.Bond{U: u, V: v, Order: b.order})
}

// longRing reads the rest of "%12" or "%(123)".
func (p *parser) longRing() error {
	if p.skip('(') {
		if n, digits := p.number(3); digits > 0 && p.skip(')') {
			return p.ring(n)
		}
	} else if n, digits := p.number(2); digits == 2 {
		return p.ring(n)
	}
	return errors.New(`"%" must be followed by two digits`)
}

// ring opens or closes the ring bond of that number.
func (p *parser) ring(number int) error {
	if p.last == noAtom {
		return errors.New("a ring number must follow an atom")
	}
	b, slot := p.bond, 0
	p.bond = bond{}
	if c := p.centreAt(p.last); c != nil {
		slot, c.neighbors = len(c.neighbors), append(c.neighbors, noAtom)
		c.ringNumbers++
	}
	for i, r := range p.rings {
		if r.number != number {
			continue
		}
		if b.written && r.bond.written && b.order != r.bond.order {
			return fmt.Errorf("ring %d opens with a %v bond and closes with a %v one", number, r.bond.order, b.order)
		}
		if p.bonded(r.atom, p.last) {
			return fmt.Errorf("ring %d has fewer than three atoms", number)
		}
		if b.slash != 0 && r.bond.slash == 0 {
			p.slashes = append(p.slashes, slash{p.last, r.atom, b.slash == '/'})
		}
		if b.backward = !b.backward && b.order == molecule.Dative; !b.written {
			b = r.bond
		}
		p.addBond(r.atom, p.last, b)
		if c := p.centreAt(r.atom); c != nil {
			c.neighbors[r.slot], c.unsaturated = p.last, c.unsaturated || b.order == molecule.Double
		}
		if c := p.centreAt(p.last); c != nil {
			c.neighbors[slot], c.unsaturated = r.atom, c.unsaturated || b.order == molecule.Double
		}
		p.rings = append(p.rings[:i], p.rings[i+1:]...)
		return nil
	}
	p.rings = append(p.rings, openRing{number, p.last, b, slot})
	return nil
}

// bonded reports whether u is v, or one of the latest bonds joins them.
func (p *parser) bonded(u, v int32) bool {
	for _, b := range p.mol.Bonds[max(len(p.mol.Bonds)-4, 0):] {
		if b.U == u && b.V == v || b.U == v && b.V == u {
			return true
		}
	}
	return u == v
}

// skip passes over c if it comes next.
func (p *parser) skip(c byte) bool {
	if p.at < len(p.text) && p.text[p.at] == c {
		p.at++
		return true
	}
	return false
}

// number reads up to limit digits.
func (p *parser) number(limit int) (n, digits int) {
	for ; digits < limit && p.at < len(p.text) && p.text[p.at]-'0' < 10; digits++ {
		n = 10*n + int(p.text[p.at]-'0')
		p.at++
	}
	return n, digits
}
