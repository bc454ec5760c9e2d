package molecule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	errTooManyDigits = errors.New("an atom has more hydrogens, mass or charge than SMILES has digits for")
	errTooManyRings  = errors.New("the molecule has more open rings than a SMILES can number")
)

// SMILES returns the canonical SMILES of m: one text for each stereoisomer, however
// it was drawn. What SMILES cannot say, such as stereo groups, follows it as a
// CXSMILES extension.
func (m *Molecule) SMILES() (string, error) {
	s := m.resolve()
	if slices.ContainsFunc(s.Atoms, func(a Atom) bool {
		return a.Hydrogens > maxHydrogens || a.Isotope > 999 || a.Charge > 99 || a.Charge < -99
	}) {
		return "", errTooManyDigits
	}
	return s.smiles()
}

func (s *structure) smiles() (string, error) {
	if err := s.delocalize(); err != nil {
		return "", err
	}
	return s.spell()
}

// spell writes s in its canonical order.
func (s *structure) spell() (string, error) {
	e := s.encodeBare()
	if err := s.dropMeaningless(e); err != nil {
		return "", err
	}
	if s.unfoldImineHydrogens() {
		e = s.encodeBare()
	}
	if len(s.centres)+len(s.doubles) > 0 {
		e = e.with(s.Groups, s.centres, s.doubles)
	}
	ranks, err := e.ranks(len(s.Atoms))
	if err != nil {
		return "", err
	}
	w := &speller{structure: s, ranks: ranks, nodes: make([]treeNode, len(s.Atoms)), ringNumbers: make(map[int32]int)}
	roots := w.plant()
	w.chooseAromatic()
	w.chooseSlashes()
	for i, root := range roots {
		if i > 0 {
			w.text = append(w.text, '.')
		}
		w.branch(root)
	}
	if len(w.inUse) > maxRingNumber {
		return "", errTooManyRings
	}
	return string(w.text) + w.extension(), nil
}

const maxRingNumber = 999

// unfoldImineHydrogens makes an atom of each hydrogen that alone shows the geometry
// of a double bond, and reports whether there was one.
func (s *structure) unfoldImineHydrogens() (unfolded bool) {
	for i := range s.doubles {
		for j, end := range s.doubles[i].ends {
			if ligand := &s.doubles[i].ligands[j][0]; *ligand == ImplicitH {
				*ligand, unfolded = s.unfoldHydrogen(end), true
			}
		}
	}
	if delocalized := s.delocalized; unfolded {
		s.relink()
		s.delocalized = append(delocalized, make([]bool, len(s.Bonds)-len(delocalized))...)
	}
	return unfolded
}

// A speller writes a structure along a depth-first tree. It looks at ranks and
// never at atom numbers, which is what makes the text canonical.
type speller struct {
	*structure
	ranks []int32
	nodes []treeNode

	written []Order        // the order of each bond in the text
	slashes map[int32]bool // of the bonds that show geometry: whether V lies above U

	text        []byte
	atoms       []int32 // in the order of the text
	bonds       []int32 // likewise, a ring bond where it closes
	ringNumbers map[int32]int
	inUse       []bool // of each ring number, from 1
	mirrored    map[int]bool
}

type treeNode struct {
	parent          link
	children, rings []link
	size            int32 // of the subtree; 0 until it is reached
	place           int32 // among the atoms of the text
	lower           bool  // written as aromatic
	centre          *centre
}

func (w *speller) byRank(a, b link) int { return int(w.ranks[a.to] - w.ranks[b.to]) }

// plant grows a tree in each component, and returns their roots, the largest first.
func (w *speller) plant() (roots []int32) {
	for i := range w.centres {
		w.nodes[w.centres[i].atom].centre = &w.centres[i]
	}
	for _, part := range w.components() {
		// Toolkits disagree on the meaning of a centre that starts a SMILES.
		root := slices.MinFunc(part, func(a, b int32) int {
			return cmp.Or(compareBools(w.nodes[a].centre != nil, w.nodes[b].centre != nil), int(w.ranks[a]-w.ranks[b]))
		})
		w.grow(root, link{nobody, nobody})
		roots = append(roots, root)
	}
	slices.SortFunc(roots, func(a, b int32) int { return int(cmp.Or(w.nodes[b].size-w.nodes[a].size, w.ranks[a]-w.ranks[b])) })
	for _, root := range roots {
		w.number(root)
	}
	return roots
}

func (w *speller) number(v int32) {
	w.nodes[v].place, w.atoms = int32(len(w.atoms)), append(w.atoms, v)
	for _, l := range w.nodes[v].children {
		w.number(l.to)
	}
}

