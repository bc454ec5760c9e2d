package vec

import (
	"bytes"
	"math/rand/v2"
	"slices"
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
		got, want := make([]byte, n*SADWidth+1), make([]byte, n*SADWidth+1)
		addNibblesPortable(want[:n*SADWidth], nibbles, &base)
		if AddNibbles(got, nibbles, &base); !bytes.Equal(got, want) {
			t.Fatalf("%d rows: got %v, want %v", n, got, want)
		}
	}
}

func TestNibbleSADMatchesPortable(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := range 6 {
		var base, query [SADWidth]byte
		var weights SADWeights
		nibbles := make([]byte, n*SADWidth/2)
		random.Read(nibbles)
		random.Read(base[:])
		random.Read(query[:])
		for i := range base {
			base[i], query[i], weights[i/8] = min(base[i]>>(i%4), 240), query[i]>>(i%4), random.Uint64()>>47
		}
		got, want := make([]uint32, n+1), make([]uint32, n+1)
		nibbleSADPortable(want[:n], nibbles, &base, &query, &weights)
		if NibbleSAD(got[:n], nibbles, &base, &query, &weights); !slices.Equal(got, want) {
			t.Fatalf("%d rows: got %v, want %v", n, got, want)
		}
	}
}
