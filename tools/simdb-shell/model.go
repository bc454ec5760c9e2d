package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type modelCommand struct {
	Export  modelExportCommand  `cmd:""`
	Import  modelImportCommand  `cmd:""`
	Builtin modelBuiltinCommand `cmd:""`
	Remove  modelRemoveCommand  `cmd:""`
}

type modelExportCommand struct {
	File string `arg:"" complete:"path" help:"Where to write the teacher, the student and their vocabulary."`
}

func (c modelExportCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err := cmp.Or(err, j.checkOutputs("", c.File)); err != nil {
		return err
	}
	if err := j.writeFile(c.File, db.download(simdb.Request{ExportModel: true})); err != nil || c.File == stdinPath {
		return err
	}
	return j.report("Wrote the model to "+c.File+".", table.Text("file", c.File))
}

type modelImportCommand struct {
	File string `arg:"" complete:"path" help:"An exported model; every graph is embedded with it."`
}

func (c modelImportCommand) Run(j *job) error {
	data, err := os.ReadFile(c.File)
	if err != nil {
		return unreadable(err)
	}
	if _, err := encoder.Decode(data); err != nil { // before a database is made for it
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if err := j.install(bytes.NewReader(data)); err != nil {
		return err
	}
	return j.report("Switched to the model of "+c.File+".", table.Text("file", c.File))
}

type modelBuiltinCommand struct{}

func (modelBuiltinCommand) Run(j *job) error {
	if err := j.install(builtin.Model()); err != nil {
		return err
	}
	return j.report("Switched to the built-in model for molecules.", table.Text("model", "builtin"))
}

// install switches to the model of a file, and says if that cost another, or does not suit the graphs.
func (j *job) install(file io.Reader) error {
	db, err := j.connect(creating)
	if err != nil {
		return err
	}
	before, _ := db.stats() // a damaged model may be replaced too
	if err := db.write(simdb.Request{ImportModel: true, Upload: file}); err != nil {
		return err
	}
	if after, err := db.stats(); err == nil && after.Model != nil {
		if old := before.Model; old != nil && old.Checksum != after.Model.Checksum && !isBuiltin(old) {
			j.notef("this model replaces that of generation %d; the labelled pairs are kept", old.Generation)
		}
		db.mindModel(after.Model)
	}
	return nil
}

type modelRemoveCommand struct{}

func (modelRemoveCommand) Run(j *job) error {
	db, err := j.connect(writing)
	if err != nil {
		return err
	}
	if err := db.write(simdb.Request{RemoveModel: true}); err != nil {
		return err
	}
	return j.report("The database now has no model; its graphs and labelled pairs are kept.", table.Bool("model", false))
}

// isBuiltin reports whether a model, which may be nil, is the built-in one.
func isBuiltin(model *simdb.ModelStats) bool {
	if model == nil {
		return false
	}
	file, _ := io.ReadAll(builtin.Model()) // which is in memory
	return model.Checksum == network.Checksum(file)
}

// hasBuiltin reports whether the live model is known to be the built-in one.
func (c *client) hasBuiltin() bool {
	stats, err := c.stats()
	return err == nil && isBuiltin(stats.Model)
}

// mindModel warns if the live model, which may be nil, was made for other graphs than the first that are stored.
func (c *client) mindModel(live *simdb.ModelStats) {
	const sampleSize = 50
	if live == nil {
		return
	}
	var file bytes.Buffer
	if c.download(simdb.Request{ExportModel: true})(&file) != nil {
		return
	}
	model, err := encoder.Decode(file.Bytes())
	if err != nil {
		return
	}
	var sample []graph.Record
	known := 0
	for r, err := range c.scan("") {
		if err != nil || len(sample) == sampleSize {
			break
		}
		if sample = append(sample, r); (*network.Handle)(model).Model().Vocabulary.Knows(r.Graph) {
			known++
		}
	}
	name := "the model"
	if isBuiltin(live) {
		name = "the built-in model for molecules"
	}
	switch {
	case 2*known < len(sample):
		c.job.notef("warning: %s does not know the labels of these graphs, so refined searches go without it, and --mode fast means little; train makes one for them", name)
	case sample != nil && isBuiltin(live) && !suitsBuiltin(c, sample[0]):
		c.job.notef("warning: the built-in model knows molecules with their elements and bonds, and may rank these graphs poorly; train makes one for them")
	}
}

// suitsBuiltin reports whether a database reads a record as the built-in model's molecules were read.
func suitsBuiltin(db *client, r graph.Record) bool {
	if !source.IsMolecule(r.Source) {
		return false
	}
	o, err := db.readOptions()
	return err == nil && o.NodeLabel != "none" && o.EdgeLabel != "none"
}

const builtinHint = "hint: for molecules, `model builtin` installs a trained model, which makes searches quicker and adds --mode fast"

// mentionBuiltin tells of the built-in model, once in a run of the shell, after a search that it would have served.
func (j *job) mentionBuiltin(db *client, r *simdb.Result) {
	if j.knowsBuiltin || r.Mode != simdb.Refined || len(r.Hits) == 0 || r.Incomplete {
		return
	}
	j.knowsBuiltin = true
	if !suitsBuiltin(db, r.Hits[0].Record) {
		return
	}
	if stats, err := db.stats(); err == nil && stats.Model == nil {
		j.notef("%s", builtinHint)
	}
}
