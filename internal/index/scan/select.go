package scan

// An entry places a row in a block, or a block in a group.
type entry struct {
	key          uint64 // to sort by
	outer, inner int32
}

// keepLeast returns the n least entries, the greatest of them last if any were
// dropped, by quickselect with a partition that has no branch to mispredict.
func keepLeast(entries []entry, n int) []entry {
	if len(entries) <= n {
		return entries
	}
	for lo, hi := 0, len(entries)-1; lo < hi; {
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
	return entries[:n]
}
