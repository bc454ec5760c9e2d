package vec

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestExtremesMatchPortable(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := range 6 {
		var low, high [SADWidth]byte
		rows := make([]byte, n*SADWidth)
		random.Read(rows)
		random.Read(low[:])
		random.Read(high[:])
		wantLow, wantHigh := low, high
		extremesPortable(&wantLow, &wantHigh, rows)
		if Extremes(&low, &high, rows); low != wantLow || high != wantHigh {
			t.Fatalf("%d rows: got %v to %v, want %v to %v", n, low, high, wantLow, wantHigh)
		}
	}
}

func TestAddNibblesMatchesPortable(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := range 6 {
		var base [SADWidth]byte
		nibbles := make([]byte, n*SADWidth/2)
		random.Read(nibbles)
		random.Read(base[:])
		got, want := make([]byte, n*SADWidth), make([]byte, n*SADWidth)
		addNibblesPortable(want, nibbles, &base)
		if AddNibbles(got, nibbles, &base); !bytes.Equal(got, want) {
			t.Fatalf("%d rows: got %v, want %v", n, got, want)
		}
	}
}
