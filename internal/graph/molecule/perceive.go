package molecule

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// perceive finds the configurations that m states, or shows by its wedges and
// coordinates, wherever an atom or a bond could have one. It does not ask whether
// symmetry makes one meaningless. The atoms and bonds of s must still be those of m.
func (s *structure) perceive(m *Molecule) {
	if !m.Known {
		return
	}
	marks := make(map[int32]Mark, len(m.Marks))
	for _, b := range m.Marks {
		marks[b.Bond] = b.Mark
	}
	stated := make(map[int32]bool, len(m.Centres))
	for _, c := range m.Centres {
		stated[c.Atom] = c.Clockwise
	}
	groups := make(map[int32]int)
	for i, g := range m.Groups {
		for _, v := range g.Atoms {
			if g.Kind != Abs {
				groups[v] = i + 1
			}
		}
	}
	d := drawing{s, marks, m.Dimensions()}
	if d.dimensions == 0 && len(marks)+len(stated) == 0 {
		return
	}
	for v := range int32(len(s.Atoms)) {
		clockwise, known := stated[v]
		if !known && d.dimensions == 0 {
			continue
		}
		ligands, ok := s.ligands(v)
		if ok && !known {
			clockwise, known = d.winding(v)
		}
		if c := (centre{v, ligands, groups[v]}); ok && known {
			if clockwise {
				c.invert()
			}
			s.centres = append(s.centres, c)
		}
	}
	for i, b := range s.Bonds {
		if !s.canBeCis(b) {
			continue
		}
		mark, marked := marks[int32(i)]
		if !marked || mark < Either {
			mark, marked = d.geometry(b)
		}
		if marked && mark != Either {
			s.doubles = append(s.doubles, s.doubleAt(b, mark == Cis))
		}
	}
}

// Dimensions returns 3, 2, or 0 if m has no coordinates.
func (m *Molecule) Dimensions() (n int) {
	for i := range m.Atoms {
		if p := &m.Atoms[i].Position; p[2] != 0 {
			return 3
		} else if *p != [3]int64{} {
			n = 2
		}
	}
	return n
}

// ligands returns those of v in their standard order, if v can be a stereocentre.
func (s *structure) ligands(v int32) (ligands [4]int32, ok bool) {
	a, list := &s.Atoms[v], ligands[:0]
	if n := len(s.links[v]) + int(a.Hydrogens); n < 3 || n > 4 || a.Hydrogens > 1 || n == 3 && !s.isPyramidal(v) {
		return ligands, false
	}
	for _, l := range s.links[v] {
		list = append(list, l.to)
	}
	if a.Hydrogens == 1 {
		list = append(list, ImplicitH)
	}
	if len(list) == 3 {
		ligands[3] = LonePair
	}
	return ligands, true
}

// isPyramidal reports whether an atom with three ligands has a lone pair and is
// slow to invert. For nitrogen that takes a ring of three, or a bridgehead.
func (s *structure) isPyramidal(v int32) bool {
	a, links := &s.Atoms[v], s.links[v]
	spare := outerElectrons[a.Element] - int32(a.Charge) - s.valence(v)
	if a.Element != N {
		return a.Element > O && spare == 2
	}
	if spare != 2 || len(links) != 3 || !s.InRing(int(v)) {
		return false
	}
	// At a bridgehead any two neighbours lie on a ring that avoids the third.
	const largestBridgedRing = 12
	bridged := true
	for i := range links {
		from, to, third := links[i].to, links[(i+1)%3].to, links[(i+2)%3].to
		if s.between(from, to) != nobody {
			return true
		}
		bridged = bridged && s.within(largestBridgedRing-2, from, to, func(u, w int32) bool { return w != v && w != third })
	}
	return bridged
}

// within reports whether a path of at most so many allowed steps joins two atoms.
func (s *structure) within(steps int, from, to int32, allowed func(u, w int32) bool) bool {
	seen, frontier := map[int32]bool{from: true}, []int32{from}
	for ; steps > 0 && len(frontier) > 0; steps-- {
		var next []int32
		for _, u := range frontier {
			for _, l := range s.links[u] {
				if !seen[l.to] && s.OnRing(l.bond) && s.Bonds[l.bond].Order != Dative && allowed(u, l.to) {
					if l.to == to {
						return true
					}
					seen[l.to], next = true, append(next, l.to)
				}
			}
		}
		frontier = next
	}
	return false
}

// canBeCis reports whether b is a double bond that has a choice of geometry: each
// end is bent and bears something, and it lies on no ring of under eight atoms.
func (s *structure) canBeCis(b Bond) bool {
	bent := func(v int32) bool {
		hydrogens := int(s.Atoms[v].Hydrogens)
		others := len(s.links[v]) - 1 + hydrogens
		return hydrogens < 2 && (others == 2 || others == 1 && s.count(v, Double) == 1 && s.count(v, Triple) == 0)
	}
	if b.Order != Double || b.U == b.V || !bent(b.U) || !bent(b.V) {
		return false
	}
	return !s.OnRing(s.between(b.U, b.V)) || !s.within(6, b.U, b.V, func(u, w int32) bool { return u != b.U || w != b.V })
}

// substituents returns what one end of a double bond bears, in standard order.
func (s *structure) substituents(end, other int32) [2]int32 {
	found, n := [2]int32{LonePair, LonePair}, 0
	for _, l := range s.links[end] {
		if l.to != other && n < 2 {
			found[n], n = l.to, n+1
		}
	}
	if s.Atoms[end].Hydrogens > 0 && n < 2 {
		found[n] = ImplicitH
	}
	return found
}

