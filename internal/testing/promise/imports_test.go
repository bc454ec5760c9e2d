package promise

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/simdb"

// public lists the packages that programs can import. The root is "".
var public = []string{"", "builtin", "cluster", "db", "encoder", "graph", "graph/graphio", "index", "query", "remote", "similarity", "wl"}

// levels lists the layers from the bottom up. A layer is a folder at the top, or
// in internal, with all that lies in it; it may import itself and lower levels.
var levels = [][]string{
	{"base"},
	{"graph"},
	{"db", "similarity", "wl"},
	{"index", "encoder", "picture"},
	{"query"},
	{"learn"},
	{""},
	{"remote", "builtin"},
	{"cluster"},
	{"testing"},
	{"tools"},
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

func layer(path string) string {
	path = strings.TrimPrefix(strings.TrimPrefix(path, module), "/")
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return first
}

func level(path string) int {
	if path == module+"/db" { // a front, which needs the indexes to keep its promises
		return level(module)
	}
	return slices.IndexFunc(levels, func(layers []string) bool { return slices.Contains(layers, layer(path)) })
}

func TestImportsPointDown(t *testing.T) {
	for _, line := range goList(t, `{{.ImportPath}} {{join .Imports " "}}`, module+"/...") {
		from := line[0]
		if level(from) < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, to := range line[1:] {
			if strings.HasPrefix(to, module) && layer(to) != layer(from) && level(to) >= level(from) {
				t.Errorf("%s imports %s", from, to)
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

func TestOnlyAClusterLinksNATS(t *testing.T) {
	linksNATS := func(line []string) bool { return strings.Contains(line[len(line)-1], "nats-io") }
	for _, line := range goList(t, `{{.ImportPath}} {{join .Deps ","}}`, module+"/...") {
		path := line[0]
		if isCluster := layer(path) == "cluster" || path == module+"/tools/simdb-node"; linksNATS(line) && !isCluster {
			t.Errorf("%s links NATS", path)
		} else if path == module+"/cluster" && !linksNATS(line) {
			t.Errorf("%s links no NATS, so this test sees nothing", path)
		}
	}
}
