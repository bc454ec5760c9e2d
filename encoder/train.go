package encoder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"example.com/simdb/encoder/internal/training"
	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/ablation"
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
	Default Architecture = ""
	// Paper is that of Qin et al. It sees node labels and adjacency only.
	Paper Architecture = "paper"
)

// Options say how to train. The zero value, or nil, suits most uses.
type Options struct {
	Architecture Architecture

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
}

// Train fits a teacher and a student to data, on all cores. It holds out a few
// graphs with all their pairs, and keeps the weights that do best on those.
//
// If there are only a few thousand small graphs, and the labels agree with
// package similarity, the default architecture also learns from edited variants
// of the graphs, which the solver labels.
func Train(ctx context.Context, data Dataset, opts *Options) (*Model, *Report, error) {
	start := time.Now()
	opts = cmp.Or(opts, new(Options))
	if opts.Architecture != Default && opts.Architecture != Paper {
		return nil, nil, fmt.Errorf("unknown architecture %q: use %q, or none for the default", opts.Architecture, Paper)
	}
	if opts.Budget < 0 {
		return nil, nil, fmt.Errorf("the time budget %v is negative", opts.Budget)
	}
	random := rand.New(rand.NewPCG(opts.Seed, 0))
	set, err := newSet(ctx, data, random)
	if err != nil {
		return nil, nil, err
	}
	var recipe *training.Recipe
	if opts.Architecture == Paper {
		recipe = training.Paper(set, ablation.From(ctx))
	} else if recipe, err = training.Default(ctx, set, ablation.From(ctx), opts.Budget, random); err != nil {
		return nil, nil, err
	}
	var budget time.Duration
	if opts.Budget > 0 {
		budget = max(opts.Budget-time.Since(start), time.Microsecond)
		recipe.Teacher.Steps *= 4
		recipe.Student.Steps *= 4
	}

	report := &Report{TrainPairs: set.TrainPairs, ValidationPairs: set.ValidationPairs, ValidationGraphs: set.HeldOut}
	start = time.Now()
	teacher, student, err := training.Train(ctx, set, recipe, budget, random, func(s training.Status) {
		p := Progress{Stage: "teacher", Step: s.Step, Steps: s.Steps, Loss: s.Loss, ValidationLoss: s.ValidationLoss}
		if s.Student {
			p.Stage = "student"
		}
		p.Remaining = time.Duration(float64(time.Since(start)) * (1 - s.Done) / s.Done)
		if s.Validated {
			report.Curve = append(report.Curve, p)
		}
		if opts.Progress != nil {
			opts.Progress(p)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	report.Teacher, report.Student = teacher.Metrics, student.Metrics
	return &Model{data.Kind, opts.Architecture, set.Vocabulary, teacher.Trained, student.Trained}, report, nil
}

func newSet(ctx context.Context, data Dataset, random *rand.Rand) (*training.Set, error) {
	if err := data.checkGraphs(); err != nil {
		return nil, err
	}
	labels := make([]training.Label, len(data.Examples))
	for i, e := range data.Examples {
		if err := (graph.Pair{A: "a", B: "b", Kind: data.Kind, Lower: e.Lower, Upper: e.Upper}).Validate(); err != nil {
			return nil, fmt.Errorf("example %d: %w", i, err)
		}
		labels[i] = training.Label(e)
	}
	if len(labels) < minPairs {
		return nil, fmt.Errorf("%w: there are %d, and it takes at least %d", ErrTooFewPairs, len(labels), minPairs)
	}
	const validationShare = 0.08
	set, err := training.NewSet(ctx, data.Graphs, labels, data.Kind, validationShare, random)
	if errors.Is(err, training.ErrNoSplit) {
		return nil, fmt.Errorf("%w: they name so few graphs that none can be held out for validation", ErrTooFewPairs)
	}
	return set, err
}
