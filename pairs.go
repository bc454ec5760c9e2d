package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/db/store"
)

// PutPairs stores labelled pairs of stored graphs for [DB.Train], all or none.
// Two graphs have at most one pair: a new one replaces the old, except that a
// computed pair never replaces a user's. A graph's pair with itself is checked
// and not stored. The computed pairs of a database all have the same Costs.
func (d *DB) PutPairs(ctx context.Context, pairs ...graph.Pair) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		return d.write(ctx, func(t *transaction) error { return t.putPairs(pairs) })
	})
}

func (t *transaction) putPairs(pairs []graph.Pair) error {
	for _, p := range pairs {
		if _, err := t.putPair(p); err != nil {
			return fmt.Errorf("pair of %q and %q: %w", p.A, p.B, err)
		}
	}
	return nil
}

// putPair reports whether it changed anything. Its error is the pair's fault.
func (t *transaction) putPair(p graph.Pair) (changed bool, err error) {
	if err := p.Validate(); err != nil {
		return false, err
	}
	var serials [2]uint64
	for i, id := range [...]string{p.A, p.B} {
		if serials[i] = t.Find(id).Serial; serials[i] == 0 {
			return false, &NotFoundError{id}
		}
	}
	if p.A != p.B {
		if p.Computed {
			if err := t.adoptCosts(costsName(cmp.Or(p.Costs, unitCosts))); err != nil {
				return false, err
			}
			t.computed = true
		}
		t.SetOwnPairs(false)
		return t.PutPair(store.Pair{A: serials[0], B: serials[1], Kind: p.Kind, Lower: p.Lower, Upper: p.Upper, Computed: p.Computed}), nil
	}
	if p.Kind == graph.Distance && p.Lower > 0 {
		return false, fmt.Errorf("graph %q cannot be at distance %g from itself", p.A, p.Lower)
	}
	return false, nil
}

// PairOptions say how to load labelled pairs.
type PairOptions struct {
	// Strict, Rejected and Progress are as in [LoadOptions].
	Strict   bool
	Rejected func(*graphio.RecordError)
	Progress func(Progress)
}

// LoadPairs stores the pairs of a table with the columns a,b,ged or
// a,b,ged,lower or a,b,similarity. A bad row, such as one with an unknown id, is
// counted and the rest are loaded. It commits and reports as [DB.Load] does, and
// warns in the report's Notes if a row replaced another label of its two graphs.
func (d *DB) LoadPairs(ctx context.Context, path string, opts *PairOptions) (*LoadReport, error) {
	l := pairLoader{DB: d, PairOptions: orZero(opts)}
	err := d.callToWrite(ctx, func(ctx context.Context) error {
		for row, err := range graphio.ReadPairs(path) {
			bad, oneRow := errors.AsType[*graphio.RecordError](err)
			if err != nil && !oneRow {
				return cmp.Or(l.commit(ctx), err)
			}
			if l.rows = append(l.rows, pairRow{row, bad}); len(l.rows) == 4*commitEntries {
				if err := l.commit(ctx); err != nil {
					return err
				}
			}
		}
		return l.commit(ctx)
	})
	if r := l.replacing; r.rows > 0 {
		l.report.Notes.Warnings = []string{fmt.Sprintf("%d of the rows, first that of line %d, replaced another label of the same two graphs, "+
			"from an earlier row or stored before: two graphs have one label, in whichever order they come", r.rows, r.firstLine)}
	}
	return &l.report, err
}

type pairLoader struct {
	*DB
	PairOptions
	rows      []pairRow
	report    LoadReport
	replacing struct{ rows, firstLine int } // that took the place of another label
}

type pairRow struct {
	graphio.PairRow
	bad *graphio.RecordError
}

func (l *pairLoader) commit(ctx context.Context) error {
	report, replacing := l.report, l.replacing
	var rejected []*graphio.RecordError
	err := l.write(ctx, func(t *transaction) error {
		for _, row := range l.rows {
			changed, pairs := false, t.Meta().Pairs
			if row.bad == nil {
				var err error
				if changed, err = t.putPair(row.Pair); err != nil {
					row.bad = &graphio.RecordError{File: row.File, Record: report.Read, Line: row.Line, Err: err}
				}
			}
			report.Read++
			switch {
			case changed:
				report.Stored++
				if t.Meta().Pairs == pairs {
					replacing.rows, replacing.firstLine = replacing.rows+1, cmp.Or(replacing.firstLine, row.Line)
				}
			case row.bad == nil:
				report.Unchanged++
			default:
				report.Rejected++
				if rejected = append(rejected, row.bad); l.Strict {
					return nil
				}
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	l.report, l.replacing, l.rows = report, replacing, l.rows[:0]
	for _, bad := range rejected {
		if l.Strict {
			return bad
		}
		if l.Rejected != nil {
			l.Rejected(bad)
		}
	}
	reporter(l.Progress).step("load", report.Read, 0)
	return nil
}

// Pairs yields the labelled pairs as they were when the loop began. An error
// ends the sequence.
func (d *DB) Pairs(ctx context.Context) iter.Seq2[graph.Pair, error] {
	return func(yield func(graph.Pair, error) bool) {
		err := d.read(ctx, func(ctx context.Context, s *state) error {
			ids := make(map[uint64]string)
			for p, err := range s.Pairs() {
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				for _, serial := range [...]uint64{p.A, p.B} {
					if ids[serial] == "" {
						r, err := s.Record(serial, 0)
						if err != nil {
							return err
						}
						ids[serial] = r.ID
					}
				}
				pair := graph.Pair{A: ids[p.A], B: ids[p.B], Kind: p.Kind, Lower: p.Lower, Upper: p.Upper, Computed: p.Computed}
				if p.Computed {
					pair.Costs = s.Meta().Settings.PairCosts
				}
				if !yield(pair, nil) {
					break
				}
			}
			return nil
		})
		if err != nil {
			yield(graph.Pair{}, err)
		}
	}
}

// ClearPairs removes every labelled pair. The model stays as it is.
func (d *DB) ClearPairs(ctx context.Context) error {
	return d.callToWrite(ctx, func(ctx context.Context) error {
		return d.write(ctx, func(t *transaction) error {
			t.ClearPairs()
			return nil
		})
	})
}
