package encoder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/training"
	"example.com/simdb/internal/graph/shape"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/similarity"
)

// ErrTooFewPairs is returned by [Train] when there is too little to learn from.
var ErrTooFewPairs = errors.New("too few labelled pairs to train on")

const minPairs = 10

// An Example labels the graphs at A and B of a [Dataset] with bounds on their
// edit distance, or on their similarity. The bounds are equal if it is known.
type Example struct {
	A, B         int
	Lower, Upper float64
}

// A Dataset is graphs with labelled pairs of them, all of one kind.
type Dataset struct {
	Graphs   []*graph.Graph
	Examples []Example
	Kind     graph.PairKind
}

// checkGraphs returns an error unless every example names two graphs.
func (d Dataset) checkGraphs() error {
	for i, e := range d.Examples {
		for _, g := range [2]int{e.A, e.B} {
			if g < 0 || g >= len(d.Graphs) || d.Graphs[g] == nil {
				return fmt.Errorf("example %d names graph %d, which the dataset lacks", i, g)
			}
		}
	}
	return nil
}

// An Architecture names a design of teacher and student.
type Architecture string

const (
	// Default is simdb's own. It sees edge labels, rings and the WL distances,
	// is symmetric, and gives exactly 1 to isomorphic graphs.
	Default Architecture = network.DefaultArchitecture
	// Paper is that of Qin et al. It sees node labels and adjacency only.
	Paper Architecture = network.PaperArchitecture
)

// Options say how to train. The zero value, or nil, suits most uses.
type Options struct {
	Architecture Architecture

	// Costs are those under which the examples are distances from A to B. The
	// model records them.
	Costs similarity.Costs

	// Seed chooses the validation graphs, the first weights and the batches.
	// Without a Budget, the same seed, data and GOMAXPROCS give the same model
	// on one machine.
	Seed uint64

	// Budget is about the longest time that training may take. The schedule is
	// fitted to it, up to four times its usual length. If it is 0, the schedule
	// follows from the amount of data alone.
	Budget time.Duration

	// Progress, if not nil, is called on the goroutine that called Train, about
	// ten times a second and after each validation.
	Progress func(Progress)
}

// Progress is a moment of training.
type Progress struct {
	Stage          string // "teacher" or "student"
	Step, Steps    int    // within the stage, which may stop early
	Loss           float64
	ValidationLoss float64       // the latest; 0 before a stage's first validation
	Remaining      time.Duration // an estimate, for both stages
}

// A Report says how training went.
type Report struct {
	Curve                       []Progress // one for each validation
	TrainPairs, ValidationPairs int
	ValidationGraphs            []int              // indexes of the graphs that were held out, rising
	Teacher, Student            similarity.Metrics // on the validation graphs
	BaselineMSE                 float64            // of the best constant, on those
}

// Train fits a teacher and a student to data, on all cores. It holds out a few
// graphs with all their pairs, and keeps the weights that do best on those.
//
// If there are only a few thousand small graphs, and the labels agree with
// package similarity, the default architecture also learns from edited variants
// of the graphs, which the solver labels.
func Train(ctx context.Context, data Dataset, opts *Options) (*Model, *Report, error) {
	opts = cmp.Or(opts, new(Options))
	if opts.Architecture != Default && opts.Architecture != Paper {
		return nil, nil, fmt.Errorf("unknown architecture %q: use %q, or none for the default", opts.Architecture, Paper)
	}
	if opts.Budget < 0 {
		return nil, nil, fmt.Errorf("the time budget %v is negative", opts.Budget)
	}
	if data.Kind != graph.Distance && !cost.Table(opts.Costs).IsUnit() {
		return nil, nil, errors.New("costs are those of a distance, but the pairs give a similarity")
	}
	labels, err := data.labels()
	if err != nil {
		return nil, nil, err
	}
	var curve []Progress
	progress := func(s training.Status, remaining time.Duration) {
		p := Progress{"teacher", s.Step, s.Steps, s.Loss, s.ValidationLoss, remaining}
		if s.Student {
			p.Stage = "student"
		}
		if s.Validated {
			curve = append(curve, p)
		}
		if opts.Progress != nil {
			opts.Progress(p)
		}
	}
	options := training.Options{Architecture: string(opts.Architecture), Costs: opts.Costs, Seed: opts.Seed, Budget: opts.Budget, Progress: progress}
	parts, r, err := training.Fit(ctx, data.Graphs, labels, data.Kind, options)
	if errors.Is(err, training.ErrNoSplit) {
		return nil, nil, fmt.Errorf("%w: they name so few graphs that none can be held out for validation", ErrTooFewPairs)
	} else if err != nil {
		return nil, nil, err
	}
	return (*Model)(parts.Handle()), &Report{curve, r.TrainPairs, r.ValidationPairs, r.HeldOut, r.Teacher, r.Student, r.BaselineMSE}, nil
}

// labels returns the examples, if they are valid and enough to train on.
func (d Dataset) labels() ([]training.Label, error) {
	if err := d.checkGraphs(); err != nil {
		return nil, err
	}
	labels := make([]training.Label, len(d.Examples))
	for i, e := range d.Examples {
		if err := (graph.Pair{A: "a", B: "b", Kind: d.Kind, Lower: e.Lower, Upper: e.Upper}).Validate(); err != nil {
			return nil, fmt.Errorf("example %d: %w", i, err)
		}
		labels[i] = training.Label(e)
	}
	used, _ := d.usedGraphs()
	first := shape.Among(used)
	if i := slices.IndexFunc(used, func(g *graph.Graph) bool { return !first.Fits(g) }); i >= 0 {
		return nil, fmt.Errorf("a model learns one kind of graph, but one is %v and another %v", first, shape.Of(used[i]))
	}
	if len(labels) < minPairs {
		return nil, fmt.Errorf("%w: there are %d, and it takes at least %d", ErrTooFewPairs, len(labels), minPairs)
	}
	return labels, nil
}
