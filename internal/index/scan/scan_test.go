package scan

import (
	"slices"
	"testing"

	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/testing/graphtest"
)

// Package lsm tests the scans of stored segments.

func TestACursorHandsOutTheNearestSketchesInOrder(t *testing.T) {
	r := graphtest.Rand(1)
	var run segment.Run
	var indexer segment.Indexer
	for serial := range uint64(2000) {
		row, s := indexer.Index(serial, "", graphtest.Random(r, r.IntN(4)*r.IntN(6)))
		run.Add(row, &s)
	}
	x := InMemory(segment.Tail{}.With(&run))
	for range 20 {
		p := NewProbe(graphtest.Random(r, r.IntN(18)), ged.Unit{}, Selection{Accept: func(serial uint64) bool { return serial%3 != 0 }})
		distance := func(serial uint64) int {
			gap := abs(run.Rows[serial].Nodes - p.Nodes)
			return max(int(sketch.Distance(&p.sketch, run.Sketches.At(int(serial)), sketch.Rank))+gap*gapWeight, gap*nodeWeight)
		}
		var want, got []uint64
		for _, row := range run.Rows {
			if p.Accept(row.Serial) {
				want = append(want, row.Serial)
			}
		}
		slices.SortStableFunc(want, func(a, b uint64) int { return distance(a) - distance(b) })

		c, err := x.Nearest(p), error(nil)
		for window := make([]Near, 1); len(window) > 0 && err == nil; {
			window, err = c.Take(1+r.IntN(300), 0)
			for _, near := range window {
				got = append(got, near.Serial())
			}
		}
		if c.Close(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

// BenchmarkScan looks at every one of more packed sketches than a processor's cache holds.
func BenchmarkScan(b *testing.B) {
	r, g := graphtest.Rand(1), graphtest.Random(graphtest.Rand(1), 25)
	var c colour.Colouring
	c.Set(g)
	centre := sketch.Of(&c)
	var run segment.Run
	for serial := range uint64(64 * segment.BlockRows) {
		s := centre
		for range 30 {
			s[r.IntN(sketch.Size)] ^= byte(1 + r.IntN(3))
		}
		run.Add(segment.Row{Serial: serial, Nodes: g.NumNodes()}, &s)
	}
	var tail segment.Tail
	for range 512 {
		tail = tail.With(&run)
	}
	x, p := InMemory(tail), NewProbe(g, ged.Unit{}, Selection{})
	b.SetBytes(int64(len(tail) * sketch.PackedSize(true, segment.BlockRows)))
	for b.Loop() {
		if _, err := x.Shortlist(p, 500, 1); err != nil {
			b.Fatal(err)
		}
	}
}
