//go:build !purego

package ged

import "golang.org/x/sys/cpu"

func (t *tables) pass(s *update, floor int32) int32 {
	if cpu.X86.HasAVX2 {
		return passAVX2(t, s, floor)
	}
	return t.passPortable(s, floor)
}

//go:noescape
func passAVX2(t *tables, s *update, floor int32) int32

func (t *byteTables) sweep(updates []byteUpdate, floor int32) int32 {
	if cpu.X86.HasAVX2 {
		return sweepAVX2(t, updates, floor)
	}
	return t.sweepPortable(updates, floor)
}

//go:noescape
func sweepAVX2(t *byteTables, updates []byteUpdate, floor int32) int32
