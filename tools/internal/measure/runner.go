package measure

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// An Experiment prints a table, or some rows of one, and can be run alone.
type Experiment struct {
	Name  string
	Group string // a name that runs it along with others
	Help  string
	Needs string // a flag without which it cannot run, such as the path of a peer
	Run   func(context.Context) error
}

// A Runner runs experiments, and keeps their results.
type Runner struct {
	Work    string // outlasts the run, if the user named it
	Scratch string // is removed after the run

	again bool
	taken map[string]bool // the names of the results that this run has made
}

// Main runs the experiments that the command line names, or else all that have
// what they need. The program's own flags are those of package flag.
func (r *Runner) Main(experiments []Experiment) {
	program := filepath.Base(os.Args[0])
	log.SetFlags(0)
	log.SetPrefix(program + ": ")
	flag.StringVar(&r.Work, "work", "", "keep data and finished results in this `folder`, and reuse those found")
	flag.StringVar(&r.Work, "keep", "", "the same as --work `folder`")
	flag.BoolVar(&r.again, "again", false, "measure anew, but reuse data, models and exact answers")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: %s [FLAGS] [EXPERIMENT or GROUP...]\n\nExperiments, and their groups:\n", program)
		for _, e := range experiments {
			fmt.Fprintf(os.Stderr, "  %-12s %-7s %s\n", e.Name, e.Group, e.Help)
		}
		fmt.Fprintln(os.Stderr, "\nFlags:")
		flag.PrintDefaults()
	}
	var names []string
	for flag.Parse(); flag.NArg() > 0; {
		names = append(names, flag.Arg(0))
		_ = flag.CommandLine.Parse(flag.Args()[1:]) // exits on an error
	}
	chosen, err := choose(experiments, names, func(name string) bool { return flag.Lookup(name).Value.String() != "" })
	if err == nil {
		err = r.run(chosen)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// choose returns the experiments of some names or groups, in the order of the list.
// One that lacks its flag is left out, or is an error if it was asked for by name.
func choose(experiments []Experiment, names []string, given func(flag string) bool) (chosen []Experiment, err error) {
	for _, name := range names {
		if !slices.ContainsFunc(experiments, func(e Experiment) bool { return name == e.Name || name == e.Group }) {
			return nil, fmt.Errorf("there is no experiment %q: see --help", name)
		}
	}
	for _, e := range experiments {
		named := slices.Contains(names, e.Name)
		switch {
		case !named && len(names) > 0 && !slices.Contains(names, e.Group):
		case e.Needs == "" || given(e.Needs):
			chosen = append(chosen, e)
		case named:
			return nil, fmt.Errorf("%s needs --%s", e.Name, e.Needs)
		default:
			log.Printf("leaving out %s, which needs --%s", e.Name, e.Needs)
		}
	}
	return chosen, nil
}

func (r *Runner) run(experiments []Experiment) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if r.Scratch, err = os.MkdirTemp("", "simdb-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(r.Scratch)
	if r.Work == "" {
		r.Work = filepath.Join(r.Scratch, "work")
	}
	if r.Work, err = filepath.Abs(r.Work); err != nil {
		return err
	}
	if err := os.MkdirAll(r.Work, 0o755); err != nil {
		return err
	}
	heading := ""
	for _, e := range experiments {
		if e.Group == "" || e.Group != heading {
			fmt.Printf("\n## %s\n\n", cmp.Or(e.Group, e.Name))
		}
		heading = e.Group
		if err := e.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	return nil
}

// ListFlag defines a flag of words with commas between them.
func ListFlag(words *[]string, name, value, usage string) {
	*words = strings.Split(value, ",")
	flag.Func(name, fmt.Sprintf("%s (default %s)", usage, value), func(value string) error {
		*words = strings.Split(value, ",")
		return nil
	})
}
