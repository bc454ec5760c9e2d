//go:build !(amd64 || arm64) || purego

package wl

func excess(h Histogram, table *binTable, multiplier uint32, sums *packedSums) {
	excessPortable(h, table, multiplier, sums)
}
