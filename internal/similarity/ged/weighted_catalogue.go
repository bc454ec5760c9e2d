package ged

import (
	"context"
	"encoding/binary"
	"slices"

	"example.com/simdb/internal/similarity/cost"
)

// A catalogue numbers the bundles of a pair, and knows what turning one into another
// gains. A bundle is one node; or all the edges between two nodes, as seen from one of
// them; or all the loops of a node. Number 0 is the empty bundle. The query's come
// next and are kept, so no number depends on earlier candidates.
type catalogue struct {
	prices   cost.Prices
	contexts int32
	cheapest int // of all edits from the query
	bundles  []bundle
	members  []member
	single   []int32          // by code: the number of the bundle of that alone, or 0
	several  map[string]int32 // the numbers of the other bundles, by their codes
	kept     int              // the number of bundles before the candidate's
	table    []int            // table[to*kept+from] is match(from, to); empty if that would be large

	ctx         context.Context
	work        int  // done since it was last collected
	interrupted bool // ctx has ended, and some gain was too low
	key         []byte
}

type bundle struct {
	extent         // in members
	delete, insert int
	key            string
}

// A member has a code that tells it from all that cost otherwise. An odd one is an
// edge that points to the node from which its bundle is seen.
type member struct {
	code int32
	kind cost.Kind
}

func newCatalogue(prices cost.Prices, labels *alphabet, cheapest int) catalogue {
	return catalogue{
		prices: prices, contexts: int32(prices.Contexts()), cheapest: cheapest, bundles: make([]bundle, 1),
		single: make([]int32, 2*labels.size()*prices.Contexts()), several: map[string]int32{},
	}
}

func (c *catalogue) member(number int32, label string, context uint8) member {
	return member{2 * (number*c.contexts + int32(context)), cost.Kind{Label: label, Context: context}}
}

// number returns that of a bundle, which it sorts.
func (c *catalogue) number(members ...member) int32 {
	if len(members) == 1 {
		number := &c.single[members[0].code]
		if *number == 0 {
			*number = c.add(members, "")
		}
		return *number
	}
	slices.SortFunc(members, func(a, b member) int {
		if a.code&1 != b.code&1 {
			return int(a.code&1 - b.code&1)
		}
		return int(a.code - b.code)
	})
	c.key = c.key[:0]
	for _, m := range members {
		c.key = binary.AppendUvarint(c.key, uint64(m.code))
	}
	number, known := c.several[string(c.key)]
	if !known {
		key := string(c.key)
		number = c.add(members, key)
		c.several[key] = number
	}
	return number
}

func (c *catalogue) add(members []member, key string) int32 {
	b := bundle{extent: extent{int32(len(c.members)), int32(len(c.members) + len(members))}, key: key}
	for _, m := range members {
		b.delete, b.insert = b.delete+c.prices.Delete(m.kind), b.insert+c.prices.Insert(m.kind)
	}
	c.bundles, c.members = append(c.bundles, b), append(c.members, members...)
	return int32(len(c.bundles) - 1)
}

// forget drops the bundles of the last candidate.
func (c *catalogue) forget() {
	for _, b := range c.bundles[c.kept:] {
		if b.key == "" {
			c.single[c.members[b.from].code] = 0
		} else {
			delete(c.several, b.key)
		}
	}
	c.bundles, c.members = c.bundles[:c.kept], c.members[:c.bundles[c.kept-1].to]
	c.table = c.table[:min(len(c.table), c.kept*c.kept)]
	if c.interrupted {
		c.table, c.interrupted = c.table[:0], false
	}
}

// tabulate fills the table, if it is small.
func (c *catalogue) tabulate() {
	const limit = 1 << 14
	size := c.kept * len(c.bundles)
	if size > limit {
		c.table = c.table[:0]
		return
	}
	for at := len(c.table); at < size; at++ {
		c.table = append(c.table, c.match(int32(at%c.kept), int32(at/c.kept)))
	}
	c.work = 0 // how much of the table was left depends on earlier calls
}

// match returns how much less it costs to turn a bundle of the query into another,
// than to delete the one and insert the other. For two single members it may be negative.
func (c *catalogue) match(from, to int32) (gain int) {
	a, b := c.members[c.bundles[from].from:c.bundles[from].to], c.members[c.bundles[to].from:c.bundles[to].to]
	c.work += 30 * (len(a) + len(b))
	switch {
	case from == 0 || to == 0:
		return 0
	case len(a) == 1 && len(b) == 1:
		if a[0].code&1 != b[0].code&1 {
			return 0
		}
		return c.bundles[from].delete + c.bundles[to].insert - c.prices.Substitute(a[0].kind, b[0].kind)
	}
	for direction := range int32(2) {
		x, y := kindsOf(a, direction), kindsOf(b, direction)
		partners, err := cost.Match(c.ctx, c.prices, x, y)
		c.interrupted = c.interrupted || err != nil
		for i, j := range partners {
			if j >= 0 {
				gain += cost.Saving(c.prices, x[i], y[j])
			}
		}
	}
	return gain
}

func kindsOf(members []member, direction int32) (kinds []cost.Kind) {
	for _, m := range members {
		if m.code&1 == direction {
			kinds = append(kinds, m.kind)
		}
	}
	return kinds
}

func (b *bundle) price(inserted bool) int {
	if inserted {
		return b.insert
	}
	return b.delete
}
