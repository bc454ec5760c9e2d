package index

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"example.com/simdb/graph"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/wl"
)

func add(t *testing.T, b *Builder, serial uint64, g *graph.Graph) {
	t.Helper()
	if err := b.Add(serial, NewEntry(fmt.Sprint("g", serial), g), []byte{byte(serial), 7}); err != nil {
		t.Fatal(err)
	}
}

func checkRows(t *testing.T, x *Index, want map[uint64]*graph.Graph) {
	t.Helper()
	rows := slices.Collect(x.Rows())
	if len(rows) != len(want) || x.Len() != len(want) {
		t.Fatalf("%d rows and a length of %d, want %d", len(rows), x.Len(), len(want))
	}
	for _, row := range rows {
		serial := row.Serial()
		g, err := row.Graph()
		if err != nil || want[serial] == nil || !g.Equal(want[serial]) || row.ID() != fmt.Sprint("g", serial) ||
			!bytes.Equal(row.Embedding(), []byte{byte(serial), 7}) || !slices.Equal(row.Histogram(), wl.NewHistogram(g)) {
			t.Fatalf("row %d is %s, %v, %v", serial, row.ID(), g, err)
		}
	}
}

// Building on an index leaves every earlier one as it was.
func TestVersionsAreIndependent(t *testing.T) {
	r := graphtest.Rand(1)
	versions, contents := []*Index{new(Index)}, []map[uint64]*graph.Graph{{}}
	var serial uint64
	for step := range 40 {
		from := max(0, step-r.IntN(4)/3) // now and then, one that has been built upon before
		b, graphs := NewBuilder(versions[from]), maps.Clone(contents[from])
		for range r.IntN(200) {
			if gone := 1 + r.Uint64N(serial+1); r.IntN(5) < 1+step/10 && graphs[gone] != nil {
				b.Remove(gone, graphs[gone].NumNodes())
				delete(graphs, gone)
				continue
			}
			serial++
			graphs[serial] = graphtest.Random(r, []int{3, 3, 3, 4, r.IntN(60)}[r.IntN(5)])
			add(t, b, serial, graphs[serial])
		}
		versions, contents = append(versions, b.Index()), append(contents, graphs)
	}
	for i, x := range versions {
		checkRows(t, x, contents[i])
	}
}

func TestScansMatchBruteForce(t *testing.T) {
	r := graphtest.Rand(2)
	halves := []*Builder{NewBuilder(), NewBuilder()}
	for serial := range uint64(3000) {
		add(t, halves[serial/1500], serial, graphtest.Random(r, r.IntN(4)*r.IntN(6)))
	}
	x := NewBuilder(halves[0].Index(), halves[1].Index()).Index()
	accept := func(serial uint64) bool { return serial%3 != 0 }
	for range 12 {
		g := graphtest.Random(r, r.IntN(18))
		p := NewProbe(g, accept)
		var all []Candidate
		for row := range x.Rows() {
			if accept(row.Serial()) {
				all = append(all, Candidate{row, wl.NewHistogram(g).Distances(row.Histogram())})
			}
		}

		k := []int{1, 10, 100, 5000}[r.IntN(4)]
		perNode := func(c Candidate) float64 { return float64(p.Distance(c)) / float64(max(1, g.NumNodes()+c.Nodes())) }
		slices.SortFunc(all, func(a, b Candidate) int { return cmp.Or(cmp.Compare(perNode(a), perNode(b)), a.Compare(b.Row)) })
		if got := x.MostSimilar(p, k); !slices.Equal(got, all[:min(k, len(all))]) {
			t.Fatalf("the %d most similar differ from a full scan's", k)
		}

		if got := x.Shortlist(p, k); len(got) != min(k, len(all)) || !slices.Contains(all, got[0]) {
			t.Fatalf("a shortlist of %d has %d rows, of which the first is %s", k, len(got), got[0].ID())
		}

		radius, within := r.IntN(5), 0
		for range x.Within(p, radius) {
			within++
		}
		if want := len(slices.DeleteFunc(all, func(c Candidate) bool { return p.LowerBound(c) > radius })); within != want {
			t.Fatalf("%d rows within %d, want %d", within, radius, want)
		}
	}
}

