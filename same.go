package simdb

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// A Sameness says what records must share to be duplicates.
type Sameness string

const (
	// SameGraph records have isomorphic graphs.
	SameGraph Sameness = "graph"
	// SameMolecule records also agree in charges, hydrogens, isotopes and stereo,
	// and so have one canonical SMILES.
	SameMolecule Sameness = "molecule"
	// SameParent records are one molecule once counter-ions and solvent are
	// dropped, and what is left is made neutral.
	SameParent Sameness = "parent"
	// SameTautomer records have parents that differ at most in their mobile
	// hydrogens, as standard InChI has them.
	SameTautomer Sameness = "tautomer"
)

var moleculeKeys = map[Sameness]func(*molecule.Molecule) (string, error){
	SameMolecule: (*molecule.Molecule).SMILES,
	SameParent:   (*molecule.Molecule).ParentSMILES,
	SameTautomer: (*molecule.Molecule).TautomerKey,
}

var (
	errNoMolecule    = errors.New("not a molecule")
	errUnknownStereo = errors.New("stored without stereo, by an earlier version; load the file again")
)

// keyOf returns the text that r shares with its duplicates.
func (same Sameness) keyOf(r graph.Record) (string, error) {
	switch {
	case !source.IsMolecule(r.Source):
		return "", errNoMolecule
	case source.MayHaveLostStereo(r.Source):
		return "", errUnknownStereo
	}
	m, err := source.DecodeMolecule(r.Source)
	if err != nil {
		return "", err
	}
	return moleculeKeys[same](m)
}

// groupMolecules groups the accepted records by their keys, which it works out on all cores.
// If ctx ends, the groups so far come with its error.
func (s *state) groupMolecules(ctx context.Context, accept func(uint64) bool, o DedupeOptions) (groups [][]string, err error) {
	type keyed struct {
		id, key string
		err     error
	}
	type part struct {
		records []keyed
		read    int
		err     error
	}
	keys := func(within serialRange) (p part) {
		for r, err := range s.Records(within.from, store.SourceField) {
			if p.err = cmp.Or(err, ctx.Err()); p.err != nil || r.Serial >= within.to {
				break
			}
			if p.read++; accept == nil || accept(r.Serial) {
				key, err := o.Same.keyOf(r.Record)
				p.records = append(p.records, keyed{r.ID, key, err})
			}
		}
		return p
	}
	place, done := make(map[string]int), 0
	for p := range parallel.Map(s.serialRanges(), keys) {
		if err = p.err; err != nil && !errors.Is(err, ctx.Err()) {
			return nil, err
		} else if err != nil {
			break
		}
		for _, r := range p.records {
			switch i, known := place[r.key]; {
			case r.err != nil && o.Skipped != nil:
				o.Skipped(r.id, r.err)
			case r.err != nil:
			case known:
				groups[i] = append(groups[i], r.id)
			default:
				place[r.key], groups = len(groups), append(groups, []string{r.id})
			}
		}
		done += p.read
		reporter(o.Progress).step("dedupe", done, s.Meta().Graphs)
	}
	return slices.DeleteFunc(groups, func(ids []string) bool { return len(ids) < 2 }), err
}
