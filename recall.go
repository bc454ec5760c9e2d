package simdb

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb/index"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/query"
	"example.com/simdb/similarity"
)

// RecallOptions say what to measure the recall of.
type RecallOptions struct {
	// IDs are the stored graphs that serve as queries. Without any, Queries of
	// them are drawn at random, by default 50.
	IDs     []string
	Queries int
	Seed    uint64
	// K is the number of neighbours, by default 10.
	K int
	// Modes default to WL, Fast if there is a model, and Refined. Each but WL is
	// run at each of the Efforts, which default to ¼, 1 and 4.
	Modes    []Mode
	Efforts  []float64
	Progress func(Progress)
}

// A RecallReport holds the trade between recall and time on one database.
type RecallReport struct {
	Queries, K int
	Rows       []RecallRow
}

// A RecallRow is one way to search.
type RecallRow struct {
	Mode   Mode
	Effort float64
	Recall float64       // the mean share of the reference's K nearest that it found
	Time   time.Duration // the mean of a query on one core
}

// Recall measures how many of a stored graph's nearest neighbours each mode and
// effort finds, and in what time.
//
// Exact neighbours are mostly out of reach, so the reference is the best that
// is known: the hits of every search that is measured and of a refined search
// at four times the highest effort, from 8 to 1,000. A neighbour that all of them
// miss goes unnoticed, so the figures are upper estimates.
func (d *DB) Recall(ctx context.Context, opts *RecallOptions) (report *RecallReport, err error) {
	err = d.call(ctx, func() (err error) {
		report, err = d.recall(ctx, orZero(opts), nil)
		return err
	})
	return report, err
}

// recall draws its queries from the rows that eligible passes, or from all.
func (d *DB) recall(ctx context.Context, o RecallOptions, eligible func(uint64) bool) (*RecallReport, error) {
	const negative = "the numbers of queries and of neighbours cannot be negative"
	if o.K < 0 {
		return nil, badOption("K", negative)
	} else if o.Queries < 0 {
		return nil, badOption("Queries", negative)
	}
	var report *RecallReport
	err := d.viewIndexed(ctx, func(s *state, engine *query.Engine) error {
		serials, err := o.queries(s, engine.Index, eligible)
		if err != nil {
			return err
		}
		if len(serials) == 0 || engine.Index.Len() < 2 {
			return errors.New("there are too few graphs to measure recall on")
		}
		sum := RecallReport{Queries: len(serials), K: cmp.Or(o.K, 10), Rows: o.rows(engine)}
		for _, row := range sum.Rows {
			if bad, ok := errors.AsType[*OptionError](checkQuery(engine.Model, query.Options{Mode: row.Mode, Effort: row.Effort})); ok {
				return &OptionError{bad.Option + "s", bad.Err} // Modes or Efforts
			}
		}
		type trial struct {
			rows []RecallRow
			err  error
		}
		done := 0
		settings := slices.Clone(sum.Rows)
		for t := range parallel.Map(slices.Values(serials), func(serial uint64) trial {
			rows, err := s.measureRecall(ctx, engine, serial, sum.K, slices.Clone(settings))
			return trial{rows, err}
		}) {
			if t.err != nil {
				return t.err
			}
			for i, row := range t.rows {
				sum.Rows[i].Recall += row.Recall
				sum.Rows[i].Time += row.Time
			}
			done++
			reporter(o.Progress).step("recall", done, len(serials))
		}
		for i := range sum.Rows {
			sum.Rows[i].Recall /= float64(done)
			sum.Rows[i].Time /= time.Duration(done)
		}
		report = &sum
		return nil
	})
	return report, err
}

func (o *RecallOptions) queries(s *state, x *index.Index, eligible func(uint64) bool) ([]uint64, error) {
	var serials []uint64
	for _, id := range o.IDs {
		ref, err := s.Find(id)
		if err != nil {
			return nil, err
		}
		serials = append(serials, ref.Serial)
	}
	if serials != nil {
		return serials, nil
	}
	for row := range x.Rows() {
		if eligible == nil || eligible(row.Serial()) {
			serials = append(serials, row.Serial())
		}
	}
	rand.New(rand.NewPCG(o.Seed, 1)).Shuffle(len(serials), func(i, j int) { serials[i], serials[j] = serials[j], serials[i] })
	return serials[:min(len(serials), cmp.Or(o.Queries, 50))], nil
}

func (o *RecallOptions) rows(engine *query.Engine) []RecallRow {
	modes, efforts := o.Modes, o.Efforts
	if len(modes) == 0 {
		modes = []Mode{WL, Fast, Refined}
		if engine.Model == nil {
			modes = []Mode{WL, Refined}
		}
	}
	if len(efforts) == 0 {
		efforts = []float64{0.25, 1, 4}
	}
	var rows []RecallRow
	for _, mode := range modes {
		if mode == WL || mode == Exact {
			rows = append(rows, RecallRow{Mode: mode, Effort: 1})
			continue
		}
		for _, effort := range efforts {
			rows = append(rows, RecallRow{Mode: mode, Effort: effort})
		}
	}
	return rows
}

// measureRecall fills in rows for one query.
func (s *state) measureRecall(ctx context.Context, engine *query.Engine, serial uint64, k int, rows []RecallRow) ([]RecallRow, error) {
	const budget = 5000 // for a hit that came with no bounds
	g, err := s.graph(serial)
	if err != nil {
		return nil, err
	}
	reference := RecallRow{Mode: Refined, Effort: 8}
	for _, row := range rows {
		reference.Effort = max(reference.Effort, min(4*row.Effort, 1000))
	}
	rows = append(rows, reference)

	distances := make(map[string]int) // the least upper bound of every hit
	found := make([][]string, len(rows))
	solver := similarity.NewSolver(g)
	for i := len(rows) - 1; i >= 0; i-- {
		start := time.Now()
		result, err := engine.Search(ctx, g, query.Options{Mode: rows[i].Mode, K: k, Effort: rows[i].Effort, Accept: except(nil, serial)})
		if err != nil {
			return nil, err
		}
		rows[i].Time = time.Since(start)
		for _, hit := range result.Hits {
			found[i] = append(found[i], hit.ID)
			switch known, ok := distances[hit.ID]; {
			case result.Mode == Refined || result.Mode == Exact:
				if !ok || hit.Upper < known {
					distances[hit.ID] = hit.Upper
				}
			case !ok:
				h, err := s.graph(hit.Serial)
				if err != nil {
					return nil, err
				}
				distances[hit.ID] = solver.Distance(ctx, h, &similarity.Options{Budget: budget}).Upper
			}
		}
	}
	for i := range rows {
		rows[i].Recall = recall.At(k, found[i], distances)
	}
	return rows[:len(rows)-1], ctx.Err()
}
