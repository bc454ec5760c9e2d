package scan

import "example.com/simdb/internal/index/segment"

// A queue is a binary heap that gives up its items by rising rank, and then in the order in which they came.
type queue[T segment.Group | segment.Block] struct {
	keys  []uint64 // a rank above a place in items
	items []*T
}

func (q *queue[T]) push(rank uint32, item *T) {
	key, i := uint64(rank)<<32|uint64(len(q.items)), len(q.keys)
	q.keys, q.items = append(q.keys, key), append(q.items, item)
	for ; i > 0 && q.keys[(i-1)/2] > key; i = (i - 1) / 2 {
		q.keys[i] = q.keys[(i-1)/2]
	}
	q.keys[i] = key
}

func (q *queue[T]) peek() *T { return q.items[uint32(q.keys[0])] }

func (q *queue[T]) pop() *T {
	n := len(q.keys) - 1
	first, key, i := q.keys[0], q.keys[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if q.keys[child+1] < q.keys[child] {
			child++
		}
		if key <= q.keys[child] {
			break
		}
		q.keys[i] = q.keys[child]
	}
	q.keys[i], q.keys = key, q.keys[:n]
	return q.items[uint32(first)]
}

// selectLeast moves the n least entries to the front, the greatest of them last,
// by quickselect with a partition that has no branch to mispredict.
func selectLeast(entries []entry, n int) {
	for lo, hi := 0, len(entries)-1; lo < hi && n > 0; {
		mid := (lo + hi) / 2
		entries[mid], entries[hi] = entries[hi], entries[mid]
		pivot, split := entries[hi], lo
		for i := lo; i < hi; i++ {
			e := entries[i]
			entries[i], entries[split] = entries[split], e
			if e.key < pivot.key {
				split++
			}
		}
		entries[split], entries[hi] = pivot, entries[split]
		if split <= n-1 {
			lo = split + 1
		}
		if split >= n-1 {
			hi = split - 1
		}
	}
}
