package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type exportCommand struct {
	File string  `arg:"" complete:"path" help:"Graphs as .jsonl (with pairs), .sdf, .smi or .gexf; embeddings as .csv or .npy; .gz may follow."`
	As   *string `enum:"jsonl,sdf,smiles,smi,gexf,csv,npy" placeholder:"FORMAT" help:"The format, if the name does not tell or is - for standard output."`
	filterFlag
}

func (c exportCommand) Validate() error {
	_, err := exportFormat(c.File, valueOf(c.As))
	return err
}

func exportFormat(path, chosen string) (string, error) {
	ending := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	switch format := cmp.Or(chosen, strings.TrimPrefix(ending, ".")); format {
	case "jsonl", "sdf", "gexf", "csv", "npy":
		return format, nil
	case "smi", "smiles", "cxsmiles":
		return "smiles", nil
	}
	return "", fmt.Errorf("the name %q ends in none of .jsonl, .sdf, .smi, .gexf, .csv and .npy", path)
}

func ofEmbeddings(format string) bool { return format == "csv" || format == "npy" }

func (c exportCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	format, _ := exportFormat(c.File, valueOf(c.As)) // checked by Validate
	e := &exporter{job: j, db: db, records: db.scan(c.Where)}
	if err := j.checkOutputs("", c.File); err != nil {
		return err
	}
	sentence, err := e.write(c.File, format)
	if err != nil || c.File == stdinPath {
		return err
	}
	return j.report(sentence, table.Int("exported", e.written), table.Text("file", c.File))
}

// An exporter writes some records of a database.
type exporter struct {
	*job
	db      *client
	records iter.Seq2[graph.Record, error] // may be read more than once
	columns []string                       // the properties that follow the id in a SMILES file
	vector  string                         // the names of the numbers of a node's vector
	written int
}

// write returns a sentence that says what it wrote.
func (e *exporter) write(path, format string) (sentence string, err error) {
	schema, err := e.db.readOptions()
	if err != nil {
		return "", err
	}
	e.vector = schema.NodeVector
	switch {
	case format == "csv":
		err = e.writeFile(path, e.embeddingsCSV)
	case format == "npy":
		err = e.embeddingsNPY(path)
	case format == "gexf" && !e.single():
		err = e.folder(path)
	default:
		err = e.writeFile(path, func(w io.Writer) error { return e.graphs(w, format) })
	}
	what := count(e.written, "graph")
	if ofEmbeddings(format) {
		what = "the embeddings of " + what
	}
	if errors.Is(err, simdb.ErrNoModel) {
		err = fmt.Errorf("%s is for embeddings, and %w; for a table, use --format csv with list or search", path, err)
	}
	return fmt.Sprintf("Wrote %s to %s.", what, path), err
}

// each calls write for every record.
func (e *exporter) each(write func(graph.Record) error) error {
	for r, err := range e.records {
		if err == nil {
			err = write(r)
		}
		if err != nil {
			return err
		}
		if e.written++; e.written%1000 == 0 {
			e.bar.update(simdb.Progress{Stage: "export", Done: e.written})
		}
	}
	return nil
}

func (e *exporter) single() bool {
	n := 0
	for range e.records {
		if n++; n > 1 {
			break
		}
	}
	return n == 1
}

// graphs writes the records and, as JSON Lines, the pairs among them. It encodes
// them on all cores, since a molecule may need a canonical order or a layout.
func (e *exporter) graphs(w io.Writer, format string) error {
	ids := make(map[string]bool)
	var err error // of reading the records
	batches := func(yield func([]graph.Record) bool) {
		var batch []graph.Record
		err = e.each(func(r graph.Record) error {
			if e.mindStereo(r); format == "jsonl" {
				ids[r.ID] = true
			}
			if batch = append(batch, r); len(batch) < 64 {
				return nil
			}
			if !yield(batch) {
				return errors.New("stopped") // the loop below has the cause
			}
			batch = nil
			return nil
		})
		if err == nil {
			yield(batch)
		}
	}
	type encoded struct {
		text bytes.Buffer
		err  error
	}
	for b := range parallel.Map(batches, func(batch []graph.Record) *encoded {
		b := new(encoded)
		b.err = e.encode(&b.text, format, batch)
		return b
	}) {
		if _, err := b.text.WriteTo(w); b.err != nil || err != nil {
			return cmp.Or(b.err, err)
		}
	}
	if err != nil || format != "jsonl" {
		return err
	}
	return e.pairs(w, ids)
}

func (e *exporter) encode(text *bytes.Buffer, format string, records []graph.Record) error {
	out, err := graphio.NewWriter(text, format)
	if err != nil {
		return err
	}
	out.NodeVector = e.vector
	for _, r := range records {
		if err := out.Write(r); err != nil {
			return err
		}
		if e.columns != nil {
			out.Close() // which only flushes, and cannot fail on memory
			text.Truncate(text.Len() - len("\n"))
			cells := []string{""}
			for _, name := range e.columns {
				cells = append(cells, r.Props[name])
			}
			line := csv.NewWriter(text)
			line.Comma = '\t'
			line.WriteAll([][]string{cells})
		}
	}
	return out.Close()
}

// pairs writes those whose graphs are both among some ids.
func (e *exporter) pairs(w io.Writer, ids map[string]bool) error {
	out, err := graphio.NewWriter(w, "jsonl")
	if err != nil {
		return err
	}
	for p, err := range e.db.pairs() {
		if err == nil && ids[p.A] && ids[p.B] {
			err = out.WritePair(p)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// folder writes a GEXF file for each record, since one holds only one graph.
func (e *exporter) folder(path string) error {
	if path == stdinPath {
		return errors.New("a GEXF file holds one graph, so several need a folder; name one, or choose one graph with --where")
	}
	unsafeInName := regexp.MustCompile(`^\.|[\pC/\\:*?"<>|]`)
	passedOver := regexp.MustCompile(`(?i)^(readme|~\$|licen[cs]e(\.|$)|__macosx(\.|$))`) // by a load of the folder

	taken := make(map[string]bool) // whatever the case, which some disks ignore
	err := e.writeFolder(path, func(add func(output) error) error {
		return e.each(func(r graph.Record) error {
			name := passedOver.ReplaceAllString(unsafeInName.ReplaceAllString(r.ID, "_"), "_$0")
			for name = strings.ToValidUTF8(name[:min(len(name), 200)], ""); taken[strings.ToLower(name)]; {
				name += fmt.Sprint("~", e.written)
			}
			taken[strings.ToLower(name)] = true
			e.mindStereo(r)
			return add(output{name + ".gexf", func(w io.Writer) error {
				out, err := graphio.NewWriter(w, "gexf")
				if err != nil {
					return err
				}
				out.NodeVector = e.vector
				return cmp.Or(out.Write(r), out.Close())
			}})
		})
	})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("several graphs need a new folder of GEXF files: %w", err)
	}
	return err
}
