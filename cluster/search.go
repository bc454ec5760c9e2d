package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/query/plan"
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
	sizes, total := v.sizes()
	for a := range parallel.MapWorkers(parallel.Workers()*max(len(v.peers.known()), 1), slices.Values(r.Queries), func(q graph.Record) answer {
		s := search{view: v, query: q, options: r.Options, sizes: sizes, total: total, start: time.Now(), results: make([]*simdb.Result, v.shards)}
		if q.Graph == nil {
			s.query, s.options.Exclude = stored[q.ID], append(slices.Clip(r.Options.Exclude), q.ID)
		}
		result, err := s.run(ctx)
		return answer{result, err}
	}) {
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
// If each shard found its own k nearest, the work would grow with their number. So they are asked
// in waves of growing size, and each wave is given the best hits so far as its rivals. A shard
// then spends no work on a graph that cannot beat those. An exact search goes on from that, and has
// all the shards prove what lies within the distance of the k-th hit.
type search struct {
	*view
	query   graph.Record
	options simdb.SearchOptions
	sizes   []int // of the shards
	total   int
	start   time.Time

	results []*simdb.Result // by shard; nil for one that has not answered
}

func (s *search) run(ctx context.Context) (*simdb.Result, error) {
	o := s.options
	if o.Mode != simdb.Exact {
		best, _, err := s.inWaves(ctx, o)
		return best, err
	} else if s.shards > 1 && !hasRadius(o) {
		if best, err := s.prove(ctx); best != nil || err != nil {
			return best, err
		}
	}
	best, _, err := s.wave(ctx, upTo(s.shards), o, nil)
	return best, err
}

func hasRadius(o simdb.SearchOptions) bool { return o.Within != nil || o.WithinCost != nil }

// prove is an exact search after a rough one. It returns nil if that gives no bound that holds.
func (s *search) prove(ctx context.Context) (*simdb.Result, error) {
	o, rough := s.options, s.options
	rough.Mode, rough.Timeout = simdb.Refined, o.Timeout-o.Timeout/2
	best, full, err := s.inWaves(ctx, rough)
	if err != nil || !full {
		return nil, err
	}
	found := slices.Clone(s.results)
	o.K, o.WithinCost = len(best.Hits), new(best.Hits[len(best.Hits)-1].Distance)
	if best, full, err = s.wave(ctx, upTo(s.shards), o, nil); err != nil {
		return nil, err
	} else if !best.Incomplete && !full { // the hits that gave the bound have been deleted since
		return nil, nil
	}
	for shard, r := range s.results {
		if r != nil && r.Incomplete && found[shard] != nil { // time ran out, perhaps before it was as far as the rough search
			for _, hit := range found[shard].Hits {
				if !slices.ContainsFunc(r.Hits, func(h simdb.Hit) bool { return h.ID == hit.ID }) {
					r.Hits = append(r.Hits, hit)
				}
			}
		}
	}
	best, _, err = s.combine(o)
	return best, err
}

// inWaves starts at a shard that depends on the query alone, which spreads the work of first waves.
func (s *search) inWaves(ctx context.Context, o simdb.SearchOptions) (best *simdb.Result, full bool, err error) {
	packed, _ := s.query.Graph.MarshalBinary() // never fails
	first := int(xxh3.Hash(packed) % uint64(s.shards))
	left := slices.Concat(upTo(s.shards)[first:], upTo(first))
	size := 1
	if o.Mode != "" && o.Mode != simdb.Refined || o.K == 0 && hasRadius(o) { // no bound would come of it
		size = s.shards
	}
	var rivals []plan.Rival
	for timeout := o.Timeout; len(left) > 0; size = 2*(s.shards-len(left)) - 1 {
		wave := left[:min(size, len(left))]
		if left = left[len(wave):]; timeout > 0 {
			if o.Timeout = timeout; len(left) > 0 { // half of the time is kept for the later waves
				o.Timeout = (timeout + time.Since(s.start)) / 2
			}
		}
		if best, full, err = s.wave(ctx, wave, o, rivals); errors.Is(err, errNoShard) && len(left) > 0 {
			continue
		} else if err != nil {
			return nil, false, err
		}
		if rivals = nil; best.HasBounds {
			for _, hit := range best.Hits {
				rivals = append(rivals, plan.Rival{ID: hit.ID, Graph: hit.Graph, Distance: hit.Distance})
			}
		}
	}
	return best, full, nil
}

// wave asks some shards side by side, and returns the best of all that have answered so far.
// Its timeout counts from the start of the search.
func (s *search) wave(ctx context.Context, shards []int, o simdb.SearchOptions, rivals []plan.Rival) (_ *simdb.Result, full bool, _ error) {
	if o.Timeout > 0 {
		o.Timeout = max(o.Timeout-time.Since(s.start), time.Millisecond)
	}
	seen := 0
	for shard, r := range s.results {
		if r != nil {
			seen += s.sizes[shard]
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	sideBySide(shards, func(_, shard int) error {
		c := call{Share: &plan.Share{Rivals: rivals}, quick: o.Mode != simdb.Exact && !hasRadius(o) && o.Effort <= 1}
		if size := s.sizes[shard]; s.total > 0 && !hasRadius(o) { // within a radius, less work would leave more undecided
			c.Share.Fraction, c.Share.Seen = float64(size)/float64(s.total), float64(seen+size)/float64(s.total)
		}
		r := simdb.Request{Search: &simdb.SearchRequest{Queries: []graph.Record{{Graph: s.query.Graph}}, Options: o}}
		s.results[shard] = nil
		if err := s.tolerate(s.ask(ctx, shard, c, r, func(row simdb.Row) error { s.results[shard] = row.Result; return nil })); err != nil {
			cancel(err)
		}
		return nil
	})
	if err := context.Cause(ctx); err != nil {
		return nil, false, err
	}
	return s.combine(o)
}

var errNoShard = fmt.Errorf("every shard is %w", simdb.ErrUnavailable)

func (s *search) combine(o simdb.SearchOptions) (_ *simdb.Result, full bool, _ error) {
	results := slices.DeleteFunc(slices.Clone(s.results), func(r *simdb.Result) bool { return r == nil })
	if len(results) == 0 {
		return nil, false, errNoShard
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

// searchShare is a replica's part of a wave.
func searchShare(ctx context.Context, db *simdb.DB, r *simdb.SearchRequest, share plan.Share, send sender) error {
	result, err := engine.Replica.Search(ctx, db, r.Queries[0].Graph, r.Options, share)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	result.Query = graph.Record{}
	return send(simdb.Row{Result: result})
}
