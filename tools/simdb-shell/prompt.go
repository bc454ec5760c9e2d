package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"unicode/utf8"

	"github.com/peterh/liner"

	"example.com/simdb/tools/simdb-shell/internal/table"
)

// prompt reads commands from the terminal until it is told to quit. Ctrl-C is a
// key while a line is edited, and a signal while it runs; it never ends the shell.
func (sh *shell) prompt() error {
	defer hold(os.Interrupt)()
	ctx, stop := untilSignal(terminations()...)
	defer stop()

	cooked, err := liner.TerminalMode()
	if err != nil {
		return err
	}
	editor := liner.NewLiner()
	defer editor.Close()
	if liner.TerminalSupported() {
		// The editor does this too, but only after it has shown the prompt.
		if err := disableSignalKeys(os.Stdin); err != nil {
			return err
		}
	}
	raw, err := liner.TerminalMode()
	if err != nil {
		return err
	}
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(sh.complete)
	history := readHistory(editor)

	run := func(text string) error {
		if strings.Contains(text, string(utf8.RuneError)) { // which the editor puts for any such byte
			return usagef("the prompt cannot read bytes that are not UTF-8; give this command as arguments, or in a script")
		}
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		_ = cooked.ApplyMode()
		defer raw.ApplyMode()
		return sh.line(ctx, text)
	}
	fmt.Fprintf(sh.stderr, "simdb-shell on %s. Type help for the commands, Tab to complete, and quit to leave.\n", table.Printable(sh.path))
	for {
		text, err := await(ctx, func() (string, error) { return editor.Prompt("simdb> ") })
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			fmt.Fprintln(sh.stderr)
			return nil
		case err != nil:
			return err
		}
		history.add(text)
		if err = run(text); errors.Is(err, errQuit) || ctx.Err() != nil {
			return ignore(err, errQuit)
		}
		sh.complain(err)
	}
}
