// Package lsm keeps the indexes of a store as a log-structured merge tree (O'Neil
// and others, 1996) whose log is the records themselves.
//
// A write does nothing for the indexes but leave a tombstone or an embedding. Later,
// a [Tree] seals the newest records into a segment, and merges segments. A [View]
// reads the segments of a snapshot, and indexes in memory the records that are in
// none. So the indexes are always a function of one snapshot.
package lsm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
)

// ErrDisagree says that the indexes are not those of the records.
var ErrDisagree = fmt.Errorf("%w: its indexes disagree with its graphs; run check with rebuild", store.ErrCorrupt)

// Classify gives the error of a page the type that users know.
func Classify(err error) error {
	if errors.Is(err, segment.ErrMalformed) {
		return ErrDisagree
	}
	return err
}

// A View is the index of one snapshot, which must stay open while it is used.
type View struct {
	*scan.Index
	meta       store.Meta
	manifest   store.Manifest
	roots      map[uint64]*segment.Group // by id
	tombstones bitset.Set
}

// NewView returns the view of a snapshot. It shares what it can with that of an
// earlier snapshot, unless that is nil, and reads no page of a segment.
func NewView(ctx context.Context, s *store.Snapshot, cache *segment.Cache, earlier *View) (*View, error) {
	manifest, _, err := s.Manifest()
	if err != nil {
		return nil, err
	}
	v := &View{meta: s.Meta(), manifest: manifest, roots: make(map[uint64]*segment.Group)}
	if earlier == nil || earlier.manifest.Builds != manifest.Builds {
		earlier = &View{Index: new(scan.Index)}
	}
	anew := earlier.roots == nil
	if v.tombstones = earlier.tombstones; anew || earlier.meta.Deleted() != v.meta.Deleted() || earlier.manifest.NextID != manifest.NextID {
		if v.tombstones, err = s.Tombstones(); err != nil {
			return nil, err
		}
	}
	var roots []*segment.Group
	for _, entry := range manifest.Segments {
		v.roots[entry.ID] = cmp.Or(earlier.roots[entry.ID], segment.Root(entry.ID, entry.Rows))
		roots = append(roots, v.roots[entry.ID])
	}
	tail := earlier.Tail()
	if earlier.manifest.Sealed != manifest.Sealed {
		tail = tail.Only(func(serial uint64, _ int) bool { return serial >= manifest.Sealed })
	}
	for run, err := range runs(ctx, s, max(manifest.Sealed, earlier.meta.NextSerial)) {
		if err != nil {
			return nil, err
		}
		tail = tail.With(run)
	}
	if anew && v.sealedRows()+tail.Rows() != v.meta.Graphs {
		return nil, ErrDisagree
	}
	v.Index = scan.New(segment.Reader{Source: s, Cache: cache}, roots, tail, v.tombstones, v.meta.Graphs)
	return v, nil
}

// sealedRows returns the number of rows in the segments that have no tombstone.
func (v *View) sealedRows() (n int) {
	for _, entry := range v.manifest.Segments {
		n += entry.Rows
	}
	return n - v.tombstones.CountBelow(v.manifest.Sealed)
}

// runs yields the rows of the records from a serial number on.
func runs(ctx context.Context, s *store.Snapshot, from uint64) iter.Seq2[*segment.Run, error] {
	return func(yield func(*segment.Run, error) bool) {
		var run segment.Run
		for err := error(nil); from < s.Meta().NextSerial; {
			from, err = read(ctx, s, &run, from, min(from+math.MaxUint16, s.Meta().NextSerial), nil)
			if !yield(&run, err) || err != nil {
				return
			}
		}
	}
}

// Embeddings returns those that the segments have of the serial numbers from one up to another.
func Embeddings(s *store.Snapshot, from, to uint64) (map[uint64][]byte, error) {
	manifest, _, err := s.Manifest()
	if err != nil || !s.Meta().HasEmbeddings() {
		return nil, err
	}
	embeddings := make(map[uint64][]byte)
	for _, entry := range manifest.Segments {
		err := segment.Reader{Source: s}.Verify(segment.Root(entry.ID, entry.Rows), func(run *segment.Run) error {
			for _, row := range run.Rows {
				if from <= row.Serial && row.Serial < to {
					embeddings[row.Serial] = bytes.Clone(row.Embedding)
				}
			}
			return nil
		})
		if err != nil {
			return nil, Classify(err)
		}
	}
	return embeddings, nil
}
