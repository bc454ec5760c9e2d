package simdb

import (
	"errors"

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
