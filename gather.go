package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/query/plan"
)

// These are the clusterHooks for a refined search of shards, which [plan.Shards] describes. One
// replica leads it, with its own measure and model, and one of each shard supplies it.

// An askShards returns the rows with which each shard answers its demand: none if that is nil,
// or if the shard is passed over.
type askShards = func(ctx context.Context, o SearchOptions, demands []*plan.Demand) ([][]Row, error)

var errChanged = fmt.Errorf("the hits are %w, since they changed during the search", ErrUnavailable)

func (clusterHooks) Gather(ctx context.Context, d *DB, g *graph.Graph, o SearchOptions, sizes []int, student bool, ask askShards) (result *Result, err error) {
	unfiltered := SearchOptions{Mode: o.Mode, K: o.K, WithinCost: o.within(), Costs: o.Costs, Effort: o.Effort, Timeout: o.Timeout}
	err = d.searching(ctx, unfiltered, func(ctx context.Context, s *searcher) error {
		l := newLeader(s, o, sizes, ask)
		if err := cmp.Or(s.checkQuery(g), s.options.Complete(s.engine.Model)); err != nil || !l.suits() {
			return planError(err)
		} else if !student {
			s.engine.Model = nil
		}
		if err := l.begin(ctx); err != nil {
			return err
		}
		result, err = l.search(ctx, g)
		return err
	})
	return result, err
}

// A leader is a searcher whose graphs are in shards.
type leader struct {
	*searcher
	asked  SearchOptions
	ask    askShards
	shards plan.Shards
}

func newLeader(s *searcher, o SearchOptions, sizes []int, ask askShards) *leader {
	l := &leader{searcher: s, asked: o, ask: ask}
	l.shards = plan.Shards{Selected: slices.Clone(sizes), Ask: l.supplies}
	for _, size := range sizes {
		l.shards.Rows += size
	}
	return l
}

// suits reports whether it can lead the search. With no graphs of its own, it may not know of what kind
// they are. And the sizes may be out of date, so they must not be what limits the hits.
func (l *leader) suits() bool {
	return l.options.Mode == plan.Refined && l.Meta().Graphs > 0 && l.options.K < l.shards.Rows
}

// begin has the shards read their indexes and run the filter, if the search depends on how that goes.
func (l *leader) begin(ctx context.Context) error {
	o := l.asked
	if o.Where == "" && o.Contains == "" && o.Timeout == 0 {
		return nil
	}
	l.asked.Timeout = 0 // from here on, the leader ends the calls that are late
	answers, err := l.ask(ctx, o, slices.Repeat([]*plan.Demand{{}}, len(l.shards.Selected)))
	for shard, rows := range answers {
		for _, row := range rows {
			l.filtered, l.late = addStages(l.filtered, row.Result.Stages), l.late || row.Result.Incomplete
			l.shards.Selected[shard] = row.Result.Stages[0].Out
		}
	}
	if l.timeout > 0 && l.filtered != nil {
		l.timeout = max(l.timeout-l.filtered[0].Time, 1)
	}
	return err
}

func (l *leader) supplies(ctx context.Context, demands []*plan.Demand) ([][]byte, error) {
	answers, err := l.ask(ctx, l.asked, demands)
	supplies := make([][]byte, len(answers))
	for shard, rows := range answers {
		for _, row := range rows {
			supplies[shard] = row.Bytes
		}
	}
	return supplies, err
}

func (l *leader) search(ctx context.Context, g *graph.Graph) (*Result, error) {
	options := l.options
	if options.Shards = &l.shards; options.Effort > 1 || plan.IsLarge(g) { // else the other cores would cost more than they save
		options.Workers = parallel.Workers()
	}
	limited, cancel := l.limit(ctx)
	defer cancel()
	found, err := l.engine.Search(limited, g, options)
	if ctx.Err() != nil || err != nil && !errors.Is(err, limited.Err()) {
		return nil, cmp.Or(ctx.Err(), planError(err))
	}
	late := err != nil
	records, err := l.records(ctx, found.Hits)
	if err != nil {
		return nil, err
	}
	return l.result(graph.Record{}, found, records, late), nil
}

// records reads those of some hits. Each round has seen the shards at a moment of its own, so
// this one makes sure that all are still stored, and still pass the filter.
func (l *leader) records(ctx context.Context, hits []plan.Hit) ([]graph.Record, error) {
	demands := make([]*plan.Demand, len(l.shards.Selected))
	for _, hit := range hits {
		shard, serial := l.shards.Locate(hit.Serial)
		demands[shard] = cmp.Or(demands[shard], new(plan.Demand))
		demands[shard].Hits = append(demands[shard].Hits, serial)
	}
	answers, err := l.ask(ctx, l.asked, demands)
	if err != nil {
		return nil, err
	}
	sent := make(map[string]*graph.Record)
	for _, row := range slices.Concat(answers...) {
		sent[row.Record.ID] = row.Record
	}
	records := make([]graph.Record, len(hits))
	for i, hit := range hits {
		r := sent[hit.ID]
		if r == nil {
			return nil, errChanged
		}
		records[i], sent[hit.ID] = *r, nil // a record that was replaced may be among the hits twice
	}
	return records, nil
}

func (clusterHooks) Supply(ctx context.Context, d *DB, g *graph.Graph, o SearchOptions, demand *plan.Demand, send func(Row) error) error {
	return d.searching(ctx, o, func(ctx context.Context, s *searcher) error {
		switch {
		case demand.Scans != nil:
			supply, err := s.supply(ctx, g, demand)
			return sender(send).unless(err, Row{Bytes: supply})
		case demand.Hits != nil:
			return s.sendSelected(demand.Hits, send)
		case s.filtered != nil:
			return send(Row{Result: &Result{Stages: s.filtered, Incomplete: s.late}})
		}
		return nil
	})
}

func (s *searcher) supply(ctx context.Context, g *graph.Graph, demand *plan.Demand) ([]byte, error) {
	selection, test := s.options.Selection, new(coreTest)
	if s.lazy != nil {
		test = s.newCoreTest(ctx, s.lazy)
		selection.Accept = test.and(selection.Accept)
	}
	supply, err := s.engine.Supply(ctx, g, selection, demand)
	if errors.Is(err, plan.ErrNoModel) {
		return nil, fmt.Errorf("the embeddings of the leader's model are %w", ErrUnavailable)
	}
	return supply, cmp.Or(test.err, err)
}

// sendSelected sends the records of some serial numbers, but for those that are gone or fail the filter.
// The graph of one never changes, so what it contains need not be tested again.
func (s *searcher) sendSelected(serials []uint64, send sender) error {
	return forEach(s.RecordsAmong(slices.Values(slices.Sorted(slices.Values(serials))), s.Meta().NextSerial, store.AllFields), func(r store.Stored) error {
		if only := s.options.Only; only != nil && !only.Has(r.Serial) {
			return nil
		}
		return send(Row{Record: &r.Record})
	})
}
