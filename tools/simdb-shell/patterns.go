package main

import (
	"cmp"
	"errors"

	"example.com/simdb/tools/simdb-shell/internal/table"
	"example.com/simdb/wl"
)

type patternsCommand struct {
	optionalGraphs
	roundsFlag
	contrastFlags
}

// optionalGraphs are twoGraphs that may be left out.
type optionalGraphs struct {
	A string `arg:"" optional:"" complete:"id,path" help:"A stored id, a file of one graph, or smiles:S."`
	B string `arg:"" optional:"" complete:"id,path" help:"Likewise."`

	Directed   bool   `help:"In files: count direction, self-loops and parallel edges."`
	NodeVector string `placeholder:"A,B" help:"In files: the numeric attributes that are each node's vector."`
}

func (c patternsCommand) Validate() error {
	switch {
	case c.By != "" && c.optionalGraphs != optionalGraphs{}:
		return errors.New("--by compares the stored graphs, and goes without A, B, --directed and --node-vector")
	case c.By == "" && c.B == "":
		return errors.New("give two graphs, or --by FIELD")
	case c.By == "" && c.contrastFlags != contrastFlags{}:
		return errors.New("two graphs take only --rounds, --directed and --node-vector; the other flags go with --by")
	}
	return cmp.Or(c.roundsFlag.validate(), c.contrastFlags.validate())
}

func (c patternsCommand) Run(j *job) error {
	if c.By != "" {
		return c.contrast(j, cmp.Or(c.Rounds, wl.LabelsOnly))
	}
	a, b, err := twoGraphs(c.optionalGraphs).records(j)
	if err != nil {
		return err
	}
	patterns, err := wl.PatternsContext(j.ctx, a.Graph, b.Graph, c.Rounds)
	if err != nil {
		return err
	}
	out := j.table()
	for _, p := range patterns {
		if err := j.ctx.Err(); err != nil {
			return cmp.Or(out.Flush(), err)
		}
		out.Row(table.Int("round", p.Round), table.Int("a", p.A), table.Int("b", p.B), table.Int("shared", min(p.A, p.B)), table.Text("pattern", p.Text))
	}
	return out.Flush()
}
