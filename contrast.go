package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/internal/index/filter"
	"example.com/simdb/internal/wl/contrast"
	"example.com/simdb/internal/wl/subtree"
	"example.com/simdb/wl"
)

// ContrastOptions say which classes of graphs are to be told apart. By must be set.
type ContrastOptions struct {
	// By names the [Field] that has the classes, up to 100. If most of its values are numbers,
	// the classes are "low" and "high", on either side of the median; but two numbers, or up
	// to ten whole ones that recur, are classes themselves.
	By string
	// Classes makes each value a class, and Split puts the line between low and high. Set at most one.
	Classes bool
	Split   *float64

	// Rounds is the depth of the deepest patterns: 3 by default, at most 100, or [wl.LabelsOnly].
	Rounds int
	// Alpha bounds the chance of listing any pattern that has nothing to do with the
	// classes. It is 0.05 by default, and 1 lists the best whatever their significance.
	Alpha float64
	// Limit is the most patterns to list: 20 by default, and at most 1000.
	Limit int
	// All lists those too that a better one explains.
	All bool
	// Records gives the examples whole, and not just their ids.
	Records bool

	// Where and Params choose the records.
	Where  string
	Params Params
	// Timeout, if it is not 0, has ever larger random samples studied, up to all the records.
	// The report is of the last to be done in time, or else the error is [context.DeadlineExceeded].
	Timeout  time.Duration
	Progress func(Progress)
}

// A ContrastReport lists the patterns that tell classes apart.
type ContrastReport struct {
	Classes []string
	Sizes   []int    // the number of graphs that were studied in each
	Split   *float64 `json:",omitzero"` // of numbers: the greatest that is low

	// The records that were left out: for having no value, for having text among numbers, and,
	// if the time ran out, for not being in the sample.
	Missing, NotNumbers, Unread int

	Tests    int               // the number that were made
	Patterns []ContrastPattern // by rising p-value; none if nothing is significant
	More     bool              // the list ends at a limit
}

// A ContrastPattern says that the graphs in which at least Times nodes have a subtree
// pattern are more or less common in a class than in the others.
type ContrastPattern struct {
	Round int
	Text  string // as in [wl.Pattern]
	// SMARTS is set for molecules in normal form: the pattern with the rings that it closes in the
	// first example. Its first atom is the centre.
	SMARTS string `json:",omitzero"`
	Times  int

	Support []int // the number of those graphs in each class
	Class   int   // in the report's Classes; of two, the one in which they are more common
	// OddsRatio is of that class against the rest. If a count is 0, a half is added to all four.
	OddsRatio float64
	// Difference is, if there is a Split, the mean value of those graphs less that of the others.
	Difference float64 `json:",omitzero"`
	// P is that of Fisher's exact test, two-sided, and Corrected holds for all the tests together,
	// by Tarone's method. Neither is given as less than 1e-300.
	P, Corrected float64

	Examples []graph.Record // up to three, the smallest that bear it out
	Centres  [][]int        // for each example, the nodes that have the pattern
}

// Contrast finds the Weisfeiler-Lehman subtree patterns that best tell the classes of a field
// apart, or its high and low values. Each pattern is tested at every number of occurrences, for
// each class against the rest, and listed once. One is left out if a better one explains it, as it
// does those that occur in the same graphs, or that extend it to no purpose.
//
// The counts are exact and take bounded memory, so a large collection is read several times.
// A field that has no classes to compare is an [OptionError].
func (d *DB) Contrast(ctx context.Context, opts *ContrastOptions) (report *ContrastReport, err error) {
	o := orZero(opts)
	err = d.read(ctx, func(ctx context.Context, s *state) error {
		if err := o.validate(); err != nil {
			return err
		}
		limited, cancel := (&searcher{timeout: o.Timeout}).limit(ctx)
		defer cancel()
		serials, outcome, err := s.outcome(limited, o)
		if err != nil {
			return err
		}
		const growth, firstSample = 4, 256
		oneIn := uint64(1)
		for o.Timeout > 0 && uint64(len(outcome.Rows))/oneIn >= growth*firstSample {
			oneIn *= growth
		}
		for ; oneIn > 0; oneIn /= growth {
			sample := outcome.Sample(oneIn)
			next, err := s.contrast(limited, serials, sample, o)
			if report != nil && ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
				break
			} else if report = next; err != nil {
				return err
			}
			report.Unread = len(outcome.Rows) - len(sample.Rows)
		}
		return nil
	})
	return report, err
}

func (o *ContrastOptions) validate() error {
	switch {
	case o.By == "":
		return badOption("By", "name the field whose classes are to be told apart")
	case o.Classes && o.Split != nil:
		return badOption("Split", "the values cannot both be classes and be split")
	case o.Rounds < wl.LabelsOnly || o.Rounds > 100:
		return badOption("Rounds", "there cannot be %d rounds: the most is 100", o.Rounds)
	case !(o.Alpha >= 0 && o.Alpha <= 1):
		return badOption("Alpha", "the level %g is not between 0 and 1", o.Alpha)
	case o.Limit < 0 || o.Limit > 1000:
		return badOption("Limit", "the limit %d is not from 1 to 1000", o.Limit)
	case o.Timeout < 0:
		return badOption("Timeout", "the timeout %v is negative", o.Timeout)
	}
	return nil
}

