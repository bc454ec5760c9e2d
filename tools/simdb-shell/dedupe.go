package main

import (
	"errors"
	"fmt"
	"slices"

	"example.com/simdb"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type dedupeCommand struct {
	Within distance        `placeholder:"D" help:"Link graphs at a distance of up to D; by default only identical ones."`
	Same   *simdb.Sameness `enum:"graph,molecule,parent,tautomer" placeholder:"KIND" help:"What must agree: graph (the default), molecule, parent or tautomer."`
	costsFlag
	filterFlag
	timeoutFlag
}

func (c dedupeCommand) Validate() error {
	if c.Within < 0 || c.Timeout < 0 {
		return errors.New("--within and --timeout cannot be negative")
	}
	if c.Within > 0 && c.Same != nil && *c.Same != simdb.SameGraph {
		return errors.New("--within counts edits between graphs, and goes with no other --same")
	}
	return nil
}

func (c dedupeCommand) Run(j *job) error {
	costs, err := c.costs()
	if err != nil {
		return err
	}
	db, err := j.connect(reading)
	if err == nil {
		err = db.mindLabels(costs)
	}
	if err != nil {
		return err
	}
	type omission struct {
		reason, first string
		count         int
	}
	var omissions []omission
	var groups [][]string
	judged, late := 0, false
	options := simdb.DedupeOptions{WithinCost: float64(c.Within), Costs: costs, Same: valueOf(c.Same), Where: c.Where, Timeout: c.Timeout}
	for row, err := range db.do(simdb.Request{Dedupe: &options}) {
		switch {
		case c.timedOut(err):
			late = true
		case err != nil:
			return err
		case row.Group != nil:
			groups = append(groups, row.Group)
		case row.Count != nil:
			judged = *row.Count
		case row.Skipped != nil:
			if i := slices.IndexFunc(omissions, func(o omission) bool { return o.reason == row.Skipped.Message }); i >= 0 {
				omissions[i].count++
			} else {
				omissions = append(omissions, omission{row.Skipped.Message, row.Name, 1})
			}
		}
	}
	out, distinct := j.table(), judged
	for i, ids := range groups {
		distinct -= len(ids) - 1
		out.Row(table.Int("group", i+1), table.Int("size", len(ids)), table.List("ids", ids))
	}
	err = out.Flush()
	left := fmt.Sprint(distinct, " distinct")
	if c.Within > 0 {
		left = fmt.Sprint(distinct, " with one kept of each group")
	}
	if late {
		j.notef("incomplete: stopped after %v with %s of two or more; there may be more groups, and larger ones", c.Timeout, count(len(groups), "group"))
	} else {
		j.notef("%s, %s: %s of two or more", count(judged, "graph"), left, count(len(groups), "group"))
	}
	for _, o := range omissions {
		j.notef("incomplete: left out %s, such as %q: %v", count(o.count, "graph"), o.first, o.reason)
	}
	return err
}
