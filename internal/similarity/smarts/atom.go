package smarts

import (
	"slices"
	"strings"

	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/similarity/subgraph"
)

var (
	organic  = []string{"Cl", "Br", "B", "C", "N", "O", "P", "S", "F", "I"} // which need no brackets
	aromatic = []string{"se", "as", "te", "si", "b", "c", "n", "o", "p", "s"}

	// counts are the primitives that take a number. Without one, some mean 1, and the others any but 0.
	counts = map[byte]struct {
		property subgraph.Op
		bare     *subgraph.Expr
	}{
		'D': {subgraph.Degree, subgraph.Is(subgraph.Degree, 1)},
		'H': {subgraph.Hydrogens, subgraph.Is(subgraph.Hydrogens, 1)},
		'X': {subgraph.Connectivity, subgraph.Is(subgraph.Connectivity, 1)},
		'v': {subgraph.Valence, subgraph.Is(subgraph.Valence, 1)},
		'h': {subgraph.Hydrogens, subgraph.AtLeast(subgraph.Hydrogens, 1)},
		'x': {subgraph.RingBonds, inRing},
		'R': {subgraph.Rings, inRing},
		'r': {subgraph.RingSize, inRing},
	}
	inRing = subgraph.AtLeast(subgraph.RingBonds, 1)
)

func element(symbol string, aromatic int) *subgraph.Expr {
	e := molecule.Lookup(strings.ToUpper(symbol[:1]) + symbol[1:])
	return subgraph.Combine(subgraph.And, subgraph.Is(subgraph.Element, int(e)), subgraph.Is(subgraph.Aromatic, aromatic))
}

// atom reads a condition on an atom, in brackets or not.
func (p *parser) atom() *subgraph.Expr {
	start := p.at
	if !p.take("[") {
		return p.bareAtom()
	}
	e := p.hydrogenAtom()
	if e == nil {
		starts := func() bool { return p.at < len(p.text) && strings.IndexByte("];,&:", p.peek()) < 0 }
		e = (&logic[*subgraph.Expr]{starts, p.primitive, subgraph.Combine}).expression(p, 0)
	}
	if p.take(":") { // an atom map, which says nothing outside a reaction
		p.take("?")
		if _, found := p.number(); !found {
			p.unexpected("the number of an atom map")
		}
	}
	if p.at == len(p.text) {
		p.fail(start, "this [ is never closed")
	} else if !p.take("]") {
		p.unexpected("]")
	}
	return e
}

func (p *parser) bareAtom() *subgraph.Expr {
	if i := slices.IndexFunc(organic, p.take); i >= 0 {
		return element(organic[i], 0)
	}
	if symbol := p.text[p.at:min(p.at+1, len(p.text))]; slices.Contains(aromatic, symbol) {
		p.at++
		return element(symbol, 1)
	}
	e := p.wildcard()
	if c := p.peek(); e == nil && 'A' <= c && c <= 'Z' {
		p.fail(p.at, "only B, C, N, O, P, S, F, Cl, Br and I may stand outside brackets")
	} else if e == nil {
		p.unexpected("an atom")
	}
	return e
}

// wildcard reads *, a or A, or returns nil.
func (p *parser) wildcard() *subgraph.Expr {
	switch {
	case p.take("*"):
		return subgraph.Combine(subgraph.And)
	case p.take("a"):
		return subgraph.Is(subgraph.Aromatic, 1)
	case p.take("A"):
		return subgraph.Is(subgraph.Aromatic, 0)
	}
	return nil
}

// hydrogenAtom reads an H that is alone in its brackets but for a mass and a charge, and so is
// the element and not a count. If there is none it reads nothing.
func (p *parser) hydrogenAtom() *subgraph.Expr {
	start, all := p.at, []*subgraph.Expr{subgraph.Is(subgraph.Element, int(molecule.H))}
	if mass, found := p.number(); found {
		all = append(all, subgraph.Is(subgraph.Isotope, mass))
	}
	if p.take("H") {
		if c := p.peek(); c == '+' || c == '-' {
			all = append(all, p.charge())
		}
		if c := p.peek(); c == ']' || c == ':' {
			return subgraph.Combine(subgraph.And, all...)
		}
	}
	if p.err == nil {
		p.at = start
	}
	return nil
}

func (p *parser) primitive() *subgraph.Expr {
	start, c := p.at, p.peek()
	if mass, found := p.number(); found {
		return subgraph.Is(subgraph.Isotope, mass)
	}
	switch {
	case c == '+' || c == '-':
		return p.charge()
	case c == '@':
		return p.winding()
	case c == '$':
		return p.recursive()
	case p.take("#"):
		n, found := p.number()
		if !found || n >= molecule.NumElements {
			p.fail(start, "# takes an atomic number, up to %d", molecule.NumElements-1)
		}
		return subgraph.Is(subgraph.Element, n)
	}
	// The elements from 113 on are younger than the language, in which Nh is a nitrogen with a hydrogen.
	const youngest = 112
	if pair := p.text[p.at:min(p.at+2, len(p.text))]; len(pair) == 2 && molecule.Lookup(pair) != molecule.Pseudo && molecule.Lookup(pair) <= youngest {
		p.at += 2
		return element(pair, 0)
	}
	if i := slices.IndexFunc(aromatic, p.take); i >= 0 {
		return element(aromatic[i], 1)
	}
	if count, ok := counts[c]; ok {
		p.at++
		switch n, found := p.number(); {
		case !found:
			return count.bare
		case n == 0 && count.bare == inRing:
			return subgraph.Is(subgraph.RingBonds, 0)
		default:
			return subgraph.Is(count.property, n)
		}
	}
	if molecule.Lookup([]byte{c}) != molecule.Pseudo {
		p.at++
		return element(string(c), 0)
	}
	e := p.wildcard()
	if e == nil {
		p.unexpected("an element or a property of an atom")
	}
	return e
}

func (p *parser) charge() *subgraph.Expr {
	sign := p.text[p.at : p.at+1]
	p.at++
	n, found := p.number()
	if !found {
		for n = 1; p.take(sign); n++ {
		}
	}
	if sign == "-" {
		n = -n
	}
	return subgraph.Is(subgraph.Charge, n)
}

func (p *parser) winding() *subgraph.Expr {
	start, ways := p.at, subgraph.Anticlockwise
	switch p.at++; {
	case p.take("@"), p.take("TH2"):
		ways = subgraph.Clockwise
	case p.take("TH1"):
	case p.take("AL"), p.take("SP"), p.take("TB"), p.take("OH"):
		if _, found := p.number(); !found {
			p.unexpected("the number of a configuration")
		} else if p.stereo {
			p.fail(start, "only tetrahedral stereo is stored, so this cannot be matched; search without stereo")
		}
	}
	if p.take("?") {
		ways |= subgraph.Unspecified
	}
	return subgraph.Is(subgraph.Winding, ways)
}

func (p *parser) recursive() *subgraph.Expr {
	start := p.at
	if !p.take("$(") {
		p.fail(start, "$ takes a pattern in parentheses")
	} else if p.depth == MaxDepth {
		p.fail(start, "recursive patterns are nested more than %d deep", MaxDepth)
	}
	p.depth++
	e := &subgraph.Expr{Op: subgraph.Recursive, Pattern: p.pattern()}
	p.depth--
	p.close(start + 1)
	return e
}
