package molecule

import (
	"errors"
	"math"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/layout"
)

// bondLength is the usual one of a flat MOL file.
const bondLength = 1.5

// Drawn returns m with all its stereo in coordinates and wedges, as a MOL file must
// have it. If m came so, or has no stereo, it is left as it is. Otherwise it is laid
// out, and every double bond that this would give a geometry by accident is marked
// Either. So are those of a flat drawing whose stereo is not known.
func (m *Molecule) Drawn() (*Molecule, error) {
	if !m.Stated() && (m.Known || m.Dimensions() != 2) {
		return m, nil
	}
	s := m.constitution()
	s.perceive(m)
	if err := s.delocalize(); err != nil {
		return nil, err
	}
	drawn := &Molecule{Atoms: slices.Clone(m.Atoms), Bonds: slices.Clone(m.Bonds), Attachments: m.Attachments}
	drawn.Stereo = Stereo{Known: true, Groups: m.Groups}
	for i, b := range s.Bonds {
		if b.Order != Aromatic {
			drawn.Bonds[i].Order = b.Order
		}
	}
	for _, bond := range slices.Concat(s.openDoubles(), s.shiftingDoubles()) {
		drawn.Marks = append(drawn.Marks, BondMark{bond, Either})
	}
	if !m.Known {
		return drawn, nil
	}
	s.unfoldInto(drawn)
	at, err := s.place()
	if err != nil {
		return nil, err
	}
	for v, z := range at {
		round := func(x float64) int64 { return int64(math.Round(x*bondLength*10_000)) * (Unit / 10_000) }
		drawn.Atoms[v].Position = [3]int64{round(real(z)), round(imag(z))}
	}
	wedges := s.wedges(at)
	if len(wedges) < len(s.centres) {
		return nil, errors.New("some stereocentre has no bond to put a wedge on: write SMILES or JSON Lines")
	}
	for _, w := range wedges {
		bond := s.between(int32(w.From), int32(w.To))
		drawn.Bonds[bond].U, drawn.Bonds[bond].V = int32(w.From), int32(w.To)
		drawn.Marks = append(drawn.Marks, BondMark{bond, w.Mark})
	}
	drawn.Absolute = slices.ContainsFunc(s.centres, func(c centre) bool { return c.group == 0 })
	return drawn, nil
}

// unfoldInto makes atoms, in s and in a copy of it, of the hydrogens that a drawing
// cannot do without: those of centres with fewer than three single bonds to show.
func (s *structure) unfoldInto(drawn *Molecule) {
	for i := range s.centres {
		c := &s.centres[i]
		if j := slices.Index(c.ligands[:], ImplicitH); j >= 0 && len(s.links[c.atom]) < 3 {
			c.ligands[j] = s.unfoldHydrogen(c.atom)
			drawn.Atoms, drawn.Bonds = append(drawn.Atoms, Atom{Element: H}), append(drawn.Bonds, s.Bonds[len(s.Bonds)-1])
			drawn.Atoms[c.atom].Counted, drawn.Atoms[c.atom].Hydrogens = true, 0
		}
	}
	if len(s.Atoms) > len(s.links) {
		s.relink()
	}
}

// place lays out all the atoms of s, in units of a bond.
func (s *structure) place() ([]complex128, error) {
	labels, edges := make([]string, len(s.Atoms)), make([]graph.Edge, len(s.Bonds))
	for v, a := range s.Atoms {
		labels[v] = a.Element.String()
	}
	for i, b := range s.Bonds {
		edges[i] = graph.Edge{U: int(b.U), V: int(b.V), Label: orderLabels[b.Order]}
	}
	g, err := graph.New(labels, edges)
	if err != nil {
		return nil, err
	}
	return layout.Skeletal(g, nil, s.cisTrans()...), nil
}
