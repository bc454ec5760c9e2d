package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

// An interrupter is an output that interrupts whoever writes to it.
type interrupter context.CancelFunc

func (cancel interrupter) Write(p []byte) (int, error) { cancel(); return len(p), nil }

func TestAnInterruptDoesNotWaitForAPicture(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	finish, told := make(chan bool), make(chan error)
	err := copyUntil(ctx, interrupter(cancel), func(w io.Writer) error {
		_, _ = io.WriteString(w, "one picture")
		<-finish
		_, err := io.WriteString(w, "another")
		told <- err
		return err
	})
	if close(finish); !errors.Is(err, context.Canceled) || <-told == nil {
		t.Errorf("got %v, or the drawing went on", err)
	}
}

func TestPatternsAreInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	if err := newShell(nil, &out, &out).line(ctx, "patterns smiles:CCO smiles:CCN"); err != errInterrupted || out.Len() > 0 {
		t.Errorf("got %v after %q", err, &out)
	}
}

func TestAScriptIsInterruptedWhileItWaits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer r.Close()
	go func() { _, _ = io.WriteString(w, "hel"); cancel() }()
	if err := newShell(nil, io.Discard, io.Discard).script(ctx, "pipe", r); !errors.Is(err, errInterrupted) {
		t.Errorf("got %v", err)
	}
}

func TestAScriptRunsOnlyWholeLines(t *testing.T) {
	for want, script := range map[string]io.Reader{
		"s, line 2: a command can have at most 16 MiB": strings.NewReader("#" + strings.Repeat("x", 100_000) + "\nhelp" + strings.Repeat(" ", longestLine)),
		"s, line 1: unexpected EOF":                    io.MultiReader(strings.NewReader("help"), iotest.ErrReader(io.ErrUnexpectedEOF)),
	} {
		var out strings.Builder
		if err := newShell(nil, &out, &out).script(t.Context(), "s", script); err == nil || err.Error() != want || out.Len() > 0 {
			t.Errorf("got %v after %q, want %s", err, &out, want)
		}
	}
}
