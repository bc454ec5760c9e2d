package vec

// SADWidth is the length in bytes of the vectors that WeightedSAD compares.
const SADWidth = 128

// SADWeights holds one weight for each run of eight bytes. The weights must be
// small enough for a whole sum to fit 32 bits, as any below 1<<16 are.
type SADWeights [SADWidth / 8]uint64

// WeightedSAD sets out[i] to the weighted sum of absolute differences between
// query and the i-th vector of rows.
func WeightedSAD(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights) {
	weightedSAD(out, rows[:len(out)*SADWidth], query, weights)
}

func weightedSADPortable(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights) {
	for i := range out {
		row := (*[SADWidth]byte)(rows[i*SADWidth:])
		var sum uint64
		for run, weight := range weights {
			if weight == 0 {
				continue
			}
			var sad int
			for j := 8 * run; j < 8*run+8; j++ {
				d := int(row[j]) - int(query[j])
				sad += max(d, -d)
			}
			sum += weight * uint64(sad)
		}
		out[i] = uint32(sum)
	}
}
