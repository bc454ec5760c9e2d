package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type loadCommand struct {
	Path        []string `arg:"" sep:"none" complete:"path" help:"Files, plain or as .gz, .bz2 or .zst; folders; zips; or - for standard input."`
	IDField     string   `placeholder:"FIELD" help:"Take ids from this property."`
	SMILESField string   `name:"smiles-field" placeholder:"COLUMN" help:"Take a table's molecules from this column."`
	WholeNames  bool     `help:"Keep the blanks in a name that follows a SMILES."`
	NodeLabel   string   `placeholder:"ATTR|none" help:"The attribute that labels nodes."`
	EdgeLabel   string   `placeholder:"ATTR|none" help:"The attribute that labels edges."`
	AsDrawn     bool     `help:"Keep bonds as drawn, without perceiving aromatic rings."`
	Parent      bool     `help:"Compare each molecule's parent, without counter-ions and solvent; store the whole."`
	Standardize bool     `help:"Give one graph to resonance forms, and to salts and metal complexes however drawn."`
	SelfLoops   bool     `help:"Count the self-loops of networks in scoring."`
	Directed    bool     `help:"Count direction, self-loops and parallel edges."`
	NodeVector  string   `placeholder:"A,B" help:"The numeric attributes that are each node's vector."`
	As          string   `placeholder:"FORMAT" help:"Read as sdf, smiles, csv, gexf, graphml, gxl, dot, tve or jsonl."`
	Replace     bool     `help:"Overwrite different records that have the same ids."`
	Strict      bool     `help:"Stop at the first bad record."`
	DryRun      bool     `help:"Store nothing; list what would be read."`
}

const stdinPath = "-"

func (c loadCommand) Run(j *job) error {
	reading := graphio.Options{
		Format: c.As, IDField: c.IDField, SMILESField: c.SMILESField, WholeNames: c.WholeNames,
		NodeLabel: c.NodeLabel, EdgeLabel: c.EdgeLabel,
		AsDrawn: c.AsDrawn, Parent: c.Parent, Standardize: c.Standardize, SelfLoops: c.SelfLoops,
		Directed: c.Directed, NodeVector: c.NodeVector,
	}
	for _, path := range c.Path {
		if _, err := os.Stat(path); err != nil && path != stdinPath {
			return unreadable(err)
		}
	}
	if c.DryRun {
		return c.dryRun(j, &reading)
	}
	db, err := j.connect(creating)
	if err != nil {
		return err
	}
	l := loading{db: db, options: simdb.LoadOptions{Options: reading, Replace: c.Replace, Strict: c.Strict}}
	var noted string
	warn := j.warner()
	for _, path := range c.Path {
		var r simdb.LoadReport
		r, err = l.load(path)
		l.total = sum(l.total, r)
		if note := describeLabels(r.Notes); note != noted && note != "" {
			noted = note
			j.notef("%s: %s", path, note)
		}
		warn(path, r.Notes)
		if err != nil {
			break
		}
	}
	if err != nil && l.total.Read == 0 {
		return err
	}
	if err == nil && l.total.Stored > 0 {
		if stats, err := db.stats(); err == nil && stats.Graphs == l.total.Stored { // a model may have come before them
			db.mindModel(stats.Model)
		}
	}
	return cmp.Or(err, j.reportLoad(l.total), rejections(l.total.Rejected))
}

// A loading is the state of a command that loads several paths.
type loading struct {
	db      *client
	options simdb.LoadOptions
	total   simdb.LoadReport
	renamed int
}

// load sends one path, and returns its report also with an error. Its progress counts
// on from those before.
func (l *loading) load(path string) (report simdb.LoadReport, err error) {
	j, request := l.db.job, simdb.Request{Load: &simdb.LoadRequest{Name: path, Options: l.options}}
	if path == stdinPath {
		request.Load.Name, request.Upload = "stdin", j.input()
	} else {
		f, err := await(j.ctx, func() (*os.File, error) { return os.Open(path) }) // a pipe waits for its writer
		if err != nil {
			return report, unreadable(err)
		}
		defer f.Close()
		request.Upload = f
	}
	for row, err := range l.db.searcher.Do(j.ctx, request) {
		switch {
		case err != nil:
			return report, err
		case row.Progress != nil:
			row.Progress.Done += l.total.Read
			j.bar.update(*row.Progress)
		case row.Rejected != nil:
			j.rejected(row.Rejected)
		case row.Renamed != "":
			if l.renamed++; l.renamed <= 10 {
				j.notef("renamed: a different record has the id %q, so this one is %q", row.Name, row.Renamed)
			}
		case row.Load != nil:
			report = *row.Load
		}
	}
	return report, nil
}

// unreadable words the error of a path without the name of the system call.
func unreadable(err error) error {
	if e, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("%s: %w", e.Path, e.Err)
	}
	return err
}

func (j *job) rejected(bad error) { j.notef("rejected: %v", bad) }

func rejections(n int) error {
	if n > 0 {
		return errRejected
	}
	return nil
}

func sum(a, b simdb.LoadReport) simdb.LoadReport {
	a.Read += b.Read
	a.Stored += b.Stored
	a.Unchanged += b.Unchanged
	a.Renamed += b.Renamed
	a.Completed += b.Completed
	a.Rejected += b.Rejected
	a.Pairs += b.Pairs
	a.Notes.Directed += b.Notes.Directed
	a.Notes.Parallel += b.Notes.Parallel
	a.Notes.SelfLoops += b.Notes.SelfLoops
	a.Notes.NodeLabel = cmp.Or(a.Notes.NodeLabel, b.Notes.NodeLabel)
	a.Notes.EdgeLabel = cmp.Or(a.Notes.EdgeLabel, b.Notes.EdgeLabel)
	return a
}