func (w *speller) byPlace(a, b link) int { return int(w.nodes[a.to].place - w.nodes[b.to].place) }

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// grow follows multiple bonds first, so that rings close at single ones. It puts
// the largest branch last, which keeps parentheses shallow.
func (w *speller) grow(v int32, parent link) {
	node := &w.nodes[v]
	node.parent, node.size = parent, 1
	multiple := func(l link) bool { return w.Bonds[l.bond].Order != Single && !w.isDelocalized(l.bond) }
	links := slices.Clone(w.links[v])
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(compareBools(multiple(b), multiple(a)), w.byRank(a, b)) })
	node.children = links[:0]
	for _, l := range links {
		if next := &w.nodes[l.to]; next.size == 0 {
			w.grow(l.to, link{v, l.bond})
			node.children, node.size = append(node.children, l), node.size+next.size
		} else if l.to != parent.to {
			node.rings = append(node.rings, l)
		}
	}
	slices.SortStableFunc(node.children, func(a, b link) int { return int(w.nodes[a.to].size - w.nodes[b.to].size) })
}

// chooseAromatic writes a ring system in lower case if any reader would get its
// double bonds back from the valences. The others get a canonical Kekulé form.
func (w *speller) chooseAromatic() {
	w.written = make([]Order, len(w.Bonds))
	for i, b := range w.Bonds {
		w.written[i] = b.Order
	}
	w.link()
	seen := make([]bool, len(w.Atoms))
	for i, b := range w.Bonds {
		if b.Order == Aromatic && w.ring[i] { // a system with no Kekulé form
			w.nodes[b.U].lower, w.nodes[b.V].lower = w.Atoms[b.U].Element.hasLowerCase(), w.Atoms[b.V].Element.hasLowerCase()
		}
		if seen[b.U] || !w.isDelocalized(int32(i)) {
			continue
		}
		system := w.flood(b.U, seen, w.isDelocalized)
		if slices.ContainsFunc(system, func(v int32) bool { return !w.Atoms[v].Element.hasLowerCase() || !w.isPlain(v) }) {
			w.kekulizeByRank(system)
			continue
		}
		for _, v := range system {
			w.nodes[v].lower = true
			for _, l := range w.links[v] {
				if w.isDelocalized(l.bond) {
					w.written[l.bond] = Aromatic
				}
			}
		}
	}
}

func (e Element) hasLowerCase() bool {
	return slices.Contains([]string{"C", "N", "O", "S", "P", "B", "Se", "As", "Te"}, e.String())
}

// isPlain reports whether v has its lowest valence, made of ordinary bonds.
func (w *speller) isPlain(v int32) bool {
	a := Atom{Element: w.Atoms[v].Element, Charge: w.Atoms[v].Charge}
	return a.spare(0) == w.valence(v) && !w.hasOddBond(v)
}

func (w *speller) hasOddBond(v int32) bool {
	return slices.ContainsFunc(w.links[v], func(l link) bool { return w.Bonds[l.bond].Order >= Dative })
}

func (w *speller) kekulizeByRank(system []int32) {
	var paired []int32
	for _, v := range system {
		if slices.ContainsFunc(w.links[v], func(l link) bool { return w.isDelocalized(l.bond) && w.Bonds[l.bond].Order == Double }) {
			paired = append(paired, v)
		}
	}
	byRank := func(a, b int32) int { return int(w.ranks[a] - w.ranks[b]) }
	slices.SortFunc(paired, byRank)
	sorted, bonds := Molecule{Atoms: make([]Atom, len(paired))}, []int32(nil)
	for i, v := range paired {
		for _, l := range slices.SortedFunc(slices.Values(w.links[v]), w.byRank) {
			if j, ok := slices.BinarySearchFunc(paired, l.to, byRank); ok && i < j && w.isDelocalized(l.bond) {
				sorted.Bonds, bonds = append(sorted.Bonds, Bond{int32(i), int32(j), Aromatic}), append(bonds, l.bond)
			}
		}
	}
	for i, order := range sorted.Kekule() {
		w.written[bonds[i]] = order
	}
}

// branch writes the subtree of v.
func (w *speller) branch(v int32) {
	for {
		node := &w.nodes[v]
		if node.parent.to != nobody {
			w.bond(node.parent.to, node.parent.bond)
			w.bonds = append(w.bonds, node.parent.bond)
		}
		w.atom(v)
		w.ringBonds(v)
		if len(node.children) == 0 {
			return
		}
		last := len(node.children) - 1
		for _, l := range node.children[:last] {
			w.text = append(w.text, '(')
			w.branch(l.to)
			w.text = append(w.text, ')')
		}
		v = node.children[last].to
	}
}

