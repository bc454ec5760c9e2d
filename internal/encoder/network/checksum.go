package network

import (
	"encoding/binary"
	"fmt"
)

// Checksum returns the one that ends a sound model file, in hexadecimal.
func Checksum(file []byte) string {
	return fmt.Sprintf("%08x", binary.LittleEndian.Uint32(file[len(file)-4:]))
}
