package sketch

import (
	"encoding/binary"
	"slices"
)

// MeanUnit is how many times larger the distances from means are than those
// between sketches. Most counters are below 3, so a mean needs its fractions.
const MeanUnit = 1 << maxShift

const maxShift = 3

// A Sum adds up sketches, to find their mean.
type Sum struct {
	totals [Size]uint64
	count  uint64
}

// AddList adds each sketch of l. Counters are summed four at a time, in lanes of 16 bits.
func (s *Sum) AddList(l List) {
	const low = 0x00ff00ff00ff00ff
	for run := range slices.Chunk(l, 256*Size) {
		var even, odd [Size / 8]uint64
		for i := range run.Len() {
			row := run.At(i)
			for j := range even {
				word := binary.LittleEndian.Uint64(row[8*j:])
				even[j] += word & low
				odd[j] += word >> 8 & low
			}
		}
		for i := 0; i < Size; i += 2 {
			s.totals[i] += even[i/8] >> (i % 8 * 8) & 0xffff
			s.totals[i+1] += odd[i/8] >> (i % 8 * 8) & 0xffff
		}
	}
	s.count += uint64(l.Len())
}

// Add adds the sketches of another sum.
func (s *Sum) Add(other *Sum) {
	for i, total := range other.totals {
		s.totals[i] += total
	}
	s.count += other.count
}

// Mean returns the mean times 2^shift, rounded and capped.
func (s *Sum) Mean(shift int) (mean Sketch) {
	scale := float64(int(1)<<shift) / float64(max(s.count, 1))
	for i, total := range s.totals {
		mean[i] = byte(min(float64(total)*scale+0.5, 255))
	}
	return mean
}

// Shift returns the most bits of fraction that leave room for a counter.
func Shift(greatest byte) int {
	shift := maxShift
	for int(greatest)<<shift > 255 {
		shift--
	}
	return shift
}

// Means is a list of mean sketches, each in fixed point with its own number of bits of fraction.
type Means struct {
	Shifts []byte
	Scaled List
}

// Append adds the mean of a sum to the list.
func (m *Means) Append(s *Sum) {
	whole := s.Mean(0)
	shift := Shift(slices.Max(whole[:]))
	mean := s.Mean(shift)
	m.Shifts, m.Scaled = append(m.Shifts, byte(shift)), append(m.Scaled, mean[:]...)
}

// Sound reports whether the list can be used.
func (m *Means) Sound() bool {
	return len(m.Scaled) == Size*len(m.Shifts) && !slices.ContainsFunc(m.Shifts, func(shift byte) bool { return shift > maxShift })
}

// At returns the i-th mean with so many bits of fraction, which must be no more than it has.
func (m *Means) At(i int, shift byte) Sketch {
	mean := *m.Scaled.At(i)
	for j := range mean {
		mean[j] >>= m.Shifts[i] - shift
	}
	return mean
}

// A Scaled sketch is ready to be compared with means.
type Scaled [maxShift + 1]struct {
	capped Sketch
	excess uint32 // what the cap took from every distance
}

// Scale returns s in each fixed point.
func Scale(s *Sketch) *Scaled {
	scaled := new(Scaled)
	for shift := range scaled {
		for i, x := range s {
			scaled[shift].capped[i] = byte(min(int(x)<<shift, 255))
			scaled[shift].excess += uint32(Rank[i/8]) * uint32(max(int(x)<<shift-255, 0))
		}
	}
	return scaled
}

// Distances appends the distance of s from each mean, by [Rank] and in [MeanUnit].
func (m *Means) Distances(s *Scaled, out []uint32) []uint32 {
	for from, to := 0, 0; from < len(m.Shifts); from = to {
		shift := m.Shifts[from]
		for to < len(m.Shifts) && m.Shifts[to] == shift {
			to++
		}
		out = slices.Grow(out, to-from)
		for _, d := range m.Scaled[from*Size:to*Size].Distances(&s[shift].capped, Rank, out[len(out):cap(out)]) {
			out = append(out, (d+s[shift].excess)<<(maxShift-shift))
		}
	}
	return out
}
