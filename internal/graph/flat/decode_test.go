package flat

import (
	"bytes"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func marshal(g *graph.Graph) []byte {
	data, _ := g.MarshalBinary()
	return data
}

func FuzzDecodeIsThatOfPackageGraph(f *testing.F) {
	r := graphtest.Rand(1)
	for n := range 40 {
		for _, g := range []*graph.Graph{graphtest.Random(r, n*n/8), graphtest.RandomDirected(r, n+1), graphtest.WithRandomVectors(r, graphtest.Random(r, n+1), 1)} {
			data := marshal(g)
			f.Add(bytes.Clone(data))
			data[r.IntN(len(data))] += byte(1 + r.IntN(3))
			f.Add(data)
		}
	}
	var got Graph
	f.Fuzz(func(t *testing.T, data []byte) {
		want, wantErr := graph.Decode(data)
		if err := got.Decode(data); (err == nil) != (wantErr == nil) {
			t.Fatalf("got the error %v, want %v", err, wantErr)
		}
		if wantErr != nil {
			return
		}
		g, err := got.Graph()
		if sound := bytes.Equal(data, marshal(g)); err != nil || !g.Equal(want) || sound && !bytes.Equal(got.Pack(nil), Of(want).Pack(nil)) {
			t.Errorf("got %+v, want %v", got, want)
		}
	})
}
