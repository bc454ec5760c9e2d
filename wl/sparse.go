package wl

import "slices"

// A sparse is a matrix of counts, stored line by line without its zeros.
type sparse struct {
	start   []int // line i is entries[start[i]:start[i+1]]
	entries []entry
}

type entry struct{ index, count int32 }

func (s sparse) line(i int) []entry { return s.entries[s.start[i]:s.start[i+1]] }

// transposed returns the transpose of s, whose indexes are below width, by a
// counting sort. The entries of each of its lines rise.
func (s sparse) transposed(width int) sparse {
	t := sparse{make([]int, width+1), make([]entry, len(s.entries))}
	for _, e := range s.entries {
		t.start[e.index+1]++
	}
	for j := range width {
		t.start[j+1] += t.start[j]
	}
	next := slices.Clone(t.start)
	for i := range len(s.start) - 1 {
		for _, e := range s.line(i) {
			t.entries[next[e.index]] = entry{int32(i), e.count}
			next[e.index]++
		}
	}
	return t
}

// addScaled adds factor times a sparse line to dst.
func addScaled[F float32 | float64](dst []F, factor F, line []entry) {
	for _, e := range line {
		dst[e.index] += factor * F(e.count)
	}
}
