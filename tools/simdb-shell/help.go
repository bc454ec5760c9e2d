package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/alecthomas/kong"
)

type helpCommand struct {
	Command []string `arg:"" optional:"" complete:"command" help:"The command to explain."`
}

func (c helpCommand) Run(j *job) error { return j.help(c.Command) }

const overview = `simdb-shell finds the stored graphs that are nearest to a query by edit distance.

Usage:
  simdb-shell [FLAGS] DB COMMAND ...   run one command on the database in folder DB
  simdb-shell [FLAGS] DB               read commands from a prompt or a pipe
  simdb-shell --demo                   load a sample of drugs, train, and search
  simdb-shell --version
`

const footer = `
"help COMMAND" lists a command's flags, with an example.
Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some records were rejected.
`

// help explains the command that is named first in words, or else the shell.
func (sh *shell) help(words []string) error {
	w := tabwriter.NewWriter(sh.stdout, 0, 0, 2, ' ', 0)
	if len(words) == 0 || strings.HasPrefix(words[0], "-") {
		fmt.Fprint(w, overview, "\nCommands:\n")
		for _, command := range grammar().Children {
			fmt.Fprintf(w, "  %s\t%s\n", command.Name, command.Help)
		}
		fmt.Fprint(w, "\nFlags, before DB or after a command:\n")
		explainFlags(w, grammar())
		fmt.Fprint(w, footer)
		return w.Flush()
	}
	command := subcommand(grammar(), words[0])
	if command == nil {
		_, err := parse(new(commands), words[:1]) // which suggests a name
		return err
	}
	fmt.Fprintf(w, "%s\n", command.Help)
	for _, leaf := range command.Leaves(true) {
		explain(w, leaf)
	}
	if command.Leaf() {
		explain(w, command)
	}
	fmt.Fprintf(w, "\nExample:\n  %s\n", command.Tag.Get("example"))
	return w.Flush()
}

func explain(w io.Writer, command *kong.Node) {
	usage := strings.TrimPrefix(command.FullPath(), "simdb-shell ")
	usage, _, _ = strings.Cut(usage, " (") // without its aliases
	for _, arg := range command.Positional {
		usage += " " + placeholder(arg)
	}
	if len(command.Flags) > 0 {
		usage += " [FLAGS]"
	}
	fmt.Fprintf(w, "\nUsage: %s\n", usage)
	for _, arg := range command.Positional {
		fmt.Fprintf(w, "  %s\t%s\n", strings.ToUpper(arg.Name), arg.Help)
	}
	explainFlags(w, command)
}

func placeholder(arg *kong.Value) string {
	name := strings.ToUpper(arg.Name)
	if arg.IsSlice() {
		name += "..."
	}
	if !arg.Required {
		name = "[" + name + "]"
	}
	return name
}

func explainFlags(w io.Writer, command *kong.Node) {
	for _, flag := range command.Flags {
		fmt.Fprintf(w, "  %s\t%s\n", strings.TrimSpace(flagName(flag)+" "+flag.PlaceHolder), flag.Help)
	}
}

func flagName(flag *kong.Flag) string {
	if flag.Short != 0 && len(flag.Name) == 1 {
		return "-" + flag.Name
	}
	return "--" + flag.Name
}
