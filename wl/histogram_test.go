package wl

import (
	"fmt"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// The bins are part of the disk format. If this test fails, stored databases
// no longer match their queries.
func TestHistogramGolden(t *testing.T) {
	got := fmt.Sprintf("%08x", []Bin(NewHistogram(graphtest.Parse("C C O", "0-1:single 1-2:double"))))
	const want = "[0c2dd302 1f32ebe1 22315301 388cc641 50155fa1 57529c61 640a5841 66cf3a81 6f525681 8a7e73e1 8dc4c8e1 945e2081 a7927701 a9305ca1 a9b73721]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// spelledCounts counts the features of a histogram by spelling each out.
func spelledCounts(g *graph.Graph) (counts [NumParts]map[string]int) {
	for part := range counts {
		counts[part] = make(map[string]int)
	}
	for e := range g.Edges() {
		u, v := g.Label(e.U), g.Label(e.V)
		counts[EdgeLabels][e.Label]++
		counts[LabelledEdges][fmt.Sprint(min(u, v), "|", e.Label, "|", max(u, v))]++
	}
	names := g.Labels()
	for _, part := range []Part{NodeLabels, Round1, Round2, Round3} {
		next := make([]string, len(names))
		for v, name := range names {
			counts[part][name]++
			var around []string
			for u, label := range g.Neighbors(v) {
				around = append(around, label+":"+names[u])
			}
			slices.Sort(around)
			next[v] = fmt.Sprint(name, around)
		}
		names = next
	}
	return counts
}

func TestDistancesMatchSpelledCounts(t *testing.T) {
	r := graphtest.Rand(1)
	for range 100 {
		size := 1 + r.IntN([]int{12, 50, 300}[r.IntN(3)]) // the largest overflow their bins, and the matcher's table
		a, b := graphtest.Random(r, r.IntN(size)), graphtest.Random(r, r.IntN(size))
		var want Distances
		ca, cb := spelledCounts(a), spelledCounts(b)
		for part := range want {
			for name, n := range cb[part] {
				ca[part][name] -= n
			}
			for _, n := range ca[part] {
				want[part] += int32(max(n, -n))
			}
		}
		ha, hb := NewHistogram(a), NewHistogram(b)
		if got := ha.Distances(hb); got != want {
			t.Fatalf("%v\n%v\nDistances = %v, want %v", a, b, got, want)
		}
		if got := NewMatcher(ha).Distances(hb); got != want {
			t.Fatalf("%v\n%v\nthe matcher gives %v, want %v", a, b, got, want)
		}
		if !slices.IsSorted(ha) || !slices.Equal(ha, NewHistogram(graphtest.Permute(r, a))) {
			t.Fatalf("the histogram of %v is unsorted, or depends on the order of nodes", a)
		}
	}
}

func TestExcessMatchesPortable(t *testing.T) {
	r := graphtest.Rand(2)
	for n := range 60 {
		m, h := NewMatcher(NewHistogram(graphtest.Random(r, 40))), NewHistogram(graphtest.Random(r, n))
		if n%10 == 0 {
			h = m.query // so that every part has bins in common
		}
		for length := range len(h) + 1 {
			var got, want packedSums
			excess(h[:length], m.table, m.multiplier, &got)
			if excessPortable(h[:length], m.table, m.multiplier, &want); got != want {
				t.Fatalf("%d bins: got %v, want %v", length, got, want)
			}
		}
	}
}

func TestManyEqualLabels(t *testing.T) {
	a, b := graphtest.Must(make([]string, 200_000), nil), graphtest.Must(make([]string, 100), nil)
	const gap = 200_000 - 100
	if got, want := NewHistogram(a).Distances(NewHistogram(b)), (Distances{gap, 0, 0, gap, gap, gap}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func ExampleHistogram() {
	ethanol := NewHistogram(graphtest.Parse("C C O", "0-1 1-2"))
	ethylamine := NewHistogram(graphtest.Parse("C C N", "0-1 1-2"))
	fmt.Println(ethanol.Distances(ethylamine))
	// Output: [2 0 2 4 6 6]
}

func BenchmarkNewHistogram(b *testing.B) {
	g := graphtest.Random(graphtest.Rand(1), 27)
	for b.Loop() {
		NewHistogram(g)
	}
}
