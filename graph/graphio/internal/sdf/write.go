package sdf

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// Append appends a record to b, as drawn but with Kekulé bonds. A molecule whose
// stereo came without a drawing gets one.
func Append(b []byte, r graph.Record) ([]byte, error) {
	m, err := source.MoleculeOf(r)
	if err != nil {
		return nil, fmt.Errorf("SDF holds only molecules, but %w: write JSON Lines or GEXF instead", err)
	}
	if m, err = m.Drawn(); err != nil {
		return nil, err
	}
	drawAromaticHydrogens(m)
	t := newTable(m)
	b = fmt.Appendf(b, "%s\n     simdb          %dD\n\n", guard(oneLine.Replace(r.ID)), max(m.Dimensions(), 2))
	if t.fitsV2000() {
		b = t.appendV2000(b)
	} else {
		b = t.appendV3000(b)
	}
	b = append(b, "M  END\n"...)
	for _, name := range slices.Sorted(maps.Keys(r.Props)) {
		b = fmt.Appendf(b, ">  <%s>\n", oneLine.Replace(name))
		for line := range strings.Lines(r.Props[name]) {
			b = append(append(b, guard(strings.TrimRight(line, "\r\n"))...), '\n')
		}
		b = append(b, '\n')
	}
	return append(b, terminator+"\n"...), nil
}

// drawAromaticHydrogens makes atoms of the hydrogens on the heteroatoms of rings that
// have no Kekulé form. Among aromatic bonds, no valence tells N–H from N.
func drawAromaticHydrogens(m *molecule.Molecule) {
	for i, order := range m.Kekule() {
		if order != molecule.Aromatic {
			continue
		}
		for _, v := range [2]int32{m.Bonds[i].U, m.Bonds[i].V} {
			for ; m.Atoms[v].Element != molecule.C && m.Atoms[v].Hydrogens > 0; m.Atoms[v].Hydrogens-- {
				h := molecule.Atom{Element: molecule.H, Position: m.Atoms[v].Position}
				m.Atoms, m.Bonds = append(m.Atoms, h), append(m.Bonds, molecule.Bond{U: v, V: int32(len(m.Atoms))})
				m.Changed()
			}
		}
	}
}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// guard keeps a line of text from passing for the end of a value or a record, or
// for the start of a field. SDF has no escapes, so such a line has to change.
func guard(line string) string {
	switch text := strings.TrimSpace(line); {
	case text == "":
		return " "
	case strings.HasPrefix(text, terminator) || isUsualHeader([]byte(text)) || unguard(line) != line:
		return "\\" + line
	}
	return line
}

// A table is a molecule with what its connection table must say.
type table struct {
	*molecule.Molecule
	types    []int // of the bonds
	valences []int // to state, or -1 where the usual one gives the right hydrogens
	marks    map[int]molecule.Mark
	chiral   int // the flag
}

var bondTypes = [molecule.NumOrders]int{
	molecule.Single: 1, molecule.Double: 2, molecule.Triple: 3, molecule.Aromatic: 4,
	molecule.Quadruple: 3, molecule.Query: 8, molecule.Dative: 9, molecule.Zero: 0,
}

func newTable(m *molecule.Molecule) table {
	t := table{Molecule: m, marks: make(map[int]molecule.Mark)}
	for _, b := range m.Marks {
		t.marks[int(b.Bond)] = b.Mark
	}
	if m.Absolute {
		t.chiral = 1
	}
	for _, order := range m.Kekule() {
		t.types = append(t.types, bondTypes[order])
	}
	t.stateValences()
	return t
}

// stateValences leaves out those that any reader would work out from the bonds as
// they are written.
func (t *table) stateValences() {
	t.valences, _ = t.Valence()
	unclear := make([]bool, len(t.Atoms))
	for _, b := range t.Bonds {
		for _, v := range [2]int32{b.U, b.V} {
			switch {
			case b.Order == molecule.Quadruple: // which is written as triple
				t.valences[v]--
				unclear[v] = true
			case b.Order == molecule.Dative && v == b.V:
				t.valences[v]++
				unclear[v] = unclear[v] || t.Atoms[v].Counted
			}
		}
	}
	for v, a := range t.Atoms {
		if t.valences[v] >= zeroValence || !unclear[v] && (!a.Counted || a.IsUsual(t.valences[v])) {
			t.valences[v] = -1
		}
	}
}

func (t table) fitsV2000() bool {
	return len(t.Atoms) <= 999 && len(t.Bonds) <= 999 && len(t.Groups)+len(t.Attachments) == 0 &&
		!slices.Contains(t.types, bondTypes[molecule.Dative]) &&
		!slices.ContainsFunc(t.Atoms, func(a molecule.Atom) bool {
			return slices.Min(a.Position[:]) < -9999*molecule.Unit || slices.Max(a.Position[:]) > 99999*molecule.Unit ||
				a.Isotope > 999 || a.Charge < -99
		})
}

var knownSymbols = strings.Fields("R R# A AH Q QH X XH M MH Pol Mod")

// symbolOf writes a pseudo-atom as "*", unless other readers know its symbol.
func symbolOf(a molecule.Atom) string {
	number, isGroup := strings.CutPrefix(a.Symbol, "R")
	if _, err := strconv.ParseUint(number, 10, 6); isGroup && err == nil && len(number) < 3 || slices.Contains(knownSymbols, a.Symbol) {
		return a.Symbol
	}
	return a.Element.String()
}

