package cost

import (
	"context"
	"slices"

	"example.com/simdb/internal/similarity/assignment"
)

// Saving returns how much less it costs to substitute than to delete and insert.
func Saving(p Prices, from, to Kind) int {
	return p.Delete(from) + p.Insert(to) - p.Substitute(from, to)
}

// Match finds the cheapest way to turn some parallel edges into others. It returns
// the edge of to that each edge of from becomes, or -1 if it is deleted. It fails
// only if ctx ends.
func Match(ctx context.Context, p Prices, from, to []Kind) ([]int32, error) {
	partner := slices.Repeat([]int32{-1}, len(from))
	switch {
	case len(from) == 0 || len(to) == 0:
		return partner, nil
	case uniform(p):
		matchEqualsFirst(partner, from, to)
	default:
		// Rows are the shorter list, so that each finds a column.
		rows, row := min(len(from), len(to)), make([]int, max(len(from), len(to)))
		ends := func(r, c int) (i, j int) {
			if rows < len(from) {
				return c, r
			}
			return r, c
		}
		columns, err := assignment.Best(ctx, rows, len(row), func(r int) []int {
			for c := range row {
				i, j := ends(r, c)
				row[c] = max(Saving(p, from[i], to[j]), 0)
			}
			return row
		})
		if err != nil {
			return nil, err
		}
		for r, c := range columns {
			i, j := ends(r, int(c))
			partner[i] = int32(j)
		}
	}
	for i, j := range partner {
		if j >= 0 && Saving(p, from[i], to[j]) < 0 {
			partner[i] = -1
		}
	}
	return partner, nil
}

// uniform reports whether it is known that prices depend only on whether labels are equal.
func uniform(p Prices) bool {
	l, ok := p.(*labelPrices)
	return ok && len(l.own) == 0
}

// matchEqualsFirst pairs equal kinds, and then the rest in order.
func matchEqualsFirst(partner []int32, from, to []Kind) {
	waiting, taken := map[Kind][]int32{}, make([]bool, len(to))
	for j, kind := range to {
		waiting[kind] = append(waiting[kind], int32(j))
	}
	for i, kind := range from {
		if list := waiting[kind]; len(list) > 0 {
			partner[i], taken[list[0]], waiting[kind] = list[0], true, list[1:]
		}
	}
	for i, j := 0, 0; i < len(from) && j < len(to); {
		switch {
		case partner[i] >= 0:
			i++
		case taken[j]:
			j++
		default:
			partner[i], taken[j] = int32(j), true
		}
	}
}
