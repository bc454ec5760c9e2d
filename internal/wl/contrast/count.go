package contrast

import (
	"cmp"
	"context"
	"slices"
)

// A tally has the number of graphs, by class, that have a pattern exactly so many times.
type tally struct {
	Pattern
	times  int32
	degree int
	graphs []int32
}

// count calls use with the tallies of each pattern, by falling times.
//
// A pass counts the patterns whose colours lie in a range, which it halves whenever the
// table is full. The next pass goes on where that range ended. So the counts are exact in
// any memory.
func (s *Study) count(ctx context.Context, use func([]tally)) error {
	t := table{classes: len(s.Sizes), rows: make(map[key]row), width: colourRange}
	room := s.Memory / (rowBytes + 4*t.classes)
	for ; t.from < colourRange; t.from += t.width {
		atFirst := t // which the other cores may read
		err := s.pass(ctx, func(p Pattern) bool { return atFirst.covers(p.colour) }, func(o occurrence) {
			if t.covers(o.colour) {
				t.add(o, int(s.Class[o.place]))
			}
			for len(t.rows) > room && t.width > 1 {
				t.halve()
			}
		})
		if err == nil {
			err = t.drain(ctx, use)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const (
	colourRange = 1 << 32 // of the upper half of a colour
	rowBytes    = 80      // in the map, and in the list of its keys
)

// A table holds the tallies of the colours in a range.
type table struct {
	from, width uint64
	classes     int
	rows        map[key]row
	counts      []int32 // for each row, by class
}

// A key is a Pattern with a number of times, without the padding between them.
type key struct {
	colour, check uint64
	round, times  int32
}

func (k key) pattern() Pattern { return Pattern{k.colour, k.check, k.round} }

type row struct{ start, degree int32 }

func (t *table) covers(colour uint64) bool { return colour>>32-t.from < t.width }

func (t *table) graphs(r row) []int32 { return t.counts[r.start:][:t.classes] }

func (t *table) add(o occurrence, class int) {
	k := key{o.colour, o.check, o.Round, o.times}
	r, known := t.rows[k]
	if !known {
		r = row{int32(len(t.counts)), o.degree}
		t.rows[k], t.counts = r, append(t.counts, make([]int32, t.classes)...)
	}
	t.graphs(r)[class]++
}

func (t *table) halve() {
	t.width /= 2
	var counts []int32
	for k, r := range t.rows {
		if t.covers(k.colour) {
			t.rows[k], counts = row{int32(len(counts)), r.degree}, append(counts, t.graphs(r)...)
		} else {
			delete(t.rows, k)
		}
	}
	t.counts = counts
}

// drain empties the table into use.
func (t *table) drain(ctx context.Context, use func([]tally)) error {
	type entry struct {
		key
		row
	}
	entries := make([]entry, 0, len(t.rows))
	for k, r := range t.rows {
		entries = append(entries, entry{k, r})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.pattern().compare(b.pattern()), int(b.times-a.times)) })
	var tallies []tally
	for i, e := range entries {
		tallies = append(tallies, tally{e.pattern(), e.times, int(e.degree), t.graphs(e.row)})
		if i+1 == len(entries) || entries[i+1].pattern() != e.pattern() {
			if err := ctx.Err(); err != nil {
				return err
			}
			use(tallies)
			tallies = tallies[:0]
		}
	}
	clear(t.rows)
	t.counts = t.counts[:0]
	return nil
}
