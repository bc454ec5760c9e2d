// Bench-python times the Python package on a million real molecules: beside the library in one
// process, and beside FPSim2. Run it from the top of a checkout.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/internal/measure"
)

const (
	million = 1_000_000
	client  = "tools/bench-python/client.py"
	peers   = "tools/bench-scale/peers.py"
)

type bench struct {
	measure.Runner
	python  string
	queries int
}

func main() {
	b := new(bench)
	flag.StringVar(&b.python, "python", "", "a `program` that can import RDKit and FPSim2")
	flag.IntVar(&b.queries, "queries", 1000, "the `number` of queries")
	b.Main([]measure.Experiment{
		{Name: "overhead", Needs: "python", Run: b.overhead, Help: "a default top ten, from Python and in one process"},
		{Name: "fast", Needs: "python", Run: b.fast, Help: "`fast` on one thread, beside FPSim2"},
	})
}

// fast prints the time of all the queries. FPSim2 has its file in memory before its time starts.
func (b *bench) fast(ctx context.Context) error {
	db, queries, err := b.prepare(ctx)
	if err != nil {
		return err
	}
	path, err := b.listed(queries)
	if err != nil {
		return err
	}
	index, err := b.Made("real-1000000.h5", func(path string) error {
		_, err := measure.Output(b.command(ctx, peers, "index", b.Path(sourceName), path))
		return err
	})
	if err != nil {
		return err
	}
	peer, err := measure.Answer[float64](b.command(ctx, peers, "search", index, path))
	if err != nil {
		return err
	}
	fmt.Printf("| %d top tens, on one thread | CPU, s | By the clock, s | Times less CPU |\n|---|--:|--:|--:|\n", len(queries))
	fmt.Printf("| FPSim2 | %.2f | | |\n", peer)
	for _, row := range [][2]string{{"one", "`search` in a loop"}, {"many", "`search_many`"}} {
		took, err := measure.Answer[struct{ Wall, CPU float64 }](b.command(ctx, client, "fast", db, path, row[0]))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.2f | %.2f | %.1f |\n", row[1], took.CPU, took.Wall, peer/took.CPU)
	}
	return nil
}

// command runs a script with the package and the shell of this checkout.
func (b *bench) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.python, append([]string{"-B"}, args...)...)
	cmd.Env = append(os.Environ(), "PYTHONPATH=python", "SIMDB_SHELL="+b.shell())
	return cmd
}

func (b *bench) shell() string { return filepath.Join(b.Scratch, "simdb-shell") }

// sourceName is that of the stored molecules. Bench-scale has the same, so the two can share a work folder.
const sourceName = "real-1000000.smi"

// prepare builds the shell, and returns the folder of the million and some queries from outside it.
func (b *bench) prepare(ctx context.Context) (db string, queries []string, _ error) {
	if _, err := measure.Output(exec.CommandContext(ctx, "go", "build", "-o", b.shell(), "./tools/simdb-shell")); err != nil {
		return "", nil, err
	}
	lines, err := measure.MoleculeRows(0, math.MaxInt)
	if err != nil {
		return "", nil, err
	}
	source, err := b.Made(sourceName, func(path string) error {
		return os.WriteFile(path, []byte(strings.Join(lines[:million], "\n")+"\n"), 0o644)
	})
	if err == nil {
		db, err = b.Made("python.db", func(path string) error { return load(ctx, path, source) })
	}
	if err == nil {
		const tuned = 200 // the rows on which the search's settings were chosen
		queries, err = b.readable(ctx, lines[million+tuned:])
	}
	return db, queries, err
}

// load stores the molecules, with the built-in model.
func load(ctx context.Context, path, source string) (err error) {
	db, err := simdb.Open(path, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := db.ImportModel(ctx, builtin.Model(), nil); err != nil {
		return err
	}
	_, err = db.Load(ctx, source, nil)
	return err
}

// readable returns the first molecules of some rows, which are shuffled, that both simdb and RDKit can read.
func (b *bench) readable(ctx context.Context, lines []string) (queries []string, _ error) {
	for _, line := range lines[:min(len(lines), 2*b.queries)] {
		smiles, _, _ := strings.Cut(line, "\t")
		if _, err := graphio.ParseSMILES(smiles, nil); err == nil {
			queries = append(queries, smiles)
		}
	}
	path, err := b.listed(queries)
	if err != nil {
		return nil, err
	}
	queries, err = measure.Answer[[]string](b.command(ctx, client, "valid", path))
	return queries[:min(len(queries), b.queries)], err
}

// listed returns a file with a query on each line.
func (b *bench) listed(queries []string) (string, error) {
	path := filepath.Join(b.Scratch, "queries.smi")
	return path, os.WriteFile(path, []byte(strings.Join(queries, "\n")), 0o644)
}
