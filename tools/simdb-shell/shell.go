package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"golang.org/x/term"

	"example.com/simdb"
	"example.com/simdb/remote"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// settings are the flags that every command takes. Before the database they
// hold for all commands, and after a command for that one.
type settings struct {
	Format   *table.Format `enum:"table,csv,json" placeholder:"table|csv|json" help:"How to print results; json is one object a line."`
	Threads  int           `placeholder:"N" help:"Use at most N cores."`
	Cache    uint32        `placeholder:"MIB" help:"Keep at most so many MiB of the indexes in memory; 72 by default, 288 with a model."`
	Readonly bool          `help:"Refuse every command that writes."`
	Timer    bool          `help:"Print how long each command takes."`
	RawCSV   bool          `name:"raw-csv" help:"Put no ' before CSV cells that a spreadsheet would take for formulas."`
}

// A shell runs commands on one database.
type shell struct {
	settings
	stdin          io.Reader
	stdout, stderr io.Writer
	stdinBusy      bool // with commands
	scripts        int  // that are running, one inside the other

	path     string
	db       *simdb.DB      // nil until a command needs it
	server   *remote.Client // in its place, if the path is a URL
	writable bool
	hurried  bool // the last command was interrupted

	knowsBuiltin bool // see mentionBuiltin
}

func newShell(stdin io.Reader, stdout, stderr io.Writer) *shell {
	return &shell{stdin: stdin, stdout: stdout, stderr: stderr}
}

// A job is one command being run, under its own settings.
type job struct {
	*shell
	settings
	ctx context.Context
	bar progressBar

	others     []string     // the paths of the databases that are merged with the shell's
	opened     []connection // to those
	saidStereo bool         // see mindStereo
}

// execute runs one command.
func (sh *shell) execute(ctx context.Context, words []string) error {
	var line commands
	parsed, err := parse(&line, words)
	if errors.Is(err, errHelp) {
		return sh.help(words[:1])
	} else if err != nil {
		return err
	}
	j := &job{shell: sh, bar: progressBar{out: sh.stderr}, settings: settings{
		Format: cmp.Or(line.Format, sh.Format, new(table.Aligned)), Threads: cmp.Or(line.Threads, sh.Threads), Cache: cmp.Or(line.Cache, sh.Cache),
		Readonly: line.Readonly || sh.Readonly, Timer: line.Timer || sh.Timer, RawCSV: line.RawCSV || sh.RawCSV,
	}}
	if j.Threads < 0 {
		return usagef("--threads must be at least 1")
	} else if j.Threads > 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(min(j.Threads, 1024)))
	}

	var done context.CancelFunc // ends whatever the command leaves waiting
	j.ctx, done = context.WithCancel(ctx)
	defer done()
	start := time.Now()
	err = unjoin(parsed.Run(j))
	j.bar.clear()
	for _, other := range j.opened {
		_ = other.Close() // a reader has nothing to lose
	}
	if j.Timer {
		j.notef("time: %v", roughly(time.Since(start)))
	}
	if errors.Is(err, simdb.ErrIO) {
		_ = sh.close() // returns the same error; the next command opens the database anew
	}
	if sh.hurried = ctx.Err() != nil; err != nil && sh.hurried {
		return errInterrupted
	}
	return err
}

// unjoin undoes the wrapping that kong gives to a command's error.
func unjoin(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(joined.Unwrap()) == 1 {
		return joined.Unwrap()[0]
	}
	return err
}

// table returns a writer of results.
func (j *job) table() *table.Writer {
	j.bar.clear()
	width := terminalWidth(j.stdout)
	return table.NewWriter(j.stdout, table.Style{Format: *j.Format, Width: width, Colour: width > 0 && os.Getenv("NO_COLOR") == "", RawCSV: j.RawCSV})
}

// report prints a result of one row: as a sentence for people, and as cells
// for programs.
func (j *job) report(sentence string, cells ...table.Cell) error {
	if *j.Format != table.Aligned {
		return j.table().Record(cells...)
	}
	return j.say(sentence)
}

// say prints a line of a result that is meant for people.
func (j *job) say(line string) error {
	j.bar.clear()
	_, err := fmt.Fprintln(j.stdout, table.Printable(line))
	return err
}

// notef prints a remark or a warning.
func (j *job) notef(format string, args ...any) {
	j.bar.clear()
	fmt.Fprintln(j.stderr, table.Printable(fmt.Sprintf(format, args...)))
}

// complain prints the error of a command.
func (sh *shell) complain(err error) {
	if err != nil && !errors.Is(err, errRejected) {
		fmt.Fprintln(sh.stderr, "error:", table.Printable(strings.ReplaceAll(err.Error(), "\n", "; ")))
	}
}

func isTerminal(stream io.Reader) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// terminalWidth returns 0 if w is not a terminal.
func terminalWidth(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || !isTerminal(f) {
		return 0
	}
	width, _, _ := term.GetSize(int(f.Fd()))
	return cmp.Or(max(width, 0), 80)
}

// roughly rounds d to three digits.
func roughly(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// count returns "1 graph" or "2 graphs".
func count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
