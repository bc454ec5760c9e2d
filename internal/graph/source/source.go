// Package source is the codec of graph.Record.Source: what a file said and
// scoring ignores. It is part of the disk format.
//
// Numbers are varints, zigzag-coded where marked ±; a text is its length and
// its bytes. The first byte gives the kind and its version.
//
// 1, a molecule as drawn, with any hydrogen atoms, whose stereo is not known:
//
//	number of atoms, number of bonds
//	each atom: atomic number<<1 | has details, and if it has, a set of flags and
//	    for each flag set: 1 charge±, 2 hydrogens, 4 isotope, 8 radical, 16 symbol
//	each bond: (u − the v of the bond before)±<<4 | jump<<3 | order, and with
//	    jump, (v − u)±; without, v is one above the highest atom so far, from 0
//	a set of the axes x 1, y 2 and z 4 on which some atom is not at 0, if any is;
//	    then a power of ten p, and for each such axis and each atom,
//	    (position − that of the atom before)± in units of 10^p millionths
//
// 2, a network:
//
//	number of node ids, which is 0 if the nodes are numbered from 0
//	if there are ids: 0 and the text of each, or, if they are numbers that rise
//	    by one, the first of them plus 1
//	number of edges, which is 0 if they are just those of the graph
//	each edge: u, v<<1 | directed, and the text of its label
//	1, if the nodes' labels have their loops folded in
//
// 3, a molecule with its stereo, as molecule.Stereo describes it:
//
//	a set of flags, of which 1 is the chiral flag, and for each other one that is
//	    set, a count and that many of
//	    2 centres: atom<<1 | clockwise
//	    4 marks: bond<<3 | mark
//	    8 stereo groups: kind, number of atoms, the atoms
//	    16 attachments: bond<<1 | any, number of atoms, the atoms
//	all that follows the first byte in kind 1
//
// A network that has neither ids nor edges to keep has no source. A value has
// one encoding, so equal records are equal bytes.
package source

import (
	"errors"

	"example.com/simdb/internal/base/wire"
)

// The kinds of source.
const (
	kindFlatMolecule = 1
	kindNetwork      = 2
	kindMolecule     = 3
)

var errCorrupt = errors.New("the record's source is damaged, or comes from a later version of simdb")

// IsMolecule reports whether data is the source of a molecule.
func IsMolecule(data []byte) bool {
	return len(data) > 0 && (data[0] == kindMolecule || data[0] == kindFlatMolecule)
}

func zigzag(x int64) uint64   { return uint64(x<<1 ^ x>>63) }
func unzigzag(x uint64) int64 { return int64(x>>1) ^ -int64(x&1) }

func finish(r *wire.Reader) error {
	if !r.Done() {
		return errCorrupt
	}
	return nil
}
