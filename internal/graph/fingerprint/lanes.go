package fingerprint

import (
	"encoding/binary"
	"slices"

	"example.com/simdb/internal/graph/flat"
)

// lanes is the memory of findInLanes.
//
// The loops of findTrees are too short for a processor to predict. But if no node has more
// than four edges, the list that each runs over fits into the 16-bit lanes of a word, and
// sums of four features do not carry. So one addition makes the features of a whole loop, the
// word is stored whole, and the end of the output moves on by as many lanes as were real.
type lanes struct {
	sites    []site
	sides    [][2]side
	branches []branches // of each node in turn, for each of its four arcs
	pairs    []byte     // lanes of two arcs of one node: the place of the later in branches<<2 | that of the earlier at the node
}

// A site has the outer hashes of the steps from a node, and the sums of two of those.
type site struct {
	steps, sums uint64
	degree      uint
}

// A side is an edge as seen from one end.
type side struct {
	inner Feature
	place uint8 // among the arcs of that end
}

// branches has the hashes of the walks of two edges that start with one arc.
type branches struct {
	hashes uint64
	count  uint
}

const (
	everyLane    = 0x0001_0001_0001_0001
	maxLaneNodes = 180 // few enough that the features are never too many
	pairsPerNode = 6   // of arcs, at most
)

func lowLanes(n uint) uint64 { return 1<<(16*n&63) - 1 }

// findInLanes is findTrees for a small graph without loops, whose degrees are at most four.
// It reports whether g is such.
func (f *finder) findInLanes(g *flat.Graph) bool {
	n, word := len(g.Nodes), binary.LittleEndian
	if n > maxLaneNodes || len(g.Edges) > 2*n {
		return false
	}
	const perNode = 2*(1+9) + pairsPerNode*(1+9) + 4 // at most: for its share of edges, for its pairs, and stars
	at := uint(len(f.list))
	out := slices.Grow(f.list, 2*perNode*n+24)[:len(f.list)+2*perNode*n+24]
	f.sites, f.sides = append(f.sites[:0], make([]site, n)...), slices.Grow(f.sides[:0], len(g.Edges))[:len(g.Edges)]
	f.branches, f.pairs = slices.Grow(f.branches[:0], 4*n)[:4*n], slices.Grow(f.pairs[:0], 2*pairsPerNode*n+8)[:2*pairsPerNode*n+8]
	sites, sides, all, pairs, paired := f.sites, f.sides, f.branches, f.pairs, uint(0)

	link := func(v int32, s step) side {
		site := &sites[v]
		d, h := site.degree, uint64(s.outer)*everyLane
		sums, before := (site.steps+h)&lowLanes(d), d*(d-1)/2
		word.PutUint64(out[at:], sums+uint64(kindPath2)*everyLane)
		word.PutUint64(out[at+2*d:], site.sums+h+uint64(kindStar)*everyLane)
		word.PutUint64(pairs[paired:], uint64(16*uint(v)+4*d)*everyLane+0x0003_0002_0001_0000)
		at, paired = at+2*(d+before), paired+2*d
		site.steps, site.sums, site.degree = site.steps|uint64(s.outer)<<(16*d&63), site.sums|sums<<(16*before&63), d+1
		return side{s.inner, uint8(d)}
	}
	for i, e := range g.Edges {
		if e.U == e.V || sites[e.U].degree|sites[e.V].degree >= 4 {
			return false
		}
		forth, back := f.steps(g, e)
		word.PutUint16(out[at:], uint16(kindEdge+forth.outer+back.outer))
		at += 2
		sides[i][0] = link(e.U, forth)
		sides[i][1] = link(e.V, back)
	}
	for i, e := range g.Edges {
		u, v := sides[i][0], sides[i][1]
		a, b := sites[e.V].beyond(u.inner, v.place), sites[e.U].beyond(v.inner, u.place)
		all[4*int(e.U)+int(u.place)], all[4*int(e.V)+int(v.place)] = a, b
		at += cross((*[24]byte)(out[at:]), kindPath3, a, b)
	}
	for pairs = pairs[:paired]; len(pairs) >= 2; pairs = pairs[2:] {
		pair := word.Uint16(pairs)
		at += cross((*[24]byte)(out[at:]), kindPath4, all[pair>>2], all[pair>>2&^3|pair&3])
	}
	f.list = out[:at]
	return true
}

// beyond returns the branches of a step that arrives at s by its arc at a place.
func (s *site) beyond(inner Feature, place uint8) branches {
	low := lowLanes(uint(place))
	return branches{(s.steps&low | s.steps>>16&^low) ^ uint64(inner)*everyLane, s.degree - 1}
}

// cross writes the feature of each two branches from a and b, and returns their bytes.
func cross(out *[24]byte, kind Feature, a, b branches) uint {
	sums, row := b.hashes+uint64(kind)*everyLane, 2*(b.count&3)
	binary.LittleEndian.PutUint64(out[:], sums+a.hashes&featureMask*everyLane)
	binary.LittleEndian.PutUint64(out[row:], sums+a.hashes>>16&featureMask*everyLane)
	binary.LittleEndian.PutUint64(out[2*row:], sums+a.hashes>>32&featureMask*everyLane)
	return a.count * row
}
