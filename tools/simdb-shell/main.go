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
	"runtime/debug"

	"github.com/alecthomas/kong"
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// version is set by the linker in a release.
var version string

// invocation is the program's command line.
type invocation struct {
	settings
	Help    bool     `short:"h" help:"Show this help."`
	Version bool     `help:"Show the version."`
	Demo    bool     `help:"Load a sample of drugs, train, and search for aspirin."`
	DB      string   `arg:"" optional:""`
	Command []string `arg:"" optional:"" passthrough:"partial"`
}

// run is the program, and returns its exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	sh := newShell(stdin, stdout, stderr)
	err := sh.start(args)
	if closeErr := sh.close(); closeErr != nil && exitStatus(err)%exitRejected == 0 {
		err = closeErr
	}
	sh.complain(err)
	return exitStatus(err)
}

func (sh *shell) start(args []string) error {
	var in invocation
	if _, err := kong.Must(&in, kong.Name("simdb-shell"), kong.NoDefaultHelp()).Parse(args); err != nil {
		return usagef("%v; see simdb-shell --help", err)
	}
	sh.settings, sh.path = in.settings, in.DB
	if _, err := os.Stat(in.DB); isCommand(in.DB) && err != nil && (len(in.Command) == 0 || !isCommand(in.Command[0])) {
		sh.path, in.Command = "", append([]string{in.DB}, in.Command...) // a command that may need no database
	}
	switch {
	case in.Help:
		return sh.help(in.Command[:min(1, len(in.Command))])
	case in.Version:
		info, _ := debug.ReadBuildInfo()
		fmt.Fprintln(sh.stdout, "simdb-shell", cmp.Or(version, info.Main.Version))
		return nil
	case in.Demo && in.DB != "":
		return usagef("--demo takes no database: it makes a temporary one")
	case in.Demo:
		return sh.demo()
	case in.DB == "":
		return usagef("name a database, as in: simdb-shell molecules.db load drugs.sdf; or try --demo or --help")
	case len(in.Command) > 0:
		return ignore(sh.execute(in.Command), errQuit)
	case isTerminal(sh.stdin):
		return sh.prompt()
	}
	return sh.script("stdin", sh.stdin)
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
