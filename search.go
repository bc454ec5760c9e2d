package simdb

import (
	"context"
	"errors"
	"iter"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/query"
	"example.com/simdb/similarity"
)

// A Mode chooses the stages of a search, and so what its hits can claim.
type Mode = query.Mode

const (
	// WL ranks by Weisfeiler-Lehman histograms alone. Hits have no distance.
	WL = query.WL
	// Fast reranks the WL shortlist with the student network. Distances are its
	// estimates. It needs a model.
	Fast = query.Fast
	// Refined runs the solver on the best of those under a budget. Distances are
	// the costs of real edit paths, with proven bounds; a neighbour can be missed.
	Refined = query.Refined
	// Exact proves both the distances and the set of hits. Its time grows
	// steeply with the distance of the last hit.
	Exact = query.Exact
)

// SearchOptions describe a search. The zero value asks for the ten nearest graphs.
type SearchOptions struct {
	// Mode defaults to Refined, or to Fast if the model learned a similarity of
	// the user's own.
	Mode Mode
	// K limits the number of hits. It defaults to 10, or with Within to no limit.
	K int
	// Within, if not nil, limits their distance: new(0) finds isomorphic graphs.
	Within *int
	// WithinCost is Within with a fraction. If it is not nil, it takes its place.
	WithinCost *float64
	// Costs are those of turning the query into a hit; by default each edit costs 1.
	// They play no part in WL, and Fast needs a model that was trained for them.
	Costs similarity.Costs
	// Effort trades time for recall in Fast and Refined. It defaults to 1, and
	// [DB.Recall] measures what other values give.
	Effort float64
	// Timeout, if not 0, ends each query that long after its start, with the best hits so far.
	// The time of a filter and of the shortlist counts, and if they take all there may be none.
	// Indexing the newest records in memory comes first; the context limits that.
	Timeout time.Duration
	// Partial lets a cluster answer without a shard that cannot serve, in place of
	// [ErrUnavailable]. The result is then Incomplete.
	Partial bool

	// Where is a condition on the fields (see [Field]) that hits must meet, such
	// as "SOL < -7 and name contains 'chloro'". Like Filter, it is applied before
	// the best K are chosen, once a call, as the stage "filter".
	Where string
	// Filter, if not nil, says whether a record may be a hit. It costs a read of
	// each record that meets Where.
	Filter func(id string, props map[string]string) bool
	// Contains, if not empty, is a SMARTS pattern that hits must match, as in [DB.Match].
	// The stage "filter" finds all the graphs that do, unless they are many in a large
	// collection: then the search tests those that it meets.
	Contains string
	// Exclude lists ids that may not be hits.
	Exclude []string
	// Params are the values of the placeholders in Where.
	Params Params

	// After, if not empty, is the [Result.Next] of a page, and asks for the nearest
	// graphs that it and the pages before it have not shown. So no hit is repeated
	// and none is skipped: a graph that Fast or Refined missed on one page comes on
	// a later one, though it may be nearer than hits before it.
	//
	// The query's graph, Costs, Within, Where, Params, Contains and Exclude must stay the same,
	// or the error is an [OptionError]; K, Mode, Effort and Timeout may change. Each
	// page sees the database as it is then: it may have graphs that were stored
	// since, and never has an id that was shown, even if its record was replaced.
	After string
}

// A Result is the answer to one query.
type Result struct {
	Query graph.Record
	Mode  Mode
	Hits  []Hit // by distance, or else by falling similarity; then by id

	HasDistance bool // false in WL, and in Fast with a similarity of the user's own
	HasBounds   bool // true in Refined and Exact
	Incomplete  bool // graphs may have been missed: time ran out, a shard was lacking, or Refined could not decide all that may lie Within

	// UnusedModel, if not empty, names the costs that the model was trained for. They
	// are not those of this search, which so went without the student.
	UnusedModel string

	// MissChance, if the student guided a Refined search, is its calibrated estimate of the
	// chance that a graph nearer than the last hit was missed. It proves nothing.
	MissChance *float64

	Stages []query.Stage // with their times and numbers of candidates

	// Offset is the number of hits on earlier pages. Next is the cursor of the
	// following page, for [SearchOptions.After], or empty if there is none. That
	// page may turn out to have no hits. A cursor is safe in a URL, does not expire,
	// and holds the ids of all the hits so far.
	Offset int
	Next   string
}