// outcome reads the field of the chosen records, whose serial numbers it returns.
func (s *state) outcome(ctx context.Context, o ContrastOptions) (serials []uint64, _ *contrast.Outcome, _ error) {
	passed, err := s.filter(ctx, ScanOptions{Where: o.Where, Params: o.Params})
	if err != nil {
		return nil, nil, err
	}
	parts := store.PropsField
	if fields.Needs(o.By) != 0 {
		parts = store.AllFields
	}
	var values []string
	known := fields.IsComputed(o.By)
	for r, err := range s.recordsIn(passed, parts) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		value, ok := fields.Get(r.Record, o.By)
		if serials, values, known = append(serials, r.Serial), append(values, value), known || ok; len(values)%4096 == 0 {
			reporter(o.Progress).step("classes", len(values), 0)
		}
	}
	if values == nil {
		return nil, nil, badOption("Where", "there are no graphs to compare")
	}
	if !known {
		if err := s.checkProperty(ctx, o.By); err != nil {
			return nil, nil, err
		}
	}
	outcome, err := contrast.ReadOutcome(values, o.Classes, o.Split)
	if err != nil {
		return nil, nil, badOption("By", "the field %q %w", o.By, err)
	}
	return serials, outcome, nil
}

// checkProperty returns an error unless some record has a property.
func (s *state) checkProperty(ctx context.Context, name string) error {
	var others []string
	for other, err := range filter.Properties(ctx, s.Snapshot) {
		if others = append(others, other); err != nil || other == name {
			return err
		}
	}
	return badOption("By", "%s", fields.Unknown(name, others))
}

// contrastMemory is the bytes in which patterns are counted.
const contrastMemory = 96 << 20

// contrast studies the rows of an outcome.
func (s *state) contrast(ctx context.Context, serials []uint64, outcome *contrast.Outcome, o ContrastOptions) (*ContrastReport, error) {
	chosen := func(yield func(uint64) bool) {
		for _, row := range outcome.Rows {
			if !yield(serials[row]) {
				return
			}
		}
	}
	study := contrast.Study{
		Outcome: outcome, Rounds: max(0, cmp.Or(o.Rounds, 3)), Level: cmp.Or(o.Alpha, 0.05), Limit: cmp.Or(o.Limit, 20), All: o.All, Memory: contrastMemory,
		Graphs: func(yield func(*graph.Graph, error) bool) {
			for r, err := range s.RecordsAmong(chosen, s.Meta().NextSerial, store.GraphField) {
				if !yield(r.Graph, err) {
					return
				}
			}
		},
		Progress: func(pass, done int) {
			reporter(o.Progress).step(fmt.Sprint("patterns, pass ", pass), done, len(outcome.Rows))
		},
	}
	result, err := study.Run(ctx)
	if err != nil {
		return nil, err
	}
	report := &ContrastReport{
		Classes: outcome.Classes, Sizes: outcome.Sizes, Split: outcome.Split, Missing: outcome.Missing, NotNumbers: outcome.NotNumbers,
		Tests: result.Tests, More: result.More,
	}
	for _, f := range result.Findings {
		p := ContrastPattern{Round: int(f.Round), Times: f.Times, Support: f.Support, Class: f.Class, OddsRatio: f.Odds, Difference: f.Difference, P: f.P, Corrected: f.Corrected}
		for _, place := range f.Examples {
			r, err := s.Record(serials[outcome.Rows[place]], store.AllFields)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if p.Centres = append(p.Centres, f.Centres(r.Graph)); p.Examples == nil {
				s.spell(&p, r, p.Centres[0][0])
			}
			if !o.Records {
				r = graph.Record{ID: r.ID}
			}
			p.Examples = append(p.Examples, r)
		}
		report.Patterns = append(report.Patterns, p)
	}
	return report, nil
}

// spell gives p the texts of what a node of r sees.
func (s *state) spell(p *ContrastPattern, r graph.Record, centre int) {
	u := subtree.Unfold(r.Graph)
	for range p.Round {
		u.Deepen()
	}
	p.Text = u.Text(centre)
	if source.IsMolecule(r.Source) && !s.Meta().Settings.GraphOptions().AsDrawn { // SMARTS sees the normal form
		p.SMARTS = subtree.SMARTS(r.Graph, centre, p.Round)
	}
}

// answerContrast answers a request for a contrast.
func (d *DB) answerContrast(ctx context.Context, o ContrastOptions, send sender) error {
	o.Progress = send.progress
	report, err := d.Contrast(ctx, &o)
	return send.unless(err, Row{Contrast: report})
}
