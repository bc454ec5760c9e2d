package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/cputime"
	"example.com/simdb/tools/internal/measure"
)

const childVariable = "SIMDB_BENCH_TASK"

// A task is run by a process of its own, so that its memory is its own. It opens
// a database, and then does what its other fields ask for.
type task struct {
	DB      string
	Model   string // to import first
	Load    string
	Queries string
	Mode    simdb.Mode
	Limit   int // of queries
}

// A cost is what a task took, from before Open until after Close.
type cost struct {
	Wall, CPU    time.Duration
	Peak         float64
	Graphs, Disk int64
}

func (b *bench) spawn(t task) (cost, error) {
	self, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	encoded, _ := json.Marshal(t) // only text and numbers
	cmd := exec.CommandContext(b.ctx, self)
	cmd.Env = append(os.Environ(), childVariable+"="+string(encoded))
	return answer[cost](cmd)
}

func runChild(ctx context.Context, encoded string) {
	var t task
	var c cost
	err := json.Unmarshal([]byte(encoded), &t)
	if err == nil {
		start, cpu := time.Now(), cputime.Now()
		err = t.run(ctx, &c)
		c.Wall, c.CPU = time.Since(start), cputime.Now()-cpu
	}
	if err == nil {
		c.Peak, err = measure.PeakMemory()
	}
	if err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(c)); err != nil {
		log.Fatal(err)
	}
}

func (t task) run(ctx context.Context, c *cost) (err error) {
	db, err := simdb.Open(t.DB, &simdb.Options{ReadOnly: t.Load == ""})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if t.Model != "" {
		f, err := os.Open(t.Model)
		if err != nil {
			return err
		}
		if err := errors.Join(db.ImportModel(ctx, f, nil), f.Close()); err != nil {
			return err
		}
	}
	if t.Load != "" {
		_, err := db.Load(ctx, t.Load, nil)
		return err
	}
	queries, err := readAll(ctx, t.Queries)
	if err != nil {
		return err
	}
	for _, q := range queries[:t.Limit] {
		if _, err := db.Search(ctx, q.Graph, &simdb.SearchOptions{Mode: t.Mode}); err != nil {
			return err
		}
	}
	stats, err := db.Stats(ctx)
	if err == nil {
		c.Graphs, c.Disk = int64(stats.Graphs), stats.DiskBytes
	}
	return err
}

func readAll(ctx context.Context, path string) (records []graph.Record, err error) {
	for e, err := range graphio.Read(ctx, path, nil) {
		if err != nil {
			return nil, err
		}
		records = append(records, e.Record)
	}
	return records, nil
}
