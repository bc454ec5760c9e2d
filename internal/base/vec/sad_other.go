//go:build !amd64 || purego

package vec

func weightedSAD(out []uint32, rows []byte, query *[SADWidth]byte, weights *SADWeights) {
	weightedSADPortable(out, rows, query, weights)
}
