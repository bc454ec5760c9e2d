package picture

import (
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func TestGalleryMarksItsPartsAndKeepsTextAsText(t *testing.T) {
	const markup = "<b>"
	tile := Tile{Record: graph.Record{ID: markup, Graph: graphtest.Parse(markup+" y", "0-1")}, Part: Part{Nodes: []int{0}}}
	g := Gallery{markup, []string{markup}, []Exhibit{{markup, []string{markup}, []Tile{tile}}}}
	var svg, page strings.Builder
	if g.SVG(&svg) != nil || g.Page(&page) != nil {
		t.Fatal("not written")
	}
	for _, text := range []string{svg.String(), page.String()} {
		if strings.Contains(text, markup) || strings.Count(text, "&lt;b&gt;") < 6 || !strings.Contains(text, highlighted.tint) {
			t.Error(text)
		}
	}
}
