package similarity

import (
	"math"
	"testing"

	"example.com/simdb/internal/testing/graphtest"
)

func TestOptionsReachTheSolver(t *testing.T) {
	r := graphtest.Rand(1)
	a, b := graphtest.Random(r, 18), graphtest.Random(r, 20)
	want := Distance(t.Context(), a, b, nil)
	if !want.Exact() {
		t.Fatalf("with no options: %d..%d", want.Lower, want.Upper)
	}
	for _, opts := range []Options{{Below: 1}, {Budget: 1}, {Budget: 5000, MaxMemory: 1}} {
		if got := Distance(t.Context(), a, b, &opts); got.Exact() || got.Lower > want.Lower || got.Upper < want.Upper {
			t.Errorf("with %+v: %d..%d, want a gap around %d", opts, got.Lower, got.Upper, want.Upper)
		}
	}
}

func TestNilIsTheEmptyGraph(t *testing.T) {
	g := graphtest.Parse("C O", "0-1")
	if from, to := Distance(t.Context(), nil, g, nil), Hungarian(g, nil); from.Lower != 3 || to.Upper != 3 {
		t.Errorf("from nil: %v, to nil: %v; want a distance of 3", from, to)
	}
	if zero, beam := new(Solver).LowerBound(g), Beam(nil, g, 1); zero != 3 || beam.Upper != 3 {
		t.Errorf("from the zero Solver: %d, by a beam: %v; want a distance of 3", zero, beam)
	}
	path, _ := NewEditPath(nil, g, nil)
	if made, err := path.Apply(nil); err != nil || !made.Equal(g) {
		t.Errorf("%v makes %v, %v; want %v", path, made, err, g)
	}
}

func TestScore(t *testing.T) {
	for _, c := range []struct {
		distance float64
		a, b     int
		want     float64
	}{{0, 0, 0, 1}, {0, 5, 5, 1}, {5, 4, 6, 1 / math.E}, {1, 0, 1, 1 / math.E / math.E}} {
		if got := Score(c.distance, c.a, c.b); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("Score(%v, %d, %d) = %v, want %v", c.distance, c.a, c.b, got, c.want)
		}
	}
}
