package learn

import (
	"context"
	"time"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
)

// A timetable divides the budget of a training. The zero value sets no limits.
type timetable struct {
	labelled, fitted, judged time.Time // when each stage is to end
	embedded                 time.Time // when embedding the graphs is given up
	cutOff                   time.Time // when judging is cut short, however little it has done
	unembedded               bool      // embedding them is not worth a try

	reading time.Duration // what making the pairs ready may take, by [readingCost]
}

// newTimetable first sets aside the time to embed every graph, if that has a chance to fit.
// A training is to end within 1.2 times its budget and five seconds.
func newTimetable(start time.Time, budget time.Duration, meta store.Meta) (t timetable) {
	const (
		longest = 10_000 * time.Hour // so that no sum overflows
		trifle  = time.Second / 4    // less than this is never given up
	)
	if budget == 0 {
		return t
	}
	budget = min(budget, longest)
	embedding, limit := embeddingCost(meta), budget+budget/6+3*time.Second
	free := max(budget-embedding, budget/3)
	if t.unembedded = embedding/2 > limit-free; t.unembedded { // a fast machine takes half
		free = budget
	} else if embedding > trifle {
		t.embedded = start.Add(limit)
	}
	t.labelled, t.fitted, t.judged = start.Add(free/5), start.Add(free/20*17), start.Add(budget)
	t.cutOff, t.reading = start.Add(budget+budget/10+2*time.Second), free/4+time.Second/2
	return t
}

// until returns a context that ends at a time, unless that is zero.
func until(ctx context.Context, end time.Time) (context.Context, context.CancelFunc) {
	if end.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, end)
}

// embeddingCost returns about how long a new model takes to install on a slow machine. Part of that runs on one core.
func embeddingCost(meta store.Meta) time.Duration {
	work := time.Duration(meta.Graphs)*20*time.Microsecond + time.Duration(meta.Nodes+meta.Edges)*1400*time.Nanosecond
	return work/8 + work/time.Duration(parallel.Workers())
}

// readingCost returns about how long a training takes over a graph before its first step and
// after its last, and over one of its pairs.
func readingCost(nodes, edges int) (graph, pair time.Duration) {
	size := time.Duration(nodes + edges)
	return 30*time.Microsecond + size*2*time.Microsecond, time.Microsecond + size*20*time.Nanosecond
}
