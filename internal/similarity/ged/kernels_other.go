//go:build !(amd64 || arm64) || purego

package ged

func (t *tables) pass(s *update, floor int32) int32 { return t.passPortable(s, floor) }

func (t *byteTables) sweep(updates []byteUpdate, floor int32) int32 {
	return t.sweepPortable(updates, floor)
}

func (s *scoring) score(rooms []byte, from int32) uint64 { return s.scorePortable(rooms, from) }
