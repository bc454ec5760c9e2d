package main

import (
	"os"
	"strings"
	"testing"
)

func TestGrids(t *testing.T) {
	inScratchFolder(t)
	must(t, os.WriteFile("many.smi", []byte(strings.Repeat("CO\n", maxTiles+1)), 0o644))
	succeed(t, "db load drugs.tsv")
	succeed(t, "many load many.smi")
	for _, c := range []struct {
		line, note, text string
		tiles            int
	}{
		{"db list --where 'formula = C9H8O4' --show formula", "Drew 1 graph in", ">formula: C9H8O4<", 1},
		{"db list --limit 7", "Drew 7 graphs in", "", 7},
		{"db list --where 'nodes > 1000'", "Drew 0 graphs in", "no graphs", 0},
		{"db search --id aspirin -k 3 --show rings", "Drew 3 graphs in", ">hit 3 for aspirin<", 3},
		{"many list", "Drew the first 500 of 501 graphs in", "", maxTiles},
	} {
		_, stderr, status := invoke(t, c.line+" --svg grid.svg", "")
		svg, err := os.ReadFile("grid.svg")
		must(t, err)
		if tiles := strings.Count(string(svg), "<g transform"); status != 0 || tiles != c.tiles || !strings.Contains(stderr, c.note) || !strings.Contains(string(svg), c.text) {
			t.Errorf("%s: status %d, %d tiles, %s", c.line, status, tiles, stderr)
		}
	}
	if _, stderr, status := invoke(t, "db list --svg grid.png", ""); status != 2 {
		t.Errorf("a grid named as a PNG: status %d, %s", status, stderr)
	}
}

func TestCommonIsDrawnInBothGraphs(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	succeed(t, "db common aspirin paracetamol --connected --svg both.svg")
	svg, err := os.ReadFile("both.svg")
	must(t, err)
	if bands := strings.Count(string(svg), `stroke-width="11"`); bands != 2*7 || !strings.Contains(string(svg), ">7 nodes and 7 edges in common, proven") {
		t.Errorf("%d bonds are highlighted in\n%s", bands, svg)
	}
}
