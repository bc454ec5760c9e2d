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

// groupMolecules groups the accepted records by their keys. If ctx ends, the groups so far come with its error.
func (s *state) groupMolecules(ctx context.Context, accept func(uint64) bool, o DedupeOptions) (groups [][]string, err error) {
	place := make(map[string]int)
	err = s.eachKey(ctx, accept, store.SourceField, o.Same.keyOf, o.Progress, func(id, key string, reason error) error {
		switch i, known := place[key]; {
		case reason != nil && o.Skipped != nil:
			o.Skipped(id, reason)
		case reason != nil:
		case known:
			groups[i] = append(groups[i], id)
		default:
			place[key], groups = len(groups), append(groups, []string{id})
		}
		return nil
	})
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	return slices.DeleteFunc(groups, func(ids []string) bool { return len(ids) < 2 }), err
}

// eachKey works out the keys of the accepted records on all cores, from some of their fields, and
// passes each to use in order, or why the record has none.
func (s *state) eachKey(ctx context.Context, accept func(uint64) bool, fields store.Fields, keyOf func(graph.Record) (string, error),
	progress reporter, use func(id, key string, reason error) error) error {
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
		for r, err := range s.Records(within.from, fields) {
			if p.err = cmp.Or(err, ctx.Err()); p.err != nil || r.Serial >= within.to {
				break
			}
			if p.read++; accept == nil || accept(r.Serial) {
				key, err := keyOf(r.Record)
				p.records = append(p.records, keyed{r.ID, key, err})
			}
		}
		return p
	}
	done := 0
	for p := range parallel.Map(s.serialRanges(), keys) {
		if err := cmp.Or(p.err, ctx.Err()); err != nil {
			return err
		}
		for _, r := range p.records {
			if err := use(r.id, r.key, r.err); err != nil {
				return err
			}
		}
		done += p.read
		progress.step("dedupe", done, s.Meta().Graphs)
	}
	return nil
}
