package ged

import (
	"encoding/binary"
	"slices"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
)

// A weightedScreen is the [screen] under any costs. It leaves out loops and vectors,
// takes parallel edges one by one, and lowers the prices until the gains fit in bytes.
// The gains of a kind of node or edge are worked out when it is first met.
type weightedScreen struct {
	screen
	query     *weightedQuery
	q         side    // with labels for labels, as the census needs
	arcs      []int32 // by arc of q: twice the index of its edge, plus 1 if it is seen from V
	colouring edgeColouring

	scale        scale
	top          int   // the cells of the price of the query
	bias, widest int32 // as byteBias; and the greatest gain of an edge
	worths       []worth
	plainWorth   byteRow // of each node of the query, whatever its label

	nodeKinds, edgeKinds kindCache
	numbers              [2][maxPacked + 1]int32 // scratch
}

// A byteRow has a byte for each node of the query.
type byteRow struct {
	words [(maxPacked + 1) / 8]uint64
	sum   int32
}

func (r *byteRow) add(v int32, x int) {
	r.words[v/8] += uint64(x) << (v % 8 * 8)
	r.sum += int32(x)
}

// A worth is what a feature adds to the multipliers if it is even, and if it is scarce.
type worth [2]byteRow

// A kindCache knows where the gains of the kinds that have been met are.
type kindCache struct {
	prices   cost.Prices
	contexts int32
	dearest  int      // no insertion is counted as more
	loss     int      // in cells; no gain is counted as further below 0
	entries  []cached // by label and context
	used     int32
}

// A cached kind has the offset of its gains, which is 0 until it is met, and the cells of its price.
type cached struct{ at, insert int32 }

// cachedKinds is the most that a cache holds. When it is full it starts afresh.
const cachedKinds = 48

func (s *weightedScreen) prepare(q *weightedQuery, g *reading) {
	if max(len(g.Nodes), len(g.Edges)) > maxPacked {
		return
	}
	var edges []flat.Edge
	var forward, backward, labels []int32
	for i, e := range g.Edges {
		forward, backward, labels = append(forward, int32(2*i)), append(backward, int32(2*i+1)), append(labels, g.edgeLabels[e.Label])
		if e.U != e.V {
			edges = append(edges, flat.Edge{U: e.U, V: e.V, Label: int32(i)})
		}
	}
	for _, label := range g.Nodes {
		s.q.label = append(s.q.label, g.nodeLabels[label])
	}
	s.q.link(edges, forward, backward)
	for _, a := range s.q.arcs {
		s.arcs = append(s.arcs, a.label)
	}
	s.q.link(edges, labels, labels)
	if s.colouring = screenColouring(&s.q); s.colouring == nil {
		return
	}
	s.query = q
	s.layOut(&s.q, s.colouring, cachedKinds, 2*cachedKinds)

	// A cell holds the bias, a node and four edges. The bias is the greatest loss, and
	// room for a multiplier: a node and a third of four edges.
	node, edge := s.nodeKinds.prepare(q.model.Nodes, &q.nodes), s.edgeKinds.prepare(q.model.Edges, &q.edges)
	loss := min(deepestLoss(q.model.Nodes, q.nodes.kinds), 2*edge)
	s.scale = newScale(loss+2*node+4*edge+(4*edge*scarceEnd+one-1)/one, 255, cost.Dearest*8*maxPacked)
	s.nodeKinds.loss = s.scale.cells(loss)
	s.widest, s.bias = int32(s.scale.cells(edge)), int32(s.nodeKinds.loss+s.scale.cells(node+4*edge*scarceEnd/one))
	for _, kind := range q.nodes.kinds {
		s.top += s.scale.cells(q.model.Nodes.Delete(kind))
	}
	for _, e := range edges {
		s.top += s.scale.cells(q.model.Edges.Delete(q.edges.kinds[e.Label]))
	}
	s.weighFeatures()
}

// deepestLoss returns the most by which substituting one of some kinds for another
// exceeds a deletion and an insertion. A node may pay that to keep its edges.
func deepestLoss(p cost.Prices, kinds []cost.Kind) (loss int) {
	for i, from := range kinds {
		if slices.Index(kinds, from) == i {
			for _, to := range kinds {
				loss = max(loss, -cost.Saving(p, from, to))
			}
		}
	}
	return loss
}

