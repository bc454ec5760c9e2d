package sdf

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/molecule"
)

const v30 = "M  V30"

// v3000 reads the first connection table. Any others, such as those of R-groups
// and templates, are not the molecule.
func (p *parser) v3000() error {
	var (
		blocks       []string
		atoms, bonds int
		finished     bool
		places       = make(map[int]int) // of atoms, by id
	)
	for {
		fields, err := p.statement()
		if err != nil {
			return err
		}
		if fields == nil {
			break
		}
		inTable := !finished && len(blocks) > 0 && blocks[0] == "CTAB"
		switch {
		case len(fields) < 2:
		case fields[0] == "BEGIN" && len(blocks) < format.MaxDepth:
			blocks = append(blocks, fields[1])
			p.ignored = p.ignored || fields[1] == "SGROUP" || fields[1] == "RGROUP"
		case fields[0] == "END" && len(blocks) > 0:
			blocks = blocks[:len(blocks)-1]
			finished = finished || inTable && len(blocks) == 0
		case !inTable:
		case len(blocks) == 1 && fields[0] == "COUNTS" && len(fields) > 2:
			atoms, _ = number([]byte(fields[1]))
			bonds, _ = number([]byte(fields[2]))
			p.mol.Absolute = len(fields) > 5 && fields[5] == "1"
			err = format.CheckSize(atoms, bonds)
		case len(blocks) == 2 && blocks[1] == "ATOM":
			err = p.atom3000(fields, places)
		case len(blocks) == 2 && blocks[1] == "BOND":
			err = p.bond3000(fields, places)
		case len(blocks) == 2 && blocks[1] == "COLLECTION":
			p.collection(fields, places)
		}
		if err != nil {
			return err
		}
		if len(p.mol.Atoms) > atoms || len(p.mol.Bonds) > bonds {
			return fmt.Errorf("there are more than the %d atoms and %d bonds that the COUNTS line gives", atoms, bonds)
		}
	}
	if len(p.mol.Atoms) < atoms || len(p.mol.Bonds) < bonds {
		return fmt.Errorf("the table ends after %d of %d atoms and %d of %d bonds", len(p.mol.Atoms), atoms, len(p.mol.Bonds), bonds)
	}
	return nil
}

// statement returns the fields of the next V30 line and its continuations, or
// nil at the end of the table.
func (p *parser) statement() ([]string, error) {
	var text []byte
	for p.More() && !p.atField() {
		line := bytes.TrimSpace(p.Next())
		if bytes.HasPrefix(line, []byte("M  END")) {
			break
		}
		line, ok := bytes.CutPrefix(line, []byte(v30))
		if !ok {
			continue
		}
		line, continued := bytes.CutSuffix(bytes.TrimPrefix(line, []byte(" ")), []byte("-"))
		if text = append(text, line...); len(text) > format.MaxLine {
			return nil, fmt.Errorf("the line is above the limit of %d MiB", format.MaxLine>>20)
		}
		if !continued {
			return splitFields(string(text)), nil
		}
	}
	return nil, nil
}

// splitFields splits text at the blanks that are outside quotes and parentheses.
func splitFields(text string) []string {
	fields := make([]string, 0, 8)
	start, quoted, listed := 0, false, false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || (text[i] == ' ' || text[i] == '\t') && !quoted && !listed:
			if i > start {
				fields = append(fields, strings.Trim(text[start:i], `"`))
			}
			start = i + 1
		case text[i] == '"':
			quoted = !quoted
		case (text[i] == '(' || text[i] == ')') && !quoted:
			listed = text[i] == '('
		}
	}
	return fields
}

