package sdf

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/molecule"
)

// origin is how an atom line starts in a file that has no coordinates.
const origin = "    0.0000    0.0000    0.0000 "

// v2000 reads a connection table of fixed columns, whose lines may end early.
func (p *parser) v2000(counts []byte) error {
	atoms, bonds, _ := twoNumbers(counts)
	if err := format.CheckSize(atoms, bonds); err != nil {
		return err
	}
	p.mol.Absolute = column(counts, 12, 15, 0) == 1
	for i := range atoms {
		line := p.nextFilled()
		if !p.atom(line) {
			return misplaced("atom", i, atoms, line)
		}
	}
	for i := range bonds {
		line := p.nextFilled()
		u, v, kind, ok := bondColumns(line)
		if !ok {
			return misplaced("bond", i, bonds, line)
		}
		if min(u, v) < 1 || max(u, v) > atoms {
			return fmt.Errorf("the bond joins atoms %d and %d, but there are %d atoms", u, v, atoms)
		}
		if err := p.bond(u-1, v-1, kind); err != nil {
			return err
		}
		if len(line) < 12 || string(line[9:12]) != "  0" {
			p.mark(marks2000[:], bondStereo(line))
		}
	}
	if line := p.Peek(); !bytes.HasPrefix(line, []byte("M  ")) && column(counts, 6, 9, 0) == 0 {
		if u, v, _, ok := bondColumns(line); ok && min(u, v) > 0 {
			return fmt.Errorf("there are more than the %d bonds that the counts line gives", bonds)
		}
	}
	return p.properties()
}

func misplaced(what string, i, n int, line []byte) error {
	if line == nil {
		return fmt.Errorf("the record ends before %s %d of %d", what, i+1, n)
	}
	return fmt.Errorf("expected %s %d of %d, but found %s", what, i+1, n, format.Excerpt(line))
}

// nextFilled returns the next line that is not blank, or nil.
func (p *parser) nextFilled() []byte {
	for p.More() {
		if line := p.Next(); len(line) > 2 && line[2] > ' ' || len(line) > 9 && line[9] > ' ' || len(bytes.TrimSpace(line)) > 0 {
			return line
		}
	}
	return nil
}

// atom reads "xxxxx.xxxxyyyyy.yyyyzzzzz.zzzz aaaddcccssshhhbbbvvv".
func (p *parser) atom(line []byte) bool {
	p.mol.Atoms = append(p.mol.Atoms, molecule.Atom{})
	a := &p.mol.Atoms[len(p.mol.Atoms)-1]
	if len(line) <= len(origin) || string(line[:len(origin)]) != origin && !fixedPosition(a, line) || line[31] == ' ' {
		return p.looseAtom(a, line)
	}
	symbol := line[31:min(len(line), 34)]
	for symbol[len(symbol)-1] == ' ' {
		symbol = symbol[:len(symbol)-1]
	}
	setSymbol(a, symbol)
	if len(line) >= 63 && (line[62] > '0' || line[61] > '0') { // an atom map
		p.ignored = true
	}
	if len(line) < 51 || string(line[34:51]) != " 0  0  0  0  0  0" {
		p.atomColumns(a, column(line, 34, 36, 0), column(line, 36, 39, 0), column(line, 39, 42, 0), column(line, 48, 51, 0))
	}
	return true
}

func fixedPosition(a *molecule.Atom, line []byte) (ok bool) {
	for axis := range a.Position {
		if a.Position[axis], ok = coordinate(line[10*axis : 10*axis+10]); !ok {
			return false
		}
	}
	return line[30] == ' '
}

// looseAtom reads an atom line whose fields have left their columns.
func (p *parser) looseAtom(a *molecule.Atom, line []byte) (ok bool) {
	fields := bytes.Fields(line[:min(len(line), 200)])
	if len(fields) < 4 {
		return false
	}
	for axis := range a.Position {
		if a.Position[axis], ok = coordinate(fields[axis]); !ok {
			return false
		}
	}
	if _, numeric := number(fields[3]); numeric {
		return false
	}
	setSymbol(a, fields[3])
	var columns [6]int
	for i, field := range fields[4:min(len(fields), 10)] {
		columns[i], _ = number(field)
	}
	p.atomColumns(a, columns[0], columns[1], columns[2], columns[5])
	return true
}