// prepare returns the greatest gain.
func (c *kindCache) prepare(prices cost.Prices, e *elements) int {
	*c = kindCache{prices: prices, contexts: int32(prices.Contexts()), dearest: e.inserting}
	c.entries = make([]cached, e.labels.size()*prices.Contexts())
	deletion := 0
	for _, kind := range e.kinds {
		c.dearest, deletion = max(c.dearest, prices.Insert(kind)), max(deletion, prices.Delete(kind))
	}
	return deletion + c.dearest
}

func (c *kindCache) insert(s scale, kind cost.Kind) int {
	return s.cells(min(c.prices.Insert(kind), c.dearest))
}

func (c *kindCache) gain(s scale, from, to cost.Kind) int {
	return max(s.cells(c.prices.Delete(from))+c.insert(s, to)-s.cells(c.prices.Substitute(from, to)), -c.loss)
}

// split divides what one of the query's kinds gains on its like into two: what it would
// gain on one with another label, on average, and what its label adds to that.
func (c *kindCache) split(s scale, from cost.Kind, kinds []cost.Kind) (plain, label int) {
	whole, sum, others := c.gain(s, from, from), 0, 0
	for _, to := range kinds {
		if to.Label != from.Label {
			sum, others = sum+min(c.gain(s, from, cost.Kind{Label: to.Label, Context: from.Context}), whole), others+1
		}
	}
	if others == 0 {
		return whole, 0
	}
	return max(sum/others, 0), whole - sum/others
}

// weighFeatures prepares [weightedRelaxation.initMultipliers] for the features of the census.
func (s *weightedScreen) weighFeatures() {
	nodes, edges := s.query.nodes.kinds, s.query.edges.kinds
	var index [len(census{})][len(star{})]int
	for i, f := range s.features {
		index[f.row][f.class] = i
	}
	s.worths = make([]worth, len(s.features))
	for v := range int32(s.nodes) {
		left := int(s.bias) - s.nodeKinds.loss
		add := func(row, class int32, gain, even, scarce int) {
			w, most := &s.worths[index[row][class]], min((gain*scarce+one/2)/one, left)
			w[0].add(v, min((gain*even+one/2)/one, most))
			w[1].add(v, most)
			left -= most
		}
		plain, label := s.nodeKinds.split(s.scale, nodes[v], nodes)
		s.plainWorth.add(v, plain)
		left -= plain
		add(labelRow, class(s.q.label[v]), label, evenLabel, scarceLabel)
		var seen star
		for k, a := range s.q.arcsOf(v) {
			c := class(a.label)
			plain, label := s.edgeKinds.split(s.scale, edges[s.arcs[int(s.q.start[v])+k]/2], edges)
			add(seen[c], c, label, evenEnd, scarceEnd)
			add(int32(k), anyEdge, plain, evenEnd, scarceEnd)
			seen[c]++
		}
	}
}

// bound returns a cost that the distance to g is not below, if the screen suits g and
// might show that to be as much as below.
func (s *weightedScreen) bound(g *reading, below int) (lower int, ok bool) {
	n := len(g.Nodes)
	if s.query == nil || below >= cost.Dearest*4*maxPacked || max(n, len(g.NodeLabels), len(g.EdgeLabels)) > maxPacked {
		return 0, false
	}
	price, ok := s.plan(g)
	if !ok { // perhaps for the kinds of earlier graphs
		s.nodeKinds.empty()
		s.edgeKinds.empty()
		if price, ok = s.plan(g); !ok {
			return 0, false
		}
	}
	census := s.count(g.Graph, ownLabels(s.numbers[0][:], g.nodeLabels, s.query.nodes.own), ownLabels(s.numbers[1][:], g.edgeLabels, s.query.edges.own))
	gain := s.setMultipliers(&census, n) + s.sweep(s.updates[:n], s.bias) - s.bias*int32(n)
	return s.scale.cost(s.top + int(price-gain)), true
}

func (c *kindCache) empty() {
	clear(c.entries)
	c.used = 0
}

// ownLabels copies the numbers of labels, with 0 for those that the query lacks.
func ownLabels(to, numbers []int32, own int32) []int32 {
	for i, number := range numbers {
		if to[i] = number; number > own {
			to[i] = 0
		}
	}
	return to[:len(numbers)]
}

