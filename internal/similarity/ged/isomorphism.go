package ged

import (
	"context"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/canon"
	"example.com/simdb/internal/graph/flat"
)

const (
	workPerStep = 8  // of canonical labelling
	stepsPerArc = 40 // a share of the budget with fewer would rarely label both graphs
)

// testIsomorphism decides whether the distance is 0, if half of the budget is
// enough. The other methods can take exponential time for that on regular graphs.
// The pair's counts must agree, so that q is the first graph, a, and g is b.
func (p *pair) testIsomorphism(a, b *graph.Graph) {
	steps := p.left / 2 / workPerStep
	if steps < stepsPerArc*int64(p.q.nodes()+len(p.q.arcs)) {
		return
	}
	var forms [2]canon.Form
	for i, g := range [...]*graph.Graph{a, b} {
		var err error
		forms[i], err = canon.NewForm(p.ctx, g, steps)
		steps -= forms[i].Steps
		if p.spend(int(forms[i].Steps * workPerStep)); err != nil {
			return
		}
	}
	p.compareForms(forms[0], forms[1])
}

// decideIsomorphism is testIsomorphism under no budget, so that only the end of
// the context leaves the question open. The query's form is found once.
func (s *Solver) decideIsomorphism(f *flat.Graph) {
	p := &s.pair
	g, err := f.Graph()
	if err != nil {
		return
	}
	form, err := s.canonical(p.ctx)
	other := form
	if err == nil && !g.Equal(s.graph) {
		other, err = canon.NewForm(p.ctx, g, canon.Unlimited)
	}
	if err == nil {
		p.compareForms(form, other)
	}
}

// canonical returns the form of the query. It keeps the first that is finished.
func (q *query) canonical(ctx context.Context) (canon.Form, error) {
	if form := q.form.Load(); form != nil {
		return *form, nil
	}
	form, err := canon.NewForm(ctx, q.graph, canon.Unlimited)
	if err == nil {
		q.form.Store(&form)
	}
	return form, err
}

func (p *pair) compareForms(q, g canon.Form) {
	mapping, ok := q.MappingTo(g)
	if !ok {
		p.limitGain(p.ceiling() - 1)
		return
	}
	image := make([]int32, len(mapping))
	for u, v := range mapping {
		image[u] = int32(v)
	}
	p.offer(image, 0)
}
