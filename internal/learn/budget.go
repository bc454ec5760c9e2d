package learn

import (
	"time"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/db/store"
)

// A timetable divides the budget of a training. The zero value sets no limits.
type timetable struct {
	labelled, fitted, judged time.Time // when each stage is to end
	cutOff                   time.Time // when judging is cut short, however little it has done

	reading time.Duration // what making the pairs ready may take, by [readingCost]
}

// promised returns the time within which a training with a budget ends.
func promised(budget time.Duration) time.Duration { return budget + budget/5 + 5*time.Second }

// newTimetable first sets aside the time to embed every graph, which cannot be cut short.
func newTimetable(start time.Time, budget time.Duration, meta store.Meta) (timetable, error) {
	const (
		longest = 10_000 * time.Hour // so that no sum overflows
		rough   = 10 * time.Second   // an estimate below this is no ground to refuse
	)
	if budget == 0 {
		return timetable{}, nil
	}
	budget = min(budget, longest)
	embedding := embeddingCost(meta)
	if embedding/3*2 > max(promised(budget), rough) { // a fast machine takes so much less
		return timetable{}, badOption("Budget", "the budget %v is too short: embedding the %d graphs takes about %v, so give at least %v",
			budget, meta.Graphs, embedding.Round(time.Second), (2 * embedding).Round(time.Second))
	}
	free := max(budget-embedding, budget/8)
	return timetable{
		labelled: start.Add(free / 5), fitted: start.Add(free / 20 * 17), judged: start.Add(budget),
		cutOff: start.Add(budget + budget/10 + 2*time.Second), reading: free/4 + time.Second/2,
	}, nil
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
