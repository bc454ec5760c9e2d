package simdb

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/source"
)

// An occupant is what a load finds under an id, as against the record that it brings.
type occupant int

const (
	vacant occupant = iota
	same
	sameButStereo // the same molecule as format 1 stored it, which the record completes
	different
)

// place returns the id under which r is stored or is to be, and what is there now.
// That is different only if r is to replace it.
//
// A record whose id is taken gets "~" and a hash of its content. That is the hash
// which format 1 gave it, so that its id is the same in any database. Stereoisomers
// share that hash, and the later ones get a hash that takes in their stereo.
func (l *loader) place(t *transaction, r graph.Record, p *prepared) (string, occupant) {
	id, ref := r.ID, t.Find(r.ID)
	switch {
	case ref.Serial == 0:
		return id, vacant
	case holds(ref, p):
		return id, same
	}
	earlier := format1Digests(r)
	look := func(id string) occupant {
		switch ref := t.Find(id); {
		case ref.Serial == 0:
			return vacant
		case holds(ref, p):
			return same
		case slices.Contains(earlier, ref.Digest):
			return sameButStereo
		case source.LacksStereo(r.Source): // an old export takes nothing from a molecule that has since got its stereo
			if stored, _ := t.Record(id, store.AllFields); slices.Contains(format1Digests(stored), p.content.Digest()) {
				return same
			}
		}
		return different
	}
	if found := look(id); found != different || l.Replace && !l.own.Has(ref.Serial) {
		return id, found
	}
	digests := append(slices.Clip(earlier), p.content.Digest())
	for ; ; id = renamed(id, digests[0]) {
		free := ""
		for _, digest := range digests {
			switch name := renamed(id, digest); look(name) {
			case same, sameButStereo:
				return name, look(name)
			case vacant:
				free = cmp.Or(free, name)
			}
		}
		if free != "" {
			return free, vacant
		}
	}
}

func renamed(id string, digest uint64) string { return fmt.Sprintf("%s~%08x", id, digest>>32) }

// format1Digests returns those that r may have had in format 1, if it had another.
func format1Digests(r graph.Record) (digests []uint64) {
	for _, r.Source = range source.InFormat1(r.Source) {
		digests = append(digests, store.NewContent(r).Digest())
	}
	return digests
}
