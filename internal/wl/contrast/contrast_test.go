package contrast

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/internal/wl/subtree"
)

func studyOf(t *testing.T, graphs []*graph.Graph, values []string) *Study {
	t.Helper()
	outcome, err := ReadOutcome(values, false, nil)
	if err != nil {
		t.Fatal(err)
	}
	return &Study{Outcome: outcome, Rounds: 3, Level: 0.05, Limit: 20, Memory: 1 << 24, Graphs: func(yield func(*graph.Graph, error) bool) {
		for _, g := range graphs {
			if !yield(g, nil) {
				return
			}
		}
	}}
}

func run(t *testing.T, s *Study) Result {
	t.Helper()
	result, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func textOf(f Finding, graphs []*graph.Graph) string {
	g := graphs[f.Examples[0]]
	u := subtree.Unfold(g)
	for range f.Round {
		u.Deepen()
	}
	return u.Text(f.Centres(g)[0])
}

// withPaths returns g with paths of three nodes, each of which hangs from it by its first.
func withPaths(r *rand.Rand, g *graph.Graph, paths ...[]string) *graph.Graph {
	labels, edges := g.Labels(), slices.Collect(g.Edges())
	for _, path := range paths {
		v := len(labels)
		labels = append(labels, path...)
		edges = append(edges, graph.Edge{U: r.IntN(g.NumNodes()), V: v}, graph.Edge{U: v, V: v + 1}, graph.Edge{U: v + 1, V: v + 2})
	}
	if g.Directed() {
		return graphtest.MustDirected(labels, edges)
	}
	return graphtest.Must(labels, edges)
}

// planted returns random graphs of some classes, with the motif x–y–z in 70% of those of the
// first and 5% of the others. The rest have x–z–y, so no label gives it away.
func planted(r *rand.Rand, n, classes int, random func(*rand.Rand, int) *graph.Graph) (graphs []*graph.Graph, values []string) {
	for i := range n {
		path := []string{"x", "z", "y"}
		if chance := r.Float64(); chance < 0.05 || i%classes == 0 && chance < 0.7 {
			path = []string{"x", "y", "z"}
		}
		graphs, values = append(graphs, withPaths(r, random(r, 6+r.IntN(8)), path)), append(values, fmt.Sprint("c", i%classes))
	}
	return graphs, values
}

func TestFindsAPlantedMotifOnce(t *testing.T) {
	for _, c := range []struct {
		classes int
		random  func(*rand.Rand, int) *graph.Graph
		motif   string
	}{{2, graphtest.Random, "y(x, z)"}, {4, graphtest.Random, "y(x, z)"}, {2, graphtest.RandomDirected, "y(←x, →z)"}} {
		graphs, values := planted(graphtest.Rand(1), 400, c.classes, c.random)
		s := studyOf(t, graphs, values)
		var enriched []string
		for _, f := range run(t, s).Findings {
			if f.Class == 0 && f.Odds > 1 {
				enriched = append(enriched, textOf(f, graphs))
			}
		}
		if !slices.Equal(enriched, []string{c.motif}) {
			t.Errorf("with %d classes found %q, want only %s", c.classes, enriched, c.motif)
		}
		if s.All, s.Limit = true, 6; !run(t, s).More {
			t.Error("the motif's parts and extensions are significant too, and should overflow a list of all")
		}
	}
}

func TestIndependentMotifsAreBothListed(t *testing.T) {
	r := graphtest.Rand(2)
	var graphs []*graph.Graph
	var values []string
	for i := range 600 {
		var paths [][]string
		if i%2 == 0 && r.Float64() < 0.7 {
			paths = append(paths, []string{"x", "x", "x"})
		}
		if i%2 == 0 && r.Float64() < 0.5 {
			paths = append(paths, []string{"y", "y", "y"})
		}
		graphs, values = append(graphs, withPaths(r, graphtest.Random(r, 8), paths...)), append(values, fmt.Sprint(i%2))
	}
	var got []string
	for _, f := range run(t, studyOf(t, graphs, values)).Findings {
		if f.Class == 0 {
			got = append(got, textOf(f, graphs))
		}
	}
	if !slices.Equal(got, []string{"x", "y"}) {
		t.Errorf("found %q", got)
	}
}

func TestShuffledClassesStayWithinTheLevel(t *testing.T) {
	const shuffles = 200
	for _, classes := range []int{2, 3} {
		r := graphtest.Rand(3)
		graphs, values := planted(r, 90, classes, graphtest.Random)
		corrected, raw := 0, 0
		for range shuffles {
			r.Shuffle(len(values), reflect.Swapper(values))
			s := studyOf(t, graphs, values)
			s.Rounds, s.Level, s.Limit, s.All = 2, 1, 1, true
			best := run(t, s).Findings[0]
			if best.Corrected <= 0.05 {
				corrected++
			}
			if best.P <= 0.05 {
				raw++
			}
		}
		t.Logf("%d classes: of %d shuffles, %d have a finding at 0.05, and %d would without the correction", classes, shuffles, corrected, raw)
		if corrected > shuffles/20 || raw < shuffles/2 {
			t.Error("want at most 5%, and without the correction most")
		}
	}
}

func TestSupportsAreExactInAnyMemory(t *testing.T) {
	graphs, values := planted(graphtest.Rand(4), 60, 3, graphtest.Random)
	graphs[7] = new(graph.Graph)
	roomy, tight := studyOf(t, graphs, values), studyOf(t, graphs, values)
	roomy.Level, tight.Level, tight.Memory = 1, 1, 4000
	result := run(t, roomy)
	if !reflect.DeepEqual(run(t, tight), result) || tight.passes < 10*roomy.passes || len(result.Findings) != 20 {
		t.Errorf("%d passes and %d should give the same %d findings", tight.passes, roomy.passes, len(result.Findings))
	}
	for _, f := range result.Findings {
		support := make([]int, 3)
		for i, g := range graphs {
			if len(f.Centres(g)) >= f.Times {
				support[i%3]++
			}
		}
		if !slices.Equal(f.Support, support) || !near(f.P, exactP(60, 20, f.graphs, support[f.Class])) {
			t.Errorf("%s: %+v, but the support is %v", textOf(f, graphs), f, support)
		}
	}
}

func TestACollisionMergesNothing(t *testing.T) {
	counts := table{classes: 1, rows: make(map[key]row)}
	for _, p := range []Pattern{{1, 2, 0}, {1, 3, 0}, {4, 2, 0}, {1, 2, 0}} {
		counts.add(occurrence{Pattern: p, times: 1}, 0)
	}
	var got []int32
	if err := counts.drain(t.Context(), func(tallies []tally) { got = append(got, tallies[0].graphs...) }); err != nil || !slices.Equal(got, []int32{2, 1, 1}) {
		t.Errorf("counted %v, %v", got, err)
	}
	for _, p := range new(refiner).patterns(graphtest.Parse("C O", "0-1"), 2) {
		if p.colour == p.check {
			t.Errorf("the two hashes of %v are one", p)
		}
	}
}

func TestStops(t *testing.T) {
	graphs, values := planted(graphtest.Rand(5), 20, 2, graphtest.Random)
	s := studyOf(t, graphs, values)
	ctx, cancel := context.WithCancel(t.Context())
	s.Progress = func(int, int) { cancel() }
	if _, err := s.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
	damage := errors.New("damage")
	s.Graphs = func(yield func(*graph.Graph, error) bool) { _ = yield(graphs[0], nil) && yield(nil, damage) }
	if _, err := s.Run(t.Context()); err != damage {
		t.Errorf("after a failed read: %v", err)
	}
}
