//go:build !amd64 || purego

package similarity

func (b *board) relay(s *step, floor int32) int32 { return b.relayPortable(s, floor) }
