package training

import (
	"context"
	"math/rand/v2"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/similarity"
)

const validationShare = 0.08 // of the graphs

// Options are those of encoder.Train, and an ablation.
type Options struct {
	Architecture string
	Costs        similarity.Costs
	Ablation     Ablation
	Seed         uint64
	Budget       time.Duration
	Progress     func(s Status, remaining time.Duration) // may be nil
}

// A Report says what a model learned from, and how it does on the graphs held out.
type Report struct {
	TrainPairs, ValidationPairs int
	HeldOut                     []int
	Teacher, Student            similarity.Metrics
	BaselineMSE                 float64
}

// Fit holds some graphs out, chooses a recipe, and trains a model by it.
func Fit(ctx context.Context, graphs []*graph.Graph, labels []Label, kind graph.PairKind, o Options) (*network.Model, *Report, error) {
	start, random := time.Now(), rand.New(rand.NewPCG(o.Seed, 0))
	metric, err := newMetric(ctx, o.Costs, graphs, labels)
	if err != nil {
		return nil, nil, err
	}
	learned := make([]Label, len(labels))
	for i, l := range labels {
		learned[i] = metric.learned(l, graphs)
	}
	set, err := NewSet(ctx, graphs, learned, kind, validationShare, random)
	if err != nil {
		return nil, nil, err
	}
	set.metric = metric
	set.audit(ctx)
	var recipe *Recipe
	if o.Architecture == network.PaperArchitecture {
		recipe = Paper(set, o.Ablation)
	} else if err = set.engageTeacher(ctx, o); err != nil {
		return nil, nil, err
	} else if recipe, err = Default(ctx, set, o.Ablation, o.Budget, random); err != nil {
		return nil, nil, err
	}
	if set.teacher != nil {
		set.mineForTeacher(recipe)
	}
	var budget time.Duration
	if o.Budget > 0 {
		budget = max(o.Budget-time.Since(start), time.Microsecond)
		recipe.Teacher.Steps *= 4
		recipe.Student.Steps *= 4
		recipe.Student.Mined *= 4
	}
	start = time.Now()
	teacher, student, err := Train(ctx, set, recipe, budget, random, func(s Status) {
		if o.Progress != nil {
			o.Progress(s, time.Duration(float64(time.Since(start))*(1-s.Done)/s.Done))
		}
	})
	if err != nil {
		return nil, nil, err
	}
	model := &network.Model{Kind: kind, Architecture: o.Architecture, Costs: metric.Costs, Vocabulary: set.Vocabulary, Teacher: teacher.Trained, Student: student.Trained}
	if set.teacher != nil {
		model.Matching, teacher.Metrics = set.teacher.Numbers(), set.teacher.metrics
	}
	return model, &Report{set.TrainPairs, set.ValidationPairs, set.HeldOut, teacher.Metrics, student.Metrics, student.Baseline}, nil
}
