package vec

// Extremes lowers low and raises high, byte by byte, to take in each vector of rows.
func Extremes(low, high *[SADWidth]byte, rows []byte) {
	extremes(low, high, rows[:len(rows)/SADWidth*SADWidth])
}

func extremesPortable(low, high *[SADWidth]byte, rows []byte) {
	for ; len(rows) > 0; rows = rows[SADWidth:] {
		for i, x := range (*[SADWidth]byte)(rows) {
			low[i], high[i] = min(low[i], x), max(high[i], x)
		}
	}
}

// AddNibbles sets each vector of dst to base plus a vector of four-bit numbers.
// That takes SADWidth/2 bytes of nibbles: its first half is in their low bits,
// and its second in their high bits. Sums wrap around.
func AddNibbles(dst, nibbles []byte, base *[SADWidth]byte) {
	rows := len(dst) / SADWidth
	addNibbles(dst[:rows*SADWidth], nibbles[:rows*SADWidth/2], base)
}

func addNibblesPortable(dst, nibbles []byte, base *[SADWidth]byte) {
	const half = SADWidth / 2
	for ; len(dst) > 0; dst, nibbles = dst[SADWidth:], nibbles[half:] {
		row := (*[SADWidth]byte)(dst)
		for i, x := range (*[half]byte)(nibbles) {
			row[i], row[half+i] = base[i]+x&15, base[half+i]+x>>4
		}
	}
}

// NibbleSAD is [WeightedSAD] of the vectors that [AddNibbles] would make, if none of
// its sums wraps around. It moves the query to the nearest point that four bits reach,
// compares nibbles, and adds the length of that move.
func NibbleSAD(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights) {
	nibbleSAD(out, nibbles[:len(out)*SADWidth/2], base, query, weights)
}

func nibbleSADPortable(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights) {
	var row [SADWidth]byte
	for i := range out {
		addNibblesPortable(row[:], nibbles[i*SADWidth/2:], base)
		weightedSADPortable(out[i:i+1], row[:], query, weights)
	}
}
