package training

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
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
	Metrics  similarity.Metrics
	Baseline float64 // the mse there of the best constant
}

// Train fits the teacher and then the student. With a budget, a stage that
// falls behind its share of that time hurries through the rest of its schedule.
func Train(ctx context.Context, s *Set, recipe *Recipe, budget time.Duration, random *rand.Rand, report func(Status)) (teacher, student Result, err error) {
	start := time.Now()
	share := float64(recipe.Teacher.Steps) / float64(recipe.Teacher.Steps+recipe.Student.Steps)

	r := newRun(s, recipe.Shards, &recipe.Teacher, random)
	teacher, err = r.fit(ctx, time.Duration(math.Ceil(share*float64(budget))), func(status Status) {
		status.Done *= share
		report(status)
	})
	if err != nil {
		return teacher, student, err
	}
	teacher.Quantiser = nil // its embeddings are not stored

	r = newRun(s, recipe.Shards, &recipe.Student, random)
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
	set    *Set
	stage  *Stage
	random *rand.Rand

	net        *network.Network
	decomposed nn.Linear // the head of equation 6, whose weights follow the network's
	weights    []float32
	optimiser  *nn.Optimiser
	shards     []shard

	tutor            *encoded // the teacher, if a student is distilled from it
	current          encoded
	validationGraphs []int32
}

func newRun(s *Set, shards int, stage *Stage, random *rand.Rand) *run {
	r := &run{set: s, stage: stage, random: random}
	r.net = network.New(stage.Design, s.Vocabulary)
	layout := r.net.Layout
	r.decomposed = layout.Linear(2*stage.Design.Joint, 1, 0.3)
	r.weights, r.optimiser = layout.Init(random), nn.NewOptimiser(&layout, stage.Muon)
	r.shards = make([]shard, shards)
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

// A checkpoint is the network at one validation.
type checkpoint struct {
	weights    []float32
	status     Status
	validation int
	rankings   []similarity.Ranking
	quantiser  *network.Quantiser
}

// fit runs the schedule, validating now and then, and returns the best weights.
// It stops early if the training loss has fallen for half the schedule while
// the validation loss has not.
func (r *run) fit(ctx context.Context, budget time.Duration, report func(Status)) (Result, error) {
	const reportEvery = 100 * time.Millisecond
	status := Status{Steps: r.stage.Steps}
	validations, validated := min(max(r.stage.Steps/100, 2), 20), 0
	var best checkpoint
	var validating time.Duration // kept to an eighth of a budget
	mining := newMining(r.stage, &budget)
	start, reported := time.Now(), time.Now()
	for overfitting := false; status.Done < 1 && !overfitting; {
		took, err := mining.ifDue(ctx, r, status.Done)
		if err != nil {
			return Result{}, err
		}
		start = start.Add(took) // so that the rate does not leap
		loss, err := r.step(ctx, status.Done)
		if err != nil {
			return Result{}, err
		}
		status.advance(loss, r.stage.Steps, time.Since(start), budget)
		due := int(status.Done * float64(validations))
		affordable := budget == 0 || 8*validating < time.Since(start)
		if status.Validated = due > validated && (affordable || status.Done == 1); status.Validated {
			began := time.Now()
			var rankings []similarity.Ranking
			if status.ValidationLoss, rankings, err = r.validate(ctx); err != nil {
				return Result{}, err
			}
			validating += time.Since(began)
			if validated = due; best.weights == nil || status.ValidationLoss <= best.status.ValidationLoss {
				best = checkpoint{slices.Clone(r.current.Weights), status, validated, rankings, nil}
				if r.net.Binned {
					best.quantiser = network.NewQuantiser(r.current.embeddings, r.validationGraphs)
				}
			}
			overfitting = 2*(validated-best.validation) > validations && status.Loss < 0.8*best.status.Loss
		}
		if status.Validated || time.Since(reported) > reportEvery {
			report(status)
			reported = time.Now()
		}
	}
	return Result{network.Trained{Network: r.net, Weights: best.weights, Quantiser: best.quantiser}, similarity.Evaluate(best.rankings), variance(best.rankings)}, nil
}

// variance returns that of the true similarities, or 0 if there are none.
func variance(rankings []similarity.Ranking) float64 {
	var all []float64
	for _, r := range rankings {
		all = append(all, r.True...)
	}
	if len(all) < 2 {
		return 0
	}
	return stat.PopVariance(all, nil)
}

// advance counts a step of a stage. Under a budget, the stage is as far along as
// its steps or its time say, whichever is farther.
func (s *Status) advance(loss float64, steps int, spent, budget time.Duration) {
	s.Step++
	s.Loss += (loss - s.Loss) / float64(min(s.Step, steps/40+1, 100))
	s.Done, s.Steps = min(float64(s.Step)/float64(steps), 1), steps
	if share := float64(spent) / float64(budget); budget > 0 && share > s.Done {
		s.Done = min(share, 1)
		s.Steps = int(float64(s.Step) / s.Done)
	}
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
	return scale * loss, r.optimiser.Step(ctx, r.weights, grads, scale, rate, r.stage.Decay)
}
