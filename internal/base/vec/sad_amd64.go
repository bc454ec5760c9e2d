//go:build !purego

package vec

import "golang.org/x/sys/cpu"

func weightedSAD(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights) {
	if cpu.X86.HasAVX2 {
		weightedSADAVX2(out, rows, query, weights)
	} else {
		weightedSADPortable(out, rows, query, weights)
	}
}

//go:noescape
func weightedSADAVX2(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights)