// The entry is part of the disk format.
func TestEntryGolden(t *testing.T) {
	entry := NewEntry("id", graphtest.Parse("C C O", "0-1:single 1-2:double"))
	if got, want := fmt.Sprintf("%d %x", len(entry), xxh3.Hash(entry)), "225 1c278cd2df8a8c0e"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// holds reports whether a row has the id and the graph of an entry.
func holds(stored []byte, row Row) bool {
	id, want, _ := parseEntry(stored)
	g, err := row.Graph()
	return err == nil && row.ID() == id && g.Equal(want)
}

// Any entry is refused without a trace, or becomes one row, as it was given.
// The row beside it comes to no harm.
func FuzzAdd(f *testing.F) {
	neighbour := graphtest.Parse("C C N", "0-1 1-2")
	sound := NewEntry("id", graphtest.Parse("C C O", "0-1 1-2"))
	f.Add(sound)
	f.Add(sound[:len(sound)-1])
	f.Add([]byte("\x30\x30\x00\x00" + strings.Repeat("0", sketch.Size))) // a sketch without its bins
	f.Add(append(sound, strings.Repeat("\xff", 8000)...))                // many bins of no part
	probe := NewProbe(graphtest.Parse("C O", "0-1"), nil)
	f.Fuzz(func(t *testing.T, entry []byte) {
		b := NewBuilder()
		add(t, b, 1, neighbour)
		want := []uint64{1}
		if b.Add(2, entry, []byte{2, 7}) == nil {
			want = append(want, 2)
		}
		x := b.Index()
		var got []uint64
		for _, c := range x.Shortlist(probe, 3) {
			if got = append(got, c.Serial()); c.Serial() == 2 && !holds(entry, c.Row) {
				t.Fatalf("the row of %q differs from its entry", c.ID())
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("the shortlist has the rows %v, want %v", got, want)
		}
		if !slices.ContainsFunc(x.MostSimilar(probe, 3), func(c Candidate) bool { return c.Serial() == 1 }) {
			t.Fatal("the entry hides a sound row")
		}
		b = NewBuilder(x)
		for row := range x.Rows() {
			if row.Serial() == 2 {
				b.Remove(2, row.Nodes())
			}
		}
		checkRows(t, b.Index(), map[uint64]*graph.Graph{1: neighbour})
	})
}

func Example() {
	b := NewBuilder()
	for i, id := range []string{"C C O", "C C N", "C O O"} {
		_ = b.Add(uint64(i), NewEntry(id, graphtest.Parse(id, "0-1 1-2")), nil)
	}
	probe := NewProbe(graphtest.Parse("N C C", "0-1 1-2"), nil)
	for _, c := range b.Index().MostSimilar(probe, 2) {
		fmt.Println(c.ID(), "is at least", probe.LowerBound(c), "away")
	}
	// Output:
	// C C N is at least 0 away
	// C C O is at least 1 away
}

func TestOddArguments(t *testing.T) {
	g, b := graphtest.Random(graphtest.Rand(3), 4), NewBuilder()
	add(t, b, 1, g)
	x, p := b.Index(), NewProbe(g, nil)
	if len(x.Shortlist(p, -1))+len(x.MostSimilar(p, -100)) > 0 {
		t.Error("fewer than no rows were asked for, and some came")
	}
	b.Remove(1, 4)
	b.Remove(1, 5)
	if b.Index().Len() != 0 {
		t.Error("the removal of a row that is not there undid that of another")
	}
	if err := b.Add(2, NewEntry("g2", g), []byte{1, 2, 3}); err != nil {
		t.Errorf("an emptied builder keeps the length of its embeddings: %v", err)
	}
}
