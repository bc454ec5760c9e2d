package picture_test

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/testing/graphtest"
)

// grid draws tiles, checks that the result is well-formed XML with finite numbers,
// and returns it with the lines below the graphs.
func grid(t *testing.T, tiles ...picture.Tile) (svg string, lines []string) {
	t.Helper()
	var out bytes.Buffer
	if err := picture.Grid(&out, tiles); err != nil {
		t.Fatal(err)
	}
	if svg = out.String(); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") || strings.Contains(svg, "%!") {
		t.Fatalf("a bad number in\n%s", svg)
	}
	var doc struct {
		Lines []string `xml:"g>title"`
	}
	if err := xml.Unmarshal(out.Bytes(), &doc); err != nil {
		t.Fatal(err)
	}
	return svg, doc.Lines
}

func TestGridKeepsTextAsText(t *testing.T) {
	r := graphtest.Rand(1)
	var tiles []picture.Tile
	var want []string
	for n := range 30 {
		id, note := `</text><script>alert("`+strings.Repeat("&", 3*n)+`")</script>`, "%d <b>]]>"
		tiles = append(tiles, picture.Tile{Record: graph.Record{ID: id, Graph: graphtest.Random(r, n)}, Notes: []string{note, "\x00"}})
		want = append(want, id, note, "\ufffd")
	}
	if svg, lines := grid(t, tiles...); !slices.Equal(lines, want) || strings.Contains(svg, "<script") {
		t.Errorf("the lines are %q", lines)
	}
	if svg, _ := grid(t); !strings.Contains(svg, "no graphs") {
		t.Errorf("an empty grid is\n%s", svg)
	}
}

func TestGridHighlightsAPart(t *testing.T) {
	edges := []graph.Edge{{U: 1, V: 0, Label: "single"}, {U: 1, V: 0, Label: "single"}, {U: 1, V: 2, Label: "double"}}
	directed, err := graph.NewDirected([]string{"N", "N", "O"}, edges)
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range []*graph.Graph{directed, graphtest.Must([]string{"N", "N", "O"}, edges[1:])} {
		svg, _ := grid(t, picture.Tile{Record: graph.Record{Graph: g}, Part: picture.Part{Nodes: []int{0, 1}, Edges: edges[:1]}})
		if nodes, bands := strings.Count(svg, `fill="#ffe58a"`), strings.Count(svg, `stroke="#ffe58a" stroke-width="11"`); nodes != 2 || bands != 1 {
			t.Errorf("%d nodes and %d edges are highlighted in\n%s", nodes, bands, svg)
		}
	}
}
