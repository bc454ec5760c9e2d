package simdb

import (
	"context"
	"iter"
	"time"

	"example.com/simdb/internal/query/plan"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/similarity"
)

// ClusterOptions say how wide a cluster is.
type ClusterOptions struct {
	// Within is the greatest distance from a centre to a member of its cluster.
	Within float64
	Costs  similarity.Costs
	// Where and Params choose the records.
	Where  string
	Params Params
	// Timeout, if it is not 0, ends the search for neighbours. The clusters of those
	// that it has found are then followed by [context.DeadlineExceeded].
	Timeout  time.Duration
	Progress func(Progress)
}

// A ClusterMember places a record in a cluster.
type ClusterMember struct {
	ID       string
	Cluster  int // from 1
	Centre   bool
	Distance float64 // from the centre
}

// Cluster yields each record with its Taylor–Butina cluster. Records are taken by falling
// number of neighbours, and then in the order in which they were stored. One that is in no cluster
// yet becomes a centre, and takes those of its neighbours that are in none.
//
// A cluster's centre comes first, and then the others by distance. All the ids and
// near pairs are held in memory. An error ends the sequence.
func (d *DB) Cluster(ctx context.Context, opts *ClusterOptions) iter.Seq2[ClusterMember, error] {
	o := orZero(opts)
	return streamed(func(send func(ClusterMember) error) error {
		return d.survey(ctx, nil, scope{o.Costs, o.Where, o.Params, o.Timeout}, func(ctx context.Context, s *survey) error {
			list, err := s.engine.Cluster(ctx, s.selection, o.Within, reporter(o.Progress).of("cluster"))
			for _, a := range list {
				if err := send(ClusterMember{a.ID, a.Cluster, a.Centre, s.engine.Measure.Distance(a.Cost)}); err != nil {
					return err
				}
			}
			return err
		})
	})
}

// PickOptions describe a diverse subset.
type PickOptions struct {
	// N is the number of records to pick, if there are so many. It must be at least 1.
	N int
	// Seed chooses the first, unless there are records to avoid.
	Seed uint64
	// Effort scales the candidates, and the solver's budget for a pair. It is 1 by default.
	Effort float64
	Costs  similarity.Costs
	// Where and Params choose the records to pick from.
	Where  string
	Params Params
	// Timeout, if it is not 0, ends the picks with [context.DeadlineExceeded].
	Timeout  time.Duration
	Progress func(Progress)
}

// A Picked record is one of a diverse subset.
type Picked struct {
	ID string
	// Distance is from it to the nearest record that was picked before it or is to
	// be avoided, or nil if there is none.
	Distance *float64 `json:",omitzero"`
	// Exact says that this distance is proven, and that no other record was farther.
	// Otherwise it is the cost of the best edit path that the solver found.
	Exact bool
}

// Pick yields a diverse subset by the max-min rule: each record is the one farthest from its
// nearest among those before it, and among all those of avoid, which may be nil. A tie goes to the
// one stored first. Of more than 1000 records, times the effort, only those whose histograms
// seem farthest are tried.
//
// The picks do not depend on the number of cores, and the first do not depend on N.
// An error ends the sequence.
func (d *DB) Pick(ctx context.Context, avoid *DB, opts *PickOptions) iter.Seq2[Picked, error] {
	o := orZero(opts)
	return streamed(func(send func(Picked) error) error {
		if o.N < 1 {
			return badOption("N", "cannot pick %d records: ask for at least 1", o.N)
		}
		return d.survey(ctx, avoid, scope{o.Costs, o.Where, o.Params, o.Timeout}, func(ctx context.Context, s *survey) error {
			done := 0
			return s.engine.Pick(ctx, plan.Picking{Selection: s.selection, N: o.N, Seed: o.Seed, Avoid: s.otherIndex, Effort: o.Effort}, func(p plan.Pick) error {
				picked := Picked{ID: p.ID, Exact: p.Proven}
				if p.Upper < measure.Unknown {
					picked.Distance = new(s.engine.Measure.Distance(p.Upper))
				}
				done++
				reporter(o.Progress).step("pick", done, o.N)
				return send(picked)
			})
		})
	})
}
