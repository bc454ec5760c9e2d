package training

import (
	"math"
	"slices"
)

// A ranking is the working memory of the listwise loss of ListNet (Cao et al., ICML 2007).
// Each graph of a sample is a query, and its labelled partners there are the list. The loss is
// the divergence between the softmax of their true distances, negated, and that of the estimates.
// So it looks at the nearest, and ignores an error that a query's whole list shares.
type ranking struct {
	lists []list
	terms [][2]term // for each example, in the lists of A and of B
}

type list struct {
	sharpness        float64 // the inverse of the temperature, per edit
	least, sum       term
	length, estimate float64
}

// A term has a value for the truth and one for the estimate.
type term struct{ truth, estimate float64 }

const temperature = 0.35 // in edits, over the root of the query's nodes

// add adds to slopes the derivatives of weight times the loss by the exponents that are estimated
// for the examples of a sample, and returns that loss.
func (k *ranking) add(m *sample, exponents, slopes []float64, weight float64) (loss float64) {
	k.lists, k.terms = k.lists[:0], slices.Grow(k.terms[:0], len(exponents))[:len(exponents)]
	for _, in := range m.inputs {
		k.lists = append(k.lists, list{sharpness: 1 / (temperature * math.Sqrt(float64(len(in.Labels)+1))), least: term{math.Inf(1), math.Inf(1)}})
	}
	each := func(visit func(i int, l *list, t *term, nodes float64)) {
		for i := range m.examples {
			e := &m.examples[i]
			visit(i, &k.lists[e.A], &k.terms[i][0], e.MeanNodes())
			visit(i, &k.lists[e.B], &k.terms[i][1], e.MeanNodes())
		}
	}
	each(func(i int, l *list, t *term, nodes float64) {
		*t = term{l.sharpness * nodes * float64(m.examples[i].target), l.sharpness * nodes * exponents[i]}
		l.least, l.length = term{min(l.least.truth, t.truth), min(l.least.estimate, t.estimate)}, l.length+1
	})
	each(func(_ int, l *list, t *term, _ float64) {
		behind := t.estimate - l.least.estimate
		*t = term{math.Exp(l.least.truth - t.truth), math.Exp(-behind)}
		l.sum, l.estimate = term{l.sum.truth + t.truth, l.sum.estimate + t.estimate}, l.estimate+t.truth*behind
	})
	// The square of the sharpness keeps the loss in proportion to the regression at any size.
	weightOf := func(l *list) float64 {
		return weight * l.length * l.sharpness * l.sharpness * temperature * temperature
	}
	each(func(i int, l *list, t *term, nodes float64) {
		slopes[i] += weightOf(l) * l.sharpness * nodes * (t.truth/l.sum.truth - t.estimate/l.sum.estimate)
	})
	for i := range k.lists {
		if l := &k.lists[i]; l.length > 0 {
			loss += weightOf(l) * (l.estimate/l.sum.truth + math.Log(l.sum.estimate))
		}
	}
	return loss
}
