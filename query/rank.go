package query

import (
	"cmp"
	"math"
	"slices"

	"example.com/simdb/encoder"
	"example.com/simdb/index"
)

// shortlistSize is the number of candidates that the prefilter passes to the
// student at an effort of 1.
const shortlistSize = 500

// wl is the whole of a search in mode WL.
func (s *search) wl() []Hit {
	best := s.Index.MostSimilar(s.probe, s.K)
	hits := make([]Hit, len(best))
	for i, c := range best {
		hits[i] = Hit{Serial: c.Serial(), ID: c.ID(), Similarity: s.probe.Similarity(c)}
	}
	s.endStage("wl", s.Index.Len(), len(hits))
	return hits
}

// fast is the whole of a search in mode Fast.
func (s *search) fast() []Hit {
	size := s.scaled(shortlistSize)
	if s.Within != nil {
		// Only the bounds of the index know how many graphs may be in range.
		possible := 0
		for range s.Index.Within(s.probe, s.radius) {
			possible++
		}
		size = max(size, min(s.K, possible))
	} else {
		size = max(size, 2*s.K)
	}
	var hits []Hit
	for _, c := range s.rerank(s.shortlist(size), s.K) {
		hit := Hit{Serial: c.Serial(), ID: c.ID(), Similarity: c.similarity}
		if s.estimatesDistance() {
			hit.Distance = c.rank
		}
		if hit.Distance <= float64(s.radius) {
			hits = append(hits, hit)
		}
	}
	return hits
}

// A ranked candidate has a number that is lower the nearer it seems: a distance
// if the student estimates one.
type ranked struct {
	*index.Candidate
	at               int // in the shortlist
	rank, similarity float64
}

// shortlist is the WL stage.
func (s *search) shortlist(n int) []index.Candidate {
	list := s.Index.Shortlist(s.probe, n)
	s.endStage("wl", s.Index.Len(), len(list))
	return list
}

// rerank is the student's stage: it returns the best n of list, in order.
func (s *search) rerank(list []index.Candidate, n int) []ranked {
	inputs := make([]encoder.Candidate, len(list))
	for i, c := range list {
		inputs[i] = encoder.Candidate{Embedding: c.Embedding(), Nodes: c.Nodes(), WL: c.WL}
	}
	scores := make([]float64, len(list))
	s.Model.NewScorer(s.graph).Score(inputs, scores)

	all := make([]ranked, len(list))
	distance := s.estimatesDistance()
	for i, score := range scores {
		all[i] = ranked{&list[i], i, -score, score}
		if distance {
			all[i].rank = impliedDistance(score, s.graph.NumNodes()+inputs[i].Nodes)
		}
	}
	best := first(all, n)
	s.endStage("student", len(list), len(best))
	return best
}

// impliedDistance inverts similarity.Score.
func impliedDistance(score float64, nodes int) float64 {
	return math.Abs(math.Log(max(score, math.SmallestNonzeroFloat64))) * float64(nodes) / 2
}

// first returns the first n of list by rank and then id. Once it has n, a
// single comparison turns most of the others away.
func first(list []ranked, n int) []ranked {
	trim := func(list []ranked) []ranked {
		slices.SortFunc(list, func(a, b ranked) int {
			if order := cmp.Compare(a.rank, b.rank); order != 0 {
				return order
			}
			return a.Compare(b.Row)
		})
		return list[:min(n, len(list))]
	}
	kept, worst := list[:0], math.Inf(1)
	for _, c := range list {
		if c.rank > worst {
			continue
		}
		if kept = append(kept, c); len(kept) == 3*n {
			kept = trim(kept)
			worst = kept[n-1].rank
		}
	}
	return trim(kept)
}
