package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/picture"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type joinCommand struct {
	Other  string      `arg:"" optional:"" name:"other-db" complete:"path" help:"Pair each graph with those of this database."`
	Within *distance   `placeholder:"D" help:"Every pair at a distance of at most D."`
	K      *int        `short:"k" placeholder:"N" help:"The N nearest to each graph."`
	Mode   *simdb.Mode `enum:"refined,exact" placeholder:"MODE" help:"With -k: refined (the default) or exact."`
	costsFlag
	filterFlag
	timeoutFlag

	Change     bool     `help:"Show each pair's change; for molecules, as one fragment to another."`
	Difference string   `placeholder:"FIELD" help:"Show this number of b, less that of a."`
	AtLeast    *float64 `placeholder:"X" help:"Only pairs whose --difference is X or more, either way."`
	SVG        string   `placeholder:"FILE" complete:"path" help:"Draw the first 250 pairs as a grid, with their edits marked."`
}

// timeoutFlag is shared by the commands that work on a whole collection.
type timeoutFlag struct {
	Timeout time.Duration `placeholder:"T" help:"Stop after T, such as 90s, with the answer so far."`
}

// timedOut reports whether an error is no more than the end of that time.
func (f timeoutFlag) timedOut(err error) bool {
	return f.Timeout > 0 && errors.Is(err, context.DeadlineExceeded)
}

func (c joinCommand) Validate() error {
	switch {
	case (c.Within == nil) == (c.K == nil):
		return errors.New("give exactly one of --within and -k")
	case c.K != nil && *c.K < 1:
		return errors.New("-k must be at least 1")
	case valueOf(c.Within) < 0, c.Timeout < 0:
		return errors.New("--within and --timeout cannot be negative")
	case c.Within != nil && valueOf(c.Mode) == simdb.Refined:
		return errors.New("a join --within is always exact")
	case c.AtLeast != nil && (c.Difference == "" || !(*c.AtLeast >= 0)):
		return errors.New("--at-least goes with --difference, and cannot be negative")
	}
	return checkSVGName(c.SVG)
}

func (c joinCommand) Run(j *job) error {
	costs, err := c.costs()
	if err != nil {
		return err
	}
	db, err := j.connect(reading)
	if err == nil && c.Difference != "" {
		err = showFlag{[]string{c.Difference}}.check(db)
	}
	if err := cmp.Or(err, j.checkOutputs("", c.SVG)); err != nil {
		return err
	}
	o := simdb.JoinOptions{
		Within: (*float64)(c.Within), K: valueOf(c.K), Mode: valueOf(c.Mode), Costs: costs, Where: c.Where,
		Records: c.SVG != "", Change: c.Change, Difference: c.Difference, AtLeast: valueOf(c.AtLeast), Timeout: c.Timeout,
	}
	if c.Other == "" { // or else a label may be that of the other's graphs
		if err := db.mindLabels(costs); err != nil {
			return err
		}
	}
	other, err := j.openOther(c.Other)
	if err != nil {
		return err
	}
	pairs := column(db.do(simdb.Request{Join: &o, Other: other}), func(row simdb.Row) *simdb.NearPair { return row.NearPair })
	return c.print(j, pairs, costs)
}

func (c joinCommand) print(j *job, pairs iter.Seq2[simdb.NearPair, error], costs similarity.Costs) error {
	out, listed, lacking, late := j.table(), 0, 0, false
	var drawn []picture.Pair
	for p, err := range pairs {
		if late = c.timedOut(err); late {
			break
		} else if err != nil {
			return cmp.Or(err, out.Flush())
		}
		cells := []table.Cell{table.Key("a", p.A.ID), table.Key("b", p.B.ID), boundCell(p.Distance, p.Exact), table.Bool("exact", p.Exact).In(table.JSON, table.CSV)}
		if c.Difference != "" {
			cell := table.Absent("difference")
			if d := p.Difference; d != nil {
				cell = table.Float("difference", *d, 0).Shown(strconv.FormatFloat(*d, 'f', -1, 64))
			} else if lacking++; c.AtLeast != nil {
				continue
			}
			cells = append(cells, cell)
		}
		if c.Change {
			cells = append(cells, table.Key("change", p.Change))
		}
		if listed++; c.SVG != "" && len(drawn) < maxTiles/2 {
			drawn = append(drawn, c.tile(p))
		}
		out.Row(cells...)
	}
	err := out.Flush()
	j.notef("%s", count(listed, "pair"))
	if lacking > 0 {
		j.notef("%s had no number in %s on one side or both", count(lacking, "pair"), c.Difference)
	}
	if late {
		j.notef("incomplete: the join was stopped after %v, and there may be more pairs", c.Timeout)
	} else if c.K != nil && valueOf(c.Mode) != simdb.Exact {
		j.notef("these are the nearest that a refined search finds; --mode exact proves them")
	}
	if err != nil || c.SVG == "" {
		return err
	}
	return j.writeGrid(c.SVG, "pair", len(drawn), listed, func(w io.Writer) error { return picture.Pairs(w, drawn, costs) })
}

// tile returns a pair with what its row says.
func (c joinCommand) tile(p simdb.NearPair) picture.Pair {
	notes := []string{"distance " + boundText(p.Distance, p.Exact)}
	if p.Difference != nil {
		a, _ := simdb.Field(p.A, c.Difference)
		b, _ := simdb.Field(p.B, c.Difference)
		notes = append(notes, fmt.Sprintf("%s: %s → %s (%+g)", c.Difference, a, b, *p.Difference))
	}
	if p.Change != "" {
		notes = append(notes, p.Change)
	}
	return picture.Pair{A: p.A, B: p.B, Mapping: p.Mapping, Notes: notes}
}

func boundCell(distance float64, exact bool) table.Cell {
	return costCell("distance", distance).Shown(boundText(distance, exact))
}

// boundText marks a distance that is only an upper bound with "≤".
func boundText(distance float64, exact bool) string {
	if exact {
		return costText(distance)
	}
	return "≤ " + costText(distance)
}
