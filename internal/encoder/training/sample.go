package training

import (
	"iter"
	"math/rand/v2"

	"example.com/simdb/internal/encoder/network"
)

// A sample is some graphs with every labelled pair among them. Encoding a graph
// costs as much as scoring a hundred pairs, so each is encoded once for all.
type sample struct {
	graphs   []int32
	inputs   []*network.Input
	examples []example // whose A and B are places in graphs

	place []int32 // of each graph of the set, plus one; 0 if it is absent
	nodes int

	marked []bool // scratch, by graph of the set
	shared []int32
}

// maxSampleNodes keeps a sample of large graphs within the cache.
const maxSampleNodes = 4096

func (m *sample) reset(s *Set) {
	if m.place == nil {
		m.place, m.marked = make([]int32, len(s.inputs)), make([]bool, len(s.inputs))
	}
	for _, g := range m.graphs {
		m.place[g] = 0
	}
	m.graphs, m.inputs, m.examples, m.nodes = m.graphs[:0], m.inputs[:0], m.examples[:0], 0
}

// add returns the place of graph g, adding it if need be.
func (m *sample) add(s *Set, g int32) int32 {
	if m.place[g] == 0 {
		m.graphs, m.inputs = append(m.graphs, g), append(m.inputs, &s.inputs[g])
		m.place[g] = int32(len(m.graphs))
		m.nodes += len(s.inputs[g].Labels)
	}
	return m.place[g] - 1
}

// draw fills m with anchors, each followed by some of its partners.
func (m *sample) draw(s *Set, stage *Stage, random *rand.Rand) {
	m.reset(s)
	full := func() bool { return len(m.graphs) >= stage.Graphs || m.nodes > maxSampleNodes }
	for tries := 0; tries < stage.Graphs && !full(); tries++ {
		anchor := s.anchors[random.IntN(len(s.anchors))]
		m.add(s, anchor)
		for g := range m.companions(s, anchor, min(stage.Partners, stage.Graphs-len(m.graphs)), random) {
			if m.add(s, g); full() {
				break
			}
		}
	}
	for _, g := range m.graphs {
		for _, p := range s.partners[g] {
			if m.place[p.graph] < m.place[g] {
				continue
			}
			e := s.examples[p.example]
			if e.A == e.B && stage.Design.Fusion == network.Symmetric {
				continue // its answer is known
			}
			e.A, e.B = m.place[e.A]-1, m.place[e.B]-1
			m.examples = append(m.examples, e)
		}
	}
}

// companions yields up to n partners of g. If it can, it takes one at random and then those
// that are partners of that too, so that a neighbourhood which was labelled whole comes whole.
func (m *sample) companions(s *Set, g int32, n int, random *rand.Rand) iter.Seq[int32] {
	partners := s.partners[g]
	if n < 2 {
		return s.somePartners(g, n, random)
	}
	first := partners[random.IntN(len(partners))].graph
	m.shared = append(m.shared[:0], first)
	for _, p := range s.partners[first] {
		m.marked[p.graph] = true
	}
	for _, p := range partners {
		if m.marked[p.graph] {
			m.shared = append(m.shared, p.graph)
		}
	}
	for _, p := range s.partners[first] {
		m.marked[p.graph] = false
	}
	if len(m.shared) == 1 {
		return s.somePartners(g, n, random)
	}
	return spread(len(m.shared), n, random, func(i int) int32 { return m.shared[i] })
}

// somePartners yields up to n partners of g, spread evenly from near to far.
func (s *Set) somePartners(g int32, n int, random *rand.Rand) iter.Seq[int32] {
	return spread(len(s.partners[g]), n, random, func(i int) int32 { return s.partners[g][i].graph })
}

// spread yields up to n graphs of a list, one from each of as many equal stretches.
func spread(length, n int, random *rand.Rand, at func(int) int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		n = min(n, length)
		for i := range n {
			first, end := i*length/n, (i+1)*length/n
			if !yield(at(first + random.IntN(end-first))) {
				return
			}
		}
	}
}