// A Hit is a stored record that a search found.
type Hit struct {
	graph.Record
	Similarity float64
	Distance   float64 // if the result has distances

	// If the result has bounds, LowerCost ≤ the edit distance ≤ UpperCost = Distance,
	// and Exact says that they meet. Lower and Upper are those, rounded down and up.
	// Mapping gives the node of the hit that each node of the query becomes, or -1;
	// [similarity.Costs.EditPath] spells it out.
	Lower, Upper         int
	Exact                bool
	Mapping              []int
	LowerCost, UpperCost float64
}

// Search returns the stored graphs that are nearest to g. If ctx ends first, it
// returns the context's error, along with an incomplete result if it has one.
func (d *DB) Search(ctx context.Context, g *graph.Graph, opts *SearchOptions) (*Result, error) {
	if g == nil {
		return nil, errNilGraph
	}
	return d.searchOne(ctx, graph.Record{Graph: g}, orZero(opts))
}

// searchOne searches on the caller's goroutine, with the help of all cores.
func (d *DB) searchOne(ctx context.Context, query graph.Record, o SearchOptions) (result *Result, _ error) {
	err := d.paging(ctx, o, func(search pageSearch) (err error) {
		result, err = search(sizedQuery{query, parallel.Workers()})
		return err
	})
	return result, err
}

// SearchAll runs many queries on all cores, against one state of the database,
// and yields their results in order. A query without a graph stands for the
// stored record with its id, which is then left out of its own hits. Queries
// are drawn ahead of the results, and so must not wait for them.
//
// An error ends the sequence; as in [DB.Search], a result may come with it. The
// exception is an id that is [ErrNotFound], after which the rest still run.
func (d *DB) SearchAll(ctx context.Context, queries iter.Seq[graph.Record], opts *SearchOptions) iter.Seq2[*Result, error] {
	type answer struct {
		result *Result
		err    error
	}
	return func(yield func(*Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		err := d.paging(ctx, orZero(opts), func(search pageSearch) error {
			answers := parallel.Map(withCores(queries), func(q sizedQuery) answer {
				result, err := search(q)
				return answer{result, err}
			})
			for a := range answers {
				if !yield(a.result, a.err) || a.err != nil && !errors.Is(a.err, ErrNotFound) {
					cancel()
					break
				}
			}
			return nil
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// A pageSearch returns a page of the hits of a query.
type pageSearch func(sizedQuery) (*Result, error)

// paging lets body search one state of the database, from the cursor of o on.
func (d *DB) paging(ctx context.Context, o SearchOptions, body func(pageSearch) error) error {
	place, err := openCursor(o, 1)
	if err != nil {
		return err
	}
	return d.searching(ctx, place.options(o, 0), func(ctx context.Context, s *searcher) error {
		return body(func(q sizedQuery) (*Result, error) {
			result, err := s.search(ctx, q.Record, q.cores)
			if result != nil {
				if err := place.turn(result, o, nil); err != nil {
					return nil, err
				}
			}
			return result, err
		})
	})
}

type sizedQuery struct {
	graph.Record
	cores int
}

// withCores gives each query one core, but the last, or only, all of them.
func withCores(queries iter.Seq[graph.Record]) iter.Seq[sizedQuery] {
	return func(yield func(sizedQuery) bool) {
		var last *graph.Record
		for q := range queries {
			if last != nil && !yield(sizedQuery{*last, 1}) {
				return
			}
			last = &q
		}
		if last != nil {
			yield(sizedQuery{*last, parallel.Workers()})
		}
	}
}
