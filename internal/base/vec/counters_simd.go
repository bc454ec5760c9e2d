//go:build (amd64 || arm64) && !purego

package vec

import "unsafe"

func weightedSAD(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights) {
	if SIMD {
		weightedSADSIMD(out, rows, query, weights)
	} else {
		weightedSADPortable(out, rows, query, weights)
	}
}

//go:noescape
func weightedSADSIMD(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights)

func extremes(low, high *[SADWidth]byte, rows []byte) {
	if SIMD {
		extremesSIMD(low, high, rows)
	} else {
		extremesPortable(low, high, rows)
	}
}

func addNibbles(dst, nibbles []byte, base *[SADWidth]byte) {
	if SIMD {
		addNibblesSIMD(dst, nibbles, base)
	} else {
		addNibblesPortable(dst, nibbles, base)
	}
}

//go:noescape
func extremesSIMD(low, high *[SADWidth]byte, rows []byte)

//go:noescape
func addNibblesSIMD(dst, nibbles []byte, base *[SADWidth]byte)

func nibbleSAD(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights) {
	if SIMD {
		nibbleSADSIMD(out, nibbles, base, query, weights)
	} else {
		nibbleSADPortable(out, nibbles, base, query, weights)
	}
}

//go:noescape
func nibbleSADSIMD(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights)

//go:noescape
func prefetch(start unsafe.Pointer, bytes int)
