package matching

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/blas/blas32"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/similarity"
)

// A Label bounds the distance from A to B.
type Label struct {
	A, B         *graph.Graph
	Lower, Upper float64
}

// Options say what a teacher learns from, and for how long.
type Options struct {
	// Costs guide the matching. The labels may be distances under other costs, whose
	// difference from these the teacher then learns.
	Costs      similarity.Costs
	Vocabulary *network.Vocabulary
	Seed       uint64        // without a Budget it gives the same teacher, on any number of cores
	Budget     time.Duration // if not 0, the schedule is shortened toward it; a context's deadline is the firm limit
}

// ErrTooLarge says that every label has a graph past the teacher's limits.
var ErrTooLarge = errors.New("the graphs are too large to match node by node")

const (
	maxLabels           = 1200     // of which a teacher needs no more
	passes              = 3        // over the labels
	minLabels, minSteps = 300, 150 // however short the budget, as less makes a poor teacher
	batchSize           = 8
	rate, decay         = 0.02, 0.01
	mappingWeight       = 0.5 // of that loss, beside the distance's
)

// A lesson is a label, with what the solver found for its pair.
type lesson struct {
	Label
	a, b   *input
	solved similarity.Result
}

// Train fits a teacher, on all cores, to a sample of labels and to the mappings that
// the solver finds for their pairs.
func Train(ctx context.Context, labels []Label, o Options) (*Teacher, error) {
	start, random := time.Now(), rand.New(rand.NewPCG(o.Seed, 0))
	m, err := newTeacher(o.Costs, o.Vocabulary)
	if err != nil {
		return nil, err
	}
	m.weights = m.layout.Init(random)
	labels = slices.Clone(labels)
	random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	lessons, err := m.prepare(ctx, labels[:min(len(labels), maxLabels)], o.Budget/2)
	if err != nil {
		return nil, err
	}
	m.adapt(lessons)
	if o.Budget > 0 {
		o.Budget = max(o.Budget-time.Since(start), 1)
	}
	if err := m.fit(ctx, lessons, o.Budget, random); err != nil {
		return nil, err
	}
	return m, nil
}

// prepare reads and solves the pairs that suit a teacher, until the budget, if there is one, is spent.
func (m *Teacher) prepare(ctx context.Context, labels []Label, budget time.Duration) ([]lesson, error) {
	start, lessons := time.Now(), make([]lesson, len(labels))
	err := parallel.For(ctx, len(labels), func(_, i int) error {
		if i >= minLabels && budget > 0 && time.Since(start) > budget {
			return nil
		}
		l := &lessons[i]
		if l.Label, l.a, l.b = labels[i], m.read(labels[i].A), m.read(labels[i].B); l.a != nil && l.b != nil {
			l.solved = m.solve(ctx, l.A, l.B)
		}
		return l.solved.Err
	})
	if lessons = slices.DeleteFunc(lessons, func(l lesson) bool { return l.a == nil || l.b == nil }); err == nil && len(lessons) == 0 {
		err = ErrTooLarge
	}
	return lessons, err
}

// adapt sets the scale of the labels, and the number of starts. More starts were
// measured to help only on small graphs, where they are also cheap.
func (m *Teacher) adapt(lessons []lesson) {
	labelled, solved, nodes := 0.0, 0.0, 0
	for _, l := range lessons {
		labelled, solved, nodes = labelled+l.Upper, solved+l.solved.UpperCost, nodes+max(l.a.nodes(), l.b.nodes(), 1)
	}
	if scale := float32(labelled / solved); scale > 0 && scale <= math.MaxFloat32 {
		m.scale = scale
	}
	m.starts = min(max(50*len(lessons)/nodes, 1), maxStarts)
}

// A slot holds one pair of a batch, and its gradient.
type slot struct {
	lesson *lesson
	grads  []float32
}

// fit runs the schedule, whose rate rises briefly and then falls in a line to zero.
func (m *Teacher) fit(ctx context.Context, lessons []lesson, budget time.Duration, random *rand.Rand) error {
	const warmUp = 0.05
	start, steps := time.Now(), max(passes*len(lessons)/batchSize, minSteps)
	optimiser, grads := nn.NewOptimiser(&m.layout, true), make([]float32, len(m.weights))
	tapes := make([]nn.Tape, min(parallel.Workers(), batchSize))
	var batch [batchSize]slot
	for i := range batch {
		batch[i].grads = make([]float32, len(m.weights))
	}
	var usualNorm float32
	for step := 0; ; step++ {
		done := progress(step, steps, time.Since(start), budget)
		if done >= 1 {
			return nil
		}
		for i := range batch {
			batch[i].lesson = &lessons[random.IntN(len(lessons))]
		}
		err := parallel.ForWorkers(ctx, len(tapes), batchSize, func(worker, i int) error {
			m.differentiate(&tapes[worker], batch[i].lesson, batch[i].grads)
			return nil
		})
		if err != nil {
			return err
		}
		// A pair whose mapping is about to tip has a huge gradient, so each is cut to the usual norm.
		clear(grads)
		for _, p := range batch {
			norm := blas32.Nrm2(blas32.Vector{N: len(p.grads), Inc: 1, Data: p.grads})
			if !(norm > 0 && norm <= math.MaxFloat32) {
				continue
			}
			usualNorm = cmp.Or(usualNorm, norm)
			vec.AddScaled(grads, p.grads, min(usualNorm/norm, 1))
			usualNorm += (min(norm, 2*usualNorm) - usualNorm) / 32
		}
		if err := optimiser.Step(ctx, m.weights, grads, 1.0/batchSize, rate*min((done+0.005)/warmUp, 1)*(1-done), decay); err != nil {
			return err
		}
	}
}

// progress returns the share of a schedule that is done: by its steps, or by its time if that is more.
func progress(step, steps int, spent, budget time.Duration) float64 {
	done := float64(step) / float64(steps)
	if budget > 0 {
		done = max(done, min(float64(spent)/float64(budget), float64(step)/minSteps))
	}
	return done
}

// differentiate sets grads to the gradient of the loss on a lesson, and returns that loss:
//
//	Huber((distance − upper) / √n) − mappingWeight·mean ln S₀[u, the solver's place for u]
//
// An upper bound is a real edit path, so the truth is seldom far below it, and never above.
// An estimate between the bounds therefore counts half, as the student's does.
func (m *Teacher) differentiate(t *nn.Tape, l *lesson, grads []float32) (loss float64) {
	const knee, floor = 0.5, 0.01
	clear(grads)
	t.Reset(m.weights, grads)
	c := m.compare(t, l.a, l.b)
	n, estimate := float64(c.guess.Rows), c.unit*float64(c.distance.Data[0])

	residual, weight := (estimate-l.Upper)/c.unit/math.Sqrt(n), 1.0
	if l.Lower < estimate && estimate < l.Upper {
		weight = 0.5
	}
	slope := min(max(residual, -knee), knee)
	loss = weight * slope * (residual - slope/2)
	t.Grad(c.distance).Data[0] = float32(weight * slope / math.Sqrt(n))

	// The solver's mapping is one of many that are as cheap, so the floor forgives a miss.
	for u, v := range l.solved.Mapping {
		if v >= 0 {
			share := float64(c.guess.Row(u)[v]) + floor
			loss -= mappingWeight / n * math.Log(share)
			t.Grad(c.guess).Row(u)[v] = float32(-mappingWeight / n / share)
		}
	}
	t.Backward()
	return loss
}
