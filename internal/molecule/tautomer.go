package molecule

import (
	"slices"
	"strconv"
)

// TautomerKey returns a text that two molecules share if their parents differ only
// in where their mobile hydrogens are. As in standard InChI (Heller and others,
// J. Cheminformatics, 2015), it gives the bonds without their orders, the fixed
// hydrogens, and the groups of heteroatoms that share the others.
func (m *Molecule) TautomerKey() (string, error) {
	s := m.resolve()
	if err := s.reduceToParent(); err != nil {
		return "", err
	}
	// A cation may be able to hand its charge to an atom that can lose it with a proton.
	if err := s.placeCharges(func(v int32, _ int8) int { return -int(min(s.Atoms[v].Hydrogens, 1)) }); err != nil {
		return "", err
	}
	s.neutralize()
	if err := s.delocalize(); err != nil {
		return "", err
	}
	groups, c, err := s.mobileGroups()
	if err != nil {
		return "", err
	}
	s.doubles = slices.DeleteFunc(s.doubles, func(d double) bool { return c.canBeSingle(d.ends[0], d.ends[1]) })
	charge := s.pool(groups)
	text, err := s.spell()
	return text + " " + strconv.Itoa(charge), err
}

// pool rewrites s as its key describes it, with a pseudo-atom that holds the
// hydrogens of each group, and returns the charges that it takes off the atoms.
func (s *structure) pool(groups [][]int32) (charge int) {
	for i := range s.Bonds {
		s.Bonds[i].Order = Single
	}
	for _, d := range s.doubles {
		s.Bonds[s.between(d.ends[0], d.ends[1])].Order = Double
	}
	for v := range s.Atoms {
		charge, s.Atoms[v].Charge = charge+int(s.Atoms[v].Charge), 0
	}
	for _, group := range groups {
		pool := Atom{Symbol: "mobile", Counted: true}
		for _, v := range group {
			pool.Isotope += uint16(s.Atoms[v].Hydrogens) // which has room for any number
			s.Atoms[v].Hydrogens = 0
			s.Bonds = append(s.Bonds, Bond{U: v, V: int32(len(s.Atoms))})
		}
		s.Atoms = append(s.Atoms, pool)
	}
	s.relink()
	return charge
}

// isEndpoint reports whether v can hold a mobile hydrogen in place of a double bond.
func (s *structure) isEndpoint(v int32) bool {
	a := &s.Atoms[v]
	return a.isHeteroatom() && a.Charge == 0 && s.valence(v) == 8-outerElectrons[a.Element] &&
		s.count(v, Triple) == 0 && (a.Hydrogens > 0 || s.count(v, Double) == 1)
}

// mobileGroups returns the sets of endpoints that share hydrogens, and the π system
// in which those are free to move. Two endpoints join if they stand as a tautomeric
// shift requires and a hydrogen can really go from one to the other. Each join may
// open paths for more.
func (s *structure) mobileGroups() (groups [][]int32, c *conjugation, err error) {
	groupOf := make(map[int32]int)
	for v := range int32(len(s.Atoms)) {
		if s.isEndpoint(v) {
			groupOf[v], groups = len(groups), append(groups, []int32{v})
		}
	}
	for joined, work := true, 0; joined; {
		joined = false
		c = s.conjugateWith(groups)
		for _, donor := range s.donors(groups) {
			// One of the group's hydrogens leaves, and any of its atoms may be the one to lose it.
			hydrogen := c.vertices[donor].mate
			c.vertices[donor].mate, c.vertices[hydrogen].need = nobody, never
			takers := c.releasable(donor)
			c.vertices[donor].mate, c.vertices[hydrogen].need = hydrogen, always
			givers := groups[groupOf[donor]]
			for _, v := range takers {
				from, to := groupOf[donor], groupOf[v]
				if _, endpoint := groupOf[v]; !endpoint || from == to || !slices.ContainsFunc(givers, func(u int32) bool { return s.canShift(u, v) }) {
					continue
				}
				for _, u := range groups[to] {
					groupOf[u] = from
				}
				groups[from], groups[to], joined = append(groups[from], groups[to]...), nil, true
			}
			if joined {
				break
			}
		}
		if work += c.work + len(c.Bonds); work > maxWork {
			return nil, nil, errTangled
		}
	}
	return slices.DeleteFunc(groups, func(group []int32) bool { return len(group) < 2 }), c, nil
}

// donors returns one atom of each group that could give a hydrogen away.
func (s *structure) donors(groups [][]int32) (donors []int32) {
	for _, group := range groups {
		if i := slices.IndexFunc(group, func(v int32) bool { return s.count(v, Double) == 0 }); i >= 0 {
			donors = append(donors, group[i])
		}
	}
	return donors
}

// conjugateWith adds to the π system a vertex for each hydrogen that stands in for
// a double bond, which any atom of its group may take as its mate.
func (s *structure) conjugateWith(groups [][]int32) *conjugation {
	c := s.conjugate(s.isEndpoint)
	for _, group := range groups {
		for _, v := range group {
			if s.count(v, Double) == 0 {
				hydrogen := c.addVertex()
				c.marry(v, hydrogen)
				for _, u := range group {
					c.addEdge(u, hydrogen)
				}
			}
		}
	}
	c.prepare()
	return c
}

// canShift reports whether two endpoints stand as in one of InChI's patterns.
func (s *structure) canShift(u, v int32) bool {
	for _, l := range s.links[u] {
		if s.between(l.to, v) != nobody && s.isMidpoint(l.to) { // 1,3: amides, imidazoles
			return true
		}
	}
	if s.between(u, v) != nobody { // 1,2: pyrazoles
		return s.onConjugatedRing(5, u, v, 1)
	}
	for _, ends := range [2][2]int32{{u, v}, {v, u}} {
		for _, l := range s.links[ends[1]] {
			if s.onConjugatedRing(6, ends[0], l.to, 3) { // 1,5: 4-pyridones
				return true
			}
		}
	}
	for _, k := range s.links[u] {
		for _, l := range s.links[v] {
			if s.between(k.to, l.to) != nobody && (s.onConjugatedRing(7, k.to, l.to, 1) || s.onConjugatedRing(5, k.to, l.to, 1)) { // 1,4: tropolones
				return true
			}
		}
	}
	return false
}

// isMidpoint reports whether a hydrogen can cross v.
func (s *structure) isMidpoint(v int32) bool { return s.count(v, Double) > 0 }

// onConjugatedRing reports whether two atoms lie so many steps apart on a ring of a
// size whose atoms all have a double bond or are endpoints.
func (s *structure) onConjugatedRing(size int, from, to int32, apart int) bool {
	if !s.InRing(int(from)) || !s.InRing(int(to)) {
		return false
	}
	var extend func(path []int32) bool
	extend = func(path []int32) bool {
		last := path[len(path)-1]
		if (len(path) == apart+1) != (last == to) || s.count(last, Double) == 0 && !s.isEndpoint(last) {
			return false
		}
		if len(path) == size {
			return s.between(last, from) != nobody
		}
		return slices.ContainsFunc(s.links[last], func(l link) bool {
			return s.OnRing(l.bond) && !slices.Contains(path, l.to) && extend(append(path, l.to))
		})
	}
	return extend(append(make([]int32, 0, size), from))
}
