package encoder

import (
	"context"
	"fmt"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/graph/shape"
	"example.com/simdb/wl"
)

// TeacherScores returns the teacher's similarity for each example of data, whose
// bounds it ignores. It uses all cores. A teacher that matches nodes takes some tenths
// of a millisecond for a pair; any other encodes each graph once.
func (m *Model) TeacherScores(ctx context.Context, data Dataset) ([]float64, error) {
	if m.parts().Matching != nil {
		return m.matchingScores(ctx, data)
	}
	return m.scores(ctx, data, m.parts().Teacher, func([]float32) {})
}

// StudentScores is like [Model.TeacherScores], and gives the scores of a [Scorer]
// whose query is each example's A.
func (m *Model) StudentScores(ctx context.Context, data Dataset) ([]float64, error) {
	return m.scores(ctx, data, m.parts().Student, func(embedding []float32) {
		m.parts().Student.Load(embedding, m.parts().Student.Store(nil, embedding, 0))
	})
}

// scores runs net on the examples, with each embedding first passed to round.
func (m *Model) scores(ctx context.Context, data Dataset, net network.Trained, round func(embedding []float32)) ([]float64, error) {
	if err := m.check(data); err != nil {
		return nil, err
	}
	graphs, rowOf := data.usedGraphs()
	width := net.EmbeddingWidth()
	embeddings := vec.Dense(len(graphs), width, make([]float32, len(graphs)*width))
	histograms := make([]wl.Histogram, len(graphs))
	err := inChunks(ctx, len(graphs), func(w *workspace, first, end int) {
		for first < end {
			encoded := w.encode(net, m.parts().Vocabulary, graphs[first:end])
			for values := range slices.Chunk(encoded.Data, width) {
				round(values)
				copy(embeddings.Row(first), values)
				if net.Fusion == network.Symmetric {
					histograms[first] = wl.NewHistogram(graphs[first])
				}
				first++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	size := func(row int) network.Size {
		return network.Size{Nodes: int32(graphs[row].NumNodes()), Edges: int32(graphs[row].NumEdges())}
	}
	scores := make([]float64, len(data.Examples))
	err = inChunks(ctx, len(scores), func(w *workspace, first, end int) {
		w.tape.Reset(net.Weights, nil)
		gathered := w.tape.Constant(2*(end-first), width)
		w.pairs = w.pairs[:0]
		for i, e := range data.Examples[first:end] {
			a, b := rowOf[e.A], rowOf[e.B]
			copy(gathered.Row(2*i), embeddings.Row(a))
			copy(gathered.Row(2*i+1), embeddings.Row(b))
			w.pairs = append(w.pairs, network.Pair{
				A: int32(2 * i), B: int32(2*i + 1), SizeA: size(a), SizeB: size(b), WL: histograms[a].Distances(histograms[b]),
			})
		}
		w.score(net, m.parts().Costs, gathered, scores[first:])
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// check returns an error unless the examples name graphs of the kind that m was trained for.
func (m *Model) check(data Dataset) error {
	if err := data.checkGraphs(); err != nil {
		return err
	}
	graphs, _ := data.usedGraphs()
	if i := slices.IndexFunc(graphs, func(g *graph.Graph) bool { return !m.parts().Vocabulary.Fits(g) }); i >= 0 {
		return fmt.Errorf("the model was trained for graphs that are %v, but one is %v", m.parts().Vocabulary.Shape, shape.Of(graphs[i]))
	}
	return nil
}

// usedGraphs returns the graphs that examples name, and the place of each among them.
func (d Dataset) usedGraphs() (used []*graph.Graph, placeOf []int) {
	placeOf = slices.Repeat([]int{-1}, len(d.Graphs))
	for _, e := range d.Examples {
		for _, g := range [2]int{e.A, e.B} {
			if placeOf[g] < 0 {
				placeOf[g], used = len(used), append(used, d.Graphs[g])
			}
		}
	}
	return used, placeOf
}

// inChunks calls do, on all cores, for ranges that together run from 0 to n.
func inChunks(ctx context.Context, n int, do func(w *workspace, first, end int)) error {
	return parallel.For(ctx, (n+scoreChunk-1)/scoreChunk, func(_, i int) error {
		w := newWorkspace()
		defer w.release()
		do(w, i*scoreChunk, min((i+1)*scoreChunk, n))
		return nil
	})
}
