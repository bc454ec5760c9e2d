package index

import (
	"iter"
	"math"
)

// Within yields every row whose [Probe.LowerBound] is at most radius, with that
// bound: all graphs within that edit distance of the query are among them. Rows
// come by rising difference in size.
func (x *Index) Within(p *Probe, radius int) iter.Seq2[Candidate, int] {
	return x.within(p, radius, 0, 0)
}

// WithinAfter is like [Index.Within], but looks only at the rows that follow
// row in the order of [Index.Rows]. With it a self-join meets each pair once.
func (x *Index) WithinAfter(row Row, p *Probe, radius int) iter.Seq2[Candidate, int] {
	return x.within(p, radius, row.Nodes(), row.Serial()+1)
}

// within starts at the given size, and within that size at the given serial number.
func (x *Index) within(p *Probe, radius, fromNodes int, fromSerial uint64) iter.Seq2[Candidate, int] {
	radius = min(radius, math.MaxInt32/4)
	weights := labelWeights
	if radius == 0 {
		weights = rankWeights // an isomorphic graph agrees in every part
	}
	return func(yield func(Candidate, int) bool) {
		var buffer [blockRows]uint32
		for s, gap := range x.outward(p.nodes) {
			if gap > radius {
				return
			}
			early := func(serial uint64) bool {
				return s.nodes < fromNodes || s.nodes == fromNodes && serial < fromSerial
			}
			slack := 2*radius - gap
			for _, b := range s.blocks {
				if early(b.serials[len(b.serials)-1]) {
					continue
				}
				for i, d := range b.sketchDistances(&p.sketch, weights, &buffer) {
					r := Row{b, i}
					if int(d) > slack || int(d)+abs(r.edges()-p.edges) > slack || early(r.Serial()) || !p.accepts(r) {
						continue
					}
					c := p.candidate(r)
					if bound := p.LowerBound(c); bound <= radius && !yield(c, bound) {
						return
					}
				}
			}
		}
	}
}
