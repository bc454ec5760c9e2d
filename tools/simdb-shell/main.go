// Command simdb-shell loads graphs into a simdb database and searches them,
// one command at a time or at a prompt. Try
//
//	simdb-shell --demo
//	simdb-shell --help
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
)

func main() {
	postponeCollection()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// postponeCollection lets the heap reach 32 MiB, and not 4, before the first
// garbage collection, so that a short command has none. Later ones come as usual.
func postponeCollection() {
	if os.Getenv("GOGC") == "" {
		garbage := new(*byte)
		runtime.AddCleanup(garbage, func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(800))
	}
}

// version is set by the linker in a release.
var version string

// invocation is the program's command line.
type invocation struct {
	settings
	Help    bool     `short:"h" help:"Show this help."`
	Version bool     `help:"Show the version."`
	Demo    bool     `help:"Load a sample of drugs, and search for aspirin."`
	Command []string `arg:"" optional:"" passthrough:"partial"`
}

// run is the program, and returns its exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return newShell(stdin, stdout, stderr).run(args)
}

func (sh *shell) run(args []string) int {
	err := sh.start(args)
	if closeErr := sh.close(); closeErr != nil && ignore(err, errRejected) == nil {
		err = closeErr
	}
	sh.complain(err)
	return exitStatus(err)
}

// parseInvocation takes the database out of the command line. It is the first
// word that is no flag, unless that word can only be a command.
func parseInvocation(args []string) (in invocation, db string, err error) {
	parser := newParser(&in)
	if _, err = parser.Parse(args); err != nil || len(in.Command) == 0 {
		return in, "", err
	}
	db, rest := in.Command[0], in.Command[1:]
	if _, absent := os.Stat(db); absent != nil && isCommand(db) && (db == "help" || len(rest) == 0 || !isCommand(rest[0])) {
		return in, "", nil
	}
	_, err = parser.Parse(slices.Concat(args[:len(args)-len(in.Command)], rest))
	return in, db, err
}

func (sh *shell) start(args []string) error {
	in, db, err := parseInvocation(args)
	if err != nil {
		return usagef("%v (see: simdb-shell --help)", err)
	}
	sh.settings, sh.path = in.settings, db
	switch {
	case in.Help:
		return sh.help(in.Command[:min(1, len(in.Command))])
	case in.Version:
		info, _ := debug.ReadBuildInfo()
		fmt.Fprintln(sh.stdout, "simdb-shell", cmp.Or(version, info.Main.Version))
		return nil
	case in.Demo && (db != "" || len(in.Command) > 0):
		return usagef("--demo takes no database: it makes a temporary one")
	case !in.Demo && db == "" && len(in.Command) == 0:
		return usagef("name a database, as in: simdb-shell molecules.db load drugs.sdf; or try --demo or --help")
	}
	if sh.stdinBusy = !in.Demo && len(in.Command) == 0; sh.stdinBusy && isTerminal(sh.stdin) {
		return sh.prompt()
	}
	ctx, stop := untilSignal(append(terminations(), os.Interrupt)...)
	defer stop()
	switch {
	case in.Demo:
		return sh.demo(ctx)
	case len(in.Command) > 0:
		return ignore(sh.execute(ctx, in.Command), errQuit)
	}
	return sh.script(ctx, "stdin", sh.stdin)
}

const (
	exitFailed   = 1
	exitUsage    = 2
	exitRejected = 3
)

var (
	errRejected = errors.New("some records were rejected") // each has been reported
	errQuit     = errors.New("quit")
)

// A usageError is a mistake in a command, and not in what it works on.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func exitStatus(err error) int {
	switch _, usage := errors.AsType[usageError](err); {
	case err == nil:
		return 0
	case usage:
		return exitUsage
	case errors.Is(err, errRejected):
		return exitRejected
	}
	return exitFailed
}

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
