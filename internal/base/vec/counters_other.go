//go:build !amd64 || purego

package vec

func extremes(low, high *[SADWidth]byte, rows []byte) { extremesPortable(low, high, rows) }

func addNibbles(dst, nibbles []byte, base *[SADWidth]byte) { addNibblesPortable(dst, nibbles, base) }
