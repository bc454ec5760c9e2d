//go:build !(amd64 || arm64) || purego

package vec

import "unsafe"

func tuned() []kernelSet { return nil }

func weightedSAD(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights) {
	weightedSADPortable(out, rows, query, weights)
}

func extremes(low, high *[SADWidth]byte, rows []byte) { extremesPortable(low, high, rows) }

func addNibbles(dst, nibbles []byte, base *[SADWidth]byte) { addNibblesPortable(dst, nibbles, base) }

func nibbleSAD(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights) {
	nibbleSADPortable(out, nibbles, base, query, weights)
}

func prefetch(unsafe.Pointer, int) {}