func (p *parser) atomColumns(a *molecule.Atom, massShift, charge, parity, total int) {
	p.parity(len(p.mol.Atoms)-1, parity)
	if mass := a.Element.Mass(); massShift != 0 && mass+massShift > 0 && mass > 0 {
		a.Isotope = uint16(mass + massShift)
	}
	switch {
	case charge == 4:
		a.Radical = 2
	case charge > 0 && charge < 8:
		a.Charge = int8(4 - charge)
	}
	if total > 0 && total <= zeroValence {
		p.valences = append(p.valences, valence{len(p.mol.Atoms) - 1, total % zeroValence})
	}
}

// zeroValence stands for 0 in the valence column, where 0 is "as usual".
const zeroValence = 15

// setSymbol takes anything that is not an element for a pseudo-atom.
func setSymbol(a *molecule.Atom, symbol []byte) {
	if a.Element = molecule.Lookup(symbol); a.Element != molecule.Pseudo {
		return
	}
	switch text := string(symbol); {
	case text == "D":
		a.Element, a.Isotope = molecule.H, 2
	case text == "T":
		a.Element, a.Isotope = molecule.H, 3
	case len(text) == 2 && text[1]-'A' < 26 && molecule.Lookup([]byte{text[0], text[1] | ' '}) != molecule.Pseudo:
		a.Element = molecule.Lookup([]byte{text[0], text[1] | ' '}) // such as CL
	case text != "*":
		a.Symbol = format.Text(symbol)
	}
}

// coordinate reads a decimal number, quickly if it has the usual four decimals.
func coordinate(field []byte) (int64, bool) {
	if len(field) == 10 && field[5] == '.' {
		whole, negative, i := int64(0), false, 0
		for i < 4 && field[i] == ' ' {
			i++
		}
		if field[i] == '-' {
			negative, i = true, i+1
		}
		for ; i < 10 && (i == 5 || field[i]-'0' < 10); i++ {
			if i != 5 {
				whole = 10*whole + int64(field[i]-'0')
			}
		}
		if negative {
			whole = -whole
		}
		if i == 10 {
			return whole * (molecule.Unit / 10_000), true
		}
	}
	x, err := strconv.ParseFloat(string(bytes.ReplaceAll(bytes.TrimSpace(field), []byte(","), []byte("."))), 64)
	if x = math.Round(x * molecule.Unit); !(math.Abs(x) <= molecule.MaxPosition) {
		x = 0 // the graph does not depend on it
	}
	return int64(x), err == nil
}

// column returns the number in line[from:to], or otherwise if there is none.
func column(line []byte, from, to, otherwise int) int {
	if from < len(line) {
		if n, ok := number(line[from:min(to, len(line))]); ok {
			return n
		}
	}
	return otherwise
}

// threeDigits reads a right-aligned number of three columns, or returns -1.
func threeDigits(field []byte) int {
	a, b, c := field[0], field[1], field[2]
	if c-'0' > 9 || b-'0' > 9 && (b != ' ' || a != ' ') || a-'0' > 9 && a != ' ' {
		return -1
	}
	return int(a&15)*100 + int(b&15)*10 + int(c&15) // a space has no low bits
}

// twoNumbers reads the start of a counts line or a bond line.
func twoNumbers(line []byte) (a, b int, ok bool) {
	if len(line) >= 6 {
		if a, b = threeDigits(line), threeDigits(line[3:]); a >= 0 && b >= 0 {
			return a, b, true
		}
	}
	fields := bytes.Fields(line[:min(len(line), 80)])
	if len(fields) < 2 {
		return 0, 0, false
	}
	a, okA := number(fields[0])
	b, okB := number(fields[1])
	return a, b, okA && okB && a >= 0 && b >= 0
}

// bondColumns reads "111222ttt".
func bondColumns(line []byte) (u, v, kind int, ok bool) {
	if len(line) >= 9 {
		if u, v, kind = threeDigits(line), threeDigits(line[3:]), threeDigits(line[6:]); u|v|kind >= 0 {
			return u, v, kind, true
		}
	}
	fields := bytes.Fields(line[:min(len(line), 80)])
	if len(fields) < 3 {
		return 0, 0, 0, false
	}
	u, okU := number(fields[0])
	v, okV := number(fields[1])
	kind, ok = number(fields[2])
	return u, v, kind, ok && okU && okV
}

