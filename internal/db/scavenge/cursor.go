package scavenge

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Cursor yields the newest version that can be read of each key in a range,
// deletions included, in order.
type Cursor struct {
	folder *Folder
	keys   span
	runs   []*run
	err    error
}

// A run is the rest of one table, or of all the logs.
type run struct {
	file     uint64
	table    *table
	versions []Version   // of the block in hand
	blocks   []dataBlock // after it
}

// Scan returns a cursor over the keys from one up to another.
func (f *Folder) Scan(from, to []byte) *Cursor {
	c := &Cursor{folder: f, keys: span{from: from, to: to}}
	c.runs = []*run{{file: math.MaxUint64, versions: c.within(f.logged)}}
	for _, t := range f.tables {
		blocks := slices.DeleteFunc(slices.Clone(t.blocks), func(b dataBlock) bool { return !b.keys.overlaps(c.keys) })
		if len(blocks) > 0 {
			c.runs = append(c.runs, &run{file: t.number, table: t, blocks: blocks})
		}
	}
	return c
}

func (c *Cursor) within(versions []Version) []Version {
	place := func(key []byte) int {
		i, _ := slices.BinarySearchFunc(versions, key, func(v Version, key []byte) int { return bytes.Compare(v.Key, key) })
		return i
	}
	return versions[place(c.keys.from):place(c.keys.to)]
}

// compareVersions orders by key, and then newest first.
func compareVersions(a, b Version) int {
	return cmp.Or(bytes.Compare(a.Key, b.Key), cmp.Compare(b.Seq, a.Seq))
}

// ready reports whether a run has a version left, and reads its block if need be.
func (c *Cursor) ready(r *run) bool {
	for len(r.versions) == 0 && len(r.blocks) > 0 && c.err == nil {
		if data := r.table.read(r.blocks[0].handle); data == nil {
			c.err = fmt.Errorf("a block of %s could be read once, but not again", tableName(r.file))
		} else {
			r.versions, r.blocks = c.within(decodeVersions(data)), r.blocks[1:]
		}
	}
	return len(r.versions) > 0
}

// Next returns the version of the next key, or false at the end or after an error.
func (c *Cursor) Next() (Version, bool) {
	var newest *run
	for _, r := range c.runs {
		// Of equals, take the later file: sequence numbers may both have become 0.
		if c.ready(r) && (newest == nil || compareVersions(r.versions[0], newest.versions[0]) <= 0) {
			newest = r
		}
	}
	if newest == nil || c.err != nil {
		return Version{}, false
	}
	v, ambiguous := newest.versions[0], false
	for _, r := range c.runs {
		for ; c.ready(r) && bytes.Equal(r.versions[0].Key, v.Key); r.versions = r.versions[1:] {
			// A later table may be the output of a compaction that made v's obsolete.
			other := r.versions[0]
			ambiguous = ambiguous || other.Seq == 0 && r.file > newest.file && (v.Deleted || !bytes.Equal(other.Value, v.Value))
		}
	}
	for _, d := range c.folder.deletions {
		if d.covers(v.Key, v.Seq+1) {
			v = Version{Key: v.Key, Seq: d.seq, Deleted: true}
		}
	}
	v.Doubted = ambiguous && !c.folder.sound || c.folder.Doubted(v.Key, v.Seq)
	return v, c.err == nil
}

// All yields the remaining versions.
func (c *Cursor) All(yield func(Version) bool) {
	for v, ok := c.Next(); ok && yield(v); v, ok = c.Next() {
	}
}

// Err returns the error that ended the cursor early, if any.
func (c *Cursor) Err() error { return c.err }
