package simdb

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"math"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/wire"
)

// A cursor is what [Result.Next] holds: the ids of all the hits so far.
//
// Neither an offset nor the last distance would do. An approximate search for
// more hits also finds nearer ones, which an offset turns into repeats and a
// distance into gaps. So each page is a search of what has not been shown.
//
// Its text is the base64 of these varints and bytes, and then of their CRC-32:
//
//	version, search, query, number of parts
//	for each part:   number of ids
//	  for each id, in order: bytes shared with the last, length of the rest, the rest
type cursor struct {
	search, query uint64     // fingerprints; that of the query is 0 before the first page
	shown         [][]string // for each part of a Merge; a database is one part
}

const (
	cursorVersion = 1
	mostShared    = 127 // bytes, so that a short text cannot unpack into a huge one
)

// openCursor returns the place from which a search of some parts starts.
func openCursor(o SearchOptions, parts int) (cursor, error) {
	start := cursor{search: o.fingerprint(), shown: make([][]string, parts)}
	if o.After == "" {
		return start, nil
	}
	c, ok := decodeCursor(o.After)
	switch {
	case !ok:
		return c, badOption("After", "the cursor is damaged, cut short or of a later version: give it exactly as the last page did")
	case len(c.shown) != parts:
		return c, badOption("After", "the cursor is of a search of %d databases, and this is of %d: start again from the first page", len(c.shown), parts)
	case c.search != start.search:
		return c, badOption("After", "the cursor is of a search with other costs, or another filter or distance limit: repeat those, or start again from the first page")
	}
	return c, nil
}

// fingerprint stands for the options that decide which graphs qualify as hits.
// Those that only say how many to find, and how, may change from page to page.
func (o SearchOptions) fingerprint() uint64 {
	within := -1.0
	if limit := o.within(); limit != nil {
		within = *limit
	}
	h := fnv.New64a()
	fmt.Fprintf(h, "%g %q %q %v %q", within, o.Where, o.Params.Text, o.Params.Numbers, slices.Sorted(slices.Values(o.Exclude)))
	if costs := o.Costs.String(); costs != unitCosts {
		fmt.Fprint(h, costs)
	}
	fmt.Fprint(h, o.Contains)
	return h.Sum64()
}

func queryFingerprint(g *graph.Graph) uint64 {
	h := fnv.New64a()
	h.Write([]byte(VersionOf(graph.Record{Graph: g})))
	return h.Sum64()
}

// limit returns the number of hits that fill a page.
func (o SearchOptions) limit() int {
	switch {
	case o.K != 0:
		return o.K
	case o.within() != nil:
		return math.MaxInt
	}
	return 10
}

// options returns those for the search of one part, which need no cursor.
func (c cursor) options(o SearchOptions, part int) SearchOptions {
	o.Exclude, o.After = slices.Concat(o.Exclude, c.shown[part]), ""
	return o
}

// turn makes r the page that follows c. Parts has that of each hit, or is nil if
// there is only one.
func (c cursor) turn(r *Result, o SearchOptions, parts []int) error {
	query := queryFingerprint(r.Query.Graph)
	if o.After != "" && c.query != query {
		return badOption("After", "the cursor is of a search for another graph: repeat that query, or start again from the first page")
	}
	r.Offset, r.Next = 0, ""
	for _, ids := range c.shown {
		r.Offset += len(ids)
	}
	// A short page is the last, unless the search may have missed some in range.
	exhaustive := !r.Incomplete && (o.within() == nil || r.HasBounds)
	if len(r.Hits) == 0 || len(r.Hits) < o.limit() && exhaustive {
		return nil
	}
	next := cursor{c.search, query, make([][]string, len(c.shown))}
	for part, ids := range c.shown {
		next.shown[part] = slices.Clone(ids)
	}
	for i, hit := range r.Hits {
		part := 0
		if parts != nil {
			part = parts[i]
		}
		next.shown[part] = append(next.shown[part], hit.ID)
	}
	r.Next = next.encode()
	return nil
}

// encode sorts the ids of c, and returns its text.
func (c cursor) encode() string {
	var b []byte
	for _, n := range []uint64{cursorVersion, c.search, c.query, uint64(len(c.shown))} {
		b = binary.AppendUvarint(b, n)
	}
	for _, ids := range c.shown {
		slices.Sort(ids)
		b = binary.AppendUvarint(b, uint64(len(ids)))
		last := ""
		for _, id := range ids {
			shared := 0
			for shared < min(len(id), len(last), mostShared) && id[shared] == last[shared] {
				shared++
			}
			b = binary.AppendUvarint(append(b, byte(shared)), uint64(len(id)-shared))
			b, last = append(b, id[shared:]...), id
		}
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b)))
}

func decodeCursor(text string) (c cursor, ok bool) {
	b, err := base64.RawURLEncoding.Strict().DecodeString(text)
	end := len(b) - crc32.Size
	if err != nil || end < 0 || binary.BigEndian.Uint32(b[end:]) != crc32.ChecksumIEEE(b[:end]) {
		return c, false
	}
	r := wire.NewReader(b[:end])
	r.Require(r.UpTo(math.MaxUint64) == cursorVersion)
	c.search, c.query = r.UpTo(math.MaxUint64), r.UpTo(math.MaxUint64)
	c.shown = make([][]string, r.Count())
	for part := range c.shown {
		id := ""
		for range r.Count() {
			shared := r.Below(min(len(id), mostShared) + 1)
			id = id[:shared] + r.Text()
			c.shown[part] = append(c.shown[part], id)
		}
	}
	return c, r.Done()
}
