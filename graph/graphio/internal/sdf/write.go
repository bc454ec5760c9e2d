package sdf

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/molecule"
	"example.com/simdb/internal/source"
)

// Append appends a record to b, as drawn but with Kekulé bonds.
func Append(b []byte, r graph.Record) ([]byte, error) {
	m, err := moleculeOf(r)
	if err != nil {
		return nil, err
	}
	t := newTable(m)
	dimensions := "2D"
	if slices.ContainsFunc(m.Atoms, func(a molecule.Atom) bool { return a.Position[2] != 0 }) {
		dimensions = "3D"
	}
	b = fmt.Appendf(b, "%s\n     simdb          %s\n\n", guard(oneLine.Replace(r.ID)), dimensions)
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

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// guard keeps a line of text from passing for the end of a value or a record, or
// for the start of a field. SDF has no escapes, so such a line has to change.
func guard(line string) string {
	switch text := strings.TrimSpace(line); {
	case text == "":
		return " "
	case strings.HasPrefix(text, terminator) || text[0] == '>' && strings.Contains(text, "<"):
		return "\\" + line
	}
	return line
}

// moleculeOf returns the source of r, or else what its labels spell.
func moleculeOf(r graph.Record) (*molecule.Molecule, error) {
	if source.IsMolecule(r.Source) {
		return source.DecodeMolecule(r.Source)
	}
	m := new(molecule.Molecule)
	for v, label := range r.Graph.Labels() {
		e := molecule.Lookup(label)
		if e.String() != label {
			return nil, notMolecule(fmt.Sprintf("node %d has the label %q, which is no element", v, label))
		}
		m.Atoms = append(m.Atoms, molecule.Atom{Element: e})
	}
	for e := range r.Graph.Edges() {
		order, ok := molecule.ParseOrder(e.Label)
		if !ok {
			return nil, notMolecule(fmt.Sprintf("an edge has the label %q, not single, double, triple or aromatic", e.Label))
		}
		m.Bonds = append(m.Bonds, molecule.Bond{U: int32(e.U), V: int32(e.V), Order: order})
	}
	return m, nil
}

func notMolecule(why string) error {
	return errors.New("SDF holds only molecules, but " + why + ": write JSON Lines or GEXF instead")
}

// A table is a molecule with what its connection table must say.
type table struct {
	*molecule.Molecule
	types    []int // of the bonds
	valences []int // to state, or -1 where the usual one gives the right hydrogens
}

var bondTypes = [molecule.NumOrders]int{
	molecule.Single: 1, molecule.Double: 2, molecule.Triple: 3, molecule.Aromatic: 4,
	molecule.Quadruple: 3, molecule.Query: 8, molecule.Dative: 9, molecule.Zero: 0,
}

func newTable(m *molecule.Molecule) table {
	t := table{Molecule: m}
	for _, order := range m.Kekule() {
		t.types = append(t.types, bondTypes[order])
	}
	t.valences, _ = m.Valence()
	for v, a := range m.Atoms {
		if !a.Counted || t.valences[v] >= zeroValence || a.IsUsual(t.valences[v]) {
			t.valences[v] = -1
		}
	}
	return t
}

func (t table) fitsV2000() bool {
	return len(t.Atoms) <= 999 && len(t.Bonds) <= 999 && !slices.Contains(t.types, bondTypes[molecule.Dative]) &&
		!slices.ContainsFunc(t.Atoms, func(a molecule.Atom) bool {
			return slices.Min(a.Position[:]) < -9999*molecule.Unit || slices.Max(a.Position[:]) > 99999*molecule.Unit ||
				a.Isotope > 999 || a.Charge < -99
		})
}

// symbolOf writes a pseudo-atom as "*", unless all readers know its symbol.
func symbolOf(a molecule.Atom) string {
	number, isGroup := strings.CutPrefix(a.Symbol, "R")
	if _, err := strconv.ParseUint(number, 10, 6); isGroup && err == nil && len(number) < 3 || slices.Contains([]string{"R", "R#", "A", "Q"}, a.Symbol) {
		return a.Symbol
	}
	return a.Element.String()
}

// valuesOf returns an atom's charge, radical and isotope.
func valuesOf(a molecule.Atom) [3]int { return [3]int{int(a.Charge), int(a.Radical), int(a.Isotope)} }

func (t table) appendV2000(b []byte) []byte {
	b = fmt.Appendf(b, "%3d%3d  0  0  0  0  0  0  0  0999 V2000\n", len(t.Atoms), len(t.Bonds))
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
		b = fmt.Appendf(b, "%3d%3d%3d  0\n", bond.U+1, bond.V+1, t.types[i])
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
	b = fmt.Appendf(b, "%s BEGIN CTAB\n%[1]s COUNTS %d %d 0 0 0\n%[1]s BEGIN ATOM\n", v30, len(t.Atoms), len(t.Bonds))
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
	if len(t.Bonds) > 0 {
		b = append(b, v30+" BEGIN BOND\n"...)
		for i, bond := range t.Bonds {
			b = fmt.Appendf(b, "%s %d %d %d %d\n", v30, i+1, t.types[i], bond.U+1, bond.V+1)
		}
		b = append(b, v30+" END BOND\n"...)
	}
	return append(b, v30+" END CTAB\n"...)
}

func length(x int64) float64 { return float64(x) / molecule.Unit }
