package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"example.com/simdb/graph"
	"example.com/simdb/tools/internal/libsvm"
	"example.com/simdb/tools/simdb-shell/internal/table"
	"example.com/simdb/wl"
)

type roundsFlag struct {
	Rounds int `default:"3" placeholder:"H" help:"Count patterns up to depth H, by default 3."`
}

func (f roundsFlag) validate() error {
	if f.Rounds < 0 || f.Rounds > 100 {
		return errors.New("--rounds must be from 0 to 100")
	}
	return nil
}

type gramCommand struct {
	roundsFlag
	Normalize bool   `help:"Scale so that a graph's kernel with itself is 1."`
	Libsvm    bool   `help:"Print LIBSVM's format for a precomputed kernel."`
	Class     string `placeholder:"FIELD" help:"With --libsvm: the numeric property that is a graph's class."`
	filterFlag
}

func (c gramCommand) Validate() error {
	if c.Class != "" && !c.Libsvm {
		return errors.New("--class goes with --libsvm")
	}
	return c.validate()
}

func (c gramCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	var graphs []*graph.Graph
	var firsts, seconds []table.Cell
	var classes []string
	for r, err := range db.scan(c.Where) {
		if err != nil {
			return err
		}
		class := "0"
		if c.Class != "" {
			class = r.Props[c.Class]
			if _, err := strconv.ParseFloat(class, 64); err != nil {
				return fmt.Errorf("LIBSVM needs a number for a class, and the %q of graph %q is %q", c.Class, r.ID, class)
			}
		}
		graphs, classes = append(graphs, r.Graph), append(classes, class)
		firsts, seconds = append(firsts, table.Text("a", r.ID)), append(seconds, table.Text("b", r.ID))
	}
	options := &wl.KernelOptions{Rounds: cmp.Or(c.Rounds, wl.LabelsOnly), Normalize: c.Normalize}
	kernel, err := wl.NewKernel(j.ctx, graphs, options)
	if err != nil {
		return err
	}
	out, decimals := j.table(), 0
	if c.Normalize {
		decimals = 4
	}
	var line []byte
	for a, row := range kernel.Rows(j.ctx) {
		if c.Libsvm {
			line = libsvm.AppendRow(line[:0], classes[a], a+1, row)
			_, err = j.stdout.Write(line)
		} else {
			for b := a; b < len(row); b++ {
				out.Row(firsts[a], seconds[b], table.Float("kernel", row[b], decimals))
			}
			err = out.Flush()
		}
		if err != nil {
			return err
		}
	}
	return j.ctx.Err()
}
