//go:build (amd64 || arm64) && !purego

package ged

import "example.com/simdb/internal/base/vec"

func (t *tables) pass(s *update, floor int32) int32 {
	if vec.SIMD {
		return passSIMD(t, s, floor)
	}
	return t.passPortable(s, floor)
}

//go:noescape
func passSIMD(t *tables, s *update, floor int32) int32

func (t *byteTables) sweep(updates []byteUpdate, floor int32) int32 {
	if vec.SIMD {
		return sweepSIMD(t, updates, floor)
	}
	return t.sweepPortable(updates, floor)
}

//go:noescape
func sweepSIMD(t *byteTables, updates []byteUpdate, floor int32) int32

func (s *scoring) score(rooms []byte, from int32) uint64 {
	if vec.SIMD {
		return scoreSIMD(s, rooms, from)
	}
	return s.scorePortable(rooms, from)
}

//go:noescape
func scoreSIMD(s *scoring, rooms []byte, from int32) uint64
