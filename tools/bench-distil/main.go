// Bench-distil measures what the student gains from the matching teacher where labels
// are few or unproven, beside what it gains from the solver's upper bounds.
//
//	go run ./tools/bench-distil [--work DIR] [--seeds N] [--labels N] [few] [unproven]
//
// It reads the public data that package corpus finds.
package main

import (
	"context"
	"flag"

	"example.com/simdb/internal/encoder/training"
	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	seeds, labels int
}

// The ways to train a student without the matching teacher.
var (
	givenLabels = arm{"given labels alone", training.NoVariants}
	solver      = arm{"with the solver's bounds", training.NoDistillation}
)

func main() {
	b := new(bench)
	flag.IntVar(&b.seeds, "seeds", 5, "the `number` of trainings of each kind")
	flag.IntVar(&b.labels, "labels", 1000, "the `number` of labelled pairs that each is given")
	experiment := func(name, help string, load func(context.Context) (*task, error), arms ...arm) measure.Experiment {
		return measure.Experiment{Name: name, Help: help, Run: func(ctx context.Context) error {
			t, err := load(ctx)
			if err != nil {
				return err
			}
			return b.compare(ctx, name, t, arms)
		}}
	}
	const taught = "with the teacher's estimates"
	b.Main([]measure.Experiment{
		experiment("few", "AIDS700nef, with exact labels", b.aids, arm{taught, training.NoSolver}, givenLabels, solver),
		experiment("unproven", "ENZYMES, with labels that the solver left open", b.enzymes, arm{taught, training.AlwaysTaught}, givenLabels, solver),
	})
}
