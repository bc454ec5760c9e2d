//go:build !purego

package vec

// SIMD says whether this processor runs simdb's assembly. Every arm64 has NEON.
const SIMD = true

func tuned() []kernelSet { return []kernelSet{simdSet("NEON", 5, 16)} }

func (t *tile) sum(int) { tile5x16(t) }
