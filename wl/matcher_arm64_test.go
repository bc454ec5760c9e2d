//go:build !purego

package wl

import (
	"testing"

	"example.com/simdb/internal/testing/asmtest"
)

func TestNEONIsInUse(t *testing.T) {
	asmtest.MustFaultInAssembly(t, func() { excess(Histogram{1}, nil, 1, nil) })
}
