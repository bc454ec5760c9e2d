package simdb

import (
	"context"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/query"
)

// checkQuery returns an OptionError for the first option that an engine with this
// model refuses. The rules have their home in package query, so it adds the
// options one at a time to a search of nothing.
func checkQuery(model *encoder.Model, o query.Options) error {
	engine := query.Engine{Model: model}
	for _, step := range []struct {
		option string
		query.Options
	}{
		{"Mode", query.Options{Mode: o.Mode}},
		{"K", query.Options{Mode: o.Mode, K: o.K}},
		{"Effort", query.Options{Mode: o.Mode, Effort: o.Effort}},
		{"Within", query.Options{Mode: o.Mode, Within: o.Within}},
	} {
		if _, err := engine.Search(context.Background(), new(graph.Graph), step.Options); err != nil {
			return &OptionError{step.option, err}
		}
	}
	return nil
}
