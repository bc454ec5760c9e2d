//go:build !amd64 || purego

package vec

func extremes(low, high *[SADWidth]byte, rows []byte) { extremesPortable(low, high, rows) }

func addNibbles(dst, nibbles []byte, base *[SADWidth]byte) { addNibblesPortable(dst, nibbles, base) }

func nibbleSAD(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights) {
	nibbleSADPortable(out, nibbles, base, query, weights)
}
