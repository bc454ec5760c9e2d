//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// SIMD says whether this processor runs simdb's assembly.
var SIMD = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// tuned returns the sets that this processor runs, the fastest first.
func tuned() []kernelSet {
	if !SIMD {
		return nil
	}
	avx2 := simdSet("AVX2", 5, 16)
	if !cpu.X86.HasAVX512F {
		return []kernelSet{avx2}
	}
	// Only the product is limited by arithmetic. It adds in the same order at
	// either width, so both sets give the same bits.
	return []kernelSet{simdSet("AVX-512", 8, 32), avx2}
}

// sum computes t in the registers of a set whose tiles have the given width.
func (t *tile) sum(width int) {
	if width == 32 {
		tile8x32(t)
	} else {
		tile5x16(t)
	}
}

//go:noescape
func tile8x32(t *tile)
