package ged

import (
	"encoding/binary"
	"slices"

	"example.com/simdb/internal/similarity/assignment"
)

// A starBound is the bound BRANCH (Blumenthal and Gamper, 2018): each node pays for itself and
// for half of each of its edges, and the nodes are assigned at least cost. It sees the prices of
// contexts and of single labels. Nodes with equal stars are merged, which leaves a small
// transportation problem however large the graphs are.
type starBound struct {
	rows, columns []starKind // of q and of g
	started, done bool
}

// A starKind is the nodes of a skeleton that have the same bundle, loops and arcs.
type starKind struct {
	number      int32 // the same in both graphs
	node, count int
}

// run raises the lower bound once, when the budget is enough.
func (b *starBound) run(p *weightedPair) {
	const mostCells = 1 << 18
	if b.done || p.finished() {
		return
	}
	if !b.started {
		numbers := map[string]int32{}
		b.rows, b.columns, b.started = p.starKinds(p.from, p.to, numbers), p.starKinds(p.to, p.from, numbers), true
	}
	cells := len(b.rows) * len(b.columns)
	if cells > mostCells || int64(cells)*workPerStar > p.left {
		return
	}
	t := transport{costs: make([]int, 0, cells), flow: make([]int, cells)}
	for _, column := range b.columns {
		t.demand = append(t.demand, column.count)
	}
	for i, row := range b.rows {
		t.supply = append(t.supply, row.count)
		for j, column := range b.columns {
			if t.costs = append(t.costs, p.starCost(int32(row.node), int32(column.node))); p.spent() {
				return
			}
			if row.number == column.number {
				t.send(i, j, min(t.supply[i], t.demand[j]))
			}
		}
	}
	p.raise((t.solve(&p.budget) + 1) / 2)
	b.done = !p.spent()
}

// starKinds returns those of s. Its extra node counts once for each node of the other graph.
func (p *weightedPair) starKinds(s, other *skeleton, numbers map[string]int32) (kinds []starKind) {
	places := map[int32]int32{}
	var labels []int32
	var key []byte
	for v := range s.nodes() {
		labels = append(labels[:0], s.label[v], s.loops[v])
		for _, a := range s.arcsOf(int32(v)) {
			labels = append(labels, a.label)
		}
		slices.Sort(labels[2:])
		key = key[:0]
		for _, label := range labels {
			key = binary.AppendUvarint(key, uint64(label))
		}
		number := intern(numbers, string(key))
		place := int(intern(places, number))
		if place == len(kinds) {
			kinds = append(kinds, starKind{number: number, node: v})
		}
		kinds[place].count++
	}
	kinds[len(kinds)-1].count = other.nodes() - 1
	p.spend(100*s.nodes() + 10*len(s.arcs))
	return kinds
}

const workPerStar = 300

// starCost returns twice the least that u at v pays, without their vectors. It is not to
// be trusted if the budget has ended.
func (p *weightedPair) starCost(u, v int32) int {
	twice := 2 * (p.from.price[u] + p.to.price[v] - p.gain(&p.nodes, p.from.label[u], p.to.label[v]) - p.edgeGain(p.from.loops[u], p.to.loops[v]))
	few, many := p.from.arcsOf(u), p.to.arcsOf(v)
	for _, a := range few {
		twice += p.edges.bundles[a.label].price(p.swapped)
	}
	for _, b := range many {
		twice += p.edges.bundles[b.label].price(!p.swapped)
	}
	gain := func(a, b arc) int { return p.edgeGain(a.label, b.label) }
	if len(few) > len(many) {
		few, many, gain = many, few, func(b, a arc) int { return p.edgeGain(a.label, b.label) }
	}
	if p.spend(workPerStar + 4*len(few)*len(few)*len(many)); p.spent() || len(few) == 0 {
		return twice
	}
	row := make([]int, len(many))
	partners, err := assignment.Best(p.ctx, len(few), len(many), func(i int) []int {
		for j, b := range many {
			row[j] = gain(few[i], b)
		}
		return row
	})
	p.cancelled = p.cancelled || err != nil
	for i, j := range partners {
		twice -= gain(few[i], many[j])
	}
	return twice
}
