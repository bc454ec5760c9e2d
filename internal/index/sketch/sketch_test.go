package sketch

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/wl"
)

func TestASketchIsAFoldedHistogram(t *testing.T) {
	r := graphtest.Rand(1)
	for range 200 {
		g := graphtest.Random(r, r.IntN([]int{10, 60, 400}[r.IntN(3)]))
		var want Sketch
		for _, bin := range wl.NewHistogram(g) {
			if part := int(bin.Part()); part < len(ranges) {
				counter := &want[ranges[part].from+bin.Hash()%ranges[part].size]
				*counter = byte(min(int(*counter)+bin.Count(), 255))
			}
		}
		var c colour.Colouring
		if c.SetFlat(flat.Of(g)); Of(&c) != want {
			t.Fatalf("the sketch of %v is not its histogram folded", g)
		}
	}
}

func randomList(r *rand.Rand, n int) List {
	l, base, spread := make(List, n*Size), r.IntN(1+r.IntN(200)), 1+r.IntN(1+r.IntN(55))
	for i := range l {
		l[i] = byte(base*(i%Size)/Size + r.IntN(spread))
	}
	return l
}

func TestSummariesOfAList(t *testing.T) {
	r, nibbles := graphtest.Rand(2), 0
	for range 200 {
		l, query := randomList(r, 1+r.IntN(600)), randomList(r, 1).At(0)
		box := l.Box()
		packed, from := l.Pack(&box), r.IntN(l.Len())
		if got := packed.Unpack(from, l.Len(), make(List, len(l))); !bytes.Equal(got, l[from*Size:]) || len(packed.Bytes) != PackedSize(packed.Nibbles, l.Len()) {
			t.Fatal("a list changes by being packed")
		}
		if packed.Nibbles {
			nibbles++
		}

		var nearest Sketch
		var fromMean float64
		for i, x := range query {
			nearest[i] = min(max(x, box.Low[i]), box.High[i])
			total := 0.0
			for j := range l.Len() {
				total += float64(l.At(j)[i])
			}
			fromMean += float64(Rank[i/8]) * math.Abs(total/float64(l.Len())-float64(x))
		}
		if got, want := (Boxes{}).Append(box).Distance(0, query, Rank), Distance(query, &nearest, Rank); got != want {
			t.Fatalf("a box is at %d, and its nearest point at %d", got, want)
		}
		var sum Sum
		var means Means
		sum.AddList(l)
		means.Append(&sum)
		rounding := 5.0 * Size / 2 / float64(int(1)<<means.Shifts[0])
		if got := float64(means.Distances(Scale(query), nil)[0]) / MeanUnit; math.Abs(got-fromMean) > rounding {
			t.Fatalf("a mean is at %g, want %g", got, fromMean)
		}
	}
	if nibbles == 0 || nibbles == 200 {
		t.Errorf("%d lists of 200 were packed in nibbles; want some of each", nibbles)
	}
}
