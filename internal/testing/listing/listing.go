// Package listing lets a test hold a list of promises that may only grow.
package listing

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var extend = flag.Bool("extend", false, "add new lines to the listings of the API")

// Check fails the test if a line of the file is not among lines, or the other
// way round. The flag -extend adds new lines to the file, and removes none.
func Check(t *testing.T, file string, lines []string) {
	t.Helper()
	check(t, file, lines, *extend, "new; if it is to stay for good, rerun with -extend")
}

// CheckClosed is Check for a list that may not grow either.
func CheckClosed(t *testing.T, file string, lines []string) {
	t.Helper()
	check(t, file, lines, false, "new, but "+file+" is closed; move it to an internal package")
}

func check(t *testing.T, file string, lines []string, extend bool, advice string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(lines, line) {
			t.Errorf("removed or changed, though programs may rely on it: %s", line)
		}
	}
	for _, line := range lines {
		if slices.Contains(promised, line) {
			continue
		}
		if promised = append(promised, line); !extend {
			t.Errorf("%s: %s", advice, line)
		}
	}
	if extend {
		slices.Sort(promised)
		if err := os.WriteFile(file, []byte(strings.Join(promised, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
