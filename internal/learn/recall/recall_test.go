package recall

import (
	"strings"
	"testing"
)

func TestAt(t *testing.T) {
	distances := map[string]int{"a": 1, "b": 2, "c": 2, "d": 2, "e": 5}
	for _, c := range []struct {
		k     int
		found string
		want  float64
	}{
		{2, "a d", 1},
		{2, "b c", 0.5}, // a second tie does not make up for a
		{2, "e unknown", 0},
		{10, "a b c d", 0.8},
	} {
		if got := At(c.k, strings.Fields(c.found), distances); got != c.want {
			t.Errorf("At(%d, %s) = %g, want %g", c.k, c.found, got, c.want)
		}
	}
}
