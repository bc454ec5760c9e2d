package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type commonCommand struct {
	twoGraphs
	Connected  bool          `help:"Only a subgraph in one piece."`
	WholeRings bool          `help:"An edge of a ring counts only if the subgraph closes a ring with it."`
	Timeout    time.Duration `default:"10s" placeholder:"T" help:"Settle for the largest found after T: by default 10s, or never with 0."`
	SVG        string        `placeholder:"FILE" complete:"path" help:"Draw both graphs with the subgraph highlighted."`
}

func (c commonCommand) Validate() error {
	if c.Timeout < 0 {
		return errors.New("--timeout cannot be negative")
	}
	return checkSVGName(c.SVG)
}

func (c commonCommand) Run(j *job) error {
	a, b, err := c.records(j)
	if err := cmp.Or(err, j.checkOutputs("", c.SVG)); err != nil {
		return err
	}
	if c.NodeVector != "" {
		j.notef("vectors do not count in a common subgraph")
	}
	ctx := j.ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	s, err := similarity.Common(ctx, a.Graph, b.Graph, &similarity.CommonOptions{Connected: c.Connected, WholeRings: c.WholeRings})
	if err != nil {
		return err
	}
	if err := cmp.Or(printSubgraph(j, a, b, s), j.ctx.Err()); err != nil || c.SVG == "" {
		return err
	}
	return j.writePicture(c.SVG, func(w io.Writer) error { return picture.Common(w, a, b, s, describeSubgraph(s)) })
}

func describeSubgraph(s similarity.Subgraph) string {
	claim := "proven to be the most edges"
	if !s.Exact() {
		claim = fmt.Sprintf("the most edges found; there may be up to %d", s.Upper)
	}
	return fmt.Sprintf("%s and %s in common, %s", count(s.Nodes, "node"), count(len(s.Edges), "edge"), claim)
}

func printSubgraph(j *job, a, b graph.Record, s similarity.Subgraph) error {
	if *j.Format != table.Aligned {
		links := make([][]table.Cell, len(s.Edges))
		for i, e := range s.Edges {
			links[i] = []table.Cell{table.Int("u", e.U), table.Int("v", e.V), table.Text("label", e.Label)}
		}
		return j.table().Record(table.Text("a", a.ID), table.Text("b", b.ID), table.Int("nodes", s.Nodes), table.Int("edges", len(s.Edges)),
			table.Int("upper", s.Upper), table.Bool("exact", s.Exact()), table.Ints("mapping", s.Mapping), table.Rows("links", links))
	}
	err := j.say(fmt.Sprintf("%s and %s: %s", a.ID, b.ID, describeSubgraph(s)))
	if err != nil || s.Nodes == 0 {
		return err
	}
	var nodes, edges []string
	for u, v := range s.Mapping {
		if v >= 0 {
			nodes = append(nodes, fmt.Sprintf("%d→%d", u, v))
		}
	}
	for _, e := range s.Edges {
		edges = append(edges, edgeText(a.Graph, e))
	}
	return cmp.Or(j.say("  nodes: "+strings.Join(nodes, ", ")), j.say("  edges: "+strings.Join(edges, ", ")))
}
