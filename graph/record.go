package graph

import (
	"errors"
	"fmt"
	"math"
)

// A Record is a graph with its name and all that was known about it.
//
// It goes through encoding/json as a plain struct, with no methods that a struct
// which embeds it would inherit. That package replaces bytes that are not UTF-8
// in ID and Props, as in any string; the writer of package graphio refuses them.
type Record struct {
	ID    string
	Graph *Graph
	Props map[string]string

	// Source holds what the file said and scoring ignores: node ids and edge
	// directions, or a molecule's charges, isotopes, hydrogens, stereo, bonds as drawn
	// and coordinates. It is opaque: package graphio writes and reads it.
	// Leave it nil in a record that you build, and set it to nil when you change
	// the Graph.
	Source []byte
}

// A PairKind says what a labelled pair measures.
type PairKind uint8

const (
	// Distance pairs bound the graph edit distance.
	Distance PairKind = iota
	// Similarity pairs carry a score of the user's own, from 0 to 1.
	Similarity
)

// String returns "distance" or "similarity".
func (k PairKind) String() string {
	if k == Similarity {
		return "similarity"
	}
	return "distance"
}

// A Pair is a training label: how far apart, or how alike, two records are.
// The true value lies between Lower and Upper, which are equal when it is known.
type Pair struct {
	A, B         string // record ids, in either order unless costs are asymmetric
	Kind         PairKind
	Lower, Upper float64
	Computed     bool // the solver gave it, not a user

	// Costs names those under which the solver gave the distance from A to B, unless
	// they are unit costs: by their text, or by a digest of a long one.
	Costs string
}

// Validate returns an error that says why p cannot be a label, or nil.
func (p Pair) Validate() error {
	switch {
	case p.A == "" || p.B == "":
		return errors.New("a pair needs two ids")
	case p.Kind > Similarity:
		return fmt.Errorf("unknown kind of pair %d", p.Kind)
	case math.IsNaN(p.Lower+p.Upper) || math.IsInf(p.Lower+p.Upper, 0):
		return fmt.Errorf("the %v is not a finite number", p.Kind)
	case min(p.Lower, p.Upper) < 0:
		return fmt.Errorf("the %v %g is negative", p.Kind, min(p.Lower, p.Upper))
	case p.Lower > p.Upper:
		return fmt.Errorf("the lower bound %g is above the %v %g", p.Lower, p.Kind, p.Upper)
	case p.Kind == Similarity && p.Upper > 1:
		return fmt.Errorf("the similarity %g is above 1: scale similarities to run from 0 to 1", p.Upper)
	}
	return nil
}
