// Package query is plumbing: the search of simdb, over an index that the caller
// keeps in memory. It stays for the programs that use it, and gains nothing new,
// though package simdb shares its [Mode] and [Stage]. Use package simdb.
package query

import (
	"cmp"
	"context"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/internal/similarity/ged"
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
var ErrNoModel = plan.ErrNoModel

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
	Name    string // "filter", "wl", "student" or "solver"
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
	o := plan.Options{Mode: plan.Mode(opts.Mode), K: opts.K, Effort: opts.Effort, Selection: scan.Selection{Accept: opts.Accept}, Workers: opts.Workers}
	if opts.Within != nil {
		o.Within = new(float64(*opts.Within))
	}
	found, err := e.engine().Search(ctx, g, o)
	result := Result{Mode: Mode(found.Mode), HasDistance: found.HasDistance, Undecided: found.Undecided}
	for _, hit := range found.Hits {
		result.Hits = append(result.Hits, Hit(hit))
	}
	for _, stage := range found.Stages {
		result.Stages = append(result.Stages, Stage(stage))
	}
	return result, err
}

// Groups returns the ids of the graphs that have another within the given edit
// distance, grouped by chains of such neighbours. Every link is proven. Ids and
// groups come by rising serial number. It uses all cores, and calls progress,
// unless that is nil, from any of them.
func (e *Engine) Groups(ctx context.Context, within int, progress func(done, total int)) ([][]string, error) {
	return e.engine().Groups(ctx, scan.Selection{}, float64(within), progress)
}

func (e *Engine) engine() *plan.Engine {
	return &plan.Engine{Index: (*scan.Index)(cmp.Or(e.Index, new(index.Index))), Model: e.Model, Measure: ged.Unit{}}
}
