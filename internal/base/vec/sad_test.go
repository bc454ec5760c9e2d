package vec

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWeightedSAD(t *testing.T) {
	var query [SADWidth]byte
	rows := make([]byte, SADWidth)
	query[0], rows[7], query[127], rows[127] = 5, 2, 1, 255
	out := make([]uint32, 1)
	WeightedSAD(out, rows, &query, &SADWeights{0: 10, 15: 3})
	if want := uint32(10*(5+2) + 3*254); out[0] != want {
		t.Errorf("got %d, want %d", out[0], want)
	}
}

func TestWeightedSADMatchesPortable(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := range 20 {
		var query [SADWidth]byte
		var weights SADWeights
		rows := make([]byte, n*SADWidth)
		random.Read(query[:])
		random.Read(rows)
		for i := range weights {
			weights[i] = random.Uint64() % (1 << 17)
		}
		if n == 1 { // the greatest difference
			query, rows = [SADWidth]byte{}, bytes.Repeat([]byte{255}, SADWidth)
		}
		got, want := make([]uint32, n+1), make([]uint32, n+1)
		WeightedSAD(got[:n], rows, &query, &weights)
		weightedSADPortable(want[:n], rows, &query, &weights)
		if !slices.Equal(got, want) {
			t.Fatalf("%d rows: got %v, want %v", n, got, want)
		}
	}
}
