// Package job is the work that bench-scale gives to a process of its own. It is
// also built against a release, so of simdb it may use only the release's public
// API, and package cputime, which is built along with it.
package job

import (
	"context"
	"errors"
	"os"
	"runtime"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/cputime"
)

// A Job opens a database, and does what its other fields ask for, in their order.
// Given both Load and Queries, it repeats the queries for as long as the load lasts.
type Job struct {
	DB     string
	Model  string // a file to import
	Delete []string

	WarmUp  []Query // default searches, which are not timed
	Load    string
	Queries []Query
	Train   time.Duration // a budget, for the graphs of a Load without Queries

	Mode    simdb.Mode
	Effort  float64
	Timeout time.Duration
}

// A Query asks for the ten nearest to a SMILES. Without one it asks for those of
// the stored graph ID, which is left out of the hits.
type Query struct{ ID, SMILES, Where string }

// A Report is what a job took, from before Open until after Close.
type Report struct {
	Wall, CPU time.Duration
	Heap      uint64 // the most bytes that the Go heap has held, free ones included
	Status    string // the text of /proc/self/status, where there is one
	Stored    int
	Answers   []Answer
}

// An Answer is what one search found and took.
type Answer struct {
	Hits       []Hit
	Incomplete bool
	Wall, CPU  time.Duration // the CPU is that of the whole process
}

// A Hit has the bounds on a graph's distance, in the modes that give them.
type Hit struct {
	ID           string
	Lower, Upper int
}

// Run does the job. Its memory is that of the whole process.
func (j Job) Run(ctx context.Context) (r Report, err error) {
	start, cpu := time.Now(), cputime.Now()
	db, err := simdb.Open(j.DB, &simdb.Options{ReadOnly: j.Model == "" && j.Load == "" && j.Delete == nil})
	if err != nil {
		return r, err
	}
	err = errors.Join(j.runOn(ctx, db, &r), db.Close())
	r.Wall, r.CPU = time.Since(start), cputime.Now()-cpu

	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	status, _ := os.ReadFile("/proc/self/status") // only the figures that need it fail without it
	r.Heap, r.Status = memory.HeapSys, string(status)
	return r, err
}

func (j Job) runOn(ctx context.Context, db *simdb.DB, r *Report) (err error) {
	if j.Model != "" {
		f, err := os.Open(j.Model)
		if err != nil {
			return err
		}
		if err := errors.Join(db.ImportModel(ctx, f, nil), f.Close()); err != nil {
			return err
		}
	}
	if j.Delete != nil {
		if err := db.Delete(ctx, j.Delete...); err != nil {
			return err
		}
	}
	if _, err := (Job{Queries: j.WarmUp}).searchAll(ctx, db); err != nil {
		return err
	}
	if j.Load == "" {
		r.Answers, err = j.searchAll(ctx, db)
		return err
	}

	loaded := make(chan error, 1)
	go func() {
		report, err := db.Load(ctx, j.Load, nil)
		if err == nil {
			r.Stored = report.Stored
		}
		loaded <- err
	}()
	for i := 0; err == nil && len(j.Queries) > 0 && len(loaded) == 0; i++ {
		var a Answer
		a, err = j.search(ctx, db, j.Queries[i%len(j.Queries)])
		r.Answers = append(r.Answers, a)
	}
	if err = errors.Join(err, <-loaded); err == nil && j.Train > 0 {
		_, err = db.Train(ctx, &simdb.TrainOptions{Budget: j.Train})
	}
	return err
}

func (j Job) searchAll(ctx context.Context, db *simdb.DB) ([]Answer, error) {
	answers := make([]Answer, len(j.Queries))
	for i, q := range j.Queries {
		var err error
		if answers[i], err = j.search(ctx, db, q); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// search times a query. The time includes parsing a SMILES, as it does for the
// peers, but not fetching a stored graph.
func (j Job) search(ctx context.Context, db *simdb.DB, q Query) (a Answer, err error) {
	opts := &simdb.SearchOptions{Mode: j.Mode, Effort: j.Effort, Timeout: j.Timeout, Where: q.Where}
	var query graph.Record
	if q.SMILES == "" {
		query, err = db.Get(ctx, q.ID)
		opts.Exclude = []string{q.ID}
	}
	start, cpu := time.Now(), cputime.Now()
	if q.SMILES != "" {
		query, err = graphio.ParseSMILES(q.SMILES, nil)
	}
	if err != nil {
		return a, err
	}
	result, err := db.Search(ctx, query.Graph, opts)
	if err != nil {
		return a, err
	}
	a = Answer{Incomplete: result.Incomplete, Wall: time.Since(start), CPU: cputime.Now() - cpu}
	for _, hit := range result.Hits {
		a.Hits = append(a.Hits, Hit{hit.ID, hit.Lower, hit.Upper})
	}
	return a, nil
}
