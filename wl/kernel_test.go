package wl_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/wl"
)

// textbookCounts relabels g with sorted strings, and counts those of each round.
func textbookCounts(g *graph.Graph, rounds int) map[string]int {
	counts := make(map[string]int)
	labels := g.Labels()
	for round := range rounds + 1 {
		next := make([]string, len(labels))
		for v, label := range labels {
			counts[fmt.Sprint(round, " ", label)]++
			var around []string
			for w, edge := range g.Neighbors(v) {
				around = append(around, edge+" "+labels[w])
			}
			slices.Sort(around)
			next[v] = label + "(" + strings.Join(around, ",") + ")"
		}
		labels = next
	}
	return counts
}

func textbookKernel(a, b map[string]int) float64 {
	sum := 0
	for label, count := range a {
		sum += count * b[label]
	}
	return float64(sum)
}

func kernelSample(n int) []*graph.Graph {
	r := graphtest.Rand(4)
	graphs := make([]*graph.Graph, n)
	for i := range graphs {
		graphs[i] = graphtest.Random(r, r.IntN(12))
	}
	return graphs
}

func TestKernelMatchesTextbook(t *testing.T) {
	graphs := kernelSample(270) // several blocks, the last of them short
	for rounds, opts := range map[int]*wl.KernelOptions{
		0: {Rounds: wl.LabelsOnly}, 1: {Rounds: 1}, 2: {Rounds: 2, Normalize: true}, 3: nil,
	} {
		k, err := wl.NewKernel(t.Context(), graphs, opts)
		if err != nil {
			t.Fatal(err)
		}
		var counts []map[string]int
		for _, g := range graphs {
			counts = append(counts, textbookCounts(g, rounds))
		}
		rows := 0
		for a, row := range k.Rows(t.Context()) {
			if a != rows || len(row) != len(graphs) {
				t.Fatalf("row %d came as number %d, with %d values", rows, a, len(row))
			}
			rows++
			for b, got := range row {
				want := textbookKernel(counts[a], counts[b])
				if opts != nil && opts.Normalize {
					if len(counts[a])+len(counts[b]) == 0 {
						want = 1
					} else if want > 0 {
						want /= math.Sqrt(textbookKernel(counts[a], counts[a]) * textbookKernel(counts[b], counts[b]))
					}
				}
				if got != want {
					t.Fatalf("%d rounds: k(%v, %v) = %v, want %v", rounds, graphs[a], graphs[b], got, want)
				}
			}
		}
		if rows != len(graphs) {
			t.Errorf("got %d rows, want %d", rows, len(graphs))
		}
	}
}

func TestKernelIsExactOnLargeCounts(t *testing.T) {
	const n = 4099 // n² is no float32
	g := graphtest.Must(make([]string, n), nil)
	k, err := wl.NewKernel(t.Context(), []*graph.Graph{g}, &wl.KernelOptions{Rounds: wl.LabelsOnly})
	if err != nil {
		t.Fatal(err)
	}
	var got []float64
	for _, row := range k.Rows(t.Context()) {
		got = append(got, row...)
	}
	if !slices.Equal(got, []float64{n * n}) {
		t.Errorf("got %v, want %d", got, n*n)
	}
}

func TestKernelStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	graphs := kernelSample(1000)
	k, err := wl.NewKernel(ctx, graphs, nil)
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for range k.Rows(ctx) {
		if rows++; rows == 5 {
			cancel()
		}
	}
	if rows != 5 {
		t.Errorf("got %d rows, though cancelled at the fifth", rows)
	}
	if _, err := wl.NewKernel(ctx, graphs, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v from a cancelled context", err)
	}
}

