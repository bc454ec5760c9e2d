package smiles

import (
	"slices"

	"example.com/simdb/internal/graph/molecule"
)

// A centre is an atom that was written with "@" or "@@".
type centre struct {
	molecule.Centre
	neighbors   []int32 // in the order of the text; a ring's is noAtom until it closes
	storage     [4]int32
	first       bool // no atom comes before it
	ringNumbers int
	unsaturated bool
}

// A slash is a bond that was written "/" or "\".
type slash struct {
	from, to int32
	rising   bool
}

// centreAt returns the centre at an atom, or nil.
func (p *parser) centreAt(v int32) *centre {
	if i := p.atoms[v].centre; i > 0 {
		return p.centres[i-1]
	}
	return nil
}

// addCentre notes that the last atom is one, and the atom before it, if any.
func (p *parser) addCentre(clockwise bool, before int32) {
	n := len(p.centres)
	if p.centres = slices.Grow(p.centres, 1)[:n+1]; p.centres[n] == nil {
		p.centres[n] = new(centre)
	}
	c := p.centres[n]
	*c = centre{Centre: molecule.Centre{Atom: p.last, Clockwise: clockwise}, first: before == noAtom}
	if c.neighbors = c.storage[:0]; !c.first {
		c.neighbors = append(c.neighbors, before)
		c.unsaturated = p.mol.Bonds[len(p.mol.Bonds)-1].Order == molecule.Double
	}
	p.atoms[p.last].centre = int32(n + 1)
}

// settleCentres restates each centre for the order of ligands that a molecule uses.
func (p *parser) settleCentres() {
	for _, c := range p.centres {
		hydrogens := int(p.mol.Atoms[c.Atom].Hydrogens)
		if n := len(c.neighbors) + hydrogens; n < 3 || n > 4 || hydrogens > 1 {
			p.ignored = p.ignored || n != 4
			continue
		}
		mirrored := molecule.Odd(c.neighbors)
		switch {
		case len(c.neighbors) == 3 && hydrogens == 1: // which is written first or second, and counts last
			mirrored = mirrored != c.first
		case len(c.neighbors) == 3 && !c.unsaturated:
			mirrored = mirrored != molecule.ReadsMirrored(c.ringNumbers)
		}
		p.mol.Centres = append(p.mol.Centres, molecule.Centre{Atom: c.Atom, Clockwise: c.Clockwise != mirrored})
	}
}

// An end is an atom that has a slash, as the end of a double bond.
type end struct {
	lowest       [2]int32 // its first two neighbours, by number
	above, below []int32  // those that its slashes place
}

// settleSlashes marks as cis or trans each double bond that has slashes at both
// ends, unless those of one end contradict each other.
func (p *parser) settleSlashes() {
	p.ends = p.ends[:0]
	place := func(v, neighbor int32, above bool) {
		if p.atoms[v].end == 0 {
			p.ends = append(p.ends, end{lowest: [2]int32{molecule.ImplicitH, molecule.ImplicitH}})
			p.atoms[v].end = int32(len(p.ends))
		}
		if e := &p.ends[p.atoms[v].end-1]; above {
			e.above = append(e.above, neighbor)
		} else {
			e.below = append(e.below, neighbor)
		}
	}
	for _, s := range p.slashes {
		place(s.from, s.to, s.rising)
		place(s.to, s.from, !s.rising)
	}
	for _, b := range p.mol.Bonds {
		for _, pair := range [2][2]int32{{b.U, b.V}, {b.V, b.U}} {
			if i := p.atoms[pair[0]].end; i > 0 {
				lowest := &p.ends[i-1].lowest
				*lowest = [2]int32{min(lowest[0], pair[1]), min(lowest[1], max(lowest[0], pair[1]))}
			}
		}
	}
	for i, b := range p.mol.Bonds {
		if u, v := p.atoms[b.U].end, p.atoms[b.V].end; b.Order == molecule.Double && u > 0 && v > 0 {
			switch p.ends[u-1].side(b.V) * p.ends[v-1].side(b.U) {
			case 1:
				p.mol.Marks = append(p.mol.Marks, molecule.BondMark{Bond: int32(i), Mark: molecule.Cis})
			case -1:
				p.mol.Marks = append(p.mol.Marks, molecule.BondMark{Bond: int32(i), Mark: molecule.Trans})
			}
		}
	}
	p.ignored = p.ignored || p.slashesCumulene()
}

// slashesCumulene reports whether an odd run of three or more double bonds has
// slashes at both ends, which gives it a geometry.
func (p *parser) slashesCumulene() bool {
	p.runs = append(p.runs[:0], make([]run, len(p.atoms))...)
	for v := range p.runs {
		p.runs[v].far = int32(v)
	}
	for _, b := range p.mol.Bonds {
		if u, v := p.runs[b.U], p.runs[b.V]; b.Order == molecule.Double {
			bonds := u.bonds + v.bonds + 1
			p.runs[u.far], p.runs[v.far] = run{v.far, bonds}, run{u.far, bonds}
		}
	}
	for v, r := range p.runs {
		if r.bonds >= 3 && r.bonds%2 == 1 && p.atoms[v].end > 0 && p.atoms[r.far].end > 0 {
			return true
		}
	}
	return false
}

// A run is the double bonds that follow one another from an atom to a far one.
type run struct{ far, bonds int32 }

// side returns 1 if the lowest neighbour, bar the other end of the double bond, lies
// above, -1 if it lies below, and 0 if the slashes contradict each other.
func (e *end) side(other int32) int {
	first := e.lowest[0]
	if first == other {
		first = e.lowest[1]
	}
	switch {
	case len(e.above) > 1 || len(e.below) > 1:
		return 0
	case slices.Contains(e.above, first) || len(e.above) == 0 && e.below[0] != first:
		return 1
	}
	return -1
}
