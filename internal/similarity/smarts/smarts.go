// Package smarts reads patterns in the SMARTS language, as Daylight's theory manual
// defines it, for package subgraph. It takes no reactions.
package smarts

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/simdb/internal/similarity/subgraph"
)

// The limits of a pattern. Its atoms include those of its recursive patterns.
const (
	MaxLength = 1 << 16 // in bytes
	MaxAtoms  = 1000
	MaxDepth  = 32 // of recursive patterns
)

// An Error is a mistake in a pattern.
type Error struct {
	Column int // in characters, from 1
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Reason) }

// Parse returns the pattern that a text spells, or an [*Error]. Blanks around it do not
// count, and nor does its stereo unless that is asked for.
func Parse(text string, stereo bool) (*subgraph.Pattern, error) {
	p := &parser{text: strings.TrimRight(text, blanks), stereo: stereo}
	if len(text) > MaxLength {
		return nil, &Error{1, fmt.Sprintf("the pattern has more than %d bytes", MaxLength)}
	}
	p.at = len(p.text) - len(strings.TrimLeft(p.text, blanks))
	pattern := p.pattern()
	if p.at < len(p.text) {
		p.fail(p.at, "this ) closes nothing")
	}
	if p.err != nil {
		return nil, p.err
	}
	return pattern, nil
}

// Doubt returns the [subgraph.Pattern.Misspelling] of a text, if that is a pattern.
func Doubt(text string) string {
	p, err := Parse(text, false)
	if err != nil {
		return ""
	}
	return p.Misspelling()
}

const blanks = " \t\r\n"

// A parser keeps its first error, and is then at the end of the text.
type parser struct {
	text   string
	at     int
	stereo bool
	err    *Error

	atoms, depth, memos int
}

func (p *parser) fail(at int, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{utf8.RuneCountInString(p.text[:at]) + 1, fmt.Sprintf(format, args...)}
	}
	p.at = len(p.text)
}

// peek returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.text[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// number reads one, if there is one.
func (p *parser) number() (n int, found bool) {
	const limit = 1<<16 - 1
	for start := p.at; isDigit(p.peek()); found = true {
		if n, p.at = 10*n+int(p.peek()-'0'), p.at+1; n > limit {
			p.fail(start, "the number is above %d", limit)
		}
	}
	return n, found
}

// unexpected says what should have come next.
func (p *parser) unexpected(wanted string) {
	switch r, _ := utf8.DecodeRuneInString(p.text[p.at:]); {
	case p.at == len(p.text):
		p.fail(p.at, "the pattern ends where %s should come", wanted)
	case r == '>':
		p.fail(p.at, "this is a reaction; give one of its molecules")
	case strings.ContainsRune(blanks, r):
		p.fail(p.at, "a pattern cannot have a blank in it")
	default:
		p.fail(p.at, "expected %s, and found %q", wanted, r)
	}
}

// A draft is a pattern as it was written, with its hydrogens.
type draft struct {
	atoms []atom
	bonds []bond
	open  map[int]opening // by ring number
	parts int
}

type atom struct {
	subgraph.Atom
	follows bool // a bond leads to it from an earlier atom, which is its first ligand
}

type bond struct {
	u, v int
	table
}

// An opening is a ring bond of which one end has been read.
type opening struct {
	at, atom, ligand int
	table
	stated bool
}

// pattern reads up to the end of the text, or to a parenthesis that it did not open.
func (p *parser) pattern() *subgraph.Pattern {
	d := &draft{open: make(map[int]opening)}
	for more := true; more; more = p.take(".") {
		start := p.at
		if !p.take("(") {
			p.chain(d, -1, 0)
			continue
		}
		d.parts++
		for more := true; more; more = p.take(".") {
			p.chain(d, -1, d.parts)
		}
		p.close(start)
	}
	if p.at < len(p.text) && p.peek() != ')' {
		p.unexpected("a dot after a group of components")
	}
	unclosed := len(p.text)
	for _, o := range d.open {
		unclosed = min(unclosed, o.at)
	}
	if len(d.open) > 0 {
		p.fail(unclosed, "this ring is never closed")
	}
	if p.err != nil {
		return nil
	}
	spec := d.spec(p.stereo, p.depth > 0)
	if p.depth > 0 {
		p.memos++
		spec.Memo = p.memos
	}
	return subgraph.Compile(spec)
}

