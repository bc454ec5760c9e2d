package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"

	"example.com/simdb/tools/simdb-shell/internal/table"
)

// prompt reads commands from the terminal until it is told to quit.
func (sh *shell) prompt() error {
	cooked, err := liner.TerminalMode()
	if err != nil {
		return err
	}
	editor := liner.NewLiner()
	defer editor.Close()
	raw, err := liner.TerminalMode()
	if err != nil {
		return err
	}
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(sh.complete)
	defer keepHistory(editor)()

	sh.interactive = true
	fmt.Fprintf(sh.stderr, "simdb-shell on %s. Type help for the commands, Tab to complete, and quit to leave.\n", table.Printable(sh.path))
	for {
		text, err := editor.Prompt("simdb> ")
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			fmt.Fprintln(sh.stderr)
			return nil
		case err != nil:
			return err
		}
		if strings.TrimSpace(text) != "" {
			editor.AppendHistory(text)
		}
		// A command runs on an ordinary terminal, where Ctrl-C is a signal.
		_ = cooked.ApplyMode()
		err = sh.line(text)
		_ = raw.ApplyMode()
		if errors.Is(err, errQuit) {
			return nil
		}
		sh.complain(err)
	}
}

// keepHistory reads the history of earlier prompts, and returns a function that
// saves it. A history that cannot be kept is not worth an error.
func keepHistory(editor *liner.State) (save func()) {
	path, set := os.LookupEnv("SIMDB_HISTORY")
	if home, err := os.UserHomeDir(); !set && err == nil {
		path = filepath.Join(home, ".simdb_history")
	}
	if f, err := os.Open(path); err == nil {
		_, _ = editor.ReadHistory(f)
		f.Close()
	}
	return func() {
		if f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
			_, _ = editor.WriteHistory(f)
			f.Close()
		}
	}
}
