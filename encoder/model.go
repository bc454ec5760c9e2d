package encoder

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
)

// A Model is a teacher, its student and the labels that they know. It comes
// from [Train] or [Decode] and never changes, so goroutines may share one.
type Model struct{ parts network.Model }

// Kind returns the kind of label that m learned from. The scores of a model
// that learned from distances stand for exp(−2·GED / (n₁ + n₂)).
func (m *Model) Kind() graph.PairKind { return m.parts.Kind }

// Architecture returns the design of m.
func (m *Model) Architecture() Architecture { return Architecture(m.parts.Architecture) }

// Costs returns the text of those that m was trained for, as
// similarity.Costs.String gives it.
func (m *Model) Costs() string { return cmp.Or(m.parts.Costs.Text, "unit") }

// Directed reports whether m was trained for directed graphs.
func (m *Model) Directed() bool { return m.parts.Vocabulary.Directed }

// Dim returns the length of the node vectors that m was trained for, or 0.
func (m *Model) Dim() int { return m.parts.Vocabulary.Dim }

// The stored form of an embedding is a signed byte for each value, and then, in
// four little-endian bytes each, the float32 that scales those values and the
// graph's number of edges.
const trailerSize = 8

// EmbeddingSize returns the length in bytes of an embedding.
func (m *Model) EmbeddingSize() int { return m.parts.Student.EmbeddingWidth() + trailerSize }

// Embed appends the student's embedding of each graph to dst. It runs on the
// calling goroutine. A graph's embedding does not depend on the other graphs.
// It means little unless the graph has the direction and Dim of m.
func (m *Model) Embed(dst []byte, graphs []*graph.Graph) []byte {
	w := newWorkspace()
	defer w.release()
	dst = slices.Grow(dst, len(graphs)*m.EmbeddingSize())
	for len(graphs) > 0 {
		embeddings := w.encode(m.parts.Student, m.parts.Vocabulary, graphs)
		for i := range embeddings.Rows {
			dst = appendEmbedding(dst, embeddings.Row(i), graphs[i].NumEdges())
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
	values := make([]float32, m.parts.Student.EmbeddingWidth())
	readEmbedding(values, embedding)
	return values
}

func appendEmbedding(dst []byte, values []float32, edges int) []byte {
	var largest uint32 // the bits of magnitudes are ordered as the magnitudes are
	for _, v := range values {
		largest = max(largest, math.Float32bits(v)&^(1<<31))
	}
	scale := max(math.Float32frombits(largest), 1e-9) / math.MaxInt8
	for _, v := range values {
		dst = append(dst, byte(int32(math.RoundToEven(float64(v/scale)))))
	}
	dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(scale))
	return binary.LittleEndian.AppendUint32(dst, uint32(edges))
}

func readEmbedding(values []float32, embedding []byte) (edges int32) {
	trailer := embedding[len(values):]
	vec.Widen(values, embedding, math.Float32frombits(binary.LittleEndian.Uint32(trailer)))
	return int32(binary.LittleEndian.Uint32(trailer[4:]))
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
