package scan

import (
	"cmp"
	"context"
	"slices"

	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
)

// MostSimilar returns exactly the k selected rows of highest [Probe.Similarity], in
// that order and then by id. A shortlist gives a score that the k-th must reach, and
// a second scan scores every row whose sketch could reach it. If ctx ends
// first, the best so far come with its error.
func (x *Index) MostSimilar(ctx context.Context, p *Probe, k int) ([]Scored, error) {
	k = min(k, x.rows)
	shortlist, err := x.Shortlist(p, 2*k+50, 1)
	if err != nil || k <= 0 {
		return nil, err
	}
	// Similarity falls as the weighted distance per node rises.
	nodes := func(s *Scored) int { return max(p.Nodes+s.Nodes, 1) }
	var best []Scored
	trim := func() {
		slices.SortFunc(best, func(a, b Scored) int {
			return cmp.Or(cmp.Compare(p.Distance(&a)*nodes(&b), p.Distance(&b)*nodes(&a)), cmp.Compare(a.ID, b.ID))
		})
		best = best[:min(k, len(best))]
	}
	scorer, listed := x.NewScorer(p), make(map[uint64]bool, len(shortlist))
	for i, c := range shortlist {
		if i >= LeastScored && ctx.Err() != nil {
			trim()
			return best, ctx.Err()
		}
		scored, err := scorer.Score(c)
		if err != nil {
			return nil, err
		}
		best, listed[scored.Serial] = append(best, scored), true
	}
	if trim(); len(best) < k {
		return best, nil
	}

	limit := func(rowNodes int) int { return p.Distance(&best[k-1]) * (p.Nodes + rowNodes) / nodes(&best[k-1]) }
	r := &region{&p.sketch, sketch.Rank, func(e *segment.Extent) int {
		if gap := e.Gap(p.Nodes); gap*nodeWeight <= limit(e.MaxNodes) {
			return limit(e.MaxNodes) - gap*gapWeight
		}
		return -1
	}}
	var room distances
	err = x.eachBlock(ctx, r, func(b *segment.Block, keys *segment.Keys) error {
		radius := r.radius(&b.Extent)
		for i, d := range keys.Sketches.Distances(0, b.Rows, &p.sketch, sketch.Rank, room[:]) {
			if c := (Candidate{block: b, keys: keys, i: i}); int(d) <= radius && x.has(&p.Selection, c.Serial()) && !listed[c.Serial()] {
				scored, err := scorer.Score(c)
				if err != nil {
					return err
				}
				if p.Distance(&scored) <= limit(scored.Nodes) {
					best = append(best, scored)
				}
			}
		}
		if len(best) > 2*k {
			trim()
		}
		return nil
	})
	trim()
	return best, err
}
