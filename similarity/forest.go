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
//   - Several nodes of q may share a node of g, unless they have the same
//     neighbour in the forest and both keep their edges to it. Instead each pays
//     that node's price, and every price is refunded once.
//   - The two ends of a chord, an edge outside the forest, choose their edges of
//     g apart. Each earns a share of the gain of the edge that it chooses.
//
// A true mapping gains no less under these rules than under the real ones, so
// for any prices and shares the best relaxed gain limits the true gain. This is
// Lagrangian relaxation, as Held and Karp (1971) used it for tours.
type forest struct {
	*pair
	spanning // of q
	board

	place []int32 // of each arc of g in a table
	hubs  []int32 // of g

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

	hubTotals []int32 // scratch
}

// hubArcs returns the number of arcs that leave hubs.
func (s *side) hubArcs() int {
	if s.maxDegree <= slots {
		return 0
	}
	arcs := slots * s.starCount[slots][anyEdge]
	for _, count := range s.starCount[slots:] {
		arcs += count[anyEdge]
	}
	return int(arcs)
}

// shape returns the lengths of a row and a table for g.
func shape(g *side) (row, table int) {
	whole := func(cells int) int { return (cells + lanes - 1) / lanes * lanes }
	return whole(g.nodes()), slots*whole(g.nodes()) + whole(g.hubArcs())
}

// forestCost returns the work of one pass over the forest of a pair, and a
// limit on the bytes of its board.
func forestCost(p *pair) (work, bytes int64) {
	row, table := shape(p.g)
	n, arcs := int64(p.q.nodes()), int64(len(p.q.arcs))
	work = n * int64(8+table/lanes+p.g.edges()/3)
	work += int64(p.g.hubArcs())*(2*arcs+3*n) + int64(p.q.hubArcs())*int64(2*len(p.g.arcs)+4*p.g.nodes())
	return work, 2 * ((arcs+arcs/2+3)*int64(table) + (2*n+1)*int64(row))
}

// reset lays out the board for a pair.
func (f *forest) reset(p *pair) {
	f.pair = p
	f.span(p.q)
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
		f.plan(&f.rise[u], int32(u), i, f.downFrom(int32(u)))
	}
	work, _ := forestCost(p)
	f.passWork = int(work)
	f.spend(int(next)/32 + 8*(len(q.arcs)+len(f.g.arcs)))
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
// The other arcs of u are given.
func (f *forest) plan(s *step, u, i int32, others []int32) {
	*s = step{nodeGain: f.nodeRows + u*f.row, total: f.totals + u*f.row, out: f.spare}
	if i >= 0 {
		a := f.q.arcs[i]
		s.edgeGain, s.out = f.gains[a.label], f.message[a.back]
	}
	for k, other := range others[:min(len(others), len(s.in))] {
		s.in[k] = f.message[other]
	}
}

// take takes a step that was planned with the given other arcs.
func (f *forest) take(s *step, others []int32) int32 {
	if len(others) <= len(s.in) && len(f.hubs) == 0 {
		return f.relay(s, lowest)
	}
	in := make([]int32, 0, maxDegree)
	for _, other := range others {
		in = append(in, f.message[other])
	}
	best, totals := int32(lowest), f.rowAt(s.total)
	slow := func(v int32) int32 {
		value, total := f.relayHub(s, in, v, f.place[f.g.start[v]:f.g.start[v+1]])
		best = max(best, value)
		return total
	}
	if len(in) > len(s.in) {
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
		f.value[u] = f.take(&f.rise[u], f.downFrom(u))
		gain += int(f.value[u])
	}
	f.spend(f.passWork)
	return gain
}
