//go:build !purego

package ged

import (
	"testing"

	"example.com/simdb/internal/testing/asmtest"
)

func TestNEONIsInUse(t *testing.T) {
	asmtest.MustFaultInAssembly(t, func() { (*tables)(nil).pass(nil, 0) })
	asmtest.MustFaultInAssembly(t, func() { (*byteTables)(nil).sweep(make([]byteUpdate, 1), 0) })
	asmtest.MustFaultInAssembly(t, func() { (*scoring)(nil).score(make([]byte, lanes), 0) })
}
