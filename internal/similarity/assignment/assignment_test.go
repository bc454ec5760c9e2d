package assignment

import (
	"math"
	"testing"

	"example.com/simdb/internal/testing/graphtest"
)

func TestBestFindsTheGreatestGain(t *testing.T) {
	r := graphtest.Rand(7)
	for range 500 {
		n := r.IntN(6)
		m := n + r.IntN(3)
		gains := make([]int, n*m)
		for i := range gains {
			gains[i] = r.IntN(9)
		}
		var best func(row int, used uint) int
		best = func(row int, used uint) int {
			if row == n {
				return 0
			}
			most := math.MinInt
			for c := range m {
				if used>>c&1 == 0 {
					most = max(most, gains[row*m+c]+best(row+1, used|1<<c))
				}
			}
			return most
		}

		got, used := 0, map[int32]bool{}
		columns, err := Best(t.Context(), n, m, func(row int) []int { return gains[row*m:][:m] })
		if err != nil {
			t.Fatal(err)
		}
		for row, c := range columns {
			got, used[c] = got+gains[row*m+int(c)], true
		}
		if want := best(0, 0); got != want || len(used) != n {
			t.Fatalf("%d×%d gains %v: got %d in %d columns, want %d", n, m, gains, got, len(used), want)
		}
	}
}
