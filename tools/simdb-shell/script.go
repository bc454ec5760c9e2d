package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/simdb/tools/simdb-shell/internal/table"
)

// line runs a line of text, whose words are quoted as in a Unix shell.
func (sh *shell) line(ctx context.Context, text string) error {
	if strings.Contains(text, "\r") {
		return usagef("lines must end in a line feed, and this one ends in a carriage return alone")
	}
	words, err := splitWords(strings.TrimSuffix(strings.TrimSpace(text), ";"))
	if err != nil {
		return usagef("a quote is not closed, or a backslash ends the line; a command takes one line")
	}
	for i, word := range words {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(word, "~/") {
			words[i] = home + word[1:]
		}
	}
	if len(words) == 0 {
		return nil
	}
	return sh.execute(ctx, words)
}

const longestLine = 16 << 20

// script runs a command a line, up to the first that fails or an interrupt.
func (sh *shell) script(ctx context.Context, name string, r io.Reader) error {
	var rejected error
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	next := func() (string, error) {
		if !lines.Scan() {
			return "", cmp.Or(lines.Err(), errQuit)
		}
		return lines.Text(), lines.Err() // a line that an error cut short must not run
	}
	for n := 1; ; n++ {
		text, err := await(ctx, next)
		if errors.Is(err, bufio.ErrTooLong) {
			err = fmt.Errorf("a command can have at most %d MiB", longestLine>>20)
		} else if err == nil {
			err = sh.line(ctx, text)
		}
		switch {
		case errors.Is(err, errRejected):
			rejected = err
		case errors.Is(err, errQuit):
			return rejected
		case err != nil:
			return fmt.Errorf("%s, line %d: %w", name, n, err)
		}
	}
}

type readCommand struct {
	File string `arg:"" complete:"path" help:"One command a line; # starts a comment. It stops at the first error."`
}

func (c readCommand) Run(j *job) error {
	if j.scripts == 10 {
		return errors.New("scripts are nested too deeply")
	}
	f, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer f.Close()
	outer := j.shell.settings
	j.shell.settings = j.settings
	j.scripts++
	defer func() { j.shell.settings = outer; j.scripts-- }()
	return j.script(j.ctx, c.File, f)
}

type setCommand struct {
	Name  string `arg:"" enum:"format,timer,threads,raw-csv" help:"format, timer, threads or raw-csv."`
	Value string `arg:"" help:"table, csv or json; on or off; for threads a number, or 0 for all cores."`
}

func (c setCommand) Run(j *job) error {
	format := table.Format(c.Value)
	threads, err := strconv.ParseUint(c.Value, 10, 16)
	on, off := c.Value == "on", c.Value == "off"
	switch s := &j.shell.settings; {
	case c.Name == "format" && (format == table.Aligned || format == table.CSV || format == table.JSON):
		s.Format = &format
	case c.Name == "timer" && (on || off):
		s.Timer, j.Timer = on, false
	case c.Name == "raw-csv" && (on || off):
		s.RawCSV = on
	case c.Name == "threads" && err == nil:
		s.Threads = int(threads)
	default:
		return usagef("%s cannot be %q (see: help set)", c.Name, c.Value)
	}
	return nil
}