// ringBonds opens and closes those of v. A number that it frees is not used again
// at the same atom.
func (w *speller) ringBonds(v int32) {
	var freed []int
	for _, l := range w.nodes[v].rings {
		number, open := w.ringNumbers[l.bond]
		if open {
			freed, w.bonds = append(freed, number), append(w.bonds, l.bond)
		} else {
			if number = slices.Index(w.inUse, false) + 1; number == 0 {
				w.inUse = append(w.inUse, true)
				number = len(w.inUse)
			}
			w.inUse[number-1], w.ringNumbers[l.bond] = true, number
			w.bond(v, l.bond)
		}
		switch {
		case number < 10:
			w.text = append(w.text, byte('0'+number))
		case number < 100:
			w.text = fmt.Appendf(w.text, "%%%d", number)
		default:
			w.text = fmt.Appendf(w.text, "%%(%d)", number)
		}
	}
	for _, number := range freed {
		w.inUse[number-1] = false
	}
}

var bondSymbols = [NumOrders]string{Double: "=", Triple: "#", Quadruple: "$", Dative: "->", Query: "~", Zero: "~"}

// bond writes a bond that leaves an atom.
func (w *speller) bond(from, bond int32) {
	b, order := w.Bonds[bond], w.written[bond]
	symbol, lower := bondSymbols[order], w.nodes[b.U].lower && w.nodes[b.V].lower
	switch rises, slashed := w.slashes[bond]; {
	case slashed && rises == (from == b.U):
		symbol = "/"
	case slashed:
		symbol = `\`
	case order == Dative && from == b.V:
		symbol = "<-"
	case order == Single && lower:
		symbol = "-"
	case order == Aromatic && !(lower && w.ring[bond]):
		symbol = ":"
	}
	w.text = append(w.text, symbol...)
}

func (w *speller) atom(v int32) {
	a, node := &w.Atoms[v], &w.nodes[v]
	symbol := a.Element.String()
	if node.lower {
		symbol = strings.ToLower(symbol)
	}
	if node.centre == nil && w.goesBare(v) {
		w.text = append(w.text, symbol...)
		return
	}
	if w.text = append(w.text, '['); a.Isotope > 0 {
		w.text = strconv.AppendInt(w.text, int64(a.Isotope), 10)
	}
	if w.text = append(w.text, symbol...); node.centre != nil {
		w.text = append(w.text, w.chirality(v)...)
	}
	if a.Hydrogens > 0 {
		w.text = appendCounted(w.text, "H", int(a.Hydrogens))
	}
	if w.text = appendCharge(w.text, int(a.Charge)); a.Class > 0 {
		w.text = fmt.Appendf(w.text, ":%d", a.Class)
	}
	w.text = append(w.text, ']')
}

// goesBare reports whether every reader gives v the right hydrogens without brackets.
func (w *speller) goesBare(v int32) bool {
	a, valence := Atom{Element: w.Atoms[v].Element}, w.valence(v)
	hydrogens, lower := w.Atoms[v].Hydrogens, w.nodes[v].lower
	switch {
	case w.Atoms[v].Charge != 0 || w.Atoms[v].Isotope != 0 || w.Atoms[v].Class != 0:
		return false
	case a.Element == Pseudo:
		return hydrogens == 0
	case !slices.Contains([]string{"C", "N", "O", "S", "F", "Cl", "Br", "I", "P", "B"}, a.Element.String()) || w.hasOddBond(v):
		return false
	case w.count(v, Aromatic) > 0:
		return lower && (a.Element == C && valence == 3 || a.Element != C && hydrogens == 0)
	case hydrogens == 0:
		return a.spare(valence) == 0
	}
	return a.spare(0) == valence && (!lower || a.Element == C)
}

// chirality returns the mark of a centre. The first centre of each stereo group
// gets "@", since a group is the same as its mirror image.
func (w *speller) chirality(v int32) string {
	node := &w.nodes[v]
	c, written := node.centre, make([]int32, 0, 4)
	if node.parent.to != nobody {
		written = append(written, node.parent.to)
	}
	pyramid := slices.Contains(c.ligands[:], LonePair)
	if w.Atoms[v].Hydrogens > 0 && !pyramid {
		written = append(written, ImplicitH)
	}
	for _, l := range slices.Concat(node.rings, node.children) {
		written = append(written, l.to)
	}
	clockwise := Odd(written) != Odd(c.ligands[:])
	if pyramid && w.count(v, Single) == 3 && ReadsMirrored(len(node.rings)) {
		clockwise = !clockwise
	}
	if c.group > 0 {
		if w.mirrored == nil {
			w.mirrored = make(map[int]bool)
		}
		if _, known := w.mirrored[c.group]; !known {
			w.mirrored[c.group] = clockwise
		}
		clockwise = clockwise != w.mirrored[c.group]
	}
	if clockwise {
		return "@@"
	}
	return "@"
}
