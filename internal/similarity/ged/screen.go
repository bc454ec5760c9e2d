package ged

import (
	"encoding/binary"

	"example.com/simdb/internal/graph/flat"
)

// A screen rules out most of a search's candidates before the solver has set up a
// pair. It takes the solver's first two steps, counting and one pass of the
// [relaxation], in a form that needs only the candidate's list of edges.
//
// The candidate's forest is mapped into the query, whichever is the smaller, so
// that every table but the multipliers is made once. A gain is a byte, so a
// vector holds 32 nodes. And the arcs of a node are filed by an [edgeColouring],
// so that turning all arcs round is a shuffle of bytes for each colour.
//
// That suits queries of low degree and moderate size, such as molecules. For any
// other the screen is off, as its zero value is.
type screen struct {
	byteTables
	nodes, edges int // of the query
	census       census
	features     []feature

	// Offsets in cells of the first of some rows or tables.
	nodeGains, edgeGains, shares int32 // by label
	messages                     int32 // by node of the candidate

	// Scratch. A mask of maxPacked keeps an index in range.
	ofLabel, stars [maxPacked + 1]packedStar
	updates        [maxPacked + 1]byteUpdate
}

const (
	byteOne  = 16          // a gain of 1
	byteBias = 4 * byteOne // is added to the gain of a node, and exceeds any multiplier
)

// A feature is one count of the query's census that is not 0.
type feature struct {
	row, class uint8
	count      int32
	nodes      [(maxPacked + 1) / byteLanes][byteLanes / 8]uint64 // a byte for each node, 1 if it is counted
}

// prepare turns the screen on, if it suits a query with the given number of edge labels.
func (s *screen) prepare(q *side, edgeLabels int) {
	if colouring := screenColouring(q); colouring != nil {
		s.layOut(q, colouring, int32(len(q.labelCount)), int32(edgeLabels))
		s.fillGains(q, colouring, int32(edgeLabels))
	}
}

// screenColouring returns a colouring of q, or nil if a screen does not suit it.
func screenColouring(q *side) edgeColouring {
	if q.nodes() == 0 || max(q.nodes(), q.edges()) > maxPacked || q.maxDegree > slots {
		return nil
	}
	return colourEdges(q)
}

// layOut makes the tables of a query, with room for the gains of so many labels.
func (s *screen) layOut(q *side, colouring edgeColouring, nodeLabels, edgeLabels int32) {
	s.nodes, s.edges, s.blocks = q.nodes(), q.edges(), int32(q.nodes()+byteLanes-1)/byteLanes
	row, table := s.row(), slots*s.row()
	cells := layout(table) // after noMessage
	s.work, s.shuffles, s.multiplier = cells.take(table), cells.take(2*s.blocks*table), cells.take(row)
	s.nodeGains, s.edgeGains, s.shares = cells.take(nodeLabels*row), cells.take(edgeLabels*table), cells.take(edgeLabels*table)
	s.messages, s.cells = int32(cells), make([]byte, cells)

	for i := range 2 * s.blocks * table {
		s.cells[s.shuffles+i] = noLane
	}
	for v := range int32(s.nodes) {
		for colour, i := range colouring[v] {
			if i >= 0 {
				to := q.arcs[i].to
				s.cells[s.shuffle(v, int32(colour), to/halfLanes)] = byte(to % halfLanes)
			}
		}
	}
	s.listFeatures(q)
}

func (s *screen) fillGains(q *side, colouring edgeColouring, edgeLabels int32) {
	row, table := s.row(), slots*s.row()
	for v := range int32(s.nodes) {
		for label := range int32(len(q.labelCount)) {
			s.cells[s.nodeGains+label*row+v] = byte(byteBias + byteOne*nodeGain(label, q.label[v]))
		}
		for colour, i := range colouring[v] {
			for label := int32(0); label < edgeLabels && i >= 0; label++ {
				gain, cell := byte(byteOne*edgeGain(label, q.arcs[i].label)), label*table+byteCell(v, int32(colour))
				s.cells[s.edgeGains+cell], s.cells[s.shares+cell] = gain, gain/2
			}
		}
	}
}

func (s *screen) listFeatures(q *side) {
	ofNode := make([]census, s.nodes)
	for v, label := range q.label {
		var edges packedStar
		for _, a := range q.arcsOf(int32(v)) {
			edges += packedEdge(a.label)
		}
		ofNode[v] = censusOf(packedLabel(label), edges)
		for row, counts := range ofNode[v] {
			s.census[row] += counts
		}
	}
	for row, counts := range s.census {
		for class := range uint8(len(star{})) {
			if counts.at(class) == 0 {
				continue
			}
			f := feature{row: uint8(row), class: class, count: int32(counts.at(class))}
			for v := range ofNode {
				f.nodes[v/byteLanes][v%byteLanes/8] |= uint64(ofNode[v][row].at(class)) << (v % 8 * 8)
			}
			s.features = append(s.features, f)
		}
	}
}

