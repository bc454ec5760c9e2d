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

type listCommand struct {
	filterFlag
	showFlag
	Limit *uint `placeholder:"N" help:"Stop after N graphs."`
}

func (c listCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	if err := c.check(db); err != nil {
		return err
	}
	out, listed := j.table(), uint(0)
	for r, err := range db.scan(c.Where) {
		if err != nil || c.Limit != nil && listed == *c.Limit {
			return cmp.Or(err, out.Flush())
		}
		listed++
		out.Row(append(summary(r), c.cells(j, r)...)...)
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
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	r, err := db.get(c.ID)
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
		table.Map("props", r.Props).In(table.JSON, table.CSV), j.smilesCell(r))
	for _, field := range slices.Sorted(maps.Keys(r.Props)) {
		cells = append(cells, table.Text(field, r.Props[field]).In(table.Aligned))
	}
	return j.table().Record(cells...)
}

type deleteCommand struct {
	ID []string `arg:"" sep:"none" complete:"id" help:"If any is unknown, none is deleted."`
}

func (c deleteCommand) Run(j *job) error {
	db, err := j.connect(writing)
	if err != nil {
		return err
	}
	if err := db.write(simdb.Request{Delete: c.ID}); err != nil {
		return err
	}
	n := len(slices.Compact(slices.Sorted(slices.Values(c.ID))))
	return j.report("Deleted "+count(n, "graph")+".", table.Int("deleted", n))
}
