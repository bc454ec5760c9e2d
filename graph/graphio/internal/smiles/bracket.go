package smiles

import (
	"errors"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/molecule"
)

// bracketAtom reads the rest of an atom such as "[13C@@H2+:7]".
func (p *parser) bracketAtom() error {
	inside, _, closed := strings.Cut(p.text[p.at:], "]")
	if !closed {
		return errors.New(`"[" is not closed`)
	}
	isotope, _ := p.number(3)
	a, lower, ok := p.symbol()
	if !ok {
		return errors.New("unknown element in " + format.Excerpt("["+inside+"]"))
	}
	if isotope > 0 {
		a.Isotope = uint16(isotope)
	}
	chiral, clockwise := p.chirality()
	a.Counted = true
	if p.skip('H') {
		a.Hydrogens = uint8(p.numberOrOne(1))
	}
	a.Charge = p.charge()
	if p.skip(':') {
		n, _ := p.number(9)
		p.ignored = p.ignored || n > 0
	}
	if !p.skip(']') {
		return errors.New("cannot read the atom " + format.Excerpt("["+inside+"]"))
	}
	before := p.last
	if err := p.addAtom(a.Element, lower); err != nil {
		return err
	}
	if p.mol.Atoms[p.last] = a; chiral {
		p.addCentre(clockwise, before)
	}
	return nil
}

// symbol reads an element. A "]" is known to come later.
func (p *parser) symbol() (a molecule.Atom, lower, ok bool) {
	rest := p.text[p.at:]
	size := 1
	if len(rest) > 1 && rest[1]-'a' < 26 {
		size = 2
	}
	symbol := rest[:size]
	p.at += size
	switch symbol {
	case "*":
		return a, false, true
	case "b", "c", "n", "o", "p", "s", "se", "as", "te", "si":
		name := [2]byte{rest[0] &^ ' ', rest[1]}
		return molecule.Atom{Element: molecule.Lookup(name[:size])}, true, true
	case "D":
		return molecule.Atom{Element: molecule.H, Isotope: 2}, false, true
	case "T":
		return molecule.Atom{Element: molecule.H, Isotope: 3}, false, true
	case "R":
		p.number(3)
		return a, false, true
	}
	a.Element = molecule.Lookup(symbol)
	return a, false, a.Element != molecule.Pseudo
}

// chirality reads "@", "@@", "@TH1" or "@TH2", and passes over the likes of "@TB12".
func (p *parser) chirality() (tetrahedral, clockwise bool) {
	if !p.skip('@') {
		return false, false
	}
	for _, class := range [...]string{"TH", "AL", "SP", "TB", "OH"} {
		if strings.HasPrefix(p.text[p.at:], class) {
			p.at += len(class)
			n, _ := p.number(2)
			p.ignored = p.ignored || class != "TH"
			return class == "TH", n == 2
		}
	}
	return true, p.skip('@')
}

// charge reads the likes of "+", "--" and "+3".
func (p *parser) charge() int8 {
	for _, sign := range [...]byte{'+', '-'} {
		if p.skip(sign) {
			n := p.numberOrOne(2)
			for n < 15 && p.skip(sign) {
				n++
			}
			if sign == '-' {
				n = -n
			}
			return int8(n)
		}
	}
	return 0
}

func (p *parser) numberOrOne(limit int) int {
	if n, digits := p.number(limit); digits > 0 {
		return n
	}
	return 1
}
