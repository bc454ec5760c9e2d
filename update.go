package simdb

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
)

// A Version stands for the content of a record: its graph, properties and source.
// A write that names the version that it read fails with [ErrConflict] if the
// record has changed since, and the caller can read it again and retry.
type Version string

// Absent is the version of an id that no record has.
const Absent Version = "absent"

// VersionOf returns the version of a record. Take it before changing the record.
// That of the zero record, which [DB.Get] returns with [ErrNotFound], is [Absent].
func VersionOf(r graph.Record) Version {
	if r.Graph == nil {
		return Absent
	}
	return version(store.NewContent(r).Digest())
}

func version(digest uint64) Version { return Version(fmt.Sprintf("%016x", digest)) }

// expect returns a ConflictError unless the record under id has a version.
func (t *transaction) expect(id string, want Version) error {
	found := Absent
	if ref := t.Find(id); ref.Serial != 0 {
		found = version(ref.Digest)
	}
	if found != want {
		return &ConflictError{ID: id, Expected: want, Found: found}
	}
	return nil
}

// A Change sets and removes properties of one stored record.
type Change struct {
	ID     string
	Set    map[string]string
	Remove []string // names that the record lacks do no harm

	// If, unless it is empty, is the version that the record must have.
	If Version
}

func (c Change) validate() error {
	if _, ok := c.Set[""]; ok {
		return badOption("Set", "graph %q: a property needs a name", c.ID)
	}
	if i := slices.IndexFunc(c.Remove, func(name string) bool { _, ok := c.Set[name]; return ok }); i >= 0 {
		return badOption("Remove", "graph %q: the property %q is both set and removed", c.ID, c.Remove[i])
	}
	return nil
}

// Update changes properties, in order, all or none. The records keep their
// graphs, sources, pairs and places in a scan, and nothing is indexed anew.
//
// An unknown id is [ErrNotFound]. Versions are compared with the records as they
// were before the call, and one that differs is [ErrConflict].
func (d *DB) Update(ctx context.Context, changes ...Change) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		return d.write(ctx, func(t *transaction) error { return t.update(ctx, changes) })
	})
}

func (t *transaction) update(ctx context.Context, changes []Change) error {
	for _, c := range changes {
		if err := t.admit(c); err != nil {
			return err
		}
	}
	for _, c := range changes {
		if err := ctx.Err(); err != nil {
			return err
		}
		r, ok := t.Record(c.ID, store.AllFields)
		if !ok {
			return t.Err()
		}
		r.Props = c.apply(r.Props)
		t.Amend(c.ID, store.NewContent(r))
	}
	return nil
}

// admit returns the reason why a change cannot be made, if there is one.
func (t *transaction) admit(c Change) error {
	switch err := c.validate(); {
	case err != nil:
		return err
	case t.Find(c.ID).Serial == 0:
		return &NotFoundError{c.ID}
	case c.If != "":
		return t.expect(c.ID, c.If)
	}
	return nil
}

func (c Change) apply(props map[string]string) map[string]string {
	if props == nil {
		return c.Set
	}
	maps.Copy(props, c.Set)
	for _, name := range c.Remove {
		delete(props, name)
	}
	return props
}
