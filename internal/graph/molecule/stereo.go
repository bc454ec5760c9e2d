package molecule

import (
	"errors"
	"slices"
)

// Stereo is what a file said of a molecule's shape, in the file's own terms:
// SMILES names configurations, and a MOL file draws wedges on its coordinates.
// What that means is worked out only when it is asked for.
type Stereo struct {
	// Known is false for a molecule that was stored before simdb kept stereo.
	Known    bool
	Absolute bool // the chiral flag of a MOL file
	Centres  []Centre
	Marks    []BondMark
	Groups   []Group
}

// A Centre is the configuration of a tetrahedral atom. Its ligands count in this
// order: the neighbours by rising number, an implicit hydrogen, a lone pair. Seen
// from the first, the other three run clockwise or not.
type Centre struct {
	Atom      int32
	Clockwise bool
}

// A BondMark is the stereo of one bond.
type BondMark struct {
	Bond int32
	Mark Mark
}

// A Mark is a way to draw or describe a bond. The values are part of the disk format.
type Mark uint8

// The narrow end of a wedge is at the bond's U. Cis and Trans speak of the
// lowest-numbered other neighbour at each end of a double bond.
const (
	Up     Mark = iota // a solid wedge
	Down               // a hashed one
	Either             // a wavy single bond, or a crossed double bond
	Cis
	Trans

	NumMarks = 5
)

// A Group is a set of centres whose configuration is known only relative to one
// another, or is stated to be absolute: MDL's enhanced stereo.
type Group struct {
	Kind  GroupKind
	Atoms []int32
}

// A GroupKind says what is known of a group. The values are part of the disk format.
type GroupKind uint8

// The kinds of group.
const (
	Abs GroupKind = iota // as drawn
	And                  // a mixture of that and its mirror image
	Or                   // one of the two

	NumGroupKinds = 3
)

// An Attachment makes a bond to a dummy atom stand for bonds to several atoms.
type Attachment struct {
	Bond  int32
	Atoms []int32
	Any   bool // to one of them, and not to all
}

// Stated reports whether some configuration is named, and not drawn.
func (s *Stereo) Stated() bool {
	return len(s.Centres) > 0 || slices.ContainsFunc(s.Marks, func(b BondMark) bool { return b.Mark >= Cis })
}

// The ligands that are not atoms. They sort after those that are.
const (
	ImplicitH int32 = 1<<31 - 2 + iota
	LonePair
)

// Odd reports whether it takes an odd number of swaps to sort some ligands.
func Odd(ligands []int32) (odd bool) {
	for i, a := range ligands {
		for _, b := range ligands[:i] {
			odd = odd != (b > a)
		}
	}
	return odd
}

// ReadsMirrored reports whether @ and @@ trade places on an atom of a SMILES that
// has three single bonds and a lone pair, and so many ring numbers after it. The
// specifications give the lone pair no clear place, so this is RDKit's reading.
func ReadsMirrored(ringNumbers int) bool { return ringNumbers == 1 }

// ValidateStereo returns an error if m's stereo or attachments speak of atoms or
// bonds that it does not have.
func (m *Molecule) ValidateStereo() error {
	noAtom := func(v int32) bool { return v < 0 || int(v) >= len(m.Atoms) }
	noBond := func(i int32) bool { return i < 0 || int(i) >= len(m.Bonds) }
	switch {
	case slices.ContainsFunc(m.Centres, func(c Centre) bool { return noAtom(c.Atom) }):
		return errors.New("a stereocentre is not among the atoms")
	case slices.ContainsFunc(m.Marks, func(b BondMark) bool { return noBond(b.Bond) || b.Mark >= NumMarks }):
		return errors.New("a bond with stereo is not among the bonds")
	case slices.ContainsFunc(m.Groups, func(g Group) bool { return slices.ContainsFunc(g.Atoms, noAtom) }):
		return errors.New("a member of a stereo group is not among the atoms")
	case slices.ContainsFunc(m.Attachments, func(a Attachment) bool { return noBond(a.Bond) || slices.ContainsFunc(a.Atoms, noAtom) }):
		return errors.New("the end of a bond to several atoms is not among the atoms")
	}
	return nil
}
