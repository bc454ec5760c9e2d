package fingerprint

import (
	"encoding/binary"

	"example.com/simdb/internal/graph/flat"
)

const (
	// MaxRows is the number of graphs that Slices can hold.
	MaxRows = 256
	// Width is the number of bits that they keep of each.
	Width = 384
	// WideBytes is the length of a Summary that has a bit for every feature, and
	// NarrowBytes that of one which is folded for a few hundred graphs.
	WideBytes, NarrowBytes = 1 << featureBits / 8, 512
)

func (f Feature) slice() int { return int(f) * Width >> featureBits }

// Rows has a bit for each graph of some Slices.
type Rows [MaxRows / 64]uint64

// Slices has, for each of Width bits, a bit for each graph, filled up to a byte.
// MaxRows zero bits follow, so that any slice can be loaded as Rows.
type Slices []byte

// SlicesBytes returns the length of the Slices of so many graphs.
func SlicesBytes(rows int) int { return Width*((rows+7)/8) + MaxRows/8 }

// A Summary says which features some graphs may have. Its length is a power of two.
type Summary []byte

func (s Summary) has(f Feature) bool { return s[int(f>>3)&(len(s)-1)]>>(f&7)&1 != 0 }

// Add gives s the features of a summary that is at least as long.
func (s Summary) Add(other Summary) {
	for i := 0; i < len(other); i += 8 {
		word := s[i&(len(s)-1):]
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|binary.LittleEndian.Uint64(other[i:]))
	}
}

// A Builder makes the Slices and the Summary of some graphs. The zero value has none.
type Builder struct {
	finder
	slices [MaxRows / 64][Width]uint64
	seen   [1 << featureBits]byte // a byte each, since a store is cheaper than setting a bit
}

// Add gives a row the features of g, besides any that it has.
func (b *Builder) Add(row int, g *flat.Graph) {
	slices, bit := &b.slices[row/64], uint64(1)<<(row%64)
	features, ok := b.find(g)
	for ; len(features) >= 2; features = features[2:] {
		f := Feature(binary.LittleEndian.Uint16(features)) & featureMask
		slices[f.slice()] |= bit
		b.seen[f] = 1
	}
	for f := Feature(0); !ok && f < 1<<featureBits; f++ {
		slices[f.slice()] |= bit
		b.seen[f] = 1
	}
}

// Finish returns the slices and the wide summary of so many rows, and empties b.
func (b *Builder) Finish(rows int) (Slices, Summary) {
	slices, summary, stride := make(Slices, SlicesBytes(rows)), make(Summary, WideBytes), (rows+7)/8
	for i := range Width {
		for word := range (rows + 63) / 64 {
			binary.LittleEndian.PutUint64(slices[i*stride+8*word:], b.slices[word][i])
		}
	}
	for i := range summary {
		const gather = 0x0102040810204080 // moves the lowest bit of each byte into the highest byte
		summary[i] = byte(binary.LittleEndian.Uint64(b.seen[8*i:]) * gather >> 56)
	}
	clear(b.slices[:])
	clear(b.seen[:])
	return slices, summary
}
