package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/remote"
)

type importCommand struct {
	URL       string   `arg:"" help:"That of any node."`
	Databases []string `arg:"" name:"db" help:"The folder of a database, or of a cluster's backup."`
}

// Run is a series of loads, so running it again completes one that broke off.
func (c importCommand) Run(p *process) error {
	client, err := remote.NewClient(c.URL, nil)
	if err != nil {
		return err
	}
	defer client.Close()
	var rejected error
	for _, path := range c.Databases {
		im := importer{process: p, to: client, renamed: make(map[string]string)}
		if err := im.run(path); err != nil {
			return fmt.Errorf("import %s: %w", path, err)
		}
		r := im.report
		fmt.Fprintf(p.stdout, "Imported %s: %d records stored (%d under a new id), %d unchanged, %d pairs, %d rejected.\n", path, r.Stored, r.Renamed, r.Unchanged, r.Pairs, r.Rejected)
		if r.Rejected > 0 {
			rejected = errRejected
		}
	}
	return rejected
}

var errRejected = errors.New("some records or pairs were rejected")

// An importer sends one database as uploads in JSON Lines, which keeps all that a record has.
type importer struct {
	*process
	to      simdb.Searcher
	report  simdb.LoadReport
	renamed map[string]string

	options graphio.Options
	upload  bytes.Buffer
	writer  *graphio.Writer
}

const uploadSize = 48 << 20

// run sends the model first, so that each graph is embedded once.
func (im *importer) run(path string) error {
	shards, catalogue, err := partsOf(path)
	for i := 0; i < len(shards) && err == nil; i++ {
		err = withDatabase(shards[i], im.checkOptions)
	}
	if err == nil {
		err = withDatabase(catalogue, im.sendModel)
	}
	for i := 0; i < len(shards) && err == nil; i++ {
		err = withDatabase(shards[i], func(db *simdb.DB) error { return im.send(db, simdb.Request{Scan: new(simdb.ScanOptions)}) })
	}
	if err != nil {
		return err
	}
	return withDatabase(catalogue, func(db *simdb.DB) error { return im.send(db, simdb.Request{Pairs: true}) })
}

// partsOf returns the databases that have the records of a backup, and the one that has the rest.
// An ordinary database is both.
func partsOf(path string) (shards []string, catalogue string, _ error) {
	catalogue = filepath.Join(path, "catalogue")
	if _, err := os.Stat(catalogue); err != nil {
		return []string{path}, path, nil
	}
	text, err := os.ReadFile(filepath.Join(path, layout.ShardsFile))
	if err != nil {
		return nil, "", fmt.Errorf("the backup is not whole: %w", err)
	}
	count, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 16)
	for shard := range count {
		shards = append(shards, filepath.Join(path, fmt.Sprint("shard-", shard)))
	}
	return shards, catalogue, err
}

// checkOptions returns an error unless the graphs of a database were read as those of the cluster were, if both have any.
func (im *importer) checkOptions(db *simdb.DB) error {
	var options [2]graphio.Options
	for i, s := range []simdb.Searcher{db, im.to} {
		graphs := 0
		for _, r := range []simdb.Request{{Stats: true}, {ReadOptions: true}} {
			if err := each(im.ctx, s, r, func(row simdb.Row) error {
				if row.Stats != nil {
					graphs = row.Stats.Graphs
				} else if row.ReadOptions != nil {
					options[i] = *row.ReadOptions
				}
				return nil
			}); err != nil {
				return err
			}
		}
		if graphs == 0 && (i == 0 || options[i] == graphio.Options{}) {
			return nil
		}
	}
	if options[0] != options[1] {
		return errors.New("its graphs were loaded with other options than the cluster's, which stats shows: import it into a new cluster")
	}
	return nil
}

func withDatabase(path string, body func(*simdb.DB) error) error {
	db, err := simdb.Open(path, &simdb.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	return cmp.Or(body(db), db.Close())
}

func (im *importer) sendModel(db *simdb.DB) error {
	var model bytes.Buffer
	if err := db.ExportModel(im.ctx, &model); errors.Is(err, simdb.ErrNoModel) {
		return nil
	} else if err != nil {
		return err
	}
	return each(im.ctx, im.to, simdb.Request{ImportModel: true, Upload: &model}, im.note)
}

// send sends the records or the pairs with which a database answers r.
func (im *importer) send(db *simdb.DB, r simdb.Request) error {
	options, err := db.ReadOptions(im.ctx)
	if err != nil {
		return err
	}
	im.options, im.options.Format = *options, "jsonl"
	im.writer, _ = graphio.NewWriter(&im.upload, im.options.Format) // one that it has
	im.writer.NodeVector = options.NodeVector
	if err := each(im.ctx, db, r, func(row simdb.Row) (err error) {
		if p := row.Pair; p != nil {
			p.A, p.B = cmp.Or(im.renamed[p.A], p.A), cmp.Or(im.renamed[p.B], p.B)
			err = im.writer.WritePair(*p)
		} else if row.Record != nil {
			err = im.writer.Write(*row.Record)
		}
		if err != nil || im.upload.Len() < uploadSize {
			return err
		}
		return im.flush()
	}); err != nil {
		return err
	}
	return im.flush()
}

func (im *importer) flush() error {
	if err := im.writer.Close(); err != nil || im.upload.Len() == 0 { // which only flushes it
		return err
	}
	defer im.upload.Reset()
	load := simdb.LoadRequest{Name: "import", Options: simdb.LoadOptions{Options: im.options}}
	return each(im.ctx, im.to, simdb.Request{Load: &load, Upload: bytes.NewReader(im.upload.Bytes())}, im.note)
}

func (im *importer) note(row simdb.Row) error {
	switch sum, r := &im.report, row.Load; {
	case r != nil:
		sum.Stored, sum.Unchanged, sum.Renamed = sum.Stored+r.Stored, sum.Unchanged+r.Unchanged, sum.Renamed+r.Renamed
		sum.Pairs, sum.Rejected = sum.Pairs+r.Pairs, sum.Rejected+r.Rejected
	case row.Renamed != "":
		im.renamed[row.Name] = row.Renamed
	case row.Rejected != nil:
		fmt.Fprintln(im.stderr, "rejected:", row.Rejected.Reason)
	}
	return nil
}
