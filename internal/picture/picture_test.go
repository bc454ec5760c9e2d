package picture_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// diff draws a and b, checks that the result is well-formed XML with finite
// numbers, and returns it with the content of its text elements.
func diff(t *testing.T, a, b *graph.Graph, mapping []int) (svg string, texts []string) {
	t.Helper()
	var out bytes.Buffer
	if err := picture.Diff(&out, graph.Record{ID: "a", Graph: a}, graph.Record{ID: "b", Graph: b}, similarity.Result{Mapping: mapping}, similarity.Costs{}); err != nil {
		t.Fatal(err)
	}
	if svg = out.String(); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") || strings.Contains(svg, "%!") {
		t.Fatalf("a bad number in the picture of %v and %v", a, b)
	}
	var doc struct {
		Texts  []string `xml:"text"`
		Labels []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(out.Bytes(), &doc); err != nil {
		t.Fatal(err)
	}
	return svg, append(doc.Texts, doc.Labels...)
}

func identity(n int) []int {
	mapping := make([]int, n)
	for v := range mapping {
		mapping[v] = v
	}
	return mapping
}

func withoutBonds(g *graph.Graph) *graph.Graph {
	edges := slices.Collect(g.Edges())
	for i := range edges {
		edges[i].Label = ""
	}
	return graphtest.Must(make([]string, g.NumNodes()), edges)
}

func TestDiffShowsTheNumbersOfTheEditPath(t *testing.T) {
	r := graphtest.Rand(1)
	for i := range 200 {
		a, b := graphtest.Random(r, r.IntN(14)), graphtest.Random(r, r.IntN(14))
		if i%2 == 0 {
			a, b = withoutBonds(a), withoutBonds(b)
		}
		mapping := similarity.Hungarian(a, b).Mapping
		path, err := similarity.NewEditPath(a, b, mapping)
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		named := make(map[int]bool)
		for _, e := range path {
			named[e.U], named[e.V] = true, true
		}
		for v := range named {
			if v >= 0 {
				want = append(want, fmt.Sprint(v))
			}
		}
		svg, texts := diff(t, a, b, mapping)
		got := slices.DeleteFunc(texts, func(text string) bool { return strings.Trim(text, "0123456789") != "" })
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(slices.Compact(got), want) {
			t.Fatalf("the picture numbers %v, but the path is %v", got, path)
		}
		if again, _ := diff(t, a, b, mapping); again != svg {
			t.Fatalf("two pictures of %v and %v differ", a, b)
		}
	}
}

func TestDiffOfLargeGraphsShowsTheEdit(t *testing.T) {
	for name, shape := range map[string]struct {
		n      int
		before func(v int) []int // the earlier neighbours of v
	}{
		"chain":  {20000, func(v int) []int { return []int{v - 1} }},
		"star":   {20000, func(int) []int { return []int{0} }},
		"dust":   {20000, func(int) []int { return nil }},
		"clique": {300, identity},
	} {
		for _, bond := range []string{"single", "calls"} {
			var edges []graph.Edge
			for v := 1; v < shape.n; v++ {
				for _, u := range shape.before(v) {
					edges = append(edges, graph.Edge{U: u, V: v, Label: bond})
				}
			}
			labels := slices.Repeat([]string{"N"}, shape.n)
			a := graphtest.Must(labels, edges)
			labels[shape.n-9] = "Se"
			svg, texts := diff(t, a, graphtest.Must(labels, edges), identity(shape.n))
			if !slices.Contains(texts, "Se") || !strings.Contains(svg, fmt.Sprintf("of %d nodes shown", shape.n)) || len(svg) > 1<<20 {
				t.Errorf("%s of %s: the picture of %d bytes lacks the edit or the note", name, bond, len(svg))
			}
		}
	}
}

const awkward = "<b>&\"'\x00\x1b\xff\u202e"

func TestDiffKeepsTextAsText(t *testing.T) {
	g := graphtest.Must([]string{awkward, "x"}, []graph.Edge{{U: 0, V: 1, Label: awkward}})
	_, texts := diff(t, g, new(graph.Graph), []int{-1, -1})
	for _, want := range []string{"<b>&\"'\ufffd\ufffd\ufffd\ufffd", "no nodes"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
}

func TestPage(t *testing.T) {
	g := graphtest.Must([]string{awkward, "x"}, []graph.Edge{{U: 0, V: 1, Label: awkward}})
	record := graph.Record{ID: "id" + awkward, Graph: g, Props: map[string]string{"field" + awkward: "value" + awkward}}
	var out bytes.Buffer
	if err := picture.Page(&out, []picture.Search{
		{Query: record, Hits: []picture.Hit{
			{Record: record, Distance: "≤ 2", Similarity: 0.25, Mapping: []int{1, 0}},
			{Record: record},
		}},
		{Query: graph.Record{Graph: new(graph.Graph)}},
	}); err != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(out.String(), "\x00\x1b\u202e") {
		t.Error("the page has control codes")
	}
	doc, err := html.Parse(&out)
	if err != nil {
		t.Fatal(err)
	}
	var text string
	elements := make(map[string]int)
	for node := range doc.Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
		} else {
			elements[node.Data]++
		}
	}
	for _, want := range []string{"id<b>&\"'", "field<b>&", "value<b>&", "distance ≤ 2", "similarity 0.250", "No hits."} {
		if !strings.Contains(text, want) {
			t.Errorf("the page does not say %q", want)
		}
	}
	// There is a legend and four cards, and three scores are bold.
	if elements["svg"] != 5 || elements["b"] != 3 || elements["script"]+elements["link"]+elements["img"] > 0 {
		t.Errorf("the page has the elements %v", elements)
	}
}

func TestErrors(t *testing.T) {
	record := graph.Record{ID: "x", Graph: graphtest.Parse("C", "")}
	closed, w := io.Pipe()
	closed.Close()
	for _, draw := range []func(io.Writer, []int) error{
		func(w io.Writer, mapping []int) error {
			return picture.Diff(w, record, record, similarity.Result{Mapping: mapping}, similarity.Costs{})
		},
		func(w io.Writer, mapping []int) error {
			return picture.Page(w, []picture.Search{{Query: record, Hits: []picture.Hit{{Record: record, Mapping: mapping}}}})
		},
	} {
		if err := draw(io.Discard, []int{7}); err == nil {
			t.Error("a mapping to no node was accepted")
		}
		if err := draw(w, []int{0}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got error %v from a closed writer", err)
		}
	}
}

func TestMovedNodesAreMarkedUnderACostOfVectors(t *testing.T) {
	at := func(x float64) graph.Record {
		g, _ := graphtest.Must([]string{"", ""}, []graph.Edge{{U: 0, V: 1}}).WithVectors([][]float64{{0, 0}, {x, 1}})
		return graph.Record{Graph: g}
	}
	const ring = `stroke="#0b5cad"`
	for cost, want := range map[float64]int{0: 0, 0.5: 3} { // the node on each side, and the legend
		var out strings.Builder
		err := picture.Diff(&out, at(1), at(2), similarity.Result{Mapping: []int{0, 1}}, similarity.Costs{NodeVector: cost})
		if got := strings.Count(out.String(), ring); err != nil || got != want {
			t.Errorf("at a cost of %v there are %d rings, want %d: %v", cost, got, want, err)
		}
	}
}
