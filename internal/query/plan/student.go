package plan

import (
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/calibration"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
)

// parts returns those of the model, which must not be nil.
func (e *Engine) parts() *network.Model { return (*network.Handle)(e.Model).Model() }

// ScansEmbeddings reports whether there is a student whose embeddings can take the place of sketches.
func (e *Engine) ScansEmbeddings() bool {
	return e.Model != nil && !e.Unembedded && e.parts().Student.Quantiser != nil
}

// helpful reports whether the student is to have a part in the solver's stage.
func (s *search) helpful() bool {
	return estimatesDistance(s.Model) && !s.Unembedded && !s.parts().Unhelpful && !s.distrusted
}

// calibration returns that of a student that can guide a search, or nil.
func (s *search) calibration() *calibration.Calibration {
	if !s.helpful() {
		return nil
	}
	return s.parts().Calibration
}

// The shortlist of a fast search at an effort of 1.
const (
	bySketch    = 500 // candidates
	byEmbedding = 40
	fastDepth   = 0.2 // of a scan of embeddings, which are twice as long as packed sketches
)

// shortlist returns the candidates of a fast search, and at least so many.
func (r *ranker) shortlist(least int) ([]scan.Candidate, error) {
	if r.ScansEmbeddings() {
		return r.Index.Shortlist(r.probeOfEmbedding(), max(r.scaled(byEmbedding), 2*least), fastDepth*crowding(r.Index.Len())*r.Effort)
	}
	return r.Index.Shortlist(r.probe, max(r.scaled(bySketch), least), r.Effort)
}

// embedding returns that of a row.
func (r *ranker) embedding(row *scan.Scored) ([]byte, error) {
	if r.Unembedded {
		g, err := row.Graph()
		if err != nil {
			return nil, err
		}
		return r.Model.Embed(nil, []*graph.Graph{g}), nil
	}
	embedding, err := r.Index.Embedding(row.Candidate)
	if err == nil && len(embedding) != r.Model.EmbeddingSize() {
		err = segment.ErrMalformed
	}
	return embedding, err
}

// probeOfEmbedding returns the probe that scans the embeddings of a binned student.
func (r *ranker) probeOfEmbedding() *scan.Probe { return r.withEmbedding(r.probe, r.query) }

// withEmbedding returns a probe that scans for an embedding of such a student.
func (e *Engine) withEmbedding(p *scan.Probe, embedding []byte) *scan.Probe {
	return p.WithEmbedding((*[vec.SADWidth]byte)(embedding), e.parts().Student.Quantiser.Weights())
}

// gap returns the distance of a row from that probe, in typical edits.
func (r *ranker) gap(near scan.Near) float64 {
	return float64(near.Distance) * float64(r.parts().Student.Quantiser.Step*r.parts().Student.EditsPerGap())
}

// learned returns a distance to a row in typical edits.
func (s *search) learned(distance float64, c scan.Candidate) float64 {
	size := func(nodes, edges int) network.Size { return network.Size{Nodes: int32(nodes), Edges: int32(edges)} }
	return s.parts().Costs.Learned(distance, size(s.probe.Nodes, s.probe.Edges), size(c.Nodes(), c.Edges()))
}
