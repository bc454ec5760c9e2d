// Package query runs the stages of a search over an index: the WL prefilter,
// the student's reranking, and the solver's proof. It knows nothing of storage.
// It imports index, encoder, similarity, wl and graph.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/index"
)

// A Mode chooses the stages of a search, and so what its hits can claim.
type Mode string

// The modes, from the quickest to the surest.
const (
	WL      Mode = "wl"      // the WL index alone; hits have no distance
	Fast    Mode = "fast"    // WL, then the student; distances are estimates
	Refined Mode = "refined" // the same, then the solver under a budget; distances are costs of real edit paths
	Exact   Mode = "exact"   // admissible bounds, then the solver; distances and the set of hits are proven
)

// ErrNoModel is returned by work that needs a trained model when there is none.
var ErrNoModel = errors.New("no model has been trained")

// An Engine searches one unchanging collection. It is safe for concurrent use.
type Engine struct {
	Index *index.Index
	Model *encoder.Model // that made the index's embeddings, or nil
}

// Options describe a search. The zero value asks for the ten nearest graphs.
type Options struct {
	// Mode defaults to Refined, or to Fast if the model learned a similarity
	// that is not edit distance.
	Mode Mode
	// K limits the number of hits. It defaults to 10, or with Within to no limit.
	K int
	// Within, if not nil, limits their distance.
	Within *int
	// Effort scales the shortlist and the solver's budget. It defaults to 1.
	Effort float64
	// Accept, if not nil, says which rows may be hits.
	Accept func(serial uint64) bool
	// Workers is the number of goroutines that the search may use, by default 1.
	// The hits do not depend on it.
	Workers int
}

// A Hit is a graph that a search found.
type Hit struct {
	Serial       uint64
	ID           string
	Similarity   float64
	Distance     float64 // if the result has distances
	Lower, Upper int     // proven bounds, in Refined and Exact
	Mapping      []int   // from the query's nodes to the hit's, at a cost of Upper
}

// A Stage reports one step of a search.
type Stage struct {
	Name    string // "wl", "student" or "solver"
	In, Out int    // numbers of candidates
	Time    time.Duration
}

// A Result is the answer to a search.
type Result struct {
	Mode        Mode
	Hits        []Hit // by distance, or else by falling similarity; then by id
	HasDistance bool
	Stages      []Stage

	// Undecided counts the graphs that a Refined search with Within, and fewer than
	// K hits, could prove neither within that distance nor beyond it. If it is 0,
	// such a search has missed none.
	Undecided int
}

// Search returns the graphs nearest to g. If ctx ends first, it returns the
// best hits that it has together with the context's error.
func (e *Engine) Search(ctx context.Context, g *graph.Graph, opts Options) (Result, error) {
	e = &Engine{cmp.Or(e.Index, new(index.Index)), e.Model}
	if err := e.complete(&opts); err != nil {
		return Result{}, err
	}
	if g == nil {
		return Result{}, errors.New("the query graph is nil")
	}
	s := &search{Engine: e, Options: opts, graph: g, radius: math.MaxInt32, lap: time.Now()}
	if opts.Within != nil {
		s.radius = min(*opts.Within, s.radius)
	}
	s.probe = index.NewProbe(g, opts.Accept)

	result := Result{Mode: s.Mode, HasDistance: true}
	var err error
	switch s.Mode {
	case WL:
		result.Hits, result.HasDistance = s.wl(), false
	case Fast:
		result.Hits, result.HasDistance = s.fast(), e.estimatesDistance()
	case Refined:
		result.Hits, result.Undecided, err = s.refined(ctx)
	case Exact:
		result.Hits, err = s.exact(ctx)
	}
	result.Stages = s.stages
	return result, err
}

// complete checks opts and fills in the defaults.
func (e *Engine) complete(opts *Options) error {
	if opts.Mode == "" {
		opts.Mode = Refined
		if e.Model != nil && !e.estimatesDistance() && opts.Within == nil {
			opts.Mode = Fast
		}
	}
	switch {
	case !slices.Contains([]Mode{WL, Fast, Refined, Exact}, opts.Mode):
		return fmt.Errorf("unknown mode %q: use wl, fast, refined or exact", opts.Mode)
	case opts.K < 0:
		return fmt.Errorf("k is %d: ask for at least 1 hit", opts.K)
	case !(opts.Effort >= 0 && opts.Effort <= maxEffort):
		return fmt.Errorf("the effort is %g: it must be above 0 and at most %d", opts.Effort, maxEffort)
	case opts.Within != nil && *opts.Within < 0:
		return fmt.Errorf("the distance %d is negative", *opts.Within)
	case opts.Mode == Fast && e.Model == nil:
		return fmt.Errorf("%w: run train before a fast search, or use another mode", ErrNoModel)
	case opts.Within != nil && (opts.Mode == WL || opts.Mode == Fast && !e.estimatesDistance()):
		return fmt.Errorf("a %s search has no distances to limit here: use refined or exact", opts.Mode)
	}
	if opts.K == 0 {
		opts.K = 10
		if opts.Within != nil {
			opts.K = math.MaxInt32
		}
	}
	opts.K = min(opts.K, max(e.Index.Len(), 1))
	opts.Effort = cmp.Or(opts.Effort, 1)
	opts.Workers = max(opts.Workers, 1)
	return nil
}

const maxEffort = 10000

func (e *Engine) estimatesDistance() bool { return e.Model != nil && e.Model.Kind() == graph.Distance }

// A search is one query on its way through the stages. Its options are
// complete, and K is no more than the size of the index.
type search struct {
	*Engine
	Options
	graph  *graph.Graph
	probe  *index.Probe
	radius int // Within, or a number beyond every distance
	stages []Stage
	lap    time.Time
}

// endStage records a stage that has run since the last one ended.
func (s *search) endStage(name string, in, out int) {
	now := time.Now()
	s.stages = append(s.stages, Stage{name, in, out, now.Sub(s.lap)})
	s.lap = now
}

// scaled returns an amount of work, multiplied by the effort.
func (s *search) scaled(work int) int { return int(math.Ceil(float64(work) * s.Effort)) }