// bondStereo reads the column after those.
func bondStereo(line []byte) int {
	if len(line) >= 9 && threeDigits(line)|threeDigits(line[3:])|threeDigits(line[6:]) >= 0 {
		return column(line, 9, 12, 0)
	}
	n := 0
	if fields := bytes.Fields(line[:min(len(line), 80)]); len(fields) > 3 {
		n, _ = number(fields[3])
	}
	return n
}

// orders gives the meaning of each bond type.
var orders = [...]molecule.Order{
	molecule.Zero, molecule.Single, molecule.Double, molecule.Triple, molecule.Aromatic,
	molecule.Query, molecule.Query, molecule.Query, molecule.Query, molecule.Dative, molecule.Zero,
}

func (p *parser) bond(u, v, kind int) error {
	if kind < 0 || kind >= len(orders) {
		return fmt.Errorf("unknown bond type %d", kind)
	}
	p.mol.Bonds = append(p.mol.Bonds, molecule.Bond{U: int32(u), V: int32(v), Order: orders[kind]})
	return nil
}

// properties reads the lines after the bonds, up to "M  END" or the first field.
func (p *parser) properties() error {
	superseded := false
	for p.More() && !p.atField() {
		line := bytes.TrimSpace(p.Next())
		rest, isProperty := bytes.CutPrefix(line, []byte("M "))
		rest = bytes.TrimLeft(rest, " ")
		switch key := string(rest[:min(len(rest), 3)]); {
		case bytes.HasPrefix(line, []byte("A  ")):
			p.alias(column(line, 3, 6, 0)-1, p.Next())
		case bytes.HasPrefix(line, []byte("G  ")):
			p.Next() // the text of an abbreviation
		case startsMolecule(line):
			return errSecondMolecule
		case !isProperty:
		case key == "END":
			return nil
		case key == "STY" || key == "ALS" || key == "SUB" || key == "RBC" || key == "UNS" || key == "LIN" || key == "LOG":
			p.ignored = true
		case key == "CHG" || key == "RAD" || key == "ISO" || key == "RGP":
			if (key == "CHG" || key == "RAD") && !superseded {
				superseded = true // these lines replace all charges of the atom block
				for i := range p.mol.Atoms {
					p.mol.Atoms[i].Charge, p.mol.Atoms[i].Radical = 0, 0
				}
			}
			if !p.atomValues(key, rest[3:]) {
				return errors.New("expected atom numbers and values, but found " + format.Excerpt(line))
			}
		}
	}
	return nil
}

// alias names a pseudo-atom that Append wrote as "*". Other programs' aliases are
// only captions.
func (p *parser) alias(atom int, text []byte) {
	if p.own && atom >= 0 && atom < len(p.mol.Atoms) && p.mol.Atoms[atom].Element == molecule.Pseudo {
		p.mol.Atoms[atom].Symbol = unguard(format.Text(text))
	} else {
		p.ignored = true
	}
}

// atomValues reads "nn8 aaa vvv aaa vvv ...".
func (p *parser) atomValues(key string, rest []byte) bool {
	i, atom := 0, 0
	for field := range bytes.FieldsSeq(rest) {
		n, ok := number(field)
		switch i++; {
		case !ok:
			return false
		case i == 1:
		case i%2 == 0:
			atom = n
		case atom < 1 || atom > len(p.mol.Atoms) || !setValue(&p.mol.Atoms[atom-1], key, n):
			return false
		}
	}
	return true
}

// setValue sets the property of a that V2000 or V3000 calls key, if n is in range.
func setValue(a *molecule.Atom, key string, n int) bool {
	switch key {
	case "CHG":
		a.Charge = int8(n)
		return int(a.Charge) == n
	case "RAD":
		a.Radical = uint8(n)
		return n >= 0 && n <= 3
	case "RGP":
		if a.Element == molecule.Pseudo {
			a.Symbol = "R" + strconv.Itoa(n)
		}
		return true
	}
	a.Isotope = uint16(n)
	return int(a.Isotope) == n
}
