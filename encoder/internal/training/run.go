package training

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb/encoder/internal/network"
	"example.com/simdb/encoder/internal/nn"
	"example.com/simdb/internal/parallel"
	"example.com/simdb/internal/vec"
	"example.com/simdb/similarity"
)

// A Status says how far a stage has come.
type Status struct {
	Student              bool
	Step, Steps          int
	Loss, ValidationLoss float64
	Validated            bool    // the validation loss was measured at this step
	Done                 float64 // the share of all work, of both stages
}

// A Result is the best network of a stage, with its metrics on the validation graphs.
type Result struct {
	network.Trained
	Metrics similarity.Metrics
}

// Train fits the teacher and then the student. With a budget, a stage that
// falls behind its share of that time hurries through the rest of its schedule.
func Train(ctx context.Context, s *Set, recipe *Recipe, budget time.Duration, random *rand.Rand, report func(Status)) (teacher, student Result, err error) {
	start := time.Now()
	share := float64(recipe.Teacher.Steps) / float64(recipe.Teacher.Steps+recipe.Student.Steps)

	r := newRun(s, recipe, &recipe.Teacher, random)
	teacher, err = r.fit(ctx, time.Duration(share*float64(budget)), func(status Status) {
		status.Done *= share
		report(status)
	})
	if err != nil {
		return teacher, student, err
	}

	r = newRun(s, recipe, &recipe.Student, random)
	if err := r.learnFrom(ctx, teacher.Trained); err != nil {
		return teacher, student, err
	}
	if budget > 0 {
		budget = max(budget-time.Since(start), 1)
	}
	student, err = r.fit(ctx, budget, func(status Status) {
		status.Student, status.Done = true, share+(1-share)*status.Done
		report(status)
	})
	return teacher, student, err
}

// A run is the state of one stage.
type run struct {
	objective
	set    *Set
	stage  *Stage
	random *rand.Rand

	net        *network.Network
	decomposed nn.Linear // the head of equation 6, whose weights follow the network's
	weights    []float32
	optimiser  adam
	shards     []shard

	tutor            *encoded // the teacher, if a student is distilled from it
	current          encoded
	validationGraphs []int32
}

func newRun(s *Set, recipe *Recipe, stage *Stage, random *rand.Rand) *run {
	r := &run{objective: objective{recipe, s.Kind, s.meanNodes()}, set: s, stage: stage, random: random}
	r.net = network.New(stage.Design, s.Vocabulary)
	layout := r.net.Layout
	r.decomposed = layout.Linear(2*stage.Design.Joint, 1, 0.3)
	r.weights = layout.Init(random)
	r.shards = make([]shard, recipe.Shards)
	for i := range r.shards {
		r.shards[i].random = rand.New(rand.NewPCG(random.Uint64(), 0))
		r.shards[i].grads = make([]float32, len(r.weights))
	}
	r.current.Trained = network.Trained{Network: r.net, Weights: r.weights[:r.net.Layout.Size()]}
	r.validationGraphs = graphsOf(s, s.queries...)
	return r
}

func (r *run) learnFrom(ctx context.Context, teacher network.Trained) error {
	if r.stage.Inherit {
		copy(r.weights[:r.net.EncoderSize], teacher.Weights[:teacher.EncoderSize])
	}
	if !r.stage.distils() {
		return nil
	}
	r.tutor = &encoded{Trained: teacher}
	return r.tutor.encode(ctx, r.set, graphsOf(r.set, r.set.examples), r.shards)
}

// fit runs the schedule, validating now and then, and returns the best weights.
// It stops early once half the validations have gone by without a better one.
func (r *run) fit(ctx context.Context, budget time.Duration, report func(Status)) (Result, error) {
	const reportEvery = 100 * time.Millisecond
	var (
		status      = Status{Steps: r.stage.Steps}
		validations = min(max(r.stage.Steps/100, 2), 20)
		validated   int
		best        Result
		bestLoss    = math.Inf(1)
		bestAt      int
		rankings    []similarity.Ranking
		start       = time.Now()
		reported    = start
	)
	for status.Done < 1 && validated-bestAt <= validations/2 {
		loss, err := r.step(ctx, status.Done)
		if err != nil {
			return best, err
		}
		status.Step++
		status.Loss += (loss - status.Loss) / float64(min(status.Step, 100))
		status.Done = min(float64(status.Step)/float64(r.stage.Steps), 1)
		if spent := float64(time.Since(start)) / float64(budget); budget > 0 && spent > status.Done {
			status.Done = min(spent, 1)
			status.Steps = int(float64(status.Step) / status.Done)
		}
		due := int(status.Done * float64(validations))
		if status.Validated = due > validated; status.Validated {
			var latest []similarity.Ranking
			if status.ValidationLoss, latest, err = r.validate(ctx); err != nil {
				return best, err
			}
			if validated = due; status.ValidationLoss < bestLoss || best.Weights == nil {
				best.Trained = network.Trained{Network: r.net, Weights: slices.Clone(r.current.Weights)}
				bestLoss, bestAt, rankings = status.ValidationLoss, validated, latest
			}
		}
		if status.Validated || time.Since(reported) > reportEvery {
			report(status)
			reported = time.Now()
		}
	}
	best.Metrics = similarity.Evaluate(rankings)
	return best, nil
}

// step takes one step of the optimiser, when the given share of the schedule is
// done, and returns the mean loss before it.
func (r *run) step(ctx context.Context, done float64) (float64, error) {
	err := parallel.For(ctx, len(r.shards), func(_, i int) error {
		h := &r.shards[i]
		h.draw(r.set, r.stage, h.random)
		h.differentiate(r)
		return nil
	})
	if err != nil {
		return 0, err
	}
	grads, loss, examples := r.shards[0].grads, 0.0, 0
	for i := range r.shards {
		if i > 0 {
			vec.AddScaled(grads, r.shards[i].grads, 1)
		}
		loss, examples = loss+r.shards[i].regression, examples+len(r.shards[i].examples)
	}
	// The rate rises over the first steps, and then falls in a line to zero.
	const warmUp = 0.02
	rate := r.stage.Rate * min((done+0.001)/warmUp, 1) * (1 - done)
	scale := 1 / float64(max(examples, 1))
	r.optimiser.step(r.weights, grads, scale, rate, r.stage.Decay)
	return scale * loss, nil
}
