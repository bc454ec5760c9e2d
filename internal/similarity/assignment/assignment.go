// Package assignment solves the linear assignment problem.
package assignment

import (
	"context"
	"math"
	"slices"
)

// Best gives each of n rows its own one of m ≥ n columns, for the greatest total
// gain, by shortest augmenting paths (Kuhn, 1955; Tomizawa, 1971). It asks for one
// row of gains at a time, and needs only linear memory. It fails only if ctx ends.
func Best(ctx context.Context, n, m int, gains func(row int) []int) ([]int32, error) {
	const longRow = 64 // that makes a look at ctx worth while
	columnOf, rowOf := slices.Repeat([]int32{-1}, n), slices.Repeat([]int32{-1}, m)
	rowDual, columnDual := make([]int, n), make([]int, m)
	slack, from, reached := make([]int, m), make([]int32, m), make([]bool, m)
	for start := range int32(n) {
		for c := range slack {
			slack[c], reached[c] = math.MaxInt, false
		}
		last, length := int32(-1), 0
		for row := start; row >= 0; row = rowOf[last] {
			if m >= longRow && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			last = -1
			for c, g := range gains(int(row)) {
				if reached[c] {
					continue
				}
				if d := length + rowDual[row] + columnDual[c] - g; d < slack[c] {
					slack[c], from[c] = d, row
				}
				if last < 0 || slack[c] < slack[last] || slack[c] == slack[last] && rowOf[last] >= 0 && rowOf[c] < 0 {
					last = int32(c)
				}
			}
			length, reached[last] = slack[last], true
		}
		rowDual[start] -= length
		for c, row := range rowOf {
			if reached[c] && row >= 0 {
				columnDual[c] += length - slack[c]
				rowDual[row] -= length - slack[c]
			}
		}
		for last >= 0 {
			row := from[last]
			rowOf[last], columnOf[row], last = row, last, columnOf[row]
		}
	}
	return columnOf, nil
}
