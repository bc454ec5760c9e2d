//go:build !purego

package similarity

import "golang.org/x/sys/cpu"

func (b *board) relay(s *step, floor int32) int32 {
	if cpu.X86.HasAVX2 {
		return relayAVX2(b, s, floor)
	}
	return b.relayPortable(s, floor)
}

//go:noescape
func relayAVX2(b *board, s *step, floor int32) int32
