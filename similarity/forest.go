package similarity

// Gains on the board are in fixed point. These limits keep them within an int16.
const (
	one       = 256
	maxDegree = 24
	maxPrice  = 32 * one
	banned    = -90 * one // the gain of a node at a place that is ruled out
)

// A forest relaxes the pair so that dynamic programming solves it. It maps a
// spanning forest of q into g, and drops two rules:
//
//   - Several nodes of q may share a node of g, unless they are at most two tree
//     edges apart. Instead each pays that node's price, and every price is
//     refunded once.
//   - The two ends of a chord, an edge outside the forest, choose their edges of
//     g apart. Each earns a share of the gain of the edge that it chooses.
//
// A true mapping gains no less under these rules than under the real ones, so
// for any prices and shares the best relaxed gain limits the true gain. This is
// Lagrangian relaxation (Held and Karp, 1971); the best prices reach the bound of
// the linear programme of D'Ascenzo et al. (VLDB 2025).
type forest struct {
	*pair
	board

	order  []int32 // the nodes of q, parents first, tree by tree
	up     []int32 // the arc from each node to its parent, or -1
	chords []int32 // one arc of each chord
	chord  []bool  // by arc of q
	place  []int32 // of each arc of g in a table
	hubs   []int32 // of g

	row      int32   // the length of a row
	message  []int32 // by arc of q: the table of what its tail gains by laying it on each arc of g
	gains    []int32 // by edge label: the table of its gains, or 0
	rowOf    []int32 // by node label: a row of its gains, or 0
	nodeRows int32   // the first of the rows of node gains, one for each node of q
	totals   int32   // the first of the rows of totals
	spare    int32   // table: takes the message of a root
	state    []int16 // the prices, node gains and shares: all that a search changes

	rise     []step  // by node of q: the step to its parent
	value    []int32 // by node of q: what that step returned
	passWork int

	in, hubTotals []int32 // scratch
}

// shape returns the lengths of a row and a table for g.
func shape(g *side) (row, table int) {
	row = (g.nodes() + lanes - 1) &^ (lanes - 1)
	hubArcs := 0
	if g.maxDegree > slots {
		hubArcs = slots * int(g.starCount[slots][anyEdge])
		for _, count := range g.starCount[slots:] {
			hubArcs += int(count[anyEdge])
		}
	}
	return row, slots*row + (hubArcs+lanes-1)&^(lanes-1)
}

// forestCost returns the work of one pass over the forest of a pair, and a
// limit on the bytes of its board.
func forestCost(p *pair) (work, bytes int64) {
	row, table := shape(p.g)
	_, own := shape(p.q)
	n, arcs := int64(p.q.nodes()), int64(len(p.q.arcs))
	hubArcsQ, hubArcsG := int64(own)-slots*((n+lanes-1)&^(lanes-1)), int64(table-slots*row)
	work = n*int64(8+table/16+p.g.edges()/3) + hubArcsG*(2*arcs+3*n) + hubArcsQ*int64(2*len(p.g.arcs)+4*p.g.nodes())
	return work, 2 * ((arcs+arcs/2+4)*int64(table) + (2*n+1)*int64(row))
}

// reset lays out the board for a pair.
func (f *forest) reset(p *pair) {
	f.pair = p
	f.span()
	f.placeArcs()
	q := f.q

	next := f.table // after noMessage
	take := func(cells int32) int32 {
		next += cells
		return next - cells
	}
	f.work, f.spare, f.totals = take(f.table), take(f.table), take(int32(q.nodes())*f.row)
	f.message = resized(f.message, len(q.arcs))
	clear(f.gains)
	for i, a := range q.arcs {
		if !f.chord[i] {
			f.message[i] = take(f.table)
		}
		for int(a.label) >= len(f.gains) {
			f.gains = append(f.gains, 0)
		}
		if f.gains[a.label] == 0 {
			f.gains[a.label] = take(f.table)
		}
	}
	f.price, f.nodeRows = take(f.row), take(int32(q.nodes())*f.row)
	for _, i := range f.chords {
		f.message[i], f.message[q.arcs[i].back] = take(f.table), take(f.table)
	}
	f.cells = zeroed(f.cells, int(next))
	f.state = f.cells[f.price:]

	f.fillGains()
	f.rise, f.value = resized(f.rise, q.nodes()), resized(f.value, q.nodes())
	for u, i := range f.up {
		f.plan(&f.rise[u], int32(u), i)
	}
	work, _ := forestCost(p)
	f.passWork = int(work)
	f.spend(int(next)/32 + 8*(len(q.arcs)+len(f.g.arcs)))
}

// span finds a breadth-first forest of q.
func (f *forest) span() {
	q := f.q
	const unseen = -2
	f.order, f.chords = f.order[:0], f.chords[:0]
	f.up, f.chord = resized(f.up, q.nodes()), zeroed(f.chord, len(q.arcs))
	first, rank := int32(0), int32(lowest)
	for u := range int32(q.nodes()) {
		f.up[u] = unseen
		if r := q.degree(u)%slots*64 - q.labelCount[q.label[u]]; r > rank {
			first, rank = u, r
		}
	}
	for root, next := first, int32(0); len(f.order) < q.nodes(); root, next = next, next+1 {
		if f.up[root] != unseen {
			continue
		}
		f.up[root], f.order = -1, append(f.order, root)
		for k := len(f.order) - 1; k < len(f.order); k++ {
			u := f.order[k]
			for i := q.start[u]; i < q.start[u+1]; i++ {
				if a := q.arcs[i]; f.up[a.to] == unseen {
					f.up[a.to], f.order = a.back, append(f.order, a.to)
				} else if i != f.up[u] && !f.chord[i] {
					f.chord[i], f.chord[a.back], f.chords = true, true, append(f.chords, i)
				}
			}
		}
	}
}

