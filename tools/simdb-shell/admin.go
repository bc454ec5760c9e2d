package main

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type statsCommand struct{}

func (statsCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	var shards replicas
	s, err := first(column(db.do(simdb.Request{Stats: true}), func(row simdb.Row) *simdb.Stats {
		shards = shards.with(row.Replicas)
		return row.Stats
	}))
	if err != nil {
		for _, shard := range shards {
			j.notef("%s: %s", shard[0].Shard, describeReplicas(shard))
		}
		return err
	}
	labels, err := db.readOptions()
	if err != nil {
		return err
	}
	db.mindModel(s.Model)
	model, described := simdb.ModelStats{}, "none; train makes one, and `model builtin` installs one for molecules"
	architecture, kind, costs := table.Absent("architecture"), table.Absent("kind"), table.Absent("costs").In(table.JSON)
	if s.Model != nil {
		model = *s.Model
		name := cmp.Or(string(model.Architecture), "default")
		architecture, kind = table.Text("architecture", name), table.Text("kind", model.Kind.String())
		described = fmt.Sprintf("generation %d, %s architecture, learned from %v pairs", model.Generation, name, model.Kind)
		if isBuiltin(s.Model) {
			described = fmt.Sprintf("generation %d, the built-in one for molecules", model.Generation)
		}
		if model.Costs != "unit" {
			costs, described = table.Text("costs", model.Costs).In(table.JSON), described+" under the costs "+model.Costs
		}
		if model.FastOnly {
			described += "; only --mode fast uses it"
		} else if model.Kind == graph.Distance {
			described += "; refined and fast searches use it"
		} else {
			described += "; searches rank by it, in --mode fast"
		}
		if model.Unembedded {
			described += "; " + j.unembeddedText()
		}
	}
	cells := []table.Cell{
		table.Int("graphs", s.Graphs), table.Int("nodes", s.Nodes), table.Int("edges", s.Edges), table.Int("pairs", s.Pairs),
		table.Bool("model", s.Model != nil).Shown(described), table.Int("generation", model.Generation).Shown(""), architecture.Shown(""), kind.Shown(""),
		table.Text("node_label", labels.NodeLabel), table.Text("edge_label", labels.EdgeLabel), table.Bool("as_drawn", labels.AsDrawn),
		table.Int("disk_bytes", int(s.DiskBytes)),
		table.Bool("parent", labels.Parent), table.Bool("standardize", labels.Standardize), table.Bool("self_loops", labels.SelfLoops),
		table.Bool("directed", labels.Directed), table.Text("node_vector", labels.NodeVector), costs,
		table.Bool("builtin", isBuiltin(s.Model)).In(table.JSON), table.Bool("refined_uses_model", s.Model != nil && model.Kind == graph.Distance && !model.FastOnly).In(table.JSON),
		table.Bool("unembedded", model.Unembedded).In(table.JSON),
	}
	return j.table().Record(append(cells, shards.cells()...)...)
}

type backupCommand struct {
	Dir string `arg:"" complete:"path" help:"A folder that is absent or empty."`
}

func (c backupCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	if j.db != nil {
		err = j.db.Backup(j.ctx, c.Dir)
	} else if err = c.download(j, db); err != nil {
		err = fmt.Errorf("back up to %s: %w", c.Dir, err)
	}
	if err != nil {
		return err
	}
	return j.report("Backed up to "+c.Dir+".", table.Text("backup", c.Dir))
}

// download unpacks the archive of a server's database.
func (c backupCommand) download(j *job, db *client) error {
	if entries, err := os.ReadDir(c.Dir); err == nil && len(entries) == 0 {
		_ = os.Remove(c.Dir) // or else writeFolder says that it is there
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(c.Dir)), 0o755); err != nil {
		return err
	}
	return j.writeFolder(c.Dir, func(add func(output) error) error {
		from, to := io.Pipe()
		defer from.Close()
		go func() { to.CloseWithError(db.download(simdb.Request{Backup: true})(to)) }()
		for archive := tar.NewReader(from); ; {
			file, err := archive.Next()
			if err == io.EOF {
				_, err = io.Copy(io.Discard, from) // up to the end of the answer
				return err
			} else if err != nil {
				return err
			} else if !filepath.IsLocal(file.Name) || file.Typeflag != tar.TypeReg {
				return fmt.Errorf("the server sent %q, which is no file of a database", file.Name)
			}
			if err := add(output{file.Name, func(w io.Writer) error { _, err := io.Copy(w, archive); return err }}); err != nil {
				return err
			}
		}
	})
}

type checkCommand struct {
	Rebuild bool `help:"First compute both indexes anew from the graphs."`
}

func (c checkCommand) Run(j *job) error {
	need := reading
	if c.Rebuild {
		need = writing
	}
	db, err := j.connect(need)
	if err != nil {
		return err
	}
	var r *simdb.CheckReport
	for row, failure := range db.do(simdb.Request{Check: &simdb.CheckOptions{Rebuild: c.Rebuild}}) {
		r, err = cmp.Or(row.Check, r), failure
	}
	if r == nil {
		return cmp.Or(err, errShortAnswer)
	}
	sentence := fmt.Sprintf("Checked %s and %s: all is well.", count(r.Graphs, "graph"), count(r.Pairs, "pair"))
	for _, problem := range r.Problems {
		j.notef("problem: %s", problem)
		sentence = "The check failed. If only the indexes are at fault, check --rebuild mends them."
	}
	if errors.Is(err, simdb.ErrUnavailable) {
		sentence = "Some replicas were not checked."
	}
	return cmp.Or(err, j.report(sentence,
		table.Bool("ok", err == nil), table.Int("graphs", r.Graphs), table.Int("pairs", r.Pairs), table.List("problems", r.Problems)))
}
