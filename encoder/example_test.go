package encoder_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/wl"
)

// chain returns a chain of n carbons.
func chain(n int) *graph.Graph {
	var edges []graph.Edge
	for v := 1; v < n; v++ {
		edges = append(edges, graph.Edge{U: v - 1, V: v})
	}
	g, err := graph.New(slices.Repeat([]string{"C"}, n), edges)
	if err != nil {
		log.Fatal(err)
	}
	return g
}

// chains returns chains of odd length, with the distance of every pair.
func chains() (data encoder.Dataset) {
	for a := range 12 {
		data.Graphs = append(data.Graphs, chain(2*a+1))
		for b := range a {
			d := similarity.Distance(context.Background(), data.Graphs[a], data.Graphs[b], nil)
			data.Examples = append(data.Examples, encoder.Example{A: a, B: b, Lower: float64(d.Lower), Upper: float64(d.Upper)})
		}
	}
	return data
}

func Example() {
	model, _, err := encoder.Train(context.Background(), chains(), nil)
	if err != nil {
		log.Fatal(err)
	}

	query := chain(8)
	var candidates []encoder.Candidate
	for _, g := range []*graph.Graph{chain(8), chain(10), chain(4)} {
		candidates = append(candidates, encoder.Candidate{
			Embedding: model.Embed(nil, []*graph.Graph{g}), // made once, and stored
			Nodes:     g.NumNodes(),
			WL:        wl.NewHistogram(query).Distances(wl.NewHistogram(g)),
		})
	}
	scores := make([]float64, len(candidates))
	model.NewScorer(query).Score(candidates, scores)
	for i, c := range candidates {
		distance := math.Log(1/scores[i]) * float64(query.NumNodes()+c.Nodes) / 2
		fmt.Printf("%d carbons: about %.0f edits\n", c.Nodes, distance)
	}
	// Output:
	// 8 carbons: about 0 edits
	// 10 carbons: about 4 edits
	// 4 carbons: about 8 edits
}

func ExampleDecode() {
	model, _, err := encoder.Train(context.Background(), chains(), &encoder.Options{Architecture: encoder.Paper})
	if err != nil {
		log.Fatal(err)
	}
	file, err := model.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	if model, err = encoder.Decode(file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Architecture(), model.Kind(), model.EmbeddingSize())
	// Output: paper distance 120
}
