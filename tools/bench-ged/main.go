// Bench-ged measures the edit-distance solver and the searches built on it.
//
//	go run ./tools/bench-ged range --peer GED
//	go run ./tools/bench-ged pairs --peer GED
//	go run ./tools/bench-ged budget
//	go run ./tools/bench-ged accuracy
//	go run ./tools/bench-ged deadline
//	go run ./tools/bench-ged isomorphism
//
// GED is the program of AStar-BMao (Chang et al., TKDE 2022). Each command prints
// a Markdown table. All but the last read the public data that package corpus finds.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"github.com/alecthomas/kong"

	"example.com/simdb/tools/internal/measure"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var cli struct {
		Keep string `type:"path" placeholder:"DIR" help:"Keep finished rows here, and reuse those found."`

		Range    rangeCommand    `cmd:"" help:"Time range search beside the peer's."`
		Pairs    pairsCommand    `cmd:"" help:"Time exact distances beside the peer's."`
		Budget   budgetCommand   `cmd:"" help:"Show what a budget buys, beside the baselines."`
		Accuracy accuracyCommand `cmd:"" help:"Rank AIDS700nef with the solver and its baselines."`
		Deadline deadlineCommand `cmd:"" help:"Measure how late a search of the hardest graphs returns."`

		Isomorphism isomorphismCommand `cmd:"" help:"Time searches within 0, and dedupe, on regular and many-part graphs."`
	}
	command := kong.Parse(&cli, kong.BindTo(ctx, (*context.Context)(nil)))
	runtime.GOMAXPROCS(1) // as the peer has one thread

	work, err := os.MkdirTemp("", "bench-ged")
	command.FatalIfErrorf(err)
	err = command.Run(&bench{work: work, keep: cli.Keep})
	os.RemoveAll(work)
	command.FatalIfErrorf(err)
}

// A bench has a folder to work in, and perhaps one that keeps finished rows.
type bench struct{ work, keep string }

// row prints the row that take returns, or the one kept under its name.
func (b *bench) row(name string, take func() (string, error)) error {
	row, err := measure.Kept(b.keep, name, take)
	if err == nil {
		fmt.Println(row)
	}
	return err
}
