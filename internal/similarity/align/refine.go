package align

import (
	"math/bits"
	"slices"
)

// A colouring is colour refinement of the free nodes of both graphs at once, in which
// each matched pair is individualised. It keeps the whole tree of cells, so that the
// smallest cell that holds two nodes says how alike their surroundings are.
//
// It tolerates edits. Where plain refinement would give a node a colour that the
// other graph lacks, the node stays behind with the others like it, most likely with
// its counterpart. Their neighbours then see no difference, and it spreads no further.
type colouring struct {
	cells  []cell      // a parent before its children
	cellOf []int32     // by node: its smallest cell, or a negative name of its pair
	order  [2][]uint64 // by side: the free nodes, cell by cell, each below its last signature

	active, next []int32 // the cells that may yet split
	behind       [2][]uint64
}

type cell struct {
	parent   int32
	from, to [2]int32 // in order
	rounds   int32    // in which all its nodes had one signature
	evidence int32    // that two of its nodes belong together
}

const (
	uniqueEvidence = 100 // of a cell with one node of each graph; a cell with all has none
	roundEvidence  = 8
	mostRounds     = 24
	confirmations  = 4 // the rounds after which a pair alone in its cell is left in peace
)

func (c *cell) size(side int) int32 { return c.to[side] - c.from[side] }

func (c *colouring) members(at int32, side int) []uint64 {
	return c.order[side][c.cells[at].from[side]:c.cells[at].to[side]]
}

// evidence returns that of the smallest cell with both u and v.
func (c *colouring) evidence(u, v int32) int32 {
	x, y := c.cellOf[u], c.cellOf[v]
	for x != y {
		x, y = c.cells[max(x, y)].parent, min(x, y)
	}
	return c.cells[x].evidence
}

// coarse reports whether most nodes of the first graph have one colour.
func (c *colouring) coarse() bool {
	keys := c.order[0] // so the middle one has it
	return len(keys) > 0 && 2*int(c.cells[c.cellOf[int32(keys[len(keys)/2])]].size(0)) > len(keys)
}

// refine colours the nodes that have no mate. It tells links apart by the lengths of
// their cycles too, if there are any, up to the longest.
func (c *colouring) refine(g *union, mate []int32, cycles []uint8, longest uint8, b *budget) {
	c.cellOf, c.order[0], c.order[1] = resized(c.cellOf, len(mate)), c.order[0][:0], c.order[1][:0]
	for v := range g.nodes() {
		if c.cellOf[v] = -1 - min(v, mate[v]); mate[v] < 0 {
			side := g.side(v)
			c.cellOf[v], c.order[side] = 0, append(c.order[side], uint64(hash(g.label[v], int32(g.loops[v])))<<32|uint64(v))
		}
	}
	b.spend(2 * len(mate))
	c.cells = append(c.cells[:0], cell{to: [2]int32{int32(len(c.order[0])), int32(len(c.order[1]))}})
	if c.active = c.active[:0]; len(c.order[0]) > 0 && len(c.order[1]) > 0 {
		c.active = append(c.active, 0)
	}
	for round := 0; round < mostRounds && len(c.active) > 0 && !b.cancelled; round++ {
		if round > 0 {
			c.sign(g, cycles, longest, b)
		}
		before := len(c.cells)
		c.next = c.next[:0]
		for _, at := range c.active {
			if !b.cancelled {
				c.split(at, b)
			}
		}
		if c.active, c.next = c.next, c.active; round > 0 && len(c.cells) == before {
			break
		}
	}
	all := log(int32(max(len(c.order[0]), len(c.order[1]), 2)))
	for i := range c.cells {
		x := &c.cells[i]
		x.evidence = uniqueEvidence*(all-log(max(x.size(0), x.size(1), 1)))/all + roundEvidence*x.rounds
	}
	b.spend(5 * len(c.cells))
}

// log returns about 16 times the binary logarithm of a positive number.
func log(n int32) int32 {
	whole := bits.Len32(uint32(n)) - 1
	return int32(whole<<4) + int32(int64(n)<<4>>whole&15)
}

// sign gives each node of an active cell a hash of the cells of its neighbours.
func (c *colouring) sign(g *union, cycles []uint8, longest uint8, b *budget) {
	for _, at := range c.active {
		work := 0
		for side := range 2 {
			members := c.members(at, side)
			for i, key := range members {
				v, sum := int32(key), uint32(0)
				for j := g.start[v]; j < g.start[v+1]; j++ {
					l := g.links[j]
					if cycles != nil && cycles[j] <= longest {
						l.kind ^= kind(cycles[j]) << 24
					}
					sum += hash(c.cellOf[l.to], int32(l.kind))
				}
				members[i] = uint64(sum)<<32 | uint64(v)
				work += 6 + 3*int(g.degree(v))
			}
		}
		if b.spend(work); b.cancelled {
			return
		}
	}
}

// split makes a cell for each signature that both graphs have in the given one, and
// one for the nodes that are left.
func (c *colouring) split(at int32, b *budget) {
	whole := c.cells[at]
	lists := [2][]uint64{c.members(at, 0), c.members(at, 1)}
	for _, list := range lists {
		slices.Sort(list)
		b.spend(10 + 4*len(list)*bits.Len(uint(len(list))))
	}
	alone := len(lists[0]) == 1 && len(lists[1]) == 1
	if lists[0][0]>>32 == lists[1][0]>>32 && run(lists[0]) == len(lists[0]) && run(lists[1]) == len(lists[1]) {
		if alone || whole.rounds < confirmations {
			c.cells[at].rounds++
		}
		if !alone || whole.rounds < c.cells[whole.parent].rounds+confirmations {
			c.next = append(c.next, at)
		}
		return
	}

	end := whole.from
	child := func(rounds int32, members [2][]uint64) {
		x := cell{parent: at, from: end, rounds: rounds}
		for side, list := range members {
			for _, key := range list {
				c.cellOf[int32(key)], c.order[side][end[side]] = int32(len(c.cells)), key
				end[side]++
			}
		}
		if x.to = end; x.size(0) > 0 && x.size(1) > 0 {
			c.next = append(c.next, int32(len(c.cells)))
		}
		c.cells = append(c.cells, x)
	}
	behind := [2][]uint64{c.behind[0][:0], c.behind[1][:0]}
	for len(lists[0]) > 0 && len(lists[1]) > 0 {
		if x, y := lists[0][0]>>32, lists[1][0]>>32; x < y {
			behind[0], lists[0] = append(behind[0], lists[0][0]), lists[0][1:]
		} else if y < x {
			behind[1], lists[1] = append(behind[1], lists[1][0]), lists[1][1:]
		} else {
			i, j := run(lists[0]), run(lists[1])
			child(whole.rounds+1, [2][]uint64{lists[0][:i], lists[1][:j]})
			lists[0], lists[1] = lists[0][i:], lists[1][j:]
		}
	}
	c.behind = [2][]uint64{append(behind[0], lists[0]...), append(behind[1], lists[1]...)}
	switch {
	case end == whole.from: // nothing is shared, though it may be once the neighbours have been told apart
		if !alone {
			c.next = append(c.next, at)
		}
	case end != whole.to:
		child(whole.rounds, c.behind)
	}
}
