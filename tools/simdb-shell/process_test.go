//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"example.com/simdb/internal/testing/graphtest"
)

// process returns the shell as a process of its own.
func process(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), "SIMDB_TEST_AS_SHELL=1", "SIMDB_HISTORY=history", "TERM=xterm", "NO_COLOR=")
	return cmd
}

// A terminal is a shell at a prompt, on a pseudo-terminal 60 columns wide.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	tty    *os.File
	output chan string
	unread string
}

func startTerminal(t *testing.T, args ...string) *terminal {
	term := &terminal{T: t, cmd: process(t, args...), output: make(chan string, 1<<16)}
	var err error
	term.tty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 24, Cols: 60})
	must(t, err)
	t.Cleanup(func() { term.tty.Close() })
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 4096); ; {
			n, err := term.tty.Read(buffer)
			if term.output <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	term.expect(prompt)
	return term
}

// expect waits for text, and returns what came before it.
func (t *terminal) expect(text string) string {
	t.Helper()
	for patience := time.After(time.Minute); !strings.Contains(t.unread, text); {
		select {
		case more, ok := <-t.output:
			if t.unread += more; !ok {
				t.Fatalf("the shell ended before %q: %q", text, t.unread)
			}
		case <-patience:
			t.Fatalf("no %q in %q", text, t.unread)
		}
	}
	before, after, _ := strings.Cut(t.unread, text)
	t.unread = after
	return before
}

// press types keys, and waits for some texts in turn.
func (t *terminal) press(keys string, texts ...string) (before string) {
	t.Helper()
	_, err := io.WriteString(t.tty, keys)
	must(t.T, err)
	for _, text := range texts {
		before = t.expect(text)
	}
	return before
}

const (
	prompt       = "simdb> "
	ctrlC, ctrlD = "\x03", "\x04"
	up           = "\x10" // Ctrl-P: the editor tells an arrow from Escape by the clock
)

func TestPrompt(t *testing.T) {
	inScratchFolder(t)
	term := startTerminal(t, "db")
	term.press("lo\tdru\t--id-f\tname\r", "0 rejected.", prompt)
	term.press("show salicylic\t\r", "C7H6O3", prompt)
	table := term.press("search --id aspir\t--mode ex\t-k 3\r", "\x1b[1mrank", "\r\n", prompt)
	for line := range strings.Lines(table) {
		if width := len([]rune(strings.TrimRight(line, "\r\n"))); width > 60 {
			t.Errorf("a line of %d columns: %q", width, line)
		}
	}
	if !strings.Contains(table, "…") || !strings.Contains(table, "yes") {
		t.Errorf("the table is not cut to fit, or shows no proof: %q", table)
	}
	term.press("seach\r", `did you mean "search"?`, prompt)
	term.press("delete aspirin"+ctrlC, "^C", prompt)
	term.press("train\r", "label ", "%")
	term.press(ctrlC, "error: interrupted", prompt)
	term.press("set timer on\r", "\n", prompt)
	term.press("show aspirin\r", "C9H8O4", "time: ", prompt)
	term.press(ctrlD)
	must(t, term.cmd.Wait())

	term = startTerminal(t, "db")
	term.press(up+"\r", "C9H8O4", prompt)
	term.press("quit\r")
	must(t, term.cmd.Wait())
}

func TestOnlyATerminationEndsThePrompt(t *testing.T) {
	inScratchFolder(t)
	term := startTerminal(t, "db")
	for range 50 {
		term.press("help quit\r", "Example:", prompt)
		term.press(ctrlC, "^C", prompt)
	}
	must(t, term.cmd.Process.Signal(os.Interrupt))
	term.press("show a\xff\r", "not UTF-8", prompt)
	must(t, term.cmd.Process.Signal(syscall.SIGTERM))
	if err := term.cmd.Wait(); term.cmd.ProcessState.ExitCode() != exitFailed {
		t.Errorf("the shell did not leave by itself: %v", err)
	}
}

func TestHistoryIsNeverLost(t *testing.T) {
	inScratchFolder(t)
	long := "help set #" + strings.Repeat("x", 5000)
	want := "help list\n" + long + "\nshow \xff\nhelp show"
	must(t, os.WriteFile("history", []byte(want), 0o600))
	first := startTerminal(t, "db")
	first.press(up+up+"\r", "Usage: set", prompt)
	second := startTerminal(t, "db")
	second.press("help stats\r", "Usage: stats", prompt)
	first.press("help check\r", "Usage: check", prompt)
	must(t, first.cmd.Process.Kill())
	_ = first.cmd.Wait()
	second.press(ctrlD)
	must(t, second.cmd.Wait())

	want += "\n" + long + "\nhelp stats\nhelp check\n"
	if got, err := os.ReadFile("history"); err != nil || string(got) != want {
		t.Errorf("got %q, %v", strings.ReplaceAll(string(got), long, "LONG"), err)
	}
}

// The shell is killed while it loads from a pipe. Writes to a pipe wait for
// their reader, so each kill comes a little later in the load than the last.
func TestKilledLoadResumes(t *testing.T) {
	inScratchFolder(t)
	const records = 60_000
	var input strings.Builder
	r := graphtest.Rand(1)
	for i := range records {
		fmt.Fprintf(&input, "%sO%s m%d\n", strings.Repeat("C", 1+r.IntN(20)), strings.Repeat("N", r.IntN(20)), i)
	}
	must(t, os.WriteFile("in.smi", []byte(input.String()), 0o644))
	succeed(t, "db load drugs.tsv")

	var checked struct{ Graphs int }
	for kill := 1; kill <= 5; kill++ {
		cmd := process(t, "db", "load", "-", "--as", "smi", "--threads", "2") // more would read further ahead
		stdin, err := cmd.StdinPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = io.WriteString(stdin, input.String()[:input.Len()*kill/6])
		must(t, err)
		if _, stderr, status := invoke(t, "db stats", ""); status != exitFailed || !strings.Contains(stderr, "locked") {
			t.Errorf("beside a writer, a reader gets the status %d: %s", status, stderr)
		}
		must(t, cmd.Process.Kill())
		if err := cmd.Wait(); err == nil {
			t.Fatal("the load ended before it was killed")
		}
		before := checked.Graphs
		must(t, json.Unmarshal([]byte(succeed(t, "--format json db check")), &checked))
		if checked.Graphs < before {
			t.Fatalf("%d graphs are left of %d", checked.Graphs, before)
		}
	}
	var loaded struct{ Stored, Unchanged int }
	must(t, json.Unmarshal([]byte(succeed(t, "--format json db load in.smi")), &loaded))
	if loaded.Unchanged == 0 || loaded.Stored+loaded.Unchanged != records {
		t.Errorf("the rerun reports %+v", loaded)
	}
	succeed(t, "db check")
}
