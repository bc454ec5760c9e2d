//go:build (amd64 || arm64) && !purego

package wl

import "example.com/simdb/internal/base/vec"

func excess(h Histogram, table *binTable, multiplier uint32, sums *packedSums) {
	if vec.SIMD {
		excessSIMD(h, table, multiplier, sums)
	} else {
		excessPortable(h, table, multiplier, sums)
	}
}

//go:noescape
func excessSIMD(h Histogram, table *binTable, multiplier uint32, sums *packedSums)
