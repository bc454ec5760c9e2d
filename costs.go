package simdb

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"

	"example.com/simdb/encoder"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/similarity"
)

// unitCosts is the text of the default costs.
const unitCosts = "unit"

// measure returns the edit distance of the stored graphs under some costs, or an
// [OptionError] if they do not apply.
func (s *state) measure(costs similarity.Costs) (measure.Measure, error) {
	meta := s.Meta()
	shape := meta.Settings.Shape()
	m, err := ged.New(cost.Table(costs), shape.Directed)
	if err == nil && costs.NodeVector != 0 && shape.Dim == 0 && meta.Graphs > 0 {
		err = errors.New("costs: node-vector is given, but the database's graphs have no vectors; name their attributes at the first load")
	}
	if err != nil {
		return nil, &OptionError{"Costs", err}
	}
	return m, nil
}

// within returns the greatest distance of a hit, or nil.
func (o SearchOptions) within() *float64 {
	if o.WithinCost == nil && o.Within != nil {
		return new(float64(*o.Within))
	}
	return o.WithinCost
}

// costsName shortens the canonical text of costs to what a message, a pair and the
// header can hold.
func costsName(text string) string {
	if len(text) > 200 {
		return fmt.Sprintf("sha256:%.12x", sha256.Sum256([]byte(text)))
	}
	return text
}

// pairCosts returns the name of the costs that all the computed pairs share.
func pairCosts(m store.Meta) string { return cmp.Or(m.Settings.PairCosts, unitCosts) }

// adoptCosts makes the named costs those of the computed pairs. It fails if there are
// some under other costs, unless training alone chose them, and so can do without them.
func (t *transaction) adoptCosts(name string) error {
	meta := t.Meta()
	if name == pairCosts(meta) {
		return nil
	}
	if meta.OwnPairs {
		t.ClearPairs()
	} else if t.computed || t.base.hasComputedPairs() {
		return badOption("Costs", "the database's pairs were computed under the costs %s, and not %s: give those costs, or clear the pairs first", pairCosts(meta), name)
	}
	if meta.Settings.PairCosts = name; name == unitCosts {
		meta.Settings.PairCosts = ""
	}
	t.SetSettings(meta.Settings)
	return nil
}

// hasComputedPairs takes a pair that cannot be read for one.
func (s *state) hasComputedPairs() bool {
	for p, err := range s.Pairs() {
		if err != nil || p.Computed {
			return true
		}
	}
	return false
}

// modelFor returns the model if it was trained for the costs. If it was trained for
// others, it returns their name instead. Both are empty if there is none, or a damaged one.
func (s *state) modelFor(costs similarity.Costs) (_ *encoder.Model, otherCosts string) {
	model, _ := s.model()
	return modelIfFor(model, costs)
}

// modelIfFor returns a model, which may be nil, if it was trained for some costs, and otherwise the name of its own.
func modelIfFor(model *encoder.Model, costs similarity.Costs) (_ *encoder.Model, otherCosts string) {
	if model != nil && model.Costs() != costs.String() {
		return nil, costsName(model.Costs())
	}
	return model, ""
}

// errOtherCosts says that work which needs a model has only one for the named costs.
func errOtherCosts(name string, wanted similarity.Costs) error {
	return badOption("Costs", "%w for the costs %s; the database's is for %s: give those, train another, or do without the mode fast",
		ErrNoModel, costsName(wanted.String()), name)
}
