package canon

import (
	"iter"
	"math/bits"
)

// A bitMatrix is a graph as a set of neighbours for each vertex.
type bitMatrix struct {
	words []uint64
	n     int32 // rows
	width int   // of a row, in words
}

const (
	wordsPerStep  = 8
	stepsPerBlock = 64 // to transpose it
)

func (m *bitMatrix) reset(rows, columns int) {
	m.n, m.width = int32(rows), (columns+63)/64
	m.words = zeroed(m.words, rows*m.width)
}

func (m *bitMatrix) row(v int32) []uint64 { return m.words[int(v)*m.width:][:m.width] }
func (m *bitMatrix) set(u, v int32)       { m.words[int(u)*m.width+int(v>>6)] |= 1 << (v & 63) }

// induce makes m some rows and columns of g. As g is symmetric, columns are picked
// by picking rows and transposing, which is quickest if the rows are in order.
func (m *bitMatrix) induce(g bitMatrix, rows, columns []int32) {
	m.reset(len(rows), len(columns))
	for at := range m.width {
		var block [64]uint64
		held := int32(-1) // block has the rows from 64*held on
		for i, v := range rows {
			if v>>6 != held {
				held, block = v>>6, [64]uint64{}
				for j, u := range columns[64*at : min(64*at+64, len(columns))] {
					block[j] = g.row(u)[held]
				}
				transpose(&block)
			}
			m.row(int32(i))[at] = block[v&63]
		}
	}
}

// transpose mirrors a square of bits, by exchanging ever smaller squares.
func transpose(block *[64]uint64) {
	for size, mask := 32, uint64(1<<32-1); size > 0; size, mask = size/2, mask^mask<<(size/2) {
		for i := 0; i < 64; i = (i + size + 1) &^ size {
			t := (block[i&63]>>(size&63) ^ block[(i+size)&63]) & mask
			block[i&63] ^= t << (size & 63)
			block[(i+size)&63] ^= t
		}
	}
}

// hashLinks adds to the sums of both ends of each link a hash of the number of
// their common neighbours. It returns the total of those hashes, and their number.
func (m *bitMatrix) hashLinks(sums []uint64) (total uint64, links int) {
	words, width := m.words, m.width
	for u := range int(m.n) {
		row, sum := words[u*width:][:width], uint64(0)
		for at, word := range row[:u/64+1] {
			if at == u/64 {
				word &= 1<<(u%64) - 1
			}
			for links += bits.OnesCount64(word); word != 0; word &= word - 1 {
				v := 64*at + bits.TrailingZeros64(word)
				h := mix(4, uint64(countCommon(row, words[v*width:])))
				sums[v] += h
				sum += h
			}
		}
		sums[u] += sum
		total += sum
	}
	return total, links
}

// withoutCliques makes m those links of g whose ends share less than a quarter of
// their neighbours.
func (m *bitMatrix) withoutCliques(g bitMatrix) {
	m.reset(int(g.n), int(g.n))
	for u := range g.n {
		row := g.row(u)
		degree := countCommon(row, row)
		for v := range elements(row) {
			if 4*countCommon(row, g.row(v)) < degree {
				m.set(u, v)
			}
		}
	}
}

// hashDistances hashes how many vertices are at each distance from each vertex.
func (m *bitMatrix) hashDistances() (sum uint64) {
	seen, layer, next := make([]uint64, m.width), make([]uint64, m.width), make([]uint64, m.width)
	for u := range m.n {
		clear(seen)
		copy(next, m.row(u))
		h := uint64(0)
		for size := 1; size > 0; {
			for i, word := range next {
				layer[i], seen[i] = word&^seen[i], word|seen[i]
			}
			size = 0
			for v := range elements(layer) {
				for i, word := range m.row(v) {
					next[i] |= word
				}
				size++
			}
			h = mix(h, uint64(size))
		}
		sum += h
	}
	return sum
}

func elements(set []uint64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(64*at + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

func countCommon(a, b []uint64) (count int) {
	b = b[:len(a)]
	for i, word := range a {
		count += bits.OnesCount64(word & b[i])
	}
	return count
}