func TestKernelOddInput(t *testing.T) {
	for _, rounds := range []int{-2, 101} {
		if _, err := wl.NewKernel(t.Context(), nil, &wl.KernelOptions{Rounds: rounds}); err == nil {
			t.Errorf("%d rounds were accepted", rounds)
		}
	}
	if _, err := wl.NewKernel(t.Context(), []*graph.Graph{nil}, nil); err == nil {
		t.Error("a nil graph was accepted")
	}
	k, err := wl.NewKernel(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for range k.Rows(t.Context()) {
		t.Error("no graphs gave a row")
	}
}

func TestPatternsMatchTextbook(t *testing.T) {
	r, graphs := graphtest.Rand(5), kernelSample(200)
	for i, b := range graphs[1:] {
		a, rounds := graphs[i], i%5
		patterns := wl.Patterns(a, b, rounds)
		sum, texts := 0, make(map[string]bool)
		for _, p := range patterns {
			sum += p.A * p.B
			texts[fmt.Sprint(p.Round, " ", p.Text)] = true
		}
		if want := textbookKernel(textbookCounts(a, rounds), textbookCounts(b, rounds)); float64(sum) != want {
			t.Fatalf("the patterns of %v and %v give a kernel of %d, want %v", a, b, sum, want)
		}
		if len(texts) != len(patterns) {
			t.Fatalf("two patterns read alike: %v", patterns)
		}
		if again := wl.Patterns(graphtest.Permute(r, a), graphtest.Permute(r, b), rounds); !slices.Equal(patterns, again) {
			t.Fatalf("renumbering nodes turned %v into %v", patterns, again)
		}
	}
}

func TestDirectedPatterns(t *testing.T) {
	g := graphtest.Parse("if call", "0>1:true 0>1:true 1>0 1>1")
	var texts []string
	for _, p := range wl.Patterns(g, g, 1)[2:] {
		texts = append(texts, p.Text)
	}
	if got, want := strings.Join(texts, " "), "call(2×←[true]if, →if, ↻) if(←call, 2×→[true]call)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	r := graphtest.Rand(1)
	for i := range 200 {
		a, b, seen := graphtest.RandomDirected(r, 1+i%7), graphtest.RandomDirected(r, 6), make(map[wl.Pattern]bool)
		patterns := wl.Patterns(a, b, 3)
		for _, p := range patterns {
			seen[wl.Pattern{Round: p.Round, Text: p.Text}] = true
		}
		if again := wl.Patterns(graphtest.Permute(r, a), graphtest.Permute(r, b), 3); len(seen) != len(patterns) || !slices.Equal(patterns, again) {
			t.Fatalf("two patterns read alike, or renumbering nodes turned %v into %v", patterns, again)
		}
	}
}

func TestPatternsStayShortAndPrintable(t *testing.T) {
	var labels []string
	var edges []graph.Edge
	for v := range 60 {
		labels = append(labels, fmt.Sprint("é\x1b", v))
		for u := range v {
			edges = append(edges, graph.Edge{U: u, V: v, Label: "\n"})
		}
	}
	patterns := wl.Patterns(graphtest.Must(labels, edges), new(graph.Graph), 10)
	if len(patterns) != 60*11 {
		t.Errorf("got %d patterns, want one for each node and round", len(patterns))
	}
	for _, p := range patterns {
		if len(p.Text) > 120 || !utf8.ValidString(p.Text) || strings.ContainsAny(p.Text, "\x1b\n") {
			t.Fatalf("got the text %q", p.Text)
		}
	}
}

func ExampleKernel() {
	chain := []graph.Edge{{U: 0, V: 1, Label: "single"}, {U: 1, V: 2, Label: "single"}}
	ethanol, _ := graph.New([]string{"C", "C", "O"}, chain)
	ethylamine, _ := graph.New([]string{"C", "C", "N"}, chain)
	ether, _ := graph.New([]string{"C", "O", "C"}, chain)

	ctx := context.Background()
	k, err := wl.NewKernel(ctx, []*graph.Graph{ethanol, ethylamine, ether}, &wl.KernelOptions{Rounds: 1})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, row := range k.Rows(ctx) {
		fmt.Println(row)
	}
	// Output:
	// [8 5 5]
	// [5 8 4]
	// [5 4 10]
}

func ExamplePatterns() {
	bonds := []graph.Edge{{U: 0, V: 1, Label: "single"}, {U: 1, V: 2, Label: "double"}, {U: 1, V: 3, Label: "single"}}
	aceticAcid, _ := graph.New([]string{"C", "C", "O", "O"}, bonds)
	acetone, _ := graph.New([]string{"C", "C", "O", "C"}, bonds)
	for _, p := range wl.Patterns(aceticAcid, acetone, 1) {
		fmt.Println(p.Round, p.A, p.B, p.Text)
	}
	// Output:
	// 0 2 3 C
	// 0 2 1 O
	// 1 1 2 C(-C)
	// 1 1 0 C(-C, -O, =O)
	// 1 0 1 C(2×-C, =O)
	// 1 1 0 O(-C)
	// 1 1 1 O(=C)
}

func ExamplePatternsContext() {
	ctx, cancel := context.WithCancel(context.Background())
	water, _ := graph.New([]string{"O"}, nil)
	fmt.Println(wl.PatternsContext(ctx, water, water, 0))
	cancel()
	fmt.Println(wl.PatternsContext(ctx, water, water, 0))
	// Output:
	// [{0 O 1 1}] <nil>
	// [] context canceled
}
