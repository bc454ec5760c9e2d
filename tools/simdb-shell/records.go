package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type listCommand struct {
	filterFlag
	showFlag
	Sort       string `placeholder:"FIELD" help:"Order by this field: numbers, then text, then graphs without it."`
	Descending bool   `help:"With --sort: the greatest first."`
	Limit      *uint  `placeholder:"N" help:"Stop after N graphs."`
	gridFlag
}

func (c listCommand) Validate() error {
	if c.Descending && c.Sort == "" {
		return errors.New("--descending goes with --sort")
	}
	return nil
}

func (c listCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	grid, err := c.grid(j, c.Show)
	if err := cmp.Or(err, c.check(db)); err != nil {
		return err
	}
	out, listed := j.table(), uint(0)
	options := &simdb.ScanOptions{Where: c.Where, Sort: c.Sort, Descending: c.Descending}
	if c.Sort != "" { // which then keeps only so many
		options.Limit = int(min(valueOf(c.Limit), math.MaxInt))
	}
	for r, err := range column(db.do(simdb.Request{Scan: options}), recordOf) {
		if err != nil {
			return cmp.Or(err, out.Flush())
		}
		if c.Limit != nil && listed == *c.Limit {
			break
		}
		listed++
		grid.add(picture.Tile{Record: r})
		out.Row(append(summary(r), c.cells(j, r)...)...)
	}
	if listed == 0 && (c.Limit == nil || *c.Limit > 0) {
		j.notef("no graphs")
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return grid.write(j)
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
		texts = append(texts, edgeText(r.Graph, e))
		rows = append(rows, []table.Cell{table.Int("u", e.U), table.Int("v", e.V), table.Text("label", e.Label)})
	}
	labels := table.List("labels", r.Graph.Labels())
	if !slices.ContainsFunc(r.Graph.Labels(), func(label string) bool { return label != "" }) {
		labels = labels.Shown("")
	}
	cells := append(summary(r), labels, table.Rows("links", rows), table.List("links", texts).In(table.Aligned, table.CSV),
		table.Map("props", r.Props).In(table.JSON, table.CSV), j.smilesCell(r))
	if r.Graph.Directed() {
		cells = append(cells, table.Bool("directed", true).Shown(""))
	}
	if r.Graph.Dim() > 0 {
		schema, err := db.readOptions()
		if err != nil {
			return err
		}
		cells = append(cells, vectorCells(r.Graph, strings.Split(schema.NodeVector, ","))...)
	}
	for _, field := range slices.Sorted(maps.Keys(r.Props)) {
		cells = append(cells, table.Text(field, r.Props[field]).In(table.Aligned))
	}
	return j.table().Record(cells...)
}

func edgeText(g *graph.Graph, e graph.Edge) string {
	joint := "-"
	if g.Directed() {
		joint = ">"
	}
	if e.Label == "" {
		return fmt.Sprint(e.U, joint, e.V)
	}
	return fmt.Sprint(e.U, joint, e.V, ":", e.Label)
}

// vectorCells gives the vectors of g: in JSON an object for each node, and otherwise
// its numbers in parentheses.
func vectorCells(g *graph.Graph, names []string) []table.Cell {
	rows, texts := make([][]table.Cell, g.NumNodes()), make([]string, g.NumNodes())
	for v := range rows {
		var numbers []string
		for i, x := range g.Vector(v) {
			rows[v], numbers = append(rows[v], table.Float(names[i], x, -1)), append(numbers, fmt.Sprint(x))
		}
		texts[v] = "(" + strings.Join(numbers, " ") + ")"
	}
	return []table.Cell{table.Text("node_vector", strings.Join(names, ",")),
		table.Rows("vectors", rows), table.List("vectors", texts).In(table.Aligned, table.CSV)}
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
