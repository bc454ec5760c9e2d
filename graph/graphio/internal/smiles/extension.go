package smiles

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/internal/graph/molecule"
)

// feature matches one of ChemAxon's extended SMILES: labels, coordinates, a tag
// with a list of numbers, or anything else up to a comma.
var feature = regexp.MustCompile(`\$[^$]*\$|\([^)]*\)|(&\d+|o\d+|\^[1-7]|a|c|t|ctu|w|C|H|Z):([\d.]+(?:,[\d.]+)*)|[^,]+`)

// extend applies the features that say which molecule is meant. They number atoms
// and bonds from 0, in the order of the text. A list that names one which is not there was
// written for another text, so none of it counts.
func (p *parser) extend(extension string) {
	relative := false
	for _, match := range feature.FindAllStringSubmatch(extension, -1) {
		switch text, tag := match[0], match[1]; {
		case tag != "":
			if places, ok := p.locate(tag, match[2]); ok {
				p.applyList(tag, places)
			} else {
				p.misnumbered = true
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

// A place is what an item of a list names: an atom or a bond, or as "atom.bond" a bond and one of its ends.
type place struct {
	atom, bond int32
	paired     bool
}

// locate returns the places in the list of a feature, and whether all exist.
func (p *parser) locate(tag, list string) (places []place, ok bool) {
	ofBonds := slices.Contains([]string{"C", "H", "Z", "c", "t", "ctu"}, tag)
	for item := range strings.SplitSeq(list, ",") {
		first, second, paired := strings.Cut(item, ".")
		atom, okAtom := below(first, len(p.mol.Atoms))
		bond, okBond := below(first, len(p.mol.Bonds))
		if paired {
			bond, okBond = below(second, len(p.mol.Bonds))
			okBond = okBond && okAtom && (p.mol.Bonds[bond].U == atom || p.mol.Bonds[bond].V == atom)
		}
		if ofBonds && !okBond || !ofBonds && !okAtom {
			return nil, false
		}
		places = append(places, place{atom, bond, paired})
	}
	return places, true
}

// applyList applies a feature at each of its places.
func (p *parser) applyList(tag string, places []place) {
	var group []int32
	for _, at := range places {
		switch {
		case tag == "w":
			p.unsettle(at.atom)
		case tag == "C" || tag == "H" || tag == "Z":
			b := &p.mol.Bonds[at.bond]
			if b.Order = molecule.Zero; tag == "C" {
				b.Order = molecule.Dative
			}
			if at.paired && b.V == at.atom {
				b.U, b.V = b.V, b.U
			}
		case tag == "c" || tag == "t" || tag == "ctu":
			p.setMark(at.bond, map[string]molecule.Mark{"c": molecule.Cis, "t": molecule.Trans, "ctu": molecule.Either}[tag])
		case tag[0] == '^':
			p.setRadical(at.atom, tag[1])
		default:
			group = append(group, at.atom)
		}
	}
	if group != nil {
		kind := map[byte]molecule.GroupKind{'a': molecule.Abs, '&': molecule.And, 'o': molecule.Or}[tag[0]]
		p.mol.Groups = append(p.mol.Groups, molecule.Group{Kind: kind, Atoms: group})
	}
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