// close reads the partner of the parenthesis at a place.
func (p *parser) close(opened int) {
	if !p.take(")") {
		p.fail(opened, "this ( is never closed")
	}
}

// chain reads atoms with their rings and branches, the first bonded to last unless that is negative.
func (p *parser) chain(d *draft, last, part int) {
	for own := false; p.err == nil; own = true {
		start := p.at
		if own && (start == len(p.text) || p.peek() == ')' || p.peek() == '.') {
			return
		}
		if own && p.take("(") {
			if p.peek() == '(' {
				p.unexpected("an atom")
			}
			p.chain(d, last, part)
			for p.take(".") {
				p.chain(d, -1, part)
			}
			p.close(start)
			continue
		}
		t, stated := implicit, false
		if last >= 0 {
			t, stated = p.bond()
		}
		if own && (isDigit(p.peek()) || p.peek() == '%') {
			p.ring(d, opening{at: p.at, atom: last, ligand: len(d.atoms[last].Ligands), table: t, stated: stated})
			continue
		}
		if p.atoms++; p.atoms > MaxAtoms {
			p.fail(p.at, "the pattern has more than %d atoms", MaxAtoms)
		}
		v := len(d.atoms)
		if d.atoms = append(d.atoms, atom{subgraph.Atom{Expr: p.atom(), Part: part}, last >= 0}); last >= 0 {
			d.bonds = append(d.bonds, bond{last, v, t})
			d.atoms[last].Ligands, d.atoms[v].Ligands = append(d.atoms[last].Ligands, v), []int{last}
		}
		last = v
	}
}

// ring reads the number of a ring bond, of which here is one end.
func (p *parser) ring(d *draft, here opening) {
	digits, number := 1, 0
	if p.take("%") {
		digits = 2
	}
	for range digits {
		if !isDigit(p.peek()) {
			p.fail(here.at, "%% takes two digits")
			return
		}
		number, p.at = 10*number+int(p.peek()-'0'), p.at+1
	}
	there, closes := d.open[number]
	a := &d.atoms[here.atom]
	if !closes {
		d.open[number], a.Ligands = here, append(a.Ligands, subgraph.Unnamed)
		return
	}
	delete(d.open, number)
	if there.atom == here.atom || slices.Contains(a.Ligands, there.atom) {
		p.fail(here.at, "this ring bond joins an atom to itself, or two atoms that are bonded already")
	}
	t := here.reversed()
	if !here.stated {
		t = there.table
	} else if there.stated {
		if t &= there.table; t == 0 {
			p.fail(here.at, "the two ends of this ring bond disagree")
		}
	}
	d.bonds, a.Ligands = append(d.bonds, bond{there.atom, here.atom, t}), append(a.Ligands, there.atom)
	d.atoms[there.atom].Ligands[there.ligand] = here.atom
}

// logic is how the primitives of atoms or of bonds are read and combined.
type logic[T interface{ table | *subgraph.Expr }] struct {
	starts    func() bool // a primitive is next
	primitive func() T
	combine   func(subgraph.Op, ...T) T
}

// expression reads the operators from one level on. From the loosest they are ; , & and !.
func (l *logic[T]) expression(p *parser, level int) T {
	const operators = ";,&"
	if level == len(operators) {
		negated := false
		for p.take("!") {
			negated = !negated
		}
		if negated {
			return l.combine(subgraph.Not, l.primitive())
		}
		return l.primitive()
	}
	args := []T{l.expression(p, level+1)}
	for p.take(operators[level:level+1]) || operators[level] == '&' && (p.peek() == '!' || l.starts()) {
		args = append(args, l.expression(p, level+1))
	}
	if operators[level] == ',' {
		return l.combine(subgraph.Or, args...)
	}
	return l.combine(subgraph.And, args...)
}
