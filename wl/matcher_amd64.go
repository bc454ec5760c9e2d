//go:build !purego

package wl

import "golang.org/x/sys/cpu"

func excess(h Histogram, table *binTable, multiplier uint32, sums *packedSums) {
	if cpu.X86.HasAVX2 {
		excessAVX2(h, table, multiplier, sums)
	} else {
		excessPortable(h, table, multiplier, sums)
	}
}

//go:noescape
func excessAVX2(h Histogram, table *binTable, multiplier uint32, sums *packedSums)
