package simdb

import (
	"context"
	"slices"
	"time"
)

// A MatchRequest holds the arguments of [DB.Match].
type MatchRequest struct {
	Patterns []Pattern
	Options  MatchOptions
	Count    bool // send only progress and the tallies
}

func (d *DB) answerMatch(ctx context.Context, r *MatchRequest, send sender) error {
	var found func(Match) error
	o := r.Options
	if r.Count {
		o.Progress = send.progress
	} else {
		found = func(m Match) error { return send(Row{Match: &m}) }
	}
	tallies, err := d.Match(ctx, r.Patterns, &o, found)
	if err != nil {
		return err
	}
	return send.tallies(tallies)
}

func (send sender) tallies(list []Tally) error {
	for _, t := range list {
		if err := send(Row{Tally: &t}); err != nil {
			return err
		}
	}
	return nil
}

// match reads the parts in turn. With a limit it asks each only then, for the patterns that are
// still short of that. Without one they all start at once.
func (m *merged) match(ctx context.Context, r MatchRequest, send sender) (err error) {
	start, o, asked := time.Now(), r.Options, r.Patterns
	if err := o.validate(); err != nil {
		return err
	}
	if _, err := m.readOptions(ctx); err != nil {
		return err
	}
	if r.Options.Params, err = m.paramsOfParts(ctx, o.Where, o.Params); err != nil {
		return err
	}
	patterns, err := m.resolvePatterns(ctx, r.Patterns)
	if err != nil {
		return err
	}
	tallies := make([]Tally, len(patterns))
	full := func(t *Tally) bool { return o.Limit > 0 && t.Count >= o.Limit }
	parts := m.parts
	if r.Patterns = patterns; o.Limit == 0 {
		answers := scatter(ctx, m.parts, m.toAll(Request{Match: new(r)}))
		defer answers.close()
		parts = answers.begun()
	}
	for part, searcher := range parts {
		var places []int // of the patterns that this part is asked for
		r.Patterns = nil
		for i, p := range patterns {
			if !full(&tallies[i]) {
				places, r.Patterns = append(places, i), append(r.Patterns, p)
			}
		}
		if o.Timeout > 0 {
			r.Options.Timeout = max(o.Timeout-time.Since(start), 1)
		}
		tallied := 0
		err := forEach(searcher.Do(ctx, Request{Match: &r}), func(row Row) error {
			switch {
			case row.Progress != nil:
				return send(row)
			case row.Match != nil && uint(row.Match.Pattern) < uint(len(places)):
				row.Match.Pattern, row.Parts = places[row.Match.Pattern], []int{part}
				if t := &tallies[row.Match.Pattern]; !full(t) {
					t.Count++
					return send(row)
				}
			case row.Tally != nil && tallied < len(places):
				t := &tallies[places[tallied]]
				if tallied++; r.Count {
					t.Count += row.Tally.Count
				}
				if t.Incomplete, t.Slow = t.Incomplete || row.Tally.Incomplete, t.Slow || row.Tally.Slow; full(t) {
					*t = Tally{Count: o.Limit}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for i, p := range asked {
		tallies[i] = p.warn(tallies[i])
	}
	return send.tallies(tallies)
}

// resolvePatterns looks up the patterns that are ids.
func (m *merged) resolvePatterns(ctx context.Context, patterns []Pattern) ([]Pattern, error) {
	patterns = slices.Clone(patterns)
	for i, p := range patterns {
		if p.SMARTS != "" || p.Graph != nil || p.ID == "" {
			continue
		}
		err := m.get(ctx, []string{p.ID}, func(row Row) error {
			if row.Record == nil {
				return &NotFoundError{p.ID}
			}
			patterns[i].Record = *row.Record
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return patterns, nil
}
