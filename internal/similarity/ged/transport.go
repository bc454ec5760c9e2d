package ged

import (
	"math"
	"slices"
)

// A transport sends the supplies of rows to the demands of columns, which have one sum.
type transport struct {
	supply, demand []int // that are left
	costs, flow    []int // by row and then column; no cost is negative
}

func (t *transport) send(i, j, amount int) {
	t.flow[i*len(t.demand)+j] += amount
	t.supply[i] -= amount
	t.demand[j] -= amount
}

// solve completes a flow that has cost nothing, by successive shortest paths, and returns
// its cost. If the budget ends it returns less.
func (t *transport) solve(b *budget) (total int) {
	n, m := len(t.supply), len(t.demand)
	toRow, toColumn := make([]int, n), make([]int, m) // the length of the shortest path
	viaColumn, viaRow := make([]int, n), make([]int, m)
	for slices.Max(t.supply) > 0 {
		var queue []int
		for i, supply := range t.supply {
			if toRow[i], viaColumn[i] = math.MaxInt, -1; supply > 0 {
				toRow[i], queue = 0, append(queue, i)
			}
		}
		for j := range toColumn {
			toColumn[j] = math.MaxInt
		}
		for ; len(queue) > 0; queue = queue[1:] {
			if b.spend(2 * m); b.spent() {
				return total
			}
			for i, j := queue[0], 0; j < m; j++ {
				if toRow[i]+t.costs[i*m+j] >= toColumn[j] {
					continue
				}
				toColumn[j], viaRow[j] = toRow[i]+t.costs[i*m+j], i
				for k := range n {
					if back := toColumn[j] - t.costs[k*m+j]; t.flow[k*m+j] > 0 && back < toRow[k] {
						toRow[k], viaColumn[k], queue = back, j, append(queue, k)
					}
				}
				b.spend(2 * n)
			}
		}
		end := -1
		for j, demand := range t.demand {
			if demand > 0 && (end < 0 || toColumn[j] < toColumn[end]) {
				end = j
			}
		}
		amount, i := t.demand[end], viaRow[end]
		for ; viaColumn[i] >= 0; i = viaRow[viaColumn[i]] {
			amount = min(amount, t.flow[i*m+viaColumn[i]])
		}
		amount = min(amount, t.supply[i])
		for j := end; j >= 0; j = viaColumn[viaRow[j]] {
			if t.send(viaRow[j], j, amount); viaColumn[viaRow[j]] >= 0 {
				t.send(viaRow[j], viaColumn[viaRow[j]], -amount)
			}
		}
		total += amount * toColumn[end]
	}
	return total
}