// placeArcs gives each arc of g its place in a table.
func (f *forest) placeArcs() {
	g := f.g
	row, table := shape(g)
	f.row, f.table, f.blocks = int32(row), int32(table), int32(row/lanes)
	f.place, f.flips, f.hubs = resized(f.place, len(g.arcs)), f.flips[:0], f.hubs[:0]
	overflow := slots * f.row
	for v := range int32(g.nodes()) {
		place, gap := v/lanes*block+v%lanes, int32(lanes)
		if g.degree(v) > slots {
			place, gap, f.hubs = overflow, 1, append(f.hubs, v)
			overflow += g.degree(v)
		}
		for j := g.start[v]; j < g.start[v+1]; j++ {
			f.place[j] = place
			if back := g.arcs[j].back; back < j {
				f.flips = append(f.flips, flip{place, f.place[back]})
			}
			place += gap
		}
	}
}

// fillGains writes the gains of nodes and edges, and splits those of chords evenly.
func (f *forest) fillGains() {
	for label, at := range f.gains {
		if at != 0 {
			table := f.cells[at:]
			for j, b := range f.g.arcs {
				table[f.place[j]] = int16(one * edgeGain(int32(label), b.label))
			}
		}
	}
	for _, i := range f.chords {
		a := f.q.arcs[i]
		gains, share := f.tableAt(f.gains[a.label]), f.tableAt(f.message[i])
		for _, e := range f.flips {
			half := gains[e.there] >> 1
			share[e.there], share[e.back] = half, half
		}
		copy(f.tableAt(f.message[a.back]), share)
	}
	f.rowOf = zeroed(f.rowOf, len(f.q.labelCount))
	for u, label := range f.q.label {
		at := f.nodeRows + int32(u)*f.row
		row := f.cells[at : at+f.row]
		if same := f.rowOf[label]; same != 0 {
			copy(row, f.cells[same:])
			continue
		}
		f.rowOf[label] = at
		for v, other := range f.g.label {
			row[v] = int16(one * nodeGain(label, other))
		}
		for v := f.g.nodes(); v < len(row); v++ {
			row[v] = banned
		}
	}
}

func (f *forest) tableAt(at int32) []int16 { return f.cells[at : at+f.table] }
func (f *forest) rowAt(at int32) []int16   { return f.cells[at:][:f.g.nodes()] }
func (f *forest) gainsOf(u int32) []int16  { return f.rowAt(f.nodeRows + u*f.row) }
func (f *forest) totalsOf(u int32) []int16 { return f.rowAt(f.totals + u*f.row) }

// plan makes s the step from u along its arc i, or with -1 the step of a root.
func (f *forest) plan(s *step, u, i int32) {
	*s = step{nodeGain: f.nodeRows + u*f.row, total: f.totals + u*f.row, out: f.spare}
	if i >= 0 {
		a := f.q.arcs[i]
		s.edgeGain, s.out = f.gains[a.label], f.message[a.back]
	}
	k := 0
	for other := f.q.start[u]; other < f.q.start[u+1] && k < len(s.in); other++ {
		if other != i {
			s.in[k] = f.message[other]
			k++
		}
	}
}

// take takes the step s, from u along its arc i.
func (f *forest) take(s *step, u, i int32) int32 {
	inputs := f.q.degree(u)
	if i >= 0 {
		inputs--
	}
	if inputs < slots && len(f.hubs) == 0 {
		return f.relay(s, lowest)
	}
	f.in = f.in[:0]
	for other := f.q.start[u]; other < f.q.start[u+1]; other++ {
		if other != i {
			f.in = append(f.in, f.message[other])
		}
	}
	best, totals := int32(lowest), f.totalsOf(u)
	slow := func(v int32) int32 {
		value, total := f.relayHub(s, f.in, v, f.place[f.g.start[v]:f.g.start[v+1]])
		best = max(best, value)
		return total
	}
	if inputs >= slots {
		for v := range totals {
			totals[v] = int16(slow(int32(v)))
		}
		f.send(s, best)
		return best
	}
	f.hubTotals = f.hubTotals[:0]
	for _, v := range f.hubs {
		f.hubTotals = append(f.hubTotals, slow(v))
	}
	best = f.relay(s, best)
	for k, v := range f.hubs {
		totals[v] = int16(f.hubTotals[k])
	}
	return best
}

// solve sends messages from the leaves to the roots, and returns the best
// relaxed gain, in fixed point.
func (f *forest) solve() int {
	gain := 0
	for _, price := range f.rowAt(f.price) {
		gain += int(price)
	}
	for k := len(f.order) - 1; k >= 0; k-- {
		u := f.order[k]
		f.value[u] = f.take(&f.rise[u], u, f.up[u])
		gain += int(f.value[u])
	}
	f.spend(f.passWork)
	return gain
}
