package source

import (
	"encoding/binary"
	"slices"

	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/graph/molecule"
)

const (
	isAbsolute = 1 << iota
	hasCentres
	hasMarks
	hasGroups
	hasAttachments
)

// appendStereo appends what a molecule of kind 3 has before its atoms.
func appendStereo(b []byte, m *molecule.Molecule) []byte {
	flags := len(b)
	b = append(b, 0)
	put := func(x int64) { b = binary.AppendUvarint(b, uint64(x)) }
	begin := func(flag byte, n int) {
		if n > 0 {
			b[flags] |= flag
			put(int64(n))
		}
	}
	putAtoms := func(atoms []int32) {
		put(int64(len(atoms)))
		for _, v := range atoms {
			put(int64(v))
		}
	}
	b[flags] = byte(bit(m.Absolute)) * isAbsolute
	begin(hasCentres, len(m.Centres))
	for _, c := range m.Centres {
		put(int64(c.Atom)<<1 | bit(c.Clockwise))
	}
	begin(hasMarks, len(m.Marks))
	for _, mark := range m.Marks {
		put(int64(mark.Bond)<<3 | int64(mark.Mark))
	}
	begin(hasGroups, len(m.Groups))
	for _, g := range m.Groups {
		put(int64(g.Kind))
		putAtoms(g.Atoms)
	}
	begin(hasAttachments, len(m.Attachments))
	for _, a := range m.Attachments {
		put(int64(a.Bond)<<1 | bit(a.Any))
		putAtoms(a.Atoms)
	}
	return b
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// readStereo leaves it to the caller to check the numbers of atoms and bonds.
func readStereo(r *wire.Reader, m *molecule.Molecule) {
	const most = 1<<31 - 1
	flags := r.UpTo(2*hasAttachments - 1)
	count := func(flag uint64) int {
		if flags&flag == 0 {
			return 0
		}
		return r.Count()
	}
	atoms := func() []int32 {
		list := make([]int32, r.Count())
		for i := range list {
			list[i] = int32(r.UpTo(most))
		}
		return list
	}
	m.Known, m.Absolute = true, flags&isAbsolute != 0
	for range count(hasCentres) {
		x := r.UpTo(most)
		m.Centres = append(m.Centres, molecule.Centre{Atom: int32(x >> 1), Clockwise: x&1 != 0})
	}
	for range count(hasMarks) {
		x := r.UpTo(most)
		m.Marks = append(m.Marks, molecule.BondMark{Bond: int32(x >> 3), Mark: molecule.Mark(x & 7)})
	}
	for range count(hasGroups) {
		m.Groups = append(m.Groups, molecule.Group{Kind: molecule.GroupKind(r.UpTo(molecule.NumGroupKinds - 1)), Atoms: atoms()})
	}
	for range count(hasAttachments) {
		x := r.UpTo(most)
		m.Attachments = append(m.Attachments, molecule.Attachment{Bond: int32(x >> 1), Any: x&1 != 0, Atoms: atoms()})
	}
}

// LacksStereo reports whether data is the source of a molecule whose stereo is not
// known, because format 1 did not keep it.
func LacksStereo(data []byte) bool { return len(data) > 0 && data[0] == kindFlatMolecule }

// MayHaveLostStereo reports whether it is that of such a molecule, and of one that
// could have some.
func MayHaveLostStereo(data []byte) bool {
	if !LacksStereo(data) {
		return false
	}
	m, err := DecodeMolecule(data)
	return err == nil && m.CouldHaveStereo()
}

// InFormat1 returns the sources that format 1 may have stored for the file that
// gave data, the likeliest first, or none if data would have been the same. There
// are more if some of the molecule may have come from the extension of a SMILES, or
// if format 1 may have taken a dative bond in a stated valence for a hydrogen.
func InFormat1(data []byte) (sources [][]byte) {
	if !IsMolecule(data) || LacksStereo(data) {
		return nil
	}
	m, err := DecodeMolecule(data)
	if err != nil {
		return nil
	}
	m.Known = false
	sources = append(sources, EncodeMolecule(m))
	if accepted := m.Accepted(); len(accepted) > 0 {
		hydrides := &molecule.Molecule{Atoms: slices.Clone(m.Atoms), Bonds: m.Bonds}
		for v, n := range accepted {
			if a := &hydrides.Atoms[v]; a.Counted {
				a.Hydrogens += uint8(n)
			}
		}
		sources = append(sources, EncodeMolecule(hydrides))
	}
	for i := range m.Atoms {
		m.Atoms[i].Radical, m.Atoms[i].Symbol = 0, ""
	}
	for i, b := range m.Bonds {
		if b.Order == molecule.Dative || b.Order == molecule.Zero {
			m.Bonds[i] = molecule.Bond{U: min(b.U, b.V), V: max(b.U, b.V)}
		}
	}
	if plain := EncodeMolecule(m); string(plain) != string(sources[0]) {
		sources = append(sources, plain)
	}
	return sources
}

// SaysMoreThanFormat1 reports whether the source of a molecule has anything that
// format 1 may have lost.
func SaysMoreThanFormat1(data []byte) bool {
	m, err := DecodeMolecule(data)
	return err == nil && m.HasStereo() || len(InFormat1(data)) > 1
}
