package ged

import (
	"math/bits"
	"slices"
)

// beamTables hold the gains of a pair in rows with a cell for each node of g. The first row is zero.
type beamTables struct {
	scoring
	places    int32   // the nodes of g, but for nowhere
	pitch     int32   // the length of a row
	nodeRows  int32   // one for each node of q
	edgeRows  []int32 // by label of an arc of q, one for each place of its head: what it gains by the place of its tail
	lossRows  int32   // one for each node of g, with the loss of an anchored edge at its neighbours
	wedgeRows int32   // one for each node of g, with the worth of a wedge that ends there

	nodeGains []int // scratch
}

// gains are those of a pair under any costs.
type gains interface {
	nodeGain(u, v int32) int
	edgeGain(a, b int32) int
}

// unitGains are those of [pair].
type unitGains struct{ *pair }

func (p unitGains) nodeGain(u, v int32) int { return int(nodeGain(p.q.label[u], p.g.label[v])) }
func (p unitGains) edgeGain(a, b int32) int { return int(edgeGain(a, b)) }

// beamCells returns a limit on the cells of the tables of a pair.
func beamCells(p *pair) int64 {
	labels := int32(0)
	for _, a := range p.q.arcs {
		labels = max(labels, a.label)
	}
	m := int64(p.g.nodes())
	return (m + lanes) * (1 + int64(p.q.nodes()) + m*int64(3+labels))
}

// fill makes the tables of a pair. The most that an edge can gain becomes keptEdge.
func (t *beamTables) fill(p *pair, gains gains) {
	q, g := p.q, p.g
	if t.places = int32(g.nodes()); p.nowhere >= 0 {
		t.places = p.nowhere
	}
	t.pitch = (t.places + lanes - 1) / lanes * lanes
	cells, square := layout(t.pitch), t.places*t.pitch
	t.nodeRows, t.lossRows, t.wedgeRows = cells.take(int32(q.nodes())*t.pitch), cells.take(square), cells.take(square)
	t.edgeRows = t.edgeRows[:0]
	most := 1
	for _, a := range q.arcs {
		for int(a.label) >= len(t.edgeRows) {
			t.edgeRows = append(t.edgeRows, 0)
		}
		if t.edgeRows[a.label] == 0 {
			t.edgeRows[a.label] = cells.take(square)
			for _, b := range g.arcs {
				most = max(most, gains.edgeGain(a.label, b.label))
			}
			p.spend(4 * len(g.arcs))
		}
	}
	t.cells = zeroed(t.cells, int(cells))

	// Gains are shifted down first if they are so large that a product might overflow.
	shift := max(bits.Len(uint(most))-16, 0)
	edge := most >> shift
	scale := keptEdge << 32 / edge
	scaled := func(gain, mostEdges int) int16 { return int16((min(gain>>shift, mostEdges*edge)*scale + 1<<31) >> 32) }
	for v := range t.places {
		for _, b := range g.arcsOf(v) {
			t.cells[t.lossRows+v*t.pitch+b.to] = -anchoredEdge
			for _, c := range g.arcsOf(b.to) {
				wedge := &t.cells[t.wedgeRows+v*t.pitch+c.to]
				*wedge = min(*wedge+openWedge, 2*openWedge)
			}
			for label, rows := range t.edgeRows {
				if rows != 0 {
					t.cells[rows+b.to*t.pitch+v] = scaled(gains.edgeGain(int32(label), b.label), 1)
				}
			}
		}
		p.spend(int(g.degree(v) * g.degree(v)))
	}

	// Every node is placed, so all that matters is how far it falls short of its best place.
	const greatestShortfall = 16 // edges
	t.nodeGains = resized(t.nodeGains, int(t.places))
	for u := range int32(q.nodes()) {
		for v := range t.places {
			t.nodeGains[v] = gains.nodeGain(u, v)
		}
		best, row := slices.Max(t.nodeGains), t.cells[t.nodeRows+u*t.pitch:]
		for v, gain := range t.nodeGains {
			row[v] = -scaled(best-gain, greatestShortfall)
		}
	}
	p.spend(int(cells)/32 + 2*q.nodes()*g.nodes())
}

// maskPlaces is the most places that one call of score covers.
const maskPlaces = 64

// A scoring is the memory of the beam's inner loop.
type scoring struct {
	cells  []int16
	terms  []int32 // the rows to add
	scores [maskPlaces]int16

	base, floor int16
	later       int16 // the edges from the node to later ones
	free        int16 // the worth of an edge between free places
}

// scorePortable writes the scores of the places that start at from and have the given
// rooms, which are whole blocks. It returns a bit for each that is free and reaches the floor.
func (s *scoring) scorePortable(rooms []byte, from int32) (passed uint64) {
	for i, room := range rooms {
		if room >= taken {
			continue
		}
		score := s.base + anchoredEdge*min(int16(room), s.later) - s.free*int16(room)
		for _, row := range s.terms {
			score += s.cells[row+from+int32(i)]
		}
		if s.scores[i] = score; score >= s.floor {
			passed |= 1 << i
		}
	}
	return passed
}
