package picture_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

func TestEveryArcHasItsOwnArrow(t *testing.T) {
	r, curve := graphtest.Rand(1), regexp.MustCompile(`<path d="M[^"]*C[^"]*" fill="none" stroke="#8c959f"`)
	for n := range 40 {
		g := graphtest.RandomDirected(r, n)
		if n%4 == 0 {
			g = graphtest.WithRandomVectors(r, g, 2) // of which some are equal
		}
		var page strings.Builder
		if err := picture.Page(&page, []picture.Search{{Query: graph.Record{Graph: g}}}); err != nil || strings.Contains(page.String(), "NaN") {
			t.Fatalf("the picture of %v has a bad number, or %v", g, err)
		}
		svg := page.String()
		distinct := make(map[string]bool)
		for _, path := range curve.FindAllString(svg, -1) {
			distinct[path] = true
		}
		if heads := strings.Count(svg, "<polygon"); heads != g.NumEdges() || g.Dim() == 0 && len(distinct) != heads {
			t.Fatalf("%v has %d heads on %d curves", g, heads, len(distinct))
		}
	}
}

func TestEachEditMarksOneArc(t *testing.T) {
	r := graphtest.Rand(1)
	for i := range 60 {
		a, b := graphtest.RandomDirected(r, 1+i%6), graphtest.RandomDirected(r, 6)
		mapping := r.Perm(6)[:a.NumNodes()]
		path, err := similarity.NewEditPath(a, b, mapping)
		if err != nil {
			t.Fatal(err)
		}
		count := make(map[similarity.Op]int)
		for _, e := range path {
			count[e.Op]++
		}
		svg, _ := diff(t, a, b, mapping)
		heads := func(colour string) int {
			return strings.Count(svg, `" fill="`+colour+`" stroke="none" stroke-width="0"/>`)
		}
		if heads("#c2380a") != count[similarity.DeleteEdge] || heads("#00785a") != count[similarity.InsertEdge] || heads("#6639ba") != 2*count[similarity.RelabelEdge] {
			t.Fatalf("the picture of %v and %v does not show %v", a, b, path)
		}
	}
}

func TestNodesLieAtTheirCoordinates(t *testing.T) {
	for _, unit := range []float64{1e-9, 1, 4e307} {
		g, _ := graphtest.Parse("C C O", "0-1:single 1-2:single").WithVectors([][]float64{{-4 * unit, 0}, {4 * unit, 0}, {4 * unit, 2 * unit}})
		svg, _ := diff(t, g, g, identity(3))
		var at []complex128
		for _, corner := range regexp.MustCompile(`</title>\n<rect x="(.*?)" y="(.*?)"`).FindAllStringSubmatch(svg, 3) {
			x, _ := strconv.ParseFloat(corner[1], 64)
			y, _ := strconv.ParseFloat(corner[2], 64)
			at = append(at, complex(x, y))
		}
		if off := (at[2]-at[1])/(at[1]-at[0]) + 0.25i; real(off)*real(off)+imag(off)*imag(off) > 1e-5 || real(at[1]-at[0]) < 100 {
			t.Errorf("%v is drawn at %v", g, at)
		}
	}
}
