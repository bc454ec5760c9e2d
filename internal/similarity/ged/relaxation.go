package ged

// Gains in the tables are in fixed point. These limits keep them within an int16.
const (
	one           = 256
	maxDegree     = 24
	maxMultiplier = 32 * one
	forbidden     = -90 * one // the gain of a node at a place that is ruled out
)

// A relaxation is a Lagrangian relaxation of the pair (as Held and Karp, 1971,
// made of tours) that max-sum message passing solves exactly. It maps a
// spanning forest of q into g, and drops two rules:
//
//   - Several nodes of q may share a node of g, unless they have the same
//     neighbour in the forest and both keep their edges to it. Instead each loses
//     that node's multiplier, and every multiplier is added back once.
//   - The two ends of a chord, an edge outside the forest, choose their edges of
//     g apart. Each has a share of the gain of the edge that it chooses, as in
//     dual decomposition.
//
// A true mapping gains no less under these rules than under the real ones, so
// for any multipliers and shares the best relaxed gain limits the true gain.
type relaxation struct {
	*pair
	spanningForest // of q
	tables

	place []int32 // of each arc of g in a table
	hubs  []int32 // of g

	row      int32   // the length of a row
	message  []int32 // by arc of q: the table of what its tail gains by laying it on each arc of g
	gains    []int32 // by edge label: the table of its gains, or 0
	rowOf    []int32 // by node label: a row of its gains, or 0
	nodeRows int32   // the first of the rows of node gains, one for each node of q
	totals   int32   // the first of the rows of totals
	spare    int32   // table: takes the message of a root
	state    []int16 // the multipliers, node gains and shares: all that a search changes

	upward   []update // by node of q: the update to its parent
	value    []int32  // by node of q: what that update returned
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

// relaxationCost returns the work of one pass over the forest of a pair, and a
// limit on the bytes of its tables.
func relaxationCost(p *pair) (work, bytes int64) {
	row, table := shape(p.g)
	n, arcs := int64(p.q.nodes()), int64(len(p.q.arcs))
	work = n * int64(8+table/lanes+p.g.edges()/3)
	work += int64(p.g.hubArcs())*(2*arcs+3*n) + int64(p.q.hubArcs())*int64(2*len(p.g.arcs)+4*p.g.nodes())
	return work, 2 * ((arcs+arcs/2+3)*int64(table) + (2*n+1)*int64(row))
}

// reset makes r the relaxation of a pair under unit costs.
func (r *relaxation) reset(p *pair) {
	r.layOut(p)
	r.fillGains()
}

// layOut makes the tables for a pair, with no gains in them.
func (r *relaxation) layOut(p *pair) {
	r.pair = p
	r.span(p.q)
	r.placeArcs()
	q := r.q

	cells := layout(r.table) // after noMessage
	r.work, r.spare, r.totals = cells.take(r.table), cells.take(r.table), cells.take(int32(q.nodes())*r.row)
	r.message = resized(r.message, len(q.arcs))
	clear(r.gains)
	for i, a := range q.arcs {
		if !r.chord[i] {
			r.message[i] = cells.take(r.table)
		}
		for int(a.label) >= len(r.gains) {
			r.gains = append(r.gains, 0)
		}
		if r.gains[a.label] == 0 {
			r.gains[a.label] = cells.take(r.table)
		}
	}
	r.multiplier, r.nodeRows = cells.take(r.row), cells.take(int32(q.nodes())*r.row)
	for _, i := range r.chords {
		r.message[i], r.message[q.arcs[i].back] = cells.take(r.table), cells.take(r.table)
	}
	r.cells = zeroed(r.cells, int(cells))
	r.state = r.cells[r.multiplier:]

	r.upward, r.value = resized(r.upward, q.nodes()), resized(r.value, q.nodes())
	for u, i := range r.up {
		r.plan(&r.upward[u], int32(u), i, r.downFrom(int32(u)))
	}
	work, _ := relaxationCost(p)
	r.passWork = int(work)
	r.spend(int(cells)/32 + 8*(len(q.arcs)+len(r.g.arcs)))
}

// placeArcs gives each arc of g its place in a table.
func (r *relaxation) placeArcs() {
	g := r.g
	row, table := shape(g)
	r.row, r.table, r.blocks = int32(row), int32(table), int32(row/lanes)
	r.place, r.edges, r.hubs = resized(r.place, len(g.arcs)), r.edges[:0], r.hubs[:0]
	overflow := slots * r.row
	for v := range int32(g.nodes()) {
		place, gap := v/lanes*block+v%lanes, int32(lanes)
		if g.degree(v) > slots {
			place, gap, r.hubs = overflow, 1, append(r.hubs, v)
			overflow += g.degree(v)
		}
		for j := g.start[v]; j < g.start[v+1]; j++ {
			r.place[j] = place
			if back := g.arcs[j].back; back < j {
				r.edges = append(r.edges, edgeCells{place, r.place[back]})
			}
			place += gap
		}
	}
}

// splitChords shares the gains of each chord evenly between its ends.
func (r *relaxation) splitChords() {
	for _, i := range r.chords {
		a := r.q.arcs[i]
		gains, tail, head := r.tableAt(r.gains[a.label]), r.tableAt(r.message[i]), r.tableAt(r.message[a.back])
		for _, e := range r.edges {
			there, back := gains[e.there], gains[e.back]
			tail[e.there], tail[e.back] = there>>1, back>>1
			head[e.back], head[e.there] = there-there>>1, back-back>>1
		}
	}
}

// fillGains writes the unit gains of nodes and edges.
func (r *relaxation) fillGains() {
	for label, at := range r.gains {
		if at != 0 {
			table := r.cells[at:]
			for j, b := range r.g.arcs {
				table[r.place[j]] = int16(one * edgeGain(int32(label), b.label))
			}
		}
	}
	r.splitChords()
	r.rowOf = zeroed(r.rowOf, len(r.q.labelCount))
	for u, label := range r.q.label {
		at := r.nodeRows + int32(u)*r.row
		row := r.cells[at : at+r.row]
		if same := r.rowOf[label]; same != 0 {
			copy(row, r.cells[same:])
			continue
		}
		r.rowOf[label] = at
		for v, other := range r.g.label {
			row[v] = int16(one * nodeGain(label, other))
		}
		for v := r.g.nodes(); v < len(row); v++ {
			row[v] = forbidden
		}
	}
}

func (r *relaxation) tableAt(at int32) []int16 { return r.cells[at : at+r.table] }
func (r *relaxation) rowAt(at int32) []int16   { return r.cells[at:][:r.g.nodes()] }
func (r *relaxation) gainsOf(u int32) []int16  { return r.rowAt(r.nodeRows + u*r.row) }
func (r *relaxation) totalsOf(u int32) []int16 { return r.rowAt(r.totals + u*r.row) }

// plan makes s the update from u along its arc i, or with -1 that of a root.
// The other arcs of u are given.
func (r *relaxation) plan(s *update, u, i int32, others []int32) {
	*s = update{nodeGain: r.nodeRows + u*r.row, total: r.totals + u*r.row, out: r.spare}
	if i >= 0 {
		a := r.q.arcs[i]
		s.edgeGain, s.out = r.gains[a.label], r.message[a.back]
	}
	for k, other := range others[:min(len(others), len(s.in))] {
		s.in[k] = r.message[other]
	}
}

// apply carries out an update that was planned with the given other arcs.
func (r *relaxation) apply(s *update, others []int32) int32 {
	if len(others) <= len(s.in) && len(r.hubs) == 0 {
		return r.pass(s, lowest)
	}
	in := make([]int32, 0, maxDegree)
	for _, other := range others {
		in = append(in, r.message[other])
	}
	best, totals := int32(lowest), r.rowAt(s.total)
	slow := func(v int32) int32 {
		value, total := r.passHub(s, in, v, r.place[r.g.start[v]:r.g.start[v+1]])
		best = max(best, value)
		return total
	}
	if len(in) > len(s.in) {
		for v := range totals {
			totals[v] = int16(slow(int32(v)))
		}
		r.send(s, best)
		return best
	}
	r.hubTotals = r.hubTotals[:0]
	for _, v := range r.hubs {
		r.hubTotals = append(r.hubTotals, slow(v))
	}
	best = r.pass(s, best)
	for k, v := range r.hubs {
		totals[v] = int16(r.hubTotals[k])
	}
	return best
}

// solve sends messages from the leaves to the roots, and returns the best
// relaxed gain, in fixed point.
func (r *relaxation) solve() int {
	gain := 0
	for _, multiplier := range r.rowAt(r.multiplier) {
		gain += int(multiplier)
	}
	for k := len(r.order) - 1; k >= 0; k-- {
		u := r.order[k]
		r.value[u] = r.apply(&r.upward[u], r.downFrom(u))
		gain += int(r.value[u])
	}
	r.spend(r.passWork)
	return gain
}
