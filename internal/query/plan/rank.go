package plan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
)

// wl is the whole of a search in mode WL.
func (s *search) wl(ctx context.Context) ([]Hit, error) {
	best, err := s.Index.MostSimilar(ctx, s.probe, s.K)
	hits := make([]Hit, len(best))
	for i, c := range best {
		hits[i] = Hit{Serial: c.Serial, ID: strings.Clone(c.ID), Similarity: s.probe.Similarity(&c)}
	}
	s.charge(wlStage, s.Index.Len(), len(hits))
	return hits, err
}

// fast is the whole of a search in mode Fast.
func (s *search) fast(ctx context.Context) ([]Hit, error) {
	wanted := 2 * s.K
	var late error
	if s.Within != nil { // only the bounds of the index know how many graphs may be in range
		possible := 0
		late = s.Index.Within(ctx, s.probe, func() int { return s.radius }, func(scan.Candidate, int) error { possible++; return nil })
		wanted = min(s.K, possible)
	}
	r := s.newRanker(true)
	shortlist, err := r.shortlist(wanted)
	if err != nil {
		return nil, err
	}
	list, err := r.score(ctx, shortlist)
	if s.charge(wlStage, s.Index.Len(), len(list)); list == nil {
		return nil, err
	}
	late, scored := cmp.Or(late, err), len(list)
	r.predict(list)
	slices.SortFunc(list, byPrediction)
	list = list[:min(s.K+s.runnersUp(), len(list))]
	if s.charge(studentStage, scored, len(list)); len(list) > s.K {
		if list, err = s.arbitrate(ctx, list); list == nil {
			return nil, err
		}
		late = cmp.Or(late, err)
	}

	var hits []Hit
	for _, c := range list {
		hit := Hit{Serial: c.Serial, ID: strings.Clone(c.ID), Similarity: c.similarity}
		if estimatesDistance(s.Model) {
			hit.Distance = c.predicted
		}
		if s.Within == nil || hit.Distance <= *s.Within {
			hits = append(hits, hit)
		}
	}
	return hits, late
}

// A ranked candidate has its WL distances, and then what the student predicts.
type ranked struct {
	scan.Scored
	at         int     // its place in the list that was scored
	predicted  float64 // lower the nearer it seems: a distance, if the student estimates one
	similarity float64
}

func byPrediction(a, b *ranked) int {
	if a.predicted != b.predicted {
		return cmp.Compare(a.predicted, b.predicted)
	}
	return cmp.Compare(a.ID, b.ID)
}

// A ranker orders candidates by their histograms and, if it has one, by the student.
type ranker struct {
	*search
	scorer  *scan.Scorer
	student *encoder.Scorer
	query   []byte // its embedding
}

func (s *search) newRanker(student bool) *ranker {
	r := &ranker{search: s, scorer: s.Index.NewScorer(s.probe)}
	if student {
		r.query = s.Model.Embed(nil, []*graph.Graph{s.graph})
		r.student = (*encoder.Scorer)(s.parts().Query(r.query, s.probe.Nodes))
	}
	return r
}

// score reads what ranking needs of some candidates. If ctx ends, it returns the first
// of them with its error.
func (r *ranker) score(ctx context.Context, candidates []scan.Candidate) (list []*ranked, err error) {
	all := make([]ranked, len(candidates))
	list = make([]*ranked, len(candidates))
	for i, c := range candidates {
		if (i >= scan.LeastScored || r.Unembedded && i >= r.K) && ctx.Err() != nil {
			return list[:i], ctx.Err()
		}
		list[i], all[i].at = &all[i], i
		if all[i].Scored, err = r.scorer.Score(c); err == nil && r.student != nil {
			all[i].Embedding, err = r.embedding(&all[i].Scored)
		}
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

// predict is the student's stage.
func (r *ranker) predict(list []*ranked) {
	inputs, scores := make([]encoder.Candidate, len(list)), make([]float64, len(list))
	for i, c := range list {
		inputs[i] = encoder.Candidate{Embedding: c.Embedding, Nodes: c.Nodes, WL: c.WL}
	}
	r.student.Score(inputs, scores)
	for i, c := range list {
		if c.predicted, c.similarity = -scores[i], scores[i]; estimatesDistance(r.Model) {
			c.predicted = impliedDistance(scores[i], r.probe.Nodes+c.Nodes)
		}
	}
}

// impliedDistance inverts the score that a model of distances learns.
func impliedDistance(score float64, nodes int) float64 {
	return math.Abs(math.Log(max(score, math.SmallestNonzeroFloat64))) * float64(nodes) / 2
}

// order returns some candidates, those that seem nearest first. The student may
// move one only so far behind its place by WL, so a poor model costs some time
// and little recall.
func (r *ranker) order(ctx context.Context, candidates []scan.Candidate) ([]*ranked, error) {
	const setback = 8
	list, err := r.score(ctx, candidates)
	slices.SortFunc(list, func(a, b *ranked) int {
		return cmp.Or(r.probe.Distance(&a.Scored)-r.probe.Distance(&b.Scored), a.at-b.at)
	})
	if r.charge(wlStage, 0, 0); r.student == nil || err != nil {
		return list, err
	}
	r.predict(list)
	places := make([]int, len(list))
	for place, c := range slices.SortedFunc(slices.Values(list), byPrediction) {
		places[c.at] = place
	}
	for place, c := range list {
		places[c.at] = min(places[c.at], setback*place)
	}
	slices.SortStableFunc(list, func(a, b *ranked) int { return places[a.at] - places[b.at] })
	r.charge(studentStage, len(list), len(list))
	return list, nil
}
