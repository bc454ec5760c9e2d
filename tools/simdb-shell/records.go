package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// filterFlag and showFlag are shared by the commands that list graphs.
type filterFlag struct {
	Where string `placeholder:"EXPR" help:"Only graphs whose properties pass, as in 'SOL < -7 and NAME contains ol'."`
}

type showFlag struct {
	Show []string `placeholder:"FIELD,..." help:"Give these properties columns of their own."`
}

// props returns the cells of a record's properties. JSON always has them all.
func (f showFlag) props(r graph.Record) []table.Cell {
	all := table.Map("props", r.Props)
	if len(f.Show) == 0 {
		return []table.Cell{all}
	}
	cells := []table.Cell{all.In(table.JSON)}
	for _, field := range f.Show {
		cells = append(cells, table.Text(field, r.Props[field]).In(table.Aligned, table.CSV))
	}
	return cells
}

// check returns an error if no stored record has one of the fields to show.
func (f showFlag) check(j *job, db *simdb.DB) error {
	missing, known := slices.Clone(f.Show), make(map[string]string)
	if len(missing) == 0 {
		return nil
	}
	for r, err := range db.Scan(j.ctx, nil) {
		if err != nil {
			return err
		}
		maps.Copy(known, r.Props)
		if missing = slices.DeleteFunc(missing, func(field string) bool { _, ok := known[field]; return ok }); len(missing) == 0 {
			return nil
		}
	}
	return fmt.Errorf("no graph has the field %q; the fields are %q", missing[0], slices.Sorted(maps.Keys(known)))
}

type listCommand struct {
	filterFlag
	showFlag
	Limit *uint `placeholder:"N" help:"Stop after N graphs."`
}

func (c listCommand) Run(j *job) error {
	db, err := j.open(reading)
	if err != nil {
		return err
	}
	if err := c.check(j, db); err != nil {
		return err
	}
	out, listed := j.table(), uint(0)
	for r, err := range db.Scan(j.ctx, &simdb.ScanOptions{Where: c.Where}) {
		if err != nil || c.Limit != nil && listed == *c.Limit {
			return cmp.Or(err, out.Flush())
		}
		listed++
		out.Row(append(summary(r), c.props(r)...)...)
	}
	if listed == 0 {
		j.notef("no graphs")
	}
	return out.Flush()
}

func summary(r graph.Record) []table.Cell {
	return []table.Cell{table.Key("id", r.ID), table.Int("nodes", r.Graph.NumNodes()), table.Int("edges", r.Graph.NumEdges())}
}

type showCommand struct {
	ID string `arg:"" complete:"id" help:"The id of a stored graph."`
}

func (c showCommand) Run(j *job) error {
	db, err := j.open(reading)
	if err != nil {
		return err
	}
	r, err := db.Get(j.ctx, c.ID)
	if err != nil {
		return err
	}
	var texts []string
	var rows [][]table.Cell
	for e := range r.Graph.Edges() {
		text := fmt.Sprintf("%d-%d", e.U, e.V)
		if e.Label != "" {
			text += ":" + e.Label
		}
		texts = append(texts, text)
		rows = append(rows, []table.Cell{table.Int("u", e.U), table.Int("v", e.V), table.Text("label", e.Label)})
	}
	labels := table.List("labels", r.Graph.Labels())
	if !slices.ContainsFunc(r.Graph.Labels(), func(label string) bool { return label != "" }) {
		labels = labels.Shown("")
	}
	cells := append(summary(r), labels, table.Rows("links", rows), table.List("links", texts).In(table.Aligned, table.CSV),
		table.Map("props", r.Props).In(table.JSON, table.CSV))
	for _, field := range slices.Sorted(maps.Keys(r.Props)) {
		cells = append(cells, table.Text(field, r.Props[field]).In(table.Aligned))
	}
	return j.table().Record(cells...)
}

type deleteCommand struct {
	ID []string `arg:"" sep:"none" complete:"id" help:"If any is unknown, none is deleted."`
}

func (c deleteCommand) Run(j *job) error {
	db, err := j.open(writing)
	if err != nil {
		return err
	}
	if err := db.Delete(j.ctx, c.ID...); err != nil {
		return err
	}
	n := len(slices.Compact(slices.Sorted(slices.Values(c.ID))))
	return j.report("Deleted "+count(n, "graph")+".", table.Int("deleted", n))
}

type dedupeCommand struct {
	Within uint16 `placeholder:"D" help:"Link graphs up to D edits apart; by default only identical ones."`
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
	groups, err := db.Dedupe(j.ctx, &simdb.DedupeOptions{Within: int(c.Within), Progress: j.bar.update})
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
	return err
}