// bound returns a cost that the distance to g is not below, or 0 if it cannot
// tell. It stops once that has reached below. The labels of g have the given numbers.
func (s *screen) bound(g *flat.Graph, nodeLabels, edgeLabels []int32, below int) int {
	n := len(g.Nodes)
	ceiling := max(s.nodes, n) + s.edges + len(g.Edges)
	if s.nodes == 0 || below > ceiling || max(n, len(nodeLabels), len(edgeLabels)) > maxPacked {
		return 0
	}
	census := s.count(g, nodeLabels, edgeLabels)
	lower := ceiling - s.census.commonGain(&census)
	if lower >= below {
		return lower
	}
	floor := int32(0)
	if n > s.nodes {
		floor = byteBias // a node may be left out
	}
	gain := s.setMultipliers(&census) + s.plan(g, nodeLabels, edgeLabels)
	gain += s.sweep(s.updates[:n], floor) - byteBias*int32(n)
	return max(lower, ceiling-int(gain/byteOne))
}

func (s *screen) count(g *flat.Graph, nodeLabels, edgeLabels []int32) census {
	for i, label := range edgeLabels {
		s.ofLabel[i] = packedEdge(label)
	}
	clear(s.stars[:len(g.Nodes)])
	for _, e := range g.Edges {
		edge := s.ofLabel[e.Label&maxPacked]
		s.stars[e.U&maxPacked] += edge
		s.stars[e.V&maxPacked] += edge
	}
	for i, label := range nodeLabels {
		s.ofLabel[i] = packedLabel(label)
	}
	var n0, n1, n2, n3, labels packedStar // the sum of censusOf, in registers
	for v, label := range g.Nodes {
		edges := s.stars[v&maxPacked]
		n0, n1, n2, n3 = n0+edges.above(0), n1+edges.above(eachClass), n2+edges.above(2*eachClass), n3+edges.above(3*eachClass)
		labels += s.ofLabel[label&maxPacked]
	}
	return census{n0, n1, n2, n3, labels}
}

// setMultipliers is [dual.initMultipliers] for a candidate with the given census.
// It returns their sum.
func (s *screen) setMultipliers(other *census) (sum int32) {
	var weights census
	for row, counts := range s.census {
		scarce, even := packedStar(scarceEnd*byteOne/one), packedStar(evenEnd*byteOne/one)
		if row == labelRow {
			scarce, even = scarceLabel*byteOne/one, evenLabel*byteOne/one
		}
		weights[row] = other[row].above(counts)*(scarce-even) + (counts.above(other[row])^eachClass)*even
	}
	for block := range s.blocks {
		var a, b, c, d uint64
		sum = 0
		for i := range s.features {
			f := &s.features[i]
			weight, nodes := uint64(weights[f.row].at(f.class)), &f.nodes[block]
			a, b, c, d = a+weight*nodes[0], b+weight*nodes[1], c+weight*nodes[2], d+weight*nodes[3]
			sum += int32(weight) * f.count
		}
		for i, word := range [...]uint64{a, b, c, d} {
			binary.LittleEndian.PutUint64(s.cells[int(s.multiplier+block*byteLanes)+8*i:], word)
		}
	}
	return sum
}

// plan makes the update of each node of g. The parent of a node is its first
// neighbour, if that comes before it. An update has room for three messages, and
// plan returns the most that any others could add.
func (s *screen) plan(g *flat.Graph, nodeLabels, edgeLabels []int32) (gain int32) {
	row, table := s.row(), slots*s.row()
	s.reserveMessages(len(g.Nodes))
	for v, label := range g.Nodes {
		u := &s.updates[v&maxPacked]
		*u = byteUpdate{}
		u.nodeGain, u.out = s.nodeGains+nodeLabels[label]*row, s.messages+int32(v)*table
	}
	receive := func(u *byteUpdate, message, most int32) {
		if u.received < uint32(len(u.in)) {
			u.in[u.received] = message
			u.received++
		} else {
			gain += most
		}
	}
	for _, e := range g.Edges {
		u, v, at := &s.updates[e.U&maxPacked], &s.updates[e.V&maxPacked], edgeLabels[e.Label]*table
		if v.edgeGain == noMessage {
			v.edgeGain = s.edgeGains + at
			receive(u, v.out, 2*byteOne)
		} else {
			receive(u, s.shares+at, byteOne)
			receive(v, s.shares+at, byteOne)
		}
	}
	return gain
}

func (s *screen) reserveMessages(nodes int) {
	if more := int(s.messages+int32(nodes)*slots*s.row()) - len(s.cells); more > 0 {
		s.cells = append(s.cells, make([]byte, more)...)
	}
}