// atom3000 reads "id type x y z map KEY=value ...".
func (p *parser) atom3000(fields []string, places map[int]int) error {
	if len(fields) > 2 && fields[1] == "NOT" {
		fields = append([]string{fields[0], "NOT " + fields[2]}, fields[3:]...)
	}
	var a molecule.Atom
	id, ok := number([]byte(fields[0]))
	ok = ok && len(fields) >= 5
	for axis := 0; ok && axis < 3; axis++ {
		a.Position[axis], ok = coordinate([]byte(fields[2+axis]))
	}
	if !ok {
		return errors.New("expected an atom, but found " + format.Excerpt(strings.Join(fields, " ")))
	}
	if _, taken := places[id]; !taken { // bonds go to the first atom of an id
		places[id] = len(p.mol.Atoms)
	}
	setSymbol(&a, []byte(fields[1]))
	if len(fields) > 5 {
		atomMap, _ := number([]byte(fields[5]))
		p.ignored = p.ignored || atomMap > 0
	}
	for _, field := range fields[5:] {
		key, value, _ := strings.Cut(field, "=")
		switch key {
		case "CHG", "RAD", "MASS":
			value, _, _ = strings.Cut(value, ".")
			if n, ok := number([]byte(value)); !ok || !setValue(&a, key, n) {
				return errors.New("bad atom property " + format.Excerpt(field))
			}
		case "RGROUPS": // such as (1 6)
			if n, ok := number([]byte(strings.TrimSuffix(strings.TrimPrefix(value, "(1 "), ")"))); ok {
				setValue(&a, "RGP", n)
			}
		case "SUBST", "RBCNT", "UNSAT":
			p.ignored = true
		case "CFG":
			n, _ := number([]byte(value))
			p.parity(len(p.mol.Atoms), n)
		case "VAL":
			if n, _ := number([]byte(value)); n != 0 && n < zeroValence {
				p.valences = append(p.valences, valence{len(p.mol.Atoms), max(n, 0)})
			}
		}
	}
	p.mol.Atoms = append(p.mol.Atoms, a)
	return nil
}

// bond3000 reads "id type atom atom KEY=value ...".
func (p *parser) bond3000(fields []string, places map[int]int) error {
	var n [4]int
	ok := len(fields) >= len(n)
	for i := 0; ok && i < len(n); i++ {
		n[i], ok = number([]byte(fields[i]))
	}
	if !ok {
		return errors.New("expected a bond, but found " + format.Excerpt(strings.Join(fields, " ")))
	}
	u, okU := places[n[2]]
	v, okV := places[n[3]]
	if !okU || !okV {
		return fmt.Errorf("the bond joins atoms %d and %d, but one of them is not among the atoms", n[2], n[3])
	}
	if err := p.bond(u, v, n[1]); err != nil {
		return err
	}
	for _, field := range fields[len(n):] {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "CFG":
			code, _ := number([]byte(value))
			p.mark(marks3000[:], code)
		case "ENDPTS":
			p.mol.Attachments = append(p.mol.Attachments, molecule.Attachment{
				Bond: int32(len(p.mol.Bonds) - 1), Atoms: atomList(value, places), Any: slices.Contains(fields, "ATTACH=ANY"),
			})
		}
	}
	return nil
}

// collection reads "MDLV30/STERAC1 ATOMS=(2 4 7)", if it is a stereo group.
func (p *parser) collection(fields []string, places map[int]int) {
	kind := slices.Index(groupNames[:], strings.ToUpper(strings.TrimRight(fields[0], "0123456789")))
	for _, field := range fields[1:] {
		if list, ok := strings.CutPrefix(field, "ATOMS="); ok && kind >= 0 {
			p.mol.Groups = append(p.mol.Groups, molecule.Group{Kind: molecule.GroupKind(kind), Atoms: atomList(list, places)})
		}
	}
}

// atomList reads a count and the ids of atoms, as in "(2 4 7)". It leaves out
// those that are not in the table.
func atomList(text string, places map[int]int) (atoms []int32) {
	for i, field := range strings.Fields(strings.Trim(text, "()")) {
		id, _ := number([]byte(field))
		if v, ok := places[id]; ok && i > 0 {
			atoms = append(atoms, int32(v))
		}
	}
	return atoms
}