// doubleAt returns the geometry of b, given that of its first substituents.
func (s *structure) doubleAt(b Bond, cis bool) double {
	return double{locus{b.U, b.V}, [2][2]int32{s.substituents(b.U, b.V), s.substituents(b.V, b.U)}, cis}
}

// settleStereo follows a change of the atoms. It drops the configurations that
// are no longer possible, and describes each double bond by its first substituents.
func (s *structure) settleStereo() {
	s.centres = slices.DeleteFunc(s.centres, func(c centre) bool {
		ligands, ok := s.ligands(c.atom)
		slices.Sort(c.ligands[:])
		return !ok || ligands != c.ligands
	})
	kept := s.doubles[:0]
	for _, d := range s.doubles {
		if b := s.Bonds[s.between(d.ends[0], d.ends[1])]; s.canBeCis(b) {
			settled := s.doubleAt(Bond{U: d.ends[0], V: d.ends[1]}, d.cis)
			for i := range d.ligands {
				if settled.ligands[i][0] == d.ligands[i][1] || settled.ligands[i][1] == d.ligands[i][0] {
					settled.cis = !settled.cis
				}
			}
			kept = append(kept, settled)
		}
	}
	s.doubles = kept
}

// A drawing reads stereo from coordinates and wedges.
type drawing struct {
	*structure
	marks      map[int32]Mark
	dimensions int
}

// toward returns the direction from one atom to another.
func (d drawing) toward(from, to int32) r3.Vec {
	a, b := d.Atoms[from].Position, d.Atoms[to].Position
	if a == b {
		return r3.Vec{}
	}
	return r3.Unit(r3.Vec{X: float64(b[0] - a[0]), Y: float64(b[1] - a[1]), Z: float64(b[2] - a[2])})
}

// markFrom returns the mark of a bond, if its narrow end is at v.
func (d drawing) markFrom(v int32, l link) (Mark, bool) {
	mark, ok := d.marks[l.bond]
	return mark, ok && d.Bonds[l.bond].U == v && d.Bonds[l.bond].Order != Double
}

// winding returns the configuration of an atom that can have one, if it is shown.
func (d drawing) winding(v int32) (clockwise, shown bool) {
	var directions [4]r3.Vec // an implicit ligand lies beyond the atom itself
	for i, l := range d.links[v] {
		directions[i] = d.toward(v, l.to)
		switch mark, ok := d.markFrom(v, l); {
		case ok && mark == Either:
			return false, false
		case !ok || d.dimensions == 3:
		case mark == Up:
			directions[i].Z = 1
		case mark == Down:
			directions[i].Z = -1
		}
	}
	// Coordinates give every amine a shape, which its other centres decide or which does not last.
	if len(d.links[v]) < 3 || d.dimensions == 3 && d.Atoms[v].Element == N && len(d.links[v])+int(d.Atoms[v].Hydrogens) == 3 {
		return false, false
	}
	volume := signedVolume(directions)
	if d.dimensions == 3 {
		return volume < 0, math.Abs(volume) > 0.15 // an ideal tetrahedron has 0.77 or more
	}
	if contradicts(directions) {
		return false, false
	}
	if len(d.links[v]) == 3 && math.Abs(volume) <= flat {
		// With two plain bonds in line, as in a Fischer projection, the implicit ligand
		// lies across from the wedge and leans the same way.
		sum := r3.Add(directions[0], r3.Add(directions[1], directions[2]))
		directions[3] = r3.Vec{X: -sum.X, Y: -sum.Y, Z: sum.Z}
		volume = signedVolume(directions)
	}
	return volume < 0, math.Abs(volume) > flat
}

// contradicts reports whether a flat drawing has just two wedges at a centre, and
// each alone would give it another configuration. More wedges are read together.
func contradicts(directions [4]r3.Vec) bool {
	volumes := make([]float64, 0, 4)
	for i, wedge := range directions {
		if wedge.Z == 0 {
			continue
		}
		alone := directions
		for j := range alone {
			alone[j].Z = 0
		}
		alone[i] = wedge
		volumes = append(volumes, signedVolume(alone))
	}
	return len(volumes) == 2 && min(volumes[0], volumes[1]) < -flat && max(volumes[0], volumes[1]) > flat
}

// flat is the sine of an angle that is too small to have been meant.
const flat = 0.03

// signedVolume is positive if, seen from the first of four points, the others run
// anticlockwise.
func signedVolume(d [4]r3.Vec) float64 {
	a, b, c := r3.Sub(d[0], d[3]), r3.Sub(d[1], d[3]), r3.Sub(d[2], d[3])
	return r3.Dot(a, r3.Cross(b, c))
}

// geometry returns that of a double bond that can have one, if it is shown.
func (d drawing) geometry(b Bond) (mark Mark, shown bool) {
	if d.dimensions == 0 {
		return 0, false
	}
	axis := d.toward(b.U, b.V)
	var sides [2]r3.Vec // from the axis toward the first substituent, and away from the second
	for i, ends := range [2][2]int32{{b.U, b.V}, {b.V, b.U}} {
		sign := 1.0
		for _, l := range d.links[ends[0]] {
			if mark, ok := d.markFrom(ends[0], l); ok && mark == Either {
				return Either, true
			}
			if l.to != ends[1] {
				sides[i], sign = r3.Add(sides[i], r3.Scale(sign, r3.Cross(axis, d.toward(ends[0], l.to)))), -sign
			}
		}
		if r3.Norm(sides[i]) < flat {
			return 0, false
		}
	}
	if r3.Dot(sides[0], sides[1]) > 0 {
		return Cis, true
	}
	return Trans, true
}
