// Package plan answers questions of an index, under any measure, in three steps.
// The index gives candidates; a screen spends a few microseconds on each; and the
// solver decides those that are left. It knows nothing of storage.
package plan

import (
	"context"
	"errors"
	"math"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/similarity/measure"
)

// An Engine searches one unchanging collection. It is safe for concurrent use.
type Engine struct {
	Index   *scan.Index
	Model   *encoder.Model // that made the index's embeddings, or nil
	Measure measure.Measure

	// Unembedded says that the index lacks the model's embeddings. Only a fast search then
	// uses the model, and embeds its candidates itself.
	Unembedded bool
}

// weighted reports whether costs or direction count.
func (e *Engine) weighted() bool { return e.Measure.Hidden() >= measure.Prices }

// A Hit is a graph that a search found.
type Hit struct {
	Serial       uint64
	ID           string
	Similarity   float64
	Distance     float64 // if the result has distances
	Lower, Upper int     // proven bounds on the cost, in Refined and Exact
	Mapping      []int   // from the query's nodes to the hit's, at a cost of Upper
}

// A Stage reports one step of a search.
type Stage struct {
	Name    string
	In, Out int // numbers of candidates
	Time    time.Duration
}

// A Result is the answer to a search.
type Result struct {
	Mode        Mode
	Hits        []Hit // by distance, or else by falling similarity; then by id
	HasDistance bool
	Stages      []Stage

	// Undecided counts the graphs that a Refined search with Within, and fewer than
	// K hits, could prove neither within that distance nor beyond it.
	Undecided int

	Guidance *Guidance // if the student guided it
	Work     int       // of the solver's stage, in the units of a budget
}

// Search returns the graphs nearest to g. If ctx ends first, it returns the
// best hits that it has together with the context's error.
func (e *Engine) Search(ctx context.Context, g *graph.Graph, opts Options) (Result, error) {
	if err := opts.Complete(e.Model); err != nil {
		return Result{}, err
	}
	if g == nil {
		return Result{}, errors.New("the query graph is nil")
	}
	if opts.Shards != nil {
		e = new(*e)
		e.Index = scan.Elsewhere(opts.Shards.Rows)
	}
	s := &search{Engine: e, Options: opts, source: ownIndex{e.Index}, graph: g, radius: measure.Unknown - 1, lap: time.Now()}
	if s.K = min(s.K, max(e.Index.Len(), 1)); opts.Within != nil {
		s.radius = e.Measure.Cost(*opts.Within)
	}
	if s.probe = scan.NewProbe(g, e.Measure, opts.Selection); opts.Shards != nil {
		s.gather()
	}

	result := Result{Mode: s.Mode, HasDistance: true}
	var err error
	switch s.Mode {
	case WL:
		result.Hits, err = s.wl(ctx)
		result.HasDistance = false
	case Fast:
		result.Hits, err = s.fast(ctx)
		result.HasDistance = estimatesDistance(e.Model)
	case Refined:
		err = s.refined(ctx, &result)
	case Exact:
		result.Hits, err = s.exact(ctx)
	}
	result.Work = s.work
	for i, stage := range s.stages {
		if stage.Name = stageNames[i]; s.ran[i] {
			result.Stages = append(result.Stages, stage)
		}
	}
	return result, err
}

// A search is one query on its way through the stages. Its options are
// complete, and K is no more than the size of the index.
type search struct {
	*Engine
	Options
	source source
	graph  *graph.Graph
	probe  *scan.Probe
	radius int // Within as a cost, or a number beyond every cost

	distrusted bool // the student has proved far off

	work   int
	stages [len(stageNames)]Stage
	ran    [len(stageNames)]bool
	lap    time.Time
}

const (
	wlStage = iota
	studentStage
	solverStage
)

var stageNames = [...]string{wlStage: "wl", studentStage: "student", solverStage: "solver"}

// charge adds to a stage some candidates, and the time since the last charge.
func (s *search) charge(stage, in, out int) {
	now, total := time.Now(), &s.stages[stage]
	total.In, total.Out, total.Time = total.In+in, total.Out+out, total.Time+now.Sub(s.lap)
	s.ran[stage], s.lap = true, now
}

// scaled returns an amount of work, multiplied by the effort.
func (s *search) scaled(work int) int { return int(math.Ceil(float64(work) * s.Effort)) }
