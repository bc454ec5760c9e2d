package source

import (
	"slices"

	"example.com/simdb/internal/graph/molecule"
)

// Doubt warns of a source that was read, but is a molecule that cannot exist. For others it is empty.
func Doubt(data []byte) string {
	if m, err := DecodeMolecule(data); err != nil || !slices.Contains(m.Kekule(), molecule.Aromatic) {
		return ""
	}
	return "a ring is written as aromatic, but has no Kekulé form: it may lack a charge, or a hydrogen as in c1cc[nH]c1"
}
