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
		var joins [][2]int32
		for _, group := range groups {
			i := slices.IndexFunc(group, func(v int32) bool { return s.count(v, Double) == 0 })
			if i < 0 {
				continue
			}
			takers := c.takersFrom(group[i])
			for _, u := range group {
				s.shifts(c, []int32{u}, func(v int32) {
					if s.isEndpoint(v) && slices.Contains(takers, v) {
						joins = append(joins, [2]int32{u, v})
					}
				})
			}
		}
		for _, join := range joins {
			if from, to := groupOf[join[0]], groupOf[join[1]]; from != to {
				for _, u := range groups[to] {
					groupOf[u] = from
				}
				groups[from], groups[to], joined = append(groups[from], groups[to]...), nil, true
			}
		}
		if work += c.work + len(c.Bonds); work > maxWork {
			return nil, nil, errTangled
		}
	}
	return slices.DeleteFunc(groups, func(group []int32) bool { return len(group) < 2 }), c, nil
}

// takersFrom returns the atoms that could take a hydrogen from the group of one
// that has it, whichever of the group's atoms is left without.
func (c *conjugation) takersFrom(donor int32) []int32 {
	vs := c.vertices
	hydrogen := vs[donor].mate
	vs[donor].mate, vs[hydrogen].need = nobody, never
	takers := c.releasable(donor)
	vs[donor].mate, vs[hydrogen].need = hydrogen, always
	return takers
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

// shifts calls found with the end of each path from an endpoint that alternates
// single and double bonds and is one of InChI's patterns. It extends one that ends
// in a double bond, or is just the endpoint.
func (s *structure) shifts(c *conjugation, path []int32, found func(v int32)) {
	const longest = 9 // atoms, round a tropolone
	for _, single := range s.links[path[len(path)-1]] {
		for _, double := range s.links[single.to] {
			if slices.Contains(path, single.to) || slices.Contains(path, double.to) || !c.mayBeDouble(single.to, double.to) {
				continue
			}
			longer := append(path, single.to, double.to)
			if s.isPattern(c, longer) {
				found(double.to)
			}
			if len(longer) < longest && s.InRing(int(double.to)) && s.InRing(int(single.to)) {
				s.shifts(c, longer, found)
			}
		}
	}
}

// isPattern reports whether a hydrogen counts as mobile along an alternating path.
func (s *structure) isPattern(c *conjugation, path []int32) bool {
	// acrossRing reports whether two atoms are also joined by way of a double bond off the path.
	acrossRing := func(u, v int32) bool {
		return slices.ContainsFunc(s.links[u], func(k link) bool {
			return !slices.Contains(path, k.to) && slices.ContainsFunc(s.links[v], func(l link) bool {
				return !slices.Contains(path, l.to) && s.between(k.to, l.to) != nobody && c.mayBeDouble(k.to, l.to)
			})
		})
	}
	switch n := len(path); n {
	case 3: // amides and imidazoles; across sulphur, phosphorus or a nitro group, only between terminal atoms
		middle := &s.Atoms[path[1]]
		return middle.Element <= N && middle.Charge == 0 || len(s.links[path[0]]) == 1 && len(s.links[path[2]]) == 1
	case 5: // pyrazoles; 4-pyridones
		return s.between(path[0], path[4]) != nobody || acrossRing(path[0], path[3]) || acrossRing(path[1], path[4])
	default: // tropolones, and their like on rings of five
		return s.between(path[1], path[n-2]) != nobody
	}
}
