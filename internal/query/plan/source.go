package plan

import (
	"context"
	"slices"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/scan"
)

// A source has the candidates of a refined search: the engine's index, or some [Shards].
type source interface {
	// nearest is [scan.Index.Nearest].
	nearest(ctx context.Context, p *scan.Probe) cursor
	// around returns the n rows that seem nearest to the first of some candidates. The others are likely
	// to be asked for next. It may change the slice.
	around(ctx context.Context, t *topK, centres []*candidate, n, depth int) ([]scan.Near, error)
	// lowest returns the n rows, of those not yet screened, whose bounds are lowest and within reach.
	lowest(ctx context.Context, t *topK, n int) ([]scan.Near, error)
	// screenIsomorphs screens the rows that may be isomorphic to the query.
	screenIsomorphs(ctx context.Context, t *topK)
}

// A cursor is a [scan.Cursor], or one over shards.
type cursor interface {
	Depth(k int, effort float64) int
	Take(n, depth int) ([]scan.Near, error)
	Close()
}

// An ownIndex is the source of a search that has no shards.
type ownIndex struct{ *scan.Index }

func (x ownIndex) nearest(_ context.Context, p *scan.Probe) cursor { return x.Nearest(p) }

func (x ownIndex) around(_ context.Context, t *topK, centres []*candidate, n, depth int) ([]scan.Near, error) {
	var g flat.Graph
	if err := centres[0].Unpack(&g); err != nil {
		return nil, err
	}
	return x.Around(t.probe, &g, n, depth)
}

func (x ownIndex) lowest(ctx context.Context, t *topK, n int) ([]scan.Near, error) {
	return lowestBounds(ctx, x.Index, t.probe, t.reach(), n, t.screened)
}

func (ownIndex) screenIsomorphs(ctx context.Context, t *topK) {
	t.screenRange(ctx, func() int { return 0 })
}

// lowestBounds returns the n rows whose bounds are lowest, up to a cost, with those as their distances.
func lowestBounds(ctx context.Context, x *scan.Index, p *scan.Probe, reach, n int, skip map[uint64]bool) (rows []scan.Near, _ error) {
	err := x.Within(ctx, p, func() int { return reach }, func(c scan.Candidate, bound int) error {
		if !skip[c.Serial()] {
			rows = append(rows, scan.Near{Candidate: c, Distance: bound})
		}
		return nil
	})
	slices.SortStableFunc(rows, func(a, b scan.Near) int { return a.Distance - b.Distance })
	return rows[:min(len(rows), n)], err
}
