package molecule

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"sync"
)

// A cutting takes a fragment out of each of two structures, and leaves the same of both.
type cutting struct {
	inside [2][]bool  // of each atom: it is in the fragment
	ends   [2][]int32 // of each cut, in one order: its atom in the fragment, or nobody for a hydrogen
}

// size returns the number of atoms in both fragments.
func (c cutting) size() (n int) {
	for _, in := range slices.Concat(c.inside[:]...) {
		if in {
			n++
		}
	}
	return n
}

// canCut reports whether a link is a single bond to a heavy atom, outside the rings.
func (s *structure) canCut(l link) bool {
	return !s.ring[l.bond] && s.Bonds[l.bond].Order == Single && s.Atoms[l.to].Element != H
}

// spell writes one fragment becoming the other, or nothing if they are equal.
func (c cutting) spell(a, b *structure) (string, error) {
	from, left := a.fragment(c.inside[0], c.ends[0])
	to, right := b.fragment(c.inside[1], c.ends[1])
	points := make([][2]int32, len(left))
	for i := range points {
		points[i] = [2]int32{left[i], right[i]}
	}
	if err := numberPoints(from, to, points); err != nil {
		return "", err
	}
	before, errA := from.SMILES()
	after, errB := to.SMILES()
	if err := cmp.Or(errA, errB); err != nil || before == after {
		return "", err
	}
	return renumbered(before + ">>" + after), nil
}

var attachmentPoint = regexp.MustCompile(`\[\*:\d+\]`)

// renumbered counts the attachment points of a text in the order in which they first appear.
func renumbered(text string) string {
	numbers := make(map[string]int)
	return attachmentPoint.ReplaceAllStringFunc(text, func(point string) string {
		numbers[point] = cmp.Or(numbers[point], len(numbers)+1)
		return fmt.Sprintf("[*:%d]", numbers[point])
	})
}

// fragment returns some atoms of s with an attachment point at each end, and those points.
func (s *structure) fragment(inside []bool, ends []int32) (m *Molecule, points []int32) {
	m = new(Molecule)
	m.Reset()
	add := func(a Atom) int32 {
		m.Atoms = append(m.Atoms, a)
		return int32(len(m.Atoms) - 1)
	}
	place := make([]int32, len(s.Atoms))
	for v, a := range s.Atoms {
		if inside[v] {
			place[v] = add(a)
		}
	}
	for _, b := range s.Bonds {
		if inside[b.U] && inside[b.V] {
			m.Bonds = append(m.Bonds, Bond{place[b.U], place[b.V], b.Order})
		}
	}
	for _, end := range ends {
		b := Bond{U: add(Atom{Element: Pseudo, Counted: true}), Order: Single}
		if end == nobody {
			b.V = add(Atom{Element: H, Counted: true})
		} else {
			b.V = place[end]
		}
		m.Bonds, points = append(m.Bonds, b), append(points, b.U)
	}
	return m, points
}

// numberPoints numbers the pairs of attachment points of two fragments, in the
// canonical order of one graph that has both fragments and an arc for each pair.
func numberPoints(left, right *Molecule, points [][2]int32) error {
	if len(points) > math.MaxUint8 {
		return errors.New("the change has too many attachment points")
	}
	if n := int32(len(left.Atoms)); len(points) > 1 {
		both := Molecule{Atoms: slices.Concat(left.Atoms, right.Atoms), Bonds: slices.Clone(left.Bonds)}
		for _, b := range right.Bonds {
			both.Bonds = append(both.Bonds, Bond{n + b.U, n + b.V, b.Order})
		}
		s := both.constitution()
		if err := s.delocalize(); err != nil {
			return err
		}
		e := s.encodeBare()
		for _, p := range points {
			e.arc(p[0], n+p[1], gadgetLabel)
		}
		ranks, err := e.ranks(len(s.Atoms))
		if err != nil {
			return err
		}
		slices.SortFunc(points, func(p, q [2]int32) int { return int(ranks[p[0]] - ranks[q[0]]) })
	}
	for i, p := range points {
		left.Atoms[p[0]].Class, right.Atoms[p[1]].Class = uint8(i+1), uint8(i+1)
	}
	return nil
}

// A pendant is the atoms that one cut takes off a structure.
type pendant struct {
	atoms  []int32 // from the one at the cut
	holder int32   // the atom across the cut
	smiles func() (string, error)
}

// pendants lists them, the largest first. A huge structure has none, since they take quadratic room.
func (s *structure) pendants() (list []pendant) {
	const maxAtoms = 500
	for v := int32(0); int(v) < len(s.Atoms) && len(s.Atoms) <= maxAtoms; v++ {
		for _, l := range s.links[v] {
			if !s.canCut(l) || s.Atoms[v].Element == H {
				continue
			}
			inside := make([]bool, len(s.Atoms))
			atoms := slices.Clone(s.flood(l.to, inside, func(bond int32) bool { return bond != l.bond }))
			list = append(list, pendant{atoms, v, sync.OnceValues(func() (string, error) {
				m, points := s.fragment(inside, atoms[:1])
				m.Atoms[points[0]].Class = 1
				return m.SMILES()
			})})
		}
	}
	slices.SortStableFunc(list, func(p, q pendant) int { return len(q.atoms) - len(p.atoms) })
	return list
}

// cutPendants returns the cutting that leaves the pendants which two structures share, the largest first.
func cutPendants(a, b *structure) cutting {
	c := cutting{inside: [2][]bool{slices.Repeat([]bool{true}, len(a.Atoms)), slices.Repeat([]bool{true}, len(b.Atoms))}}
	free := func(side int, p pendant) bool {
		return c.inside[side][p.holder] && !slices.ContainsFunc(p.atoms, func(v int32) bool { return !c.inside[side][v] })
	}
	equal := func(p, q pendant) bool {
		x, errP := p.smiles()
		y, errQ := q.smiles()
		return x == y && errP == nil && errQ == nil
	}
	others := b.pendants()
	for _, p := range a.pendants() {
		i := slices.IndexFunc(others, func(q pendant) bool { return len(p.atoms) == len(q.atoms) && free(0, p) && free(1, q) && equal(p, q) })
		if i < 0 {
			continue
		}
		for side, p := range [...]pendant{p, others[i]} {
			c.ends[side] = append(c.ends[side], p.holder)
			for _, v := range p.atoms {
				c.inside[side][v] = false
			}
		}
	}
	return c
}
