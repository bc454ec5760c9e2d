package main

import (
	"errors"
	"maps"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// filterFlag and showFlag are shared by the commands that list graphs.
type filterFlag struct {
	Where string `placeholder:"EXPR" help:"Only graphs whose fields pass, as in 'SOL < -7 and weight < 300'."`
}

type showFlag struct {
	Show []string `placeholder:"FIELD,..." help:"Give columns to these properties, or to formula, weight, rings and the like."`
}

// cells returns those of a record's fields, and then of its SMILES. JSON has all
// the properties, and among them the computed fields that were asked for.
func (f showFlag) cells(j *job, r graph.Record) []table.Cell {
	smiles := j.smilesCell(r)
	if len(f.Show) == 0 {
		return []table.Cell{table.Map("props", r.Props), smiles}
	}
	all := make(map[string]string)
	maps.Copy(all, r.Props)
	var cells []table.Cell
	for _, name := range f.Show {
		value, ok := simdb.Field(r, name)
		if ok {
			all[name] = value
		}
		if name == "smiles" {
			smiles = smiles.In(table.JSON)
		}
		cells = append(cells, table.Text(name, value).In(table.Aligned, table.CSV))
	}
	return append(cells, table.Map("props", all).In(table.JSON), smiles)
}

// smilesCell has the canonical SMILES of a molecule, whatever its properties say.
func (j *job) smilesCell(r graph.Record) table.Cell {
	j.mindStereo(r)
	if text, ok := simdb.Field(graph.Record{Source: r.Source}, "smiles"); ok {
		return table.Text("smiles", text)
	}
	return table.Absent("smiles").Optional()
}

// mindStereo says, once for each command, that a molecule which is put out may have had stereo.
func (j *job) mindStereo(r graph.Record) {
	if !j.saidStereo && source.MayHaveLostStereo(r.Source) {
		j.saidStereo = true
		j.notef("warning: an earlier version stored some molecules, such as %q, without their stereo; load their files again to fill it in", r.ID)
	}
}

// check returns an error if there are records, and none has one of the fields to show.
func (f showFlag) check(db *client) error {
	var known []string
	missing := func(name string) bool {
		return !slices.Contains(known, name) && !slices.Contains(fields.Computed(), name)
	}
	if !slices.ContainsFunc(f.Show, missing) {
		return nil
	}
	for name, err := range db.names(simdb.Request{Fields: true}) {
		if known = append(known, name); err != nil || !slices.ContainsFunc(f.Show, missing) {
			return err
		}
	}
	if known == nil {
		return nil
	}
	return errors.New(fields.Unknown(f.Show[slices.IndexFunc(f.Show, missing)], known))
}
