package encoder

import (
	"cmp"
	"slices"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
)

// A Model is a teacher, its student and the labels that they know. It comes
// from [Train] or [Decode] and never changes, so goroutines may share one.
type Model network.Handle

func (m *Model) parts() *network.Model { return (*network.Handle)(m).Model() }

// Kind returns the kind of label that m learned from. The scores of a model
// that learned from distances stand for exp(−2·GED / (n₁ + n₂)).
func (m *Model) Kind() graph.PairKind { return m.parts().Kind }

// Architecture returns the design of m.
func (m *Model) Architecture() Architecture { return Architecture(m.parts().Architecture) }

// Costs returns the edit costs that m was trained for, as
// similarity.Costs.String spells them.
func (m *Model) Costs() string { return cmp.Or(m.parts().Costs.Text, "unit") }

// Directed reports whether m was trained for directed graphs.
func (m *Model) Directed() bool { return m.parts().Vocabulary.Directed }

// Dim returns the length of the node vectors that m was trained for, or 0.
func (m *Model) Dim() int { return m.parts().Vocabulary.Dim }

// EmbeddingSize returns the length in bytes of an embedding.
func (m *Model) EmbeddingSize() int { return m.parts().Student.StoredSize() }

// Embed appends the student's embedding of each graph to dst. It runs on the
// calling goroutine. A graph's embedding does not depend on the other graphs.
// It means little unless the graph has the direction and Dim of m.
func (m *Model) Embed(dst []byte, graphs []*graph.Graph) []byte {
	w := newWorkspace()
	defer w.release()
	dst = slices.Grow(dst, len(graphs)*m.EmbeddingSize())
	for len(graphs) > 0 {
		embeddings := w.encode(m.parts().Student, m.parts().Vocabulary, graphs)
		for i := range embeddings.Rows {
			dst = m.parts().Student.Store(dst, embeddings.Row(i), graphs[i].NumEdges())
		}
		graphs = graphs[embeddings.Rows:]
	}
	return dst
}

// Vector returns the values of an embedding that m made, or nil if it has the
// wrong length.
func (m *Model) Vector(embedding []byte) []float32 {
	if len(embedding) != m.EmbeddingSize() {
		return nil
	}
	values := make([]float32, m.parts().Student.EmbeddingWidth())
	m.parts().Student.Load(values, embedding)
	return values
}

// A workspace is the working memory of inference.
type workspace struct {
	tape   nn.Tape
	reader network.Reader
	inputs []*network.Input
	pairs  []network.Pair
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func newWorkspace() *workspace { return workspaces.Get().(*workspace) }

// release returns w to the pool, unless a huge graph has swollen it.
func (w *workspace) release() {
	if w.tape.Bytes() < 16<<20 {
		workspaces.Put(w)
	}
}

// encode returns the embeddings of the first graph and of as many more as keep
// the work within the cache. They last until w is next used.
func (w *workspace) encode(net network.Trained, vocabulary *network.Vocabulary, graphs []*graph.Graph) *nn.Tensor {
	const maxGraphs, maxNodes = 16, 256
	n := 0
	for nodes := 0; n < min(len(graphs), maxGraphs) && nodes < maxNodes; n++ {
		if n == len(w.inputs) {
			w.inputs = append(w.inputs, new(network.Input))
		}
		w.reader.Read(w.inputs[n], graphs[n], vocabulary)
		if net.Residual {
			w.reader.Survey(w.inputs[n])
		}
		nodes += graphs[n].NumNodes()
	}
	w.tape.Reset(net.Weights, nil)
	return net.Encode(&w.tape, w.inputs[:n])
}
