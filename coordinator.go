package simdb

import (
	"context"
	"fmt"
	"iter"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/shape"
	"example.com/simdb/internal/learn"
	"example.com/simdb/similarity"
)

// These are the clusterHooks with which a node checks a request, and merges the answers of shards.

func (clusterHooks) Rows(r Request, answer func(send func(Row) error) error) iter.Seq2[Row, error] {
	return rows(r, func(send sender) error { return answer(send) })
}

func (clusterHooks) Params(ctx context.Context, s Searcher, where string, p Params) (Params, error) {
	return (&merged{[]Searcher{s}}).paramsOfParts(ctx, where, p)
}

func (clusterHooks) Combine(q graph.Record, o SearchOptions, results []*Result) (_ *Result, full bool, _ error) {
	row, err := combine(results, q, o.limit())
	return row.Result, len(row.Parts) == o.limit(), err
}

func (clusterHooks) AsDatabase(ctx context.Context, s Searcher, send func(Row) error, body func(*DB) error) error {
	return asDatabase(ctx, s, send, body)
}

func (clusterHooks) Agree(asked graphio.Options, fixed *graphio.Options, first *graph.Graph) (read, schema graphio.Options, _ error) {
	o := LoadOptions{Options: asked}
	s, err := o.agree(metaOf(fixed))
	if fixed == nil && first != nil && !o.Directed && o.NodeVector == "" && !s.Shape().Fits(first) {
		s.SetShape(shape.Of(first))
	}
	return o.Options, optionsOf(s), err
}

// metaOf returns that of a database whose schema is fixed, unless that is nil.
func metaOf(schema *graphio.Options) (m store.Meta) {
	if schema != nil {
		m.Settings, _ = (&LoadOptions{Options: *schema}).settings(m) // it was checked before it was fixed
		m.Graphs = 1
	}
	return m
}

func (clusterHooks) Checker(schema *graphio.Options) func(graph.Record) error {
	want := metaOf(schema).Settings.Shape()
	return func(r graph.Record) error {
		if err := validate(r); err != nil || schema == nil || want.Fits(r.Graph) {
			return err
		}
		return checkShape(want, r.Graph, fmt.Sprintf("record %q", r.ID))
	}
}

func (clusterHooks) CheckModel(data []byte, schema *graphio.Options) error {
	model, err := decodeModel(data)
	if err != nil || schema == nil {
		return err
	}
	return checkModel(model, metaOf(schema).Settings.Shape())
}

func (clusterHooks) CostsName(costs similarity.Costs) string { return costsName(costs.String()) }

func (clusterHooks) RecallOptions(o RecallOptions, file []byte) (_ learn.RecallOptions, err error) {
	var model *encoder.Model
	if file != nil {
		if model, err = decodeModel(file); err != nil {
			return learn.RecallOptions{}, err
		}
	}
	return o.complete(model)
}

func (clusterHooks) Note(report *LoadReport, notes graphio.Notes) { report.note(notes) }
