package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/internal/encoder/training"
	"example.com/simdb/internal/testing/cputime"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// A trial is one training.
type trial struct {
	source
	architecture encoder.Architecture
	seed         uint64
	change       training.Ablation
	budget       time.Duration
}

var architectures = []encoder.Architecture{encoder.Paper, encoder.Default}

func nameOf(a encoder.Architecture) string { return cmp.Or(string(a), "default") }

func (t trial) key() string {
	return fmt.Sprintf("%s-%s-seed%d-change%d-%v", t.name, nameOf(t.architecture), t.seed, t.change, t.budget)
}

func (b *bench) modelPath(t trial) string { return b.Path(t.key() + ".model") }

// train does what encoder.Train does, but for the ablation, and returns the model's file.
func (t trial) train(ctx context.Context, data encoder.Dataset) ([]byte, error) {
	labels := make([]training.Label, len(data.Examples))
	for i, e := range data.Examples {
		labels[i] = training.Label(e)
	}
	options := training.Options{Architecture: string(t.architecture), Ablation: t.change, Seed: t.seed, Budget: t.budget}
	model, _, err := training.Fit(ctx, data.Graphs, labels, data.Kind, options)
	if err != nil {
		return nil, err
	}
	return model.MarshalBinary()
}

// An outcome is what a trial measured.
type outcome struct {
	Teacher, Student accuracy
	CPU              time.Duration // of training both
}

func (b *bench) outcome(ctx context.Context, t trial) (outcome, error) {
	return measure.Kept(&b.Runner, t.key(), func() (o outcome, err error) {
		set, err := b.load(ctx, t.source)
		if err != nil {
			return o, err
		}
		start := cputime.Now()
		file, err := t.train(ctx, set.train)
		if err != nil {
			return o, err
		}
		o.CPU = cputime.Now() - start
		model, err := encoder.Decode(file)
		if err != nil {
			return o, err
		}
		teacher, err := model.TeacherScores(ctx, set.test)
		if err != nil {
			return o, err
		}
		student, err := model.StudentScores(ctx, set.test)
		if err != nil {
			return o, err
		}
		o.Teacher, o.Student = set.evaluate(teacher), set.evaluate(student)
		return o, os.WriteFile(b.modelPath(t), file, 0o644)
	})
}

const (
	metricsHeader = "mse ×10⁻³ | ρ | τ | p@10 | p@20"
	metricsRule   = "--:|--:|--:|--:|--:"
)

func cells(m similarity.Metrics) string {
	return fmt.Sprintf("%.3f | %.3f | %.3f | %.3f | %.3f", 1e3*m.MSE, m.Spearman, m.Kendall, m.PrecisionAt10, m.PrecisionAt20)
}

// accuracy prints Table 1.
func (b *bench) accuracy(ctx context.Context) error {
	for _, from := range sources {
		set, err := b.load(ctx, from)
		if err != nil {
			return err
		}
		baseline := set.evaluate(set.wlScores())
		fmt.Printf("\n| %s | %s | mse, %d unseen | training CPU |\n|---|%s|--:|--:|\n", from.title, metricsHeader, baseline.UnseenQueries, metricsRule)
		row := func(name string, a accuracy, cpu string) {
			fmt.Printf("| %s | %s | %.3f | %s |\n", name, cells(a.All), 1e3*a.Unseen.MSE, cpu)
		}
		row("WL alone", baseline, "")
		seeds := []uint64{0}
		if from == aids {
			seeds = append(seeds, 1, 2)
		}
		for _, architecture := range architectures {
			for _, seed := range seeds {
				o, err := b.outcome(ctx, trial{source: from, architecture: architecture, seed: seed})
				if err != nil {
					return err
				}
				row(fmt.Sprintf("%s teacher, seed %d", nameOf(architecture), seed), o.Teacher, "")
				row(fmt.Sprintf("%s student, seed %d", nameOf(architecture), seed), o.Student, fmt.Sprintf("%.0f s", o.CPU.Seconds()))
			}
		}
	}
	return nil
}

// defaultAccuracy prints the rows of Table 1 that a change to the default recipe must keep.
func (b *bench) defaultAccuracy(ctx context.Context) error {
	fmt.Printf("| Set | Model | %s | training CPU |\n|---|---|%s|--:|\n", metricsHeader, metricsRule)
	for _, from := range sources[:2] {
		o, err := b.outcome(ctx, trial{source: from, architecture: encoder.Default})
		if err != nil {
			return err
		}
		fmt.Printf("| %s | teacher | %s | |\n| | student | %s | %.0f s |\n", from.title, cells(o.Teacher.All), cells(o.Student.All), o.CPU.Seconds())
	}
	return nil
}

// ablations prints Table 2.
func (b *bench) ablations(ctx context.Context) error {
	fmt.Printf("\n| %s | %s |\n|---|%s|\n", aids.title, metricsHeader, metricsRule)
	for _, row := range []struct {
		name         string
		architecture encoder.Architecture
		change       training.Ablation
		ofTeacher    bool
	}{
		{"teacher", encoder.Paper, training.NoAblation, true},
		{"teacher, no attention", encoder.Paper, training.NoAttention, true},
		{"teacher, GCN for GIN", encoder.Paper, training.GCN, true},
		{"teacher, single level", encoder.Paper, training.SingleLevel, true},
		{"student", encoder.Paper, training.NoAblation, false},
		{"student, no distillation", encoder.Paper, training.NoDistillation, false},
		{"student, joint feature", encoder.Paper, training.JointFeature, false},
		{"student, first order", encoder.Paper, training.FirstOrder, false},
		{"student, second order", encoder.Paper, training.SecondOrder, false},
		{"student, no equation 6", encoder.Paper, training.NoDecomposition, false},
		{"default student", encoder.Default, training.NoAblation, false},
		{"default student, no distillation loss", encoder.Default, training.NoDistillation, false},
		{"default student, no variants", encoder.Default, training.NoVariants, false},
	} {
		o, err := b.outcome(ctx, trial{source: aids, architecture: row.architecture, change: row.change})
		if err != nil {
			return err
		}
		judged := o.Student
		if row.ofTeacher {
			judged = o.Teacher
		}
		fmt.Printf("| %s | %s |\n", row.name, cells(judged.All))
	}
	return nil
}
