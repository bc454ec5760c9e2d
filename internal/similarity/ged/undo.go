package ged

import (
	"math/bits"
	"slices"
)

// edits are the most that are allowed of each kind.
type edits struct {
	lost, ends   [2]int // of q and of g: its edges that the other lacks, and the ends in it of those that it lacks
	edges, nodes int    // that are relabelled
}

func (e edits) touches(side int) [places]int {
	return [places]int{atEnd: e.ends[side], atEdge: e.lost[side] + e.edges, atNode: e.nodes}
}

// An undoing takes an edge out of one graph, or puts in one that it lacks.
type undoing struct {
	u, v int32
	out  bool
}

// explains reports false only if the edits cannot make the graphs of the balls the
// same. Where some edit of an edge has few possible places, it undoes each in turn and
// colours again. This sees through a rewiring, whose balls alone look like those of
// half as many edits.
func (p *pair) explains(b *[2]balls, e edits) bool {
	if !p.hit(&b[0], b[0].all, e.touches(0)) || !p.hit(&b[1], b[1].all, e.touches(1)) {
		return false
	}
	which, choices := -1, []undoing(nil)
	for i := range b {
		if list, few := p.undoings(&b[i], e, i); few && (which < 0 || len(list) < len(choices)) {
			which, choices = i, list
		}
	}
	if which < 0 {
		return true
	}
	known := b[1-which].edgeLabels()
	p.spend(10 * len(b[1-which].arcs))
	for _, c := range choices {
		rest, loser, labels := e, which, []int32{0}
		if !c.out {
			loser, labels = 1-which, known
		}
		rest.lost[loser]--
		rest.ends[1-loser] = min(rest.ends[1-loser], 2*rest.lost[loser])
		for _, label := range labels {
			graphs := [...]*side{b[0].side, b[1].side}
			graphs[which] = graphs[which].after(c, label, p.reverse(label))
			p.spend(8 * len(graphs[which].arcs))
			if p.spent() || p.explains(p.findBalls(graphs[0], graphs[1], e.nodes > 0, b[which].radius+2), rest) {
				return true
			}
		}
	}
	return false
}

// undoings returns some of which one must be right for graph i, if they are few. Of some
// balls that no touch hits two of, either one has a lost edge, or they need every end.
func (p *pair) undoings(b *balls, e edits, i int) (list []undoing, few bool) {
	const most = 200
	apart, touches := b.apart(b.all), e.touches(i)
	spare := e.ends[i] + e.edges + e.nodes - bits.OnesCount64(apart)
	if spare > 0 || spare == 0 && (e.ends[i] == 0 || e.ends[i] != 2*e.lost[1-i]) {
		return nil, false
	}
	allows := func(c undoing) bool {
		rest := touches
		if c.out {
			rest[atEdge]--
		} else {
			rest[atEnd] -= 2
		}
		return p.hit(b, b.all&^b.inner[c.u]&^b.inner[c.v], rest)
	}
	var ends []int32
	p.spend(3 * len(b.arcs))
	for u := range int32(b.nodes()) {
		arcs := b.arcsOf(u)
		for _, a := range arcs {
			if c := (undoing{u, a.to, true}); e.lost[i] > 0 && u < a.to && (b.inner[u]|b.inner[a.to])&apart != 0 && allows(c) {
				list = append(list, c)
			}
		}
		if spare == 0 && b.inner[u]&apart != 0 {
			for _, v := range ends {
				joined := slices.ContainsFunc(arcs, func(a arc) bool { return a.to == v })
				if c := (undoing{v, u, false}); !joined && b.inner[u]&b.inner[v]&apart == 0 && allows(c) {
					list = append(list, c)
				}
			}
			ends = append(ends, u)
			p.spend(len(ends) * (2 + len(arcs)))
		}
		if len(list) > most || p.spent() {
			return nil, false
		}
	}
	return list, true
}

func (s *side) edgeLabels() (labels []int32) {
	for _, a := range s.arcs {
		labels = append(labels, a.label)
	}
	return distinct(labels)
}

func distinct(labels []int32) []int32 {
	labels = slices.Clone(labels)
	slices.Sort(labels)
	return slices.Compact(labels)
}

// reverse returns the label of an arc as seen from its other end.
func (p *pair) reverse(label int32) int32 {
	if p.reversed == nil {
		return label
	}
	return p.reversed[label]
}

// after returns as much of s as its [balls] need, after an undoing. A new edge has
// one label as seen from u, and the other from v.
func (s *side) after(c undoing, fromU, fromV int32) *side {
	t := &side{label: s.label, start: make([]int32, 1, len(s.start)), arcs: make([]arc, 0, len(s.arcs)+2)}
	for w := range int32(s.nodes()) {
		arcs, other := s.arcsOf(w), c.u+c.v-w
		if w == c.u || w == c.v {
			label := fromU
			if w == c.v {
				label = fromV
			}
			if arcs = slices.DeleteFunc(slices.Clone(arcs), func(a arc) bool { return a.to == other }); !c.out {
				arcs = append(arcs, arc{to: other, label: label})
			}
		}
		t.arcs = append(t.arcs, arcs...)
		t.start = append(t.start, int32(len(t.arcs)))
	}
	return t
}

// bare returns as much of s as its [balls] need, with no labels.
func (s *side) bare() *side {
	t := &side{label: make([]int32, s.nodes()), start: s.start, arcs: make([]arc, len(s.arcs))}
	for i, a := range s.arcs {
		t.arcs[i].to = a.to
	}
	return t
}
