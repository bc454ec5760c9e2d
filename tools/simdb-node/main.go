// Simdb-node runs one node of a cluster, and serves the whole of that over HTTP.
//
//	simdb-node --dir DIR --listen ADDR --cluster ADDR --peers ADDR,ADDR,ADDR [--shards N] [--replicas R]
//	simdb-node --dir DIR --listen ADDR --nats URL
//	simdb-node import URL DB...
//	simdb-node retire URL NODE
//
// docs/cluster.md says how to run a cluster.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/simdb"
	"example.com/simdb/remote"
)

// version is set by the linker in a release.
var version string

type commands struct {
	Version kong.VersionFlag `help:"Show the version."`

	Run    runCommand    `cmd:"" default:"withargs" help:"Run a node. This is the default; run --help lists its flags."`
	Import importCommand `cmd:"" help:"Bring databases, or the backup of a cluster, into a cluster."`
	Retire retireCommand `cmd:"" help:"Move all replicas off a node, which may be dead."`
}

// A process is what a command runs in.
type process struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
}

func main() {
	runtime.MemProfileRate = 0 // NATS links the profiler, whose samples nothing here reads
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so a second signal ends it at once
	os.Exit((&process{ctx, os.Stdin, os.Stdout, os.Stderr}).run(os.Args[1:]))
}

// run returns 2 for a mistake in the arguments, 3 if records were rejected, and 1 for any other failure.
func (p *process) run(args []string) (status int) {
	info, _ := debug.ReadBuildInfo() // which a module has
	parser := kong.Must(new(commands), kong.Name("simdb-node"), kong.Writers(p.stdout, p.stderr),
		kong.Vars{"version": "simdb-node " + cmp.Or(version, info.Main.Version)},
		kong.Description("A node of a simdb cluster. Nodes and clients take their token from SIMDB_TOKEN."))
	command, err := parser.Parse(args)
	if status = 2; err == nil {
		status, err = 1, command.Run(p)
	}
	if err == nil {
		return 0
	} else if err == errRejected {
		status = 3
	}
	fmt.Fprintln(p.stderr, "simdb-node:", err)
	return status
}

type retireCommand struct {
	URL  string `arg:"" help:"That of any node."`
	Node string `arg:"" help:"The name of the node, as stats shows it."`
}

func (c retireCommand) Run(p *process) error {
	client, err := remote.NewClient(c.URL, nil)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := each(p.ctx, client, simdb.Request{Retire: c.Node}, func(simdb.Row) error { return nil }); err != nil {
		return err
	}
	_, err = fmt.Fprintf(p.stdout, "%s holds nothing now, and can be stopped.\n", c.Node)
	return err
}

// each passes the rows of an answer to use, up to the first error of either.
func each(ctx context.Context, s simdb.Searcher, r simdb.Request, use func(simdb.Row) error) error {
	for row, err := range s.Do(ctx, r) {
		if err == nil {
			err = use(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
