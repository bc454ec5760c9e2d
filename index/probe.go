package index

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/wl"
)

// A Probe is a query graph made ready for scans. It is safe for concurrent use.
type Probe struct{ probe *scan.Probe }

// NewProbe returns a Probe for g. Scans with it see only the rows that accept
// returns true for, or all if accept is nil.
func NewProbe(g *graph.Graph, accept func(serial uint64) bool) *Probe {
	return &Probe{scan.NewProbe(g, ged.Unit{}, scan.Selection{Accept: accept})}
}

// A Candidate is a row with the distances of its histogram from the query's.
type Candidate struct {
	Row
	WL wl.Distances
}

func (c Candidate) scored() *scan.Scored { return &scan.Scored{Row: *c.read(), WL: c.WL} }

func score(scorer *scan.Scorer, c scan.Candidate) Candidate {
	scored, _ := scorer.Score(c)
	return Candidate{Row{c}, scored.WL}
}

// Distance returns the weighted WL distance of c from the query.
func (p *Probe) Distance(c Candidate) int { return p.probe.Distance(c.scored()) }

// Similarity returns the WL score of c: 1 for an equal histogram.
func (p *Probe) Similarity(c Candidate) float64 { return p.probe.Similarity(c.scored()) }

// LowerBound returns a number that the edit distance between the query and c
// is proven not to be below.
func (p *Probe) LowerBound(c Candidate) int { return p.probe.TightBound(c.scored()) }

// Shortlist returns the n rows whose sketches are nearest to the probe's, or
// all if there are fewer, in no particular order. It is the prefilter: quick,
// and a close stand-in for the order of [Probe.Distance].
func (x *Index) Shortlist(p *Probe, n int) (list []Candidate) {
	shortlist, _ := x.scan().Shortlist(p.probe, n, 1)
	scorer := x.scan().NewScorer(p.probe)
	for _, c := range shortlist {
		list = append(list, score(scorer, c))
	}
	return list
}

// MostSimilar returns exactly the k rows of highest [Probe.Similarity], in that order and then by id.
func (x *Index) MostSimilar(p *Probe, k int) (list []Candidate) {
	best, _ := x.scan().MostSimilar(context.Background(), p.probe, k)
	for _, s := range best {
		list = append(list, Candidate{Row{s.Candidate}, s.WL})
	}
	return list
}

// Within yields every row whose [Probe.LowerBound] is at most radius, with that
// bound: all graphs within that edit distance of the query are among them. Rows
// come by rising difference in size.
func (x *Index) Within(p *Probe, radius int) iter.Seq2[Candidate, int] {
	return x.within(p, radius, func(Row) bool { return true })
}

// WithinAfter is like [Index.Within], but looks only at the rows that follow
// row in the order of [Index.Rows]. With it a self-join meets each pair once.
func (x *Index) WithinAfter(row Row, p *Probe, radius int) iter.Seq2[Candidate, int] {
	return x.within(p, radius, func(other Row) bool { return bySize(row, other) < 0 })
}

func (x *Index) within(p *Probe, radius int, wanted func(Row) bool) iter.Seq2[Candidate, int] {
	return func(yield func(Candidate, int) bool) {
		var rows []Row
		_ = x.scan().Within(context.Background(), p.probe, func() int { return ged.Unit{}.Cost(float64(radius)) }, func(c scan.Candidate, _ int) error {
			if wanted(Row{c}) {
				rows = append(rows, Row{c})
			}
			return nil
		})
		gap := func(r Row) int { return max(r.Nodes()-p.probe.Nodes, p.probe.Nodes-r.Nodes()) }
		slices.SortFunc(rows, func(a, b Row) int {
			return cmp.Or(gap(a)-gap(b), b.Nodes()-a.Nodes(), cmp.Compare(a.Serial(), b.Serial()))
		})
		scorer := x.scan().NewScorer(p.probe)
		for _, r := range rows {
			c := score(scorer, r.candidate)
			if bound := p.LowerBound(c); bound <= radius && !yield(c, bound) {
				return
			}
		}
	}
}
