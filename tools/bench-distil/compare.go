package main

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/training"
	"example.com/simdb/internal/testing/cputime"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// An arm is one source of the student's labels. All have the same number of steps.
type arm struct {
	name   string
	change training.Ablation
}

// An outcome is what one training measured on the test queries.
type outcome struct {
	Student, Teacher similarity.Metrics
	Matched          bool // the teacher is the matching one
	Seconds          float64
}

func (t *task) train(ctx context.Context, change training.Ablation, seed uint64) (o outcome, _ error) {
	start := cputime.Now()
	parts, _, err := training.Fit(ctx, t.graphs, t.draw(seed), graph.Distance, training.Options{Ablation: change, Seed: seed})
	if err != nil {
		return o, err
	}
	o.Matched, o.Seconds = parts.Matching != nil, (cputime.Now() - start).Seconds()
	model := (*encoder.Model)(parts.Handle())
	if o.Student, err = t.evaluate(ctx, model.StudentScores); err != nil {
		return o, err
	}
	o.Teacher, err = t.evaluate(ctx, model.TeacherScores)
	return o, err
}

func (t *task) evaluate(ctx context.Context, score func(context.Context, encoder.Dataset) ([]float64, error)) (similarity.Metrics, error) {
	scores, err := score(ctx, encoder.Dataset{Graphs: t.graphs, Examples: slices.Concat(t.tests...)})
	if err != nil {
		return similarity.Metrics{}, err
	}
	rankings := make([]similarity.Ranking, len(t.tests))
	for q, examples := range t.tests {
		r := &rankings[q]
		r.Predicted, scores = scores[:len(examples)], scores[len(examples):]
		for _, e := range examples {
			r.True = append(r.True, similarity.Score(e.Upper, t.graphs[e.A].NumNodes(), t.graphs[e.B].NumNodes()))
			r.Distance = append(r.Distance, e.Upper)
		}
	}
	return similarity.Evaluate(rankings), nil
}

// A series has a value of each figure for each seed.
type series [3][]float64

func (s *series) add(m similarity.Metrics) {
	for i, figure := range [...]float64{1e3 * m.MSE, m.Spearman, m.PrecisionAt10} {
		s[i] = append(s[i], figure)
	}
}

func (s series) minus(other series) (difference series) {
	for i := range s {
		difference[i] = floats.SubTo(make([]float64, len(s[i])), s[i], other[i])
	}
	return difference
}

// String returns each figure's mean and standard error, as cells.
func (s series) String() (cells string) {
	for _, values := range s {
		mean, deviation := stat.MeanStdDev(values, nil)
		cells += fmt.Sprintf(" %.3f ± %.3f |", mean, stat.StdErr(deviation, float64(len(values))))
	}
	return cells
}

// compare prints the student of each arm, the teacher of the first, and the differences seed by seed.
func (b *bench) compare(ctx context.Context, name string, t *task, arms []arm) error {
	if b.seeds < 2 || t.labels < 100 || t.labels > len(t.pool) {
		return fmt.Errorf("it takes at least two seeds, and from 100 to %d labels", len(t.pool))
	}
	students, seconds := make([]series, len(arms)), make([]float64, len(arms))
	var teacher series
	matched := 0
	for seed := range uint64(b.seeds) {
		for i, a := range arms {
			o, err := measure.Result(&b.Runner, fmt.Sprintf("%s-labels%d-change%d-seed%d", name, t.labels, a.change, seed), func() (outcome, error) { return t.train(ctx, a.change, seed) })
			if err != nil {
				return err
			}
			students[i].add(o.Student)
			if seconds[i] += o.Seconds / float64(b.seeds); i == 0 {
				teacher.add(o.Teacher)
			}
			if o.Matched {
				matched++
			}
		}
	}
	fmt.Printf("| Mean of %d seeds ± standard error | mse ×10⁻³ | ρ | p@10 | training CPU |\n|---|--:|--:|--:|--:|\n", b.seeds)
	fmt.Printf("| teacher (the matching one, in %d) |%v |\n", matched, teacher)
	for i, a := range arms {
		fmt.Printf("| student: %s |%v %.0f s |\n", a.name, students[i], seconds[i])
	}
	for i, a := range arms[1:] {
		fmt.Printf("| the first student less: %s |%v |\n", a.name, students[0].minus(students[i+1]))
	}
	fmt.Printf("| the teacher less the first student |%v |\n", teacher.minus(students[0]))
	return nil
}