// describeLabels says which attributes gave the labels, and which others could.
func describeLabels(n graphio.Notes) string {
	var parts []string
	describe := func(of, used string, others []string) {
		if used == "" && len(others) == 0 {
			return
		}
		part := of + "s have no label"
		if used != "" {
			part = fmt.Sprintf("%s labels are from %q", of, used)
		}
		if len(others) > 0 {
			part += fmt.Sprintf(" (--%s-label could name: %s)", of, strings.Join(others, ", "))
		}
		parts = append(parts, part)
	}
	describe("node", n.NodeLabel, n.NodeAttrs)
	describe("edge", n.EdgeLabel, n.EdgeAttrs)
	return strings.Join(parts, "; ")
}

func (j *job) reportLoad(r simdb.LoadReport) error {
	if n := r.Notes; n.Directed+n.Parallel+n.SelfLoops > 0 {
		remedy := "--directed counts all of these"
		if n.SelfLoops > 0 {
			remedy += ", and one with --self-loops the loops"
		}
		var losses []string
		lose := func(how string, n int, what string) {
			if n > 0 {
				losses = append(losses, how+" "+count(n, what))
			}
		}
		lose("ignores the direction of", n.Directed, "edge")
		lose("merges", n.Parallel, "parallel edge")
		lose("leaves out", n.SelfLoops, "self-loop")
		list := strings.Replace(strings.Join(losses, " and "), " and ", ", ", len(losses)-2)
		j.notef("scoring %s; a database first loaded with %s", list, remedy)
	}
	sentence := fmt.Sprintf("Read %s: %d stored, %d unchanged, %d rejected.", count(r.Read, "record"), r.Stored, r.Unchanged, r.Rejected)
	if r.Renamed > 0 {
		sentence += fmt.Sprintf(" Renamed %d; --id-field chooses other ids.", r.Renamed)
	}
	if r.Completed > 0 {
		sentence += fmt.Sprintf(" Of those stored, %d had been there without stereo, and got it in place.", r.Completed)
	}
	if r.Pairs > 0 {
		sentence += fmt.Sprintf(" Also read %s.", count(r.Pairs, "labelled pair"))
	}
	return j.report(sentence,
		table.Int("read", r.Read), table.Int("stored", r.Stored), table.Int("unchanged", r.Unchanged),
		table.Int("renamed", r.Renamed), table.Int("rejected", r.Rejected), table.Int("pairs", r.Pairs),
		table.Int("directed_edges", r.Notes.Directed), table.Int("parallel_edges", r.Notes.Parallel), table.Int("self_loops", r.Notes.SelfLoops),
		table.Text("node_label", r.Notes.NodeLabel), table.Text("edge_label", r.Notes.EdgeLabel), table.Int("completed", r.Completed))
}

// input returns standard input, such that an interrupt ends a read that waits.
func (j *job) input() io.Reader {
	r, w := io.Pipe()
	if j.stdinBusy {
		w.CloseWithError(errors.New("the shell is reading its commands from there; name a file"))
		return r
	}
	context.AfterFunc(j.ctx, func() { w.CloseWithError(j.ctx.Err()) })
	go func() {
		_, err := io.Copy(w, j.stdin)
		w.CloseWithError(err)
	}()
	return r
}

// warner returns a function that prints the warnings that it has not yet printed.
func (j *job) warner() func(path string, n graphio.Notes) {
	printed := make(map[string]bool)
	return func(path string, n graphio.Notes) {
		for _, text := range n.Warnings {
			if !printed[text] {
				printed[text] = true
				j.notef("warning: %s: %s", path, text)
			}
		}
	}
}

// readPath reads a path, or standard input.
func (j *job) readPath(path string, opts *graphio.Options) iter.Seq2[graphio.Entry, error] {
	if path == stdinPath {
		return graphio.ReadStream(j.ctx, j.input(), "stdin", opts)
	}
	return graphio.Read(j.ctx, path, opts)
}

// entries is readPath that prints the warnings.
func (j *job) entries(path string, opts *graphio.Options) iter.Seq2[graphio.Entry, error] {
	return func(yield func(graphio.Entry, error) bool) {
		warn := j.warner()
		for e, err := range j.readPath(path, opts) {
			if warn(path, e.Notes); !yield(e, err) {
				return
			}
		}
	}
}

func (c loadCommand) dryRun(j *job, opts *graphio.Options) error {
	out := j.table()
	rejected, noted := 0, ""
	for _, path := range c.Path {
		for e, err := range j.entries(path, opts) {
			if bad, ok := errors.AsType[*graphio.RecordError](err); ok {
				rejected++
				out.Row(table.Text("file", bad.File), table.Int("record", bad.Record),
					table.Absent("id"), table.Absent("nodes"), table.Absent("edges"), table.Text("error", bad.Error()))
				if !c.Strict {
					continue
				}
			}
			if err != nil {
				return cmp.Or(out.Flush(), err)
			}
			if e.Pair != nil {
				continue
			}
			if note := describeLabels(e.Notes); noted == "" && note != "" {
				noted = note
				j.notef("%s: %s", path, note)
			}
			out.Row(table.Text("file", e.File), table.Int("record", e.Index),
				table.Text("id", e.ID), table.Int("nodes", e.Graph.NumNodes()), table.Int("edges", e.Graph.NumEdges()), table.Absent("error"))
		}
	}
	return cmp.Or(out.Flush(), rejections(rejected))
}
