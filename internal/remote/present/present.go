// Package present answers the requests of package wire from any Searcher. It adds what a client
// without chemistry needs: records read from text, computed fields, layouts, pictures, points on a
// map, interim results, and files.
package present

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/remote/wire"
)

// An answer is the state of one request.
type answer struct {
	ctx      context.Context
	searcher simdb.Searcher
	*wire.Request
	tiles []picture.Tile // of the grid
}

// Answer sends the rows of the answer to r, until send fails.
func Answer(ctx context.Context, s simdb.Searcher, r *wire.Request, send func(*wire.Row) error) error {
	a := &answer{ctx: ctx, searcher: s, Request: r}
	if err := a.validate(); err != nil {
		return err
	}
	var held []*wire.Row // until all the points are known
	for row, err := range a.rows() {
		if err == nil {
			err = a.show(row)
		}
		switch {
		case err != nil:
			return err
		case !r.Show.Point || row.Progress != nil:
			err = send(row)
		case len(held) == mostPoints:
			err = errManyPoints
		default:
			held = append(held, row)
		}
		if err != nil {
			return err
		}
	}
	if r.Show.Point {
		projected, err := a.project(held)
		if err != nil {
			return err
		}
		for _, row := range slices.Insert(held, 0, &wire.Row{Projected: projected}) {
			if err := send(row); err != nil {
				return err
			}
		}
	}
	if !r.Show.Grid {
		return nil
	}
	grid, err := a.grid()
	if err != nil {
		return err
	}
	return send(&wire.Row{SVG: grid})
}

func (a *answer) validate() error {
	_, effect := a.Kind()
	switch {
	case a.Read != nil && !reflect.ValueOf(a.Request.Request).IsZero():
		return errors.New("the request asks for read and for more: send one for each")
	case a.Limit < 0:
		return errors.New("the limit is negative")
	case !slices.Contains([]string{"", "plain", "marked", "pair"}, a.Show.SVG):
		return fmt.Errorf("there is no picture %q: ask for plain, marked or pair", a.Show.SVG)
	case a.Interim && (a.Search == nil || len(a.Search.Queries) != 1 || a.Show.Point || a.Export != ""):
		return errors.New("interim goes with a search for one query, without points or an export")
	case effect != "" && a.Export != "":
		return errors.New("a write has no records to export")
	}
	return nil
}

// wantsRecords reports whether the answer needs more of a record than its id.
func (a *answer) wantsRecords() bool {
	s := a.Show
	s.Packed = false // which is only a form
	return a.Export != "" || !reflect.ValueOf(s).IsZero()
}

// rows yields the rows with their records, up to the limit. Only for a field to show that none
// of them has does it then ask whether any record has it.
func (a *answer) rows() iter.Seq2[*wire.Row, error] {
	return func(yield func(*wire.Row, error) bool) {
		left, wanted, unseen := a.Limit, a.wantsRecords(), a.storedFields()
	answer:
		for _, step := range a.steps(wanted) {
			for found, err := range step.rows {
				row := &wire.Row{Row: found, Interim: step.interim}
				if step.interim && (err != nil || found.Result == nil) {
					continue // the search that counts will say why
				}
				ids := named(found)
				if err == nil && wanted && ids != nil {
					row.Records, err = a.get(ids)
				}
				counts := !step.interim && (ids != nil || a.Limit > 0 && len(recordsOf(row)) > 0)
				if unseen = lacking(unseen, row); !yield(row, err) || err != nil {
					return
				}
				if counts {
					if left--; left == 0 {
						break answer
					}
				}
			}
		}
		if err := a.requireFields(unseen); err != nil {
			yield(nil, err)
		}
	}
}

// A step is one request to the Searcher.
type step struct {
	rows    iter.Seq2[simdb.Row, error]
	interim bool
}

// steps returns the request, after the quicker searches that give its interim results.
func (a *answer) steps(wholeRecords bool) (steps []step) {
	r := a.Request.Request
	switch {
	case a.Read != nil:
		return []step{{rows: a.read}}
	case r.Match != nil && wholeRecords:
		r.Match.Options.Records = true
	case r.Join != nil && wholeRecords:
		r.Join.Records = true
	case a.Interim:
		for _, effort := range interimEfforts(r.Search.Options) {
			rough := *r.Search
			rough.Options.Mode, rough.Options.Effort = simdb.Refined, effort
			steps = append(steps, step{a.searcher.Do(a.ctx, simdb.Request{Search: &rough}), true})
		}
	}
	return append(steps, step{rows: a.searcher.Do(a.ctx, r)})
}

func interimEfforts(o simdb.SearchOptions) []float64 {
	const rough = 0.1
	switch {
	case o.Mode == simdb.WL || o.Mode == simdb.Fast:
		return nil
	case o.Mode == simdb.Exact || o.Effort > 2:
		return []float64{rough, 1}
	case o.Effort == 0 || o.Effort > 2*rough:
		return []float64{rough}
	}
	return nil
}

// read yields the records of the request itself, and the stored ones for those that are ids.
func (a *answer) read(yield func(simdb.Row, error) bool) {
	for _, r := range a.Read {
		row, err := simdb.Row{Record: &r}, a.ctx.Err()
		if r.Graph == nil {
			row, err = first(a.ctx, a.searcher, simdb.Request{Get: []string{r.ID}}, func(row simdb.Row) bool { return row.Record != nil || row.Skipped != nil })
		}
		if !yield(row, err) {
			return
		}
	}
}

// first returns the first row of an answer that is wanted.
func first(ctx context.Context, s simdb.Searcher, r simdb.Request, wanted func(simdb.Row) bool) (simdb.Row, error) {
	for row, err := range s.Do(ctx, r) {
		if err != nil || wanted(row) {
			return row, err
		}
	}
	return simdb.Row{}, errors.New("the answer of the database ended early")
}

// named returns the ids that a row has in place of records.
func named(row simdb.Row) []string {
	switch {
	case row.ClusterMember != nil:
		return []string{row.ClusterMember.ID}
	case row.Picked != nil:
		return []string{row.Picked.ID}
	}
	return row.Group
}

// get returns the records of those ids that are still stored.
func (a *answer) get(ids []string) (records []graph.Record, _ error) {
	for row, err := range a.searcher.Do(a.ctx, simdb.Request{Get: ids}) {
		if err != nil {
			return nil, err
		} else if row.Record != nil {
			records = append(records, *row.Record)
		}
	}
	return records, nil
}

// recordsOf returns all the records of a row. The query of a result comes first.
func recordsOf(row *wire.Row) (records []*graph.Record) {
	switch {
	case row.Result != nil:
		records = append(records, &row.Result.Query)
		for i := range row.Result.Hits {
			records = append(records, &row.Result.Hits[i].Record)
		}
	case row.Record != nil:
		records = append(records, row.Record)
	case row.Match != nil:
		records = append(records, &row.Match.Record)
	case row.NearPair != nil:
		records = append(records, &row.NearPair.A, &row.NearPair.B)
	case row.Comparison != nil:
		records = append(records, &row.Comparison.A, &row.Comparison.B)
	}
	for i := range row.Records {
		records = append(records, &row.Records[i])
	}
	return records
}

// foundIn is recordsOf without a query.
func foundIn(row *wire.Row) []*graph.Record {
	records := recordsOf(row)
	if row.Result != nil {
		return records[1:]
	}
	return records
}
