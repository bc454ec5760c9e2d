package encoder

import (
	"math"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/wl"
)

// A Candidate is plumbing: what a [Scorer] needs to know of a stored graph.
type Candidate struct {
	Embedding []byte // from the scorer's model
	Nodes     int
	WL        wl.Distances // from the query
}

// A Scorer is plumbing: the stage of a search that compares one query with stored
// embeddings. It is safe for concurrent use. It stays for the programs that use it,
// and gains nothing new. To score pairs of graphs, use [Model.StudentScores].
type Scorer network.Query

// NewScorer is plumbing. It encodes query, and rounds its embedding as a stored
// one is, so that a pair's score does not depend on which of the two was stored.
func (m *Model) NewScorer(query *graph.Graph) *Scorer {
	return (*Scorer)(m.parts().Query(m.Embed(nil, []*graph.Graph{query}), query.NumNodes()))
}

// scoreChunk is how many pairs are fused at once: enough to fill the tiles of
// the matrix product, and few enough to stay in the nearest caches.
const scoreChunk = 64

// Score sets scores[i] to the similarity that the student predicts between the
// query and candidates[i]. That is above 0, at most 1, and independent of the
// other candidates. Score panics if scores or an embedding is too short.
func (s *Scorer) Score(candidates []Candidate, scores []float64) {
	w := newWorkspace()
	defer w.release()
	model, query, size := (*network.Query)(s).Parts()
	for first := 0; first < len(candidates); first += scoreChunk {
		chunk := candidates[first:min(first+scoreChunk, len(candidates))]
		w.tape.Reset(model.Student.Weights, nil)
		embeddings := w.tape.Constant(len(chunk)+1, len(query))
		copy(embeddings.Row(0), query)
		w.pairs = slices.Grow(w.pairs[:0], len(chunk))[:len(chunk)]
		for i := range chunk {
			c, p := &chunk[i], &w.pairs[i]
			p.A, p.B, p.SizeA, p.WL = 0, int32(i+1), size, c.WL
			p.SizeB.Nodes, p.SizeB.Edges = int32(c.Nodes), model.Student.Load(embeddings.Row(i+1), c.Embedding)
		}
		w.score(model.Student, model.Costs, embeddings, scores[first:])
	}
}

// score sets the similarities of w.pairs, whose embeddings are on w's tape.
func (w *workspace) score(net network.Trained, costs network.Costs, embeddings *nn.Tensor, scores []float64) {
	_, outputs := net.Fuse(&w.tape, embeddings, w.pairs)
	for i, output := range outputs.Data {
		p := &w.pairs[i]
		exponent, _ := net.Exponent(p, output)
		switch {
		case net.Fusion == network.Symmetric && p.WL == (wl.Distances{}) && net.Alike(embeddings.Row(int(p.A)), embeddings.Row(int(p.B))):
			exponent = 0
		case !(exponent >= 0 && exponent < network.MaxExponent):
			exponent = network.MaxExponent
		}
		scores[i] = costs.Exponent(exponent, p)
	}
	// In a loop of their own, the exponentials overlap in the processor.
	for i, exponent := range scores[:len(w.pairs)] {
		scores[i] = math.Exp(-exponent)
	}
}
