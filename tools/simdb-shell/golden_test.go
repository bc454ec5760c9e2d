package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"example.com/simdb/tools/simdb-shell/internal/sample"
)

// TestMain lets the test binary stand in for the shell in a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("SIMDB_TEST_AS_SHELL") != "" {
		main()
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// invoke runs the program with a command line and standard input.
func invoke(t *testing.T, line, stdin string) (stdout, stderr string, status int) {
	t.Helper()
	args, err := splitWords(line)
	must(t, err)
	var out, errs bytes.Buffer
	status = run(args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

// succeed returns the standard output of a command line that must not fail.
func succeed(t *testing.T, line string) string {
	t.Helper()
	stdout, stderr, status := invoke(t, line, "")
	if status != 0 {
		t.Fatalf("%s: exit status %d\n%s", line, status, stderr)
	}
	return stdout
}

// inScratchFolder moves the test to an empty folder with the sample in drugs.tsv.
func inScratchFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("drugs.tsv", []byte(sample.Drugs), 0o644))
}

var (
	numbers = regexp.MustCompile(` *-?[0-9][0-9.e+-]*(µs|ms|ns|s)?`)
	verdict = regexp.MustCompile(`(?m)^(Recall@.*\n)?The model (helps|was not).*`) // which a slow machine may have no time for
	// Whether a brief training falls short depends on the machine.
	shortfall = regexp.MustCompile(`(?m)^! warning: (--mode fast now ranks|the estimates of --mode fast are) worse.*\n`)
	spaces    = regexp.MustCompile(` +`)
)

// TestGolden runs the scripts in testdata; -rewrite updates them. The commands are
//
//	write name=FILE   which makes a file of its input
//	cat name=FILE     which prints one
//	run [blur] [hint] whose input is a command line, and then standard input
//
// Standard error is shown behind "!". With blur, numbers that differ from run to
// run are hidden, and without hint, the mention of the built-in model.
// A slow search prints its queries' rows apart, so the first
// query of a batch must have the widest cells.
func TestGolden(t *testing.T) {
	dir, err := filepath.Abs("testdata")
	must(t, err)
	datadriven.Walk(t, dir, func(t *testing.T, path string) {
		inScratchFolder(t)
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var name string
			d.MaybeScanArgs(t, "name", &name)
			switch d.Cmd {
			case "write":
				must(t, os.WriteFile(name, []byte(d.Input+"\n"), 0o644))
				return ""
			case "cat":
				data, err := os.ReadFile(name)
				must(t, err)
				return string(data)
			}
			line, stdin, _ := strings.Cut(d.Input, "\n")
			text, stderr, status := invoke(t, line, stdin)
			for line := range strings.Lines(stderr) {
				if line != builtinHint+"\n" || d.HasArg("hint") {
					text += "! " + line
				}
			}
			if d.HasArg("blur") {
				text = verdict.ReplaceAllString(shortfall.ReplaceAllString(text, ""), "The model: a verdict")
				text = spaces.ReplaceAllString(numbers.ReplaceAllString(text, " #"), " ")
			}
			if status != 0 {
				text += fmt.Sprintln("exit", status)
			}
			return text
		})
	})
}
