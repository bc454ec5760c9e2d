// Bench-scale measures simdb on large collections without labels: recall against
// time, and loading, opening and searching a million molecules, beside peers.
//
//	go run ./tools/bench-scale --work DIR --python PYTHON --astar GED [SECTION...]
//
// PYTHON needs RDKit and FPSim2, and GED is the program of AStar-BMao; rows for
// a peer that is not given are left out. It reads the public data that package
// corpus finds, and prints Markdown tables. Databases and finished results stay
// in DIR, so that a rerun carries on.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"

	"github.com/alecthomas/kong"

	"example.com/simdb/internal/testing/corpus"
)

type bench struct {
	Work     string   `required:"" type:"path" placeholder:"DIR" help:"Where databases and finished results are kept."`
	Python   string   `placeholder:"PYTHON" help:"A Python with RDKit and FPSim2."`
	Astar    string   `placeholder:"GED" help:"The program of AStar-BMao."`
	Every    int      `default:"4" placeholder:"N" help:"Give AStar-BMao every Nth query."`
	Sections []string `arg:"" optional:"" enum:"recall,astar,proteins,load,search,dedupe" help:"Any of ${enum}; all by default."`

	ctx context.Context
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if task := os.Getenv(childVariable); task != "" {
		runChild(ctx, task)
		return
	}
	b := &bench{ctx: ctx}
	command := kong.Parse(b)
	command.FatalIfErrorf(os.MkdirAll(b.Work, 0o755))
	sections := map[string]func() error{
		"recall": b.recall, "astar": b.astar, "proteins": b.proteins, "load": b.load, "search": b.search, "dedupe": b.dedupe,
	}
	if len(b.Sections) == 0 {
		b.Sections = []string{"recall", "astar", "proteins", "load", "search", "dedupe"}
	}
	for _, name := range b.Sections {
		fmt.Printf("\n## %s\n\n", name)
		command.FatalIfErrorf(sections[name]())
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.Work, name) }

func data(name string) string { return filepath.Join(corpus.Dir(), "data", filepath.FromSlash(name)) }

// onCores runs f on at most n cores.
func onCores(n int, f func() error) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(n))
	return f()
}

// answer runs a command that prints one JSON value.
func answer[Value any](cmd *exec.Cmd) (v Value, err error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return v, fmt.Errorf("%s: %w", cmd.Path, err)
	}
	return v, json.Unmarshal(out, &v)
}
