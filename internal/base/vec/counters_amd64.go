//go:build !purego

package vec

import "golang.org/x/sys/cpu"

func extremes(low, high *[SADWidth]byte, rows []byte) {
	if cpu.X86.HasAVX2 {
		extremesAVX2(low, high, rows)
	} else {
		extremesPortable(low, high, rows)
	}
}

func addNibbles(dst, nibbles []byte, base *[SADWidth]byte) {
	if cpu.X86.HasAVX2 {
		addNibblesAVX2(dst, nibbles, base)
	} else {
		addNibblesPortable(dst, nibbles, base)
	}
}

//go:noescape
func extremesAVX2(low, high *[SADWidth]byte, rows []byte)

//go:noescape
func addNibblesAVX2(dst, nibbles []byte, base *[SADWidth]byte)

func nibbleSAD(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights) {
	if cpu.X86.HasAVX2 {
		nibbleSADAVX2(out, nibbles, base, query, weights)
	} else {
		nibbleSADPortable(out, nibbles, base, query, weights)
	}
}

//go:noescape
func nibbleSADAVX2(out []uint32, nibbles []byte, base, query *[SADWidth]byte, weights *SADWeights)
