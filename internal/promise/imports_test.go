package promise

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/simdb"

// below lists the public packages that each one, with its internal packages,
// may import. The root, which is "", may import them all.
var below = map[string][]string{
	"":              {"query", "index", "encoder", "db", "similarity", "wl", "graph/graphio", "graph"},
	"query":         {"index", "encoder", "similarity", "wl", "graph"},
	"index":         {"wl", "graph"},
	"encoder":       {"similarity", "wl", "graph"},
	"db":            {"graph"},
	"similarity":    {"graph"},
	"wl":            {"graph"},
	"graph/graphio": {"graph"},
	"graph":         {},
}

// goList returns the words of a template for each package of the module.
func goList(t *testing.T, template string, args ...string) (lines [][]string) {
	t.Helper()
	out, err := exec.Command("go", slices.Concat([]string{"list", "-f", template}, args)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

// layer returns the entry of below that a package of the module belongs to.
func layer(path string) string {
	path = strings.TrimPrefix(strings.TrimPrefix(path, module), "/")
	if first, _, _ := strings.Cut(path, "/"); first == "internal" || first == "tools" {
		return first
	}
	public, _, _ := strings.Cut(path, "/internal/")
	return public
}

// Indirect imports count, so an internal package is no way round.
func TestImportsPointDown(t *testing.T) {
	for _, line := range goList(t, `{{.ImportPath}} {{join .Deps " "}}`, module+"/...") {
		from := layer(line[0])
		allowed, known := below[from]
		if !known && from != "tools" && from != "internal" {
			t.Errorf("%s is in no layer", line[0])
		}
		for _, imported := range line[1:] {
			if to := layer(imported); strings.HasPrefix(imported, module) && known &&
				to != from && to != "internal" && !slices.Contains(allowed, to) {
				t.Errorf("%s imports %s", line[0], imported)
			}
		}
	}
}

func TestOnlyTheStoreImportsPebble(t *testing.T) {
	for _, line := range goList(t, `{{.ImportPath}} {{join .Imports ","}}`, module+"/...") {
		if strings.Contains(line[len(line)-1], "cockroachdb/pebble") && layer(line[0]) != "db" {
			t.Errorf("%s imports Pebble", line[0])
		}
	}
}
