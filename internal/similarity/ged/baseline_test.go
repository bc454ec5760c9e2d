package ged

import (
	"math"
	"testing"

	"example.com/simdb/internal/testing/graphtest"
)

func TestAssignFindsTheGreatestGain(t *testing.T) {
	r := graphtest.Rand(7)
	for range 500 {
		n := r.IntN(6)
		m := n + r.IntN(3)
		gains := make([]int32, n*m)
		for i := range gains {
			gains[i] = r.Int32N(9)
		}
		var best func(row int, used uint) int32
		best = func(row int, used uint) int32 {
			if row == n {
				return 0
			}
			most := int32(math.MinInt32)
			for c := range m {
				if used>>c&1 == 0 {
					most = max(most, gains[row*m+c]+best(row+1, used|1<<c))
				}
			}
			return most
		}

		got, used := int32(0), map[int32]bool{}
		for row, c := range assign(n, m, func(row, c int) int32 { return gains[row*m+c] }) {
			got, used[c] = got+gains[row*m+int(c)], true
		}
		if want := best(0, 0); got != want || len(used) != n {
			t.Fatalf("%d×%d gains %v: got %d in %d columns, want %d", n, m, gains, got, len(used), want)
		}
	}
}
