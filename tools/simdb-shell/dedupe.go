package main

import (
	"errors"
	"fmt"

	"example.com/simdb"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type dedupeCommand struct {
	Within uint16          `placeholder:"D" help:"Link graphs up to D edits apart; by default only identical ones."`
	Same   *simdb.Sameness `enum:"graph,molecule,parent,tautomer" placeholder:"KIND" help:"What must agree: graph (the default), molecule, parent or tautomer."`
	filterFlag
}

func (c dedupeCommand) Validate() error {
	if c.Within > 0 && c.Same != nil && *c.Same != simdb.SameGraph {
		return errors.New("--within counts edits between graphs, and goes with no other --same")
	}
	return nil
}

func (c dedupeCommand) Run(j *job) error {
	db, err := j.open(reading)
	if err != nil {
		return err
	}
	stats, err := db.Stats(j.ctx)
	if err != nil {
		return err
	}
	type omission struct {
		reason error
		first  string
		count  int
	}
	var omissions []omission
	options := &simdb.DedupeOptions{Within: int(c.Within), Same: valueOf(c.Same), Where: c.Where, Progress: j.bar.update}
	if c.Where != "" {
		stats.Graphs = 0
		options.Filter = func(string, map[string]string) bool { stats.Graphs++; return true }
	}
	options.Skipped = func(id string, reason error) {
		stats.Graphs--
		for i := range omissions {
			if omissions[i].reason == reason {
				omissions[i].count++
				return
			}
		}
		omissions = append(omissions, omission{reason, id, 1})
	}
	groups, err := db.Dedupe(j.ctx, options)
	if err != nil {
		return err
	}
	out, distinct := j.table(), stats.Graphs
	for i, ids := range groups {
		distinct -= len(ids) - 1
		out.Row(table.Int("group", i+1), table.Int("size", len(ids)), table.List("ids", ids))
	}
	err = out.Flush()
	left := fmt.Sprint(distinct, " distinct")
	if c.Within > 0 {
		left = fmt.Sprint(distinct, " with one kept of each group")
	}
	j.notef("%s, %s: %s of two or more", count(stats.Graphs, "graph"), left, count(len(groups), "group"))
	for _, o := range omissions {
		j.notef("incomplete: left out %s, such as %q: %v", count(o.count, "graph"), o.first, o.reason)
	}
	return err
}
