package smiles

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/molecule"
)

// feature matches one of ChemAxon's extended SMILES: labels, coordinates, a tag
// with a list of numbers, or anything else up to a comma.
var feature = regexp.MustCompile(`\$[^$]*\$|\([^)]*\)|(&\d+|o\d+|\^[1-7]|a|c|t|ctu|w|C|H|Z):([\d.]+(?:,[\d.]+)*)|[^,]+`)

// extend applies the features that say which molecule is meant. They number atoms
// and bonds from 0, in the order of the text.
func (p *parser) extend(extension string) error {
	relative := false
	for _, match := range feature.FindAllStringSubmatch(extension, -1) {
		switch text, tag := match[0], match[1]; {
		case tag != "":
			if !p.applyList(tag, strings.Split(match[2], ",")) {
				return fmt.Errorf("its extension %s names an atom or a bond that it does not have", format.Excerpt(text))
			}
		case text == "r":
			relative = true
		case text[0] == '$' && !strings.HasPrefix(text, "$_AV:"):
			p.applyLabels(strings.Trim(text, "$"))
		case strings.HasPrefix(text, "lp:") || strings.HasPrefix(text, "LP:") || strings.HasPrefix(text, "f:") || text[0]-'0' < 10:
			// Lone pairs and the grouping of fragments only repeat the molecule.
		default:
			p.ignored = true
		}
	}
	if relative && p.mol.Groups == nil && len(p.mol.Centres) > 0 {
		racemate := molecule.Group{Kind: molecule.And}
		for _, c := range p.mol.Centres {
			racemate.Atoms = append(racemate.Atoms, c.Atom)
		}
		p.mol.Groups = append(p.mol.Groups, racemate)
	}
	p.mol.Changed()
	return nil
}

// applyLabels names the wildcards. The labels of real atoms are remarks.
func (p *parser) applyLabels(text string) {
	const separator = "\x00" // a semicolon also ends a character reference
	text = labelEnd.ReplaceAllStringFunc(text, func(end string) string {
		if end == ";" {
			return separator
		}
		return html.UnescapeString(end)
	})
	for v, label := range strings.Split(text, separator) {
		if v < len(p.mol.Atoms) && p.mol.Atoms[v].Element == molecule.Pseudo {
			p.mol.Atoms[v].Symbol = molecule.SymbolOfLabel(label)
		} else if label != "" {
			p.ignored = true
		}
	}
}

var labelEnd = regexp.MustCompile(`&#\d+;|;`)

// applyList applies a feature to each of its items, and reports whether all exist.
func (p *parser) applyList(tag string, items []string) bool {
	var group []int32
	for _, item := range items {
		first, second, paired := strings.Cut(item, ".")
		atom, okAtom := below(first, len(p.mol.Atoms))
		bond, okBond := below(first, len(p.mol.Bonds))
		if paired {
			bond, okBond = below(second, len(p.mol.Bonds))
			okBond = okBond && okAtom && (p.mol.Bonds[bond].U == atom || p.mol.Bonds[bond].V == atom)
		}
		switch {
		case tag == "w" && okAtom:
			p.unsettle(atom)
		case (tag == "C" || tag == "H" || tag == "Z") && okBond:
			b := &p.mol.Bonds[bond]
			if b.Order = molecule.Zero; tag == "C" {
				b.Order = molecule.Dative
			}
			if paired && b.V == atom {
				b.U, b.V = b.V, b.U
			}
		case (tag == "c" || tag == "t" || tag == "ctu") && okBond:
			p.setMark(bond, map[string]molecule.Mark{"c": molecule.Cis, "t": molecule.Trans, "ctu": molecule.Either}[tag])
		case tag[0] == '^' && okAtom:
			p.setRadical(atom, tag[1])
		case strings.ContainsRune("&oa", rune(tag[0])) && okAtom:
			group = append(group, atom)
		default:
			return false
		}
	}
	if group != nil {
		kind := map[byte]molecule.GroupKind{'a': molecule.Abs, '&': molecule.And, 'o': molecule.Or}[tag[0]]
		p.mol.Groups = append(p.mol.Groups, molecule.Group{Kind: kind, Atoms: group})
	}
	return true
}

func below(digits string, limit int) (int32, bool) {
	n, err := strconv.ParseInt(digits, 10, 32)
	return int32(n), err == nil && int(n) < limit
}

func (p *parser) setMark(bond int32, mark molecule.Mark) {
	i, found := slices.BinarySearchFunc(p.mol.Marks, bond, func(b molecule.BondMark, bond int32) int { return int(b.Bond - bond) })
	if !found {
		p.mol.Marks = slices.Insert(p.mol.Marks, i, molecule.BondMark{Bond: bond})
	}
	p.mol.Marks[i].Mark = mark
}

// unsettle takes the configuration from an atom that has a wavy bond.
func (p *parser) unsettle(atom int32) {
	p.mol.Centres = slices.DeleteFunc(p.mol.Centres, func(c molecule.Centre) bool { return c.Atom == atom })
	for i, mark := range p.mol.Marks {
		if b := p.mol.Bonds[mark.Bond]; b.U == atom || b.V == atom {
			p.mol.Marks[i].Mark = molecule.Either
		}
	}
}

// setRadical takes the codes 1 for one electron, 2 to 4 for two, and 5 to 7 for
// three, which only brackets can show.
func (p *parser) setRadical(atom int32, code byte) {
	switch a := &p.mol.Atoms[atom]; code {
	case '1':
		a.Radical = 2
	case '2', '4':
		a.Radical = 3
	case '3':
		a.Radical = 1
	default:
		p.ignored = p.ignored || !a.Counted
	}
}
