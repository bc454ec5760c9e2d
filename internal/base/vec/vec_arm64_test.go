//go:build !purego

package vec

import (
	"testing"

	"example.com/simdb/internal/testing/asmtest"
)

func TestNEONIsInUse(t *testing.T) {
	if kernels.name != "NEON" {
		t.Errorf("the floating-point kernels are %s", kernels.name)
	}
	row, out := make([]byte, SADWidth), make([]uint32, 1)
	asmtest.MustFaultInAssembly(t, func() { WeightedSAD(out, row, nil, nil) })
	asmtest.MustFaultInAssembly(t, func() { NibbleSAD(out, row, nil, nil, nil) })
	asmtest.MustFaultInAssembly(t, func() { AddNibbles(row, row, nil) })
	asmtest.MustFaultInAssembly(t, func() { Extremes(nil, nil, row) })
}
