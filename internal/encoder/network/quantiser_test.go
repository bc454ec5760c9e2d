package network

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/simdb/internal/base/vec"
)

func TestStoredBytesKeepTheDistanceThoughAFewBinsAreWide(t *testing.T) {
	const graphs = 50
	random, x := rand.New(rand.NewPCG(1, 1)), vec.Dense(graphs, Bins, make([]float32, graphs*Bins))
	var rows []int32
	for g := range graphs {
		for bin := range Bins {
			if x.Row(g)[bin] = random.Float32(); bin%20 == 0 {
				x.Row(g)[bin] += 30
			}
		}
		rows = append(rows, int32(g))
	}
	net := Trained{Quantiser: NewQuantiser(x, rows)}
	var stored []byte
	for g := range graphs {
		stored = net.Store(stored, x.Row(g), g)
	}
	distances, loaded := make([]uint32, graphs), make([]float32, Bins)
	vec.WeightedSAD(distances, stored, (*[vec.SADWidth]byte)(stored), net.Quantiser.Weights())
	for g, d := range distances {
		var want float64
		for bin, value := range x.Row(g) {
			want += math.Abs(float64(value - x.Row(0)[bin]))
		}
		if got := float64(d) * float64(net.Quantiser.Step); math.Abs(got-want) > 0.02*want {
			t.Errorf("graph %d is %g away, want %g", g, got, want)
		}
		if edges := net.Load(loaded, stored[g*vec.SADWidth:]); int(edges) != g || !net.Alike(loaded, x.Row(g)) || net.Alike(loaded, x.Row((g+1)%graphs)) {
			t.Errorf("graph %d came back as %v with %d edges", g, loaded, edges)
		}
	}
}
