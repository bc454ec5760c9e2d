package simdb

import (
	"context"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// A CompareRequest names two graphs for [Request.Diff] or [Request.Common]. A record
// without a graph stands for the stored one with its id.
type CompareRequest struct {
	A, B                     graph.Record
	Costs                    similarity.Costs // of a Diff
	similarity.CommonOptions                  // of a Common
	// Timeout, if it is not 0, settles for the best answer by then. That is no error.
	Timeout time.Duration
}

// A Comparison is the edit path from A to B, or the subgraph that they have in common.
type Comparison struct {
	A, B    graph.Record
	Mapping []int // from the nodes of A to those of B, or to -1

	// Lower and Upper bound the edit distance, or the number of common edges. Exact says
	// that they meet.
	Lower, Upper float64
	Exact        bool

	Edits     similarity.EditPath // of a Diff, at a cost of Upper
	EditCosts []float64           // of each of those
	Edges     []graph.Edge        // of a Common, as A has them; there are Lower
}

// compare answers a Diff or a Common, and asks s only for the records.
func compare(ctx context.Context, s Searcher, r Request, send sender) error {
	o := r.Diff
	if o == nil {
		o = r.Common
	}
	c := &Comparison{A: o.A, B: o.B}
	for _, record := range []*graph.Record{&c.A, &c.B} {
		if record.Graph == nil {
			stored, err := only(ctx, s, Request{Get: []string{record.ID}}, func(row Row) *graph.Record { return row.Record })
			if err != nil {
				return err
			}
			*record = *stored
		}
	}
	limited, cancel, err := limitTo(ctx, o.Timeout)
	if err != nil {
		return err
	}
	defer cancel()
	if r.Diff != nil {
		err = c.diff(limited, o.Costs)
	} else {
		err = c.common(limited, o.CommonOptions)
	}
	if err := send.unless(err, Row{Comparison: c}); err != nil {
		return err
	}
	return ctx.Err()
}

func (c *Comparison) diff(ctx context.Context, costs similarity.Costs) (err error) {
	r := similarity.Distance(ctx, c.A.Graph, c.B.Graph, &similarity.Options{Costs: &costs})
	if r.Err != nil {
		return r.Err
	}
	c.Mapping, c.Lower, c.Upper, c.Exact = r.Mapping, r.LowerCost, r.UpperCost, r.Exact()
	c.Edits, c.EditCosts, err = costs.EditPath(c.A.Graph, c.B.Graph, r.Mapping)
	return err
}

func (c *Comparison) common(ctx context.Context, o similarity.CommonOptions) error {
	s, err := similarity.Common(ctx, c.A.Graph, c.B.Graph, &o)
	c.Mapping, c.Lower, c.Upper, c.Exact, c.Edges = s.Mapping, float64(len(s.Edges)), float64(s.Upper), s.Exact(), s.Edges
	return err
}