// setMultipliers sets those for a candidate with the given census and nodes, and returns their sum.
func (s *weightedScreen) setMultipliers(other *census, nodes int) int32 {
	var row byteRow
	if nodes > s.nodes {
		row = s.plainWorth
	}
	words := s.row() / 8
	for i := range s.features {
		f := &s.features[i]
		count := int32(other[f.row].at(f.class))
		if count < f.count {
			continue
		}
		w := &s.worths[i][min(count-f.count, 1)]
		for k, word := range w.words[:words] {
			row.words[k] += word
		}
		row.sum += w.sum
	}
	for k, word := range row.words[:words] {
		binary.LittleEndian.PutUint64(s.cells[int(s.multiplier)+8*k:], word)
	}
	return row.sum
}

// plan is that of [screen]. It returns the cells of the price of g, less the most that
// the messages without room could add. It fails if a cache is full.
func (s *weightedScreen) plan(g *reading) (price int32, ok bool) {
	table := slots * s.row()
	s.reserveMessages(len(g.Nodes))
	for v, label := range g.Nodes {
		kind := &s.nodeKinds.entries[g.nodeLabels[label]*s.nodeKinds.contexts+int32(g.contexts.nodes[v])]
		if kind.at == 0 && !s.learnNode(kind, cost.Kind{Label: g.NodeLabels[label], Context: g.contexts.nodes[v]}) {
			return 0, false
		}
		u := &s.updates[v&maxPacked]
		*u = byteUpdate{}
		u.nodeGain, u.out = kind.at, s.messages+int32(v)*table
		price += kind.insert
	}
	receive := func(u *byteUpdate, message, most int32) {
		if u.received < uint32(len(u.in)) {
			u.in[u.received] = message
			u.received++
		} else {
			price -= most
		}
	}
	toShares := s.shares - s.edgeGains
	for i, e := range g.Edges {
		if e.U == e.V {
			continue
		}
		kind := &s.edgeKinds.entries[g.edgeLabels[e.Label]*s.edgeKinds.contexts+int32(g.contexts.edges[i])]
		if kind.at == 0 && !s.learnEdge(kind, cost.Kind{Label: g.EdgeLabels[e.Label], Context: g.contexts.edges[i]}) {
			return 0, false
		}
		price += kind.insert
		u, v, fromU, fromV := &s.updates[e.U&maxPacked], &s.updates[e.V&maxPacked], kind.at, kind.at+table
		if e.U > e.V {
			u, v, fromU, fromV = v, u, fromV, fromU
		}
		if v.edgeGain == noMessage {
			v.edgeGain = fromU
			receive(u, v.out, s.widest)
		} else {
			receive(u, fromU+toShares, (s.widest+1)/2)
			receive(v, fromV+toShares, (s.widest+1)/2)
		}
	}
	return price, true
}

func (s *weightedScreen) learnNode(entry *cached, kind cost.Kind) bool {
	c := &s.nodeKinds
	if c.used == cachedKinds {
		return false
	}
	*entry = cached{s.nodeGains + c.used*s.row(), int32(c.insert(s.scale, kind))}
	c.used++
	for v, from := range s.query.nodes.kinds {
		s.cells[int(entry.at)+v] = byte(int(s.bias) + c.gain(s.scale, from, kind))
	}
	return true
}

// learnEdge fills two tables of gains and two of shares: as seen from U, and from V.
func (s *weightedScreen) learnEdge(entry *cached, kind cost.Kind) bool {
	c, table := &s.edgeKinds, slots*s.row()
	if c.used == cachedKinds {
		return false
	}
	*entry = cached{s.edgeGains + 2*c.used*table, int32(c.insert(s.scale, kind))}
	c.used++
	for v, arcs := range s.colouring {
		for colour, i := range arcs {
			for end := int32(0); end < 2 && i >= 0; end++ {
				gain, at := 0, entry.at+end*table+byteCell(int32(v), int32(colour))
				if !s.query.graph.Directed || s.arcs[i]%2 == end {
					gain = c.gain(s.scale, s.query.edges.kinds[s.arcs[i]/2], kind)
				}
				s.cells[at], s.cells[at+s.shares-s.edgeGains] = byte(gain), byte((gain+int(end))/2)
			}
		}
	}
	return true
}
