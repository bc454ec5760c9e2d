package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/layout"
)

// search leaves the cursor, the fields of the filter and the queries that are ids to a merge
// whose one part is the whole cluster.
func (v *view) search(ctx context.Context, r simdb.Request, send sender) error {
	stored := make(map[string]graph.Record) // the queries that the merge has looked up
	return relay(ctx, simdb.Merge(searcher(func(ctx context.Context, r simdb.Request, send sender) error {
		switch {
		case r.Get != nil:
			return v.get(ctx, r.Get, func(row simdb.Row) error {
				if row.Record != nil {
					stored[row.Record.ID] = *row.Record
				}
				return send(row)
			})
		case r.Search != nil:
			return v.searchAll(ctx, r.Search, stored, send)
		}
		return relay(ctx, v.merged(), r, send)
	})), r, send)
}

func (v *view) searchAll(ctx context.Context, r *simdb.SearchRequest, stored map[string]graph.Record, send sender) error {
	type answer struct {
		result *simdb.Result
		err    error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	one := func(q graph.Record) answer {
		s := search{view: v, query: q, options: r.Options, start: time.Now()}
		if q.Graph == nil {
			s.query, s.options.Exclude = stored[q.ID], append(slices.Clip(r.Options.Exclude), q.ID)
		}
		result, err := s.run(ctx)
		return answer{result, err}
	}
	answers := parallel.MapWorkers(parallel.Workers()*max(len(v.peers.known()), 1), slices.Values(r.Queries), one)
	if len(r.Queries) == 1 { // for which other goroutines would only add delay
		answers = func(yield func(answer) bool) { yield(one(r.Queries[0])) }
	}
	for a := range answers {
		if a.err == nil {
			a.err = send(simdb.Row{Result: a.result})
		}
		if a.err != nil {
			cancel()
			return a.err
		}
	}
	return nil
}

// A search is one query.
//
// If each shard found its own k nearest, the work would grow with their number. So a refined search
// gathers their candidates in one place. An exact search goes on from that, and has all the shards
// prove what lies within the distance of the k-th hit. Any other is scattered to them as it is.
type search struct {
	*view
	query   graph.Record
	options simdb.SearchOptions
	start   time.Time
}

func (s *search) run(ctx context.Context) (*simdb.Result, error) {
	o, rough := s.options, s.options
	if o.Mode == simdb.WL || o.Mode == simdb.Fast || o.K == 0 && hasRadius(o) {
		best, _, err := s.scatter(ctx, o, nil)
		return best, err
	}
	if o.Mode == simdb.Exact {
		rough.Mode = simdb.Refined
	}
	if o.Mode == simdb.Exact || hasRadius(o) { // half of the time is kept for what may follow
		rough.Timeout -= o.Timeout / 2
	}
	found, err := s.gather(ctx, rough)
	if err != nil {
		return nil, err
	} else if found != nil {
		best, full, err := s.combine(o, []*simdb.Result{found})
		if err != nil || o.Mode != simdb.Exact && (full || !hasRadius(o)) {
			return best, err
		} else if full {
			bounded := o
			bounded.K, bounded.WithinCost = len(best.Hits), new(best.Hits[len(best.Hits)-1].Distance)
			if best, full, err = s.scatter(ctx, bounded, found); err != nil || full || best.Incomplete {
				return best, err
			}
			found = nil // the hits that gave the bound have been deleted since
		}
	}
	best, _, err := s.scatter(ctx, o, found)
	return best, err
}

func hasRadius(o simdb.SearchOptions) bool { return o.Within != nil || o.WithinCost != nil }

func isQuick(o simdb.SearchOptions) bool {
	return o.Mode != simdb.Exact && !hasRadius(o) && o.Effort <= 1
}

func searchOf(g *graph.Graph, o simdb.SearchOptions) simdb.Request {
	return simdb.Request{Search: &simdb.SearchRequest{Queries: []graph.Record{{Graph: g}}, Options: o}}
}

// scatter has each shard search alone, with what is left of the timeout. One that runs out of time
// may not be as far as an earlier search, if there was one, so the hits of that are added to its own.
func (s *search) scatter(ctx context.Context, o simdb.SearchOptions, earlier *simdb.Result) (_ *simdb.Result, full bool, _ error) {
	if o.Timeout > 0 {
		o.Timeout = max(o.Timeout-time.Since(s.start), time.Millisecond)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	results := make([]*simdb.Result, s.shards)
	sideBySide(results, func(shard int, _ *simdb.Result) error {
		err := s.ask(ctx, shard, call{quick: isQuick(o)}, searchOf(s.query.Graph, o), func(row simdb.Row) error { results[shard] = row.Result; return nil })
		if err := s.tolerate(err); err != nil {
			cancel(err)
		}
		return nil
	})
	if err := context.Cause(ctx); err != nil {
		return nil, false, err
	}
	if earlier != nil {
		for _, hit := range earlier.Hits {
			r := results[layout.ShardOf(hit.ID, s.shards)]
			if r != nil && r.Incomplete && !slices.ContainsFunc(r.Hits, func(h simdb.Hit) bool { return h.ID == hit.ID }) {
				r.Hits = append(r.Hits, hit)
			}
		}
	}
	return s.combine(o, slices.DeleteFunc(results, func(r *simdb.Result) bool { return r == nil }))
}

func (s *search) combine(o simdb.SearchOptions, results []*simdb.Result) (_ *simdb.Result, full bool, _ error) {
	if len(results) == 0 {
		return nil, false, fmt.Errorf("every shard is %w", simdb.ErrUnavailable)
	} else if results[0].Mode == simdb.Fast && !s.oneModel(upTo(s.shards)) {
		return nil, false, fmt.Errorf("fast searches are %w while the shards have different models; if no import is running, import the model again", simdb.ErrUnavailable)
	}
	best, full, err := engine.Coordinator.Combine(s.query, o, results)
	if err == nil {
		best.Incomplete = best.Incomplete || s.incomplete.Load()
	}
	return best, full, err
}

// oneModel reports whether some groups had the same model at the poll, as far as they answered it.
func (v *view) oneModel(groups []int) bool {
	groups = slices.DeleteFunc(groups, func(group int) bool { return v.state(group).Position == 0 })
	return !slices.ContainsFunc(groups, func(group int) bool { return v.state(group).Model != v.state(groups[0]).Model })
}