// valuesOf returns an atom's charge, radical and isotope.
func valuesOf(a molecule.Atom) [3]int { return [3]int{int(a.Charge), int(a.Radical), int(a.Isotope)} }

func (t table) appendV2000(b []byte) []byte {
	b = fmt.Appendf(b, "%3d%3d  0  0%3d  0  0  0  0  0999 V2000\n", len(t.Atoms), len(t.Bonds), t.chiral)
	for v, a := range t.Atoms {
		if a.Position == [3]int64{} {
			b = append(b, origin...)
		} else {
			b = fmt.Appendf(b, "%10.4f%10.4f%10.4f ", length(a.Position[0]), length(a.Position[1]), length(a.Position[2]))
		}
		valence := max(t.valences[v], 0)
		if t.valences[v] == 0 {
			valence = zeroValence
		}
		b = fmt.Appendf(b, "%-3s 0  0  0  0  0%3d  0  0  0  0  0  0\n", symbolOf(a), valence)
	}
	for i, bond := range t.Bonds {
		code := 0
		if mark, ok := t.marks[i]; ok && mark == molecule.Either && bond.Order == molecule.Double {
			code = crossed2000
		} else if ok {
			code = marks2000[mark]
		}
		b = fmt.Appendf(b, "%3d%3d%3d%3d\n", bond.U+1, bond.V+1, t.types[i], code)
	}
	for v, a := range t.Atoms {
		if a.Symbol != "" && a.Symbol != symbolOf(a) {
			b = fmt.Appendf(b, "A  %3d\n%s\n", v+1, guard(oneLine.Replace(a.Symbol)))
		}
	}
	for i, key := range [...]string{"CHG", "RAD", "ISO"} {
		for v, a := range t.Atoms {
			if n := valuesOf(a)[i]; n != 0 {
				b = fmt.Appendf(b, "M  %s  1 %3d %3d\n", key, v+1, n)
			}
		}
	}
	return b
}

func (t table) appendV3000(b []byte) []byte {
	b = append(b, "  0  0  0  0  0  0  0  0  0  0999 V3000\n"...)
	b = fmt.Appendf(b, "%s BEGIN CTAB\n%[1]s COUNTS %d %d 0 0 %d\n%[1]s BEGIN ATOM\n", v30, len(t.Atoms), len(t.Bonds), t.chiral)
	for v, a := range t.Atoms {
		b = fmt.Appendf(b, "%s %d %s", v30, v+1, symbolOf(a))
		for _, x := range a.Position {
			b = strconv.AppendFloat(append(b, ' '), length(x), 'f', -1, 64)
		}
		b = append(b, " 0"...)
		for i, key := range [...]string{"CHG", "RAD", "MASS"} {
			if n := valuesOf(a)[i]; n != 0 {
				b = fmt.Appendf(b, " %s=%d", key, n)
			}
		}
		if valence := t.valences[v]; valence == 0 {
			b = append(b, " VAL=-1"...)
		} else if valence > 0 {
			b = fmt.Appendf(b, " VAL=%d", valence)
		}
		b = append(b, '\n')
	}
	b = append(b, v30+" END ATOM\n"...)
	endPoints := make(map[int32]string)
	for _, a := range t.Attachments {
		if endPoints[a.Bond] = " ENDPTS=" + listOf(a.Atoms) + " ATTACH=ALL"; a.Any {
			endPoints[a.Bond] = " ENDPTS=" + listOf(a.Atoms) + " ATTACH=ANY"
		}
	}
	if len(t.Bonds) > 0 {
		b = append(b, v30+" BEGIN BOND\n"...)
		for i, bond := range t.Bonds {
			text := fmt.Sprint(i+1, t.types[i], bond.U+1, bond.V+1)
			if mark, ok := t.marks[i]; ok {
				text += fmt.Sprint(" CFG=", marks3000[mark])
			}
			b = appendStatement(b, text+endPoints[int32(i)])
		}
		b = append(b, v30+" END BOND\n"...)
	}
	return append(t.appendGroups(b), v30+" END CTAB\n"...)
}

func (t table) appendGroups(b []byte) []byte {
	if len(t.Groups) == 0 {
		return b
	}
	b = append(b, v30+" BEGIN COLLECTION\n"...)
	var counts [molecule.NumGroupKinds]int
	for _, g := range t.Groups {
		name := groupNames[g.Kind]
		if counts[g.Kind]++; g.Kind != molecule.Abs {
			name += strconv.Itoa(counts[g.Kind])
		}
		b = appendStatement(b, name+" ATOMS="+listOf(g.Atoms))
	}
	return append(b, v30+" END COLLECTION\n"...)
}

func listOf(atoms []int32) string {
	text := fmt.Append(nil, "(", len(atoms))
	for _, v := range atoms {
		text = fmt.Append(text, " ", v+1)
	}
	return string(text) + ")"
}

// appendStatement continues a long one on further lines, which may have 80 characters.
func appendStatement(b []byte, text string) []byte {
	const room = 80 - len(v30+" -")
	for ; len(text) > room+1; text = text[room:] {
		b = fmt.Appendf(b, "%s %s-\n", v30, text[:room])
	}
	return fmt.Appendf(b, "%s %s\n", v30, text)
}

func length(x int64) float64 { return float64(x) / molecule.Unit }
