// Bench-serve measures what HTTP adds to a database: the time of one search, and the
// throughput, errors and memory of many clients that search and write while a model trains.
//
//	go run ./tools/bench-serve [-db FOLDER] [-for 10m] [latency] [soak]
//
// The server is on loopback, in the same process as its clients, so their work counts against it.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/remote/listen"
	"example.com/simdb/remote"
	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	path             string
	queries, clients int
	length           time.Duration
}

func main() {
	var b bench
	flag.StringVar(&b.path, "db", "", "a database, which is only read; by default the million molecules are loaded")
	flag.IntVar(&b.queries, "queries", 200, "the number of queries of latency")
	flag.IntVar(&b.clients, "clients", 64, "the number of clients of soak")
	flag.DurationVar(&b.length, "for", 10*time.Minute, "how long those use HTTP; they search in-process for half as long, in turns")
	b.Main([]measure.Experiment{
		{Name: "latency", Help: "a default top ten over HTTP, beside in-process", Run: b.latency},
		{Name: "soak", Help: "many clients, with writes and a training run", Run: b.soak},
	})
}

// open opens the database to read.
func (b *bench) open(ctx context.Context) (_ *simdb.DB, err error) {
	if b.path == "" {
		b.path, err = b.Made("million.db", func(path string) error {
			db, err := simdb.Open(path, nil)
			if err != nil {
				return err
			}
			_, err = db.Load(ctx, measure.Data("molecules/molecules-1m.smi.gz"), nil)
			return cmp.Or(err, db.Close())
		})
	}
	if err != nil {
		return nil, err
	}
	return simdb.Open(b.path, &simdb.Options{ReadOnly: true})
}

// serve runs body with a client of a server of s, which is set up as the shell's is, with a token and a log.
func serve(ctx context.Context, s simdb.Searcher, body func(far simdb.Searcher) error) error {
	const token = "benchmark"
	l, err := listen.Open(listen.Options{Address: "127.0.0.1:0"})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	log, ended := slog.New(slog.NewTextHandler(io.Discard, nil)), make(chan error)
	go func() { ended <- l.Serve(ctx, remote.NewHandler(s, &remote.Options{Token: token, Logger: log}), log) }()
	far, err := remote.NewClient(l.URL, &remote.ClientOptions{Token: token})
	if err == nil {
		err = cmp.Or(body(far), far.Close())
	}
	stop()
	return cmp.Or(err, <-ended)
}

func sample(ctx context.Context, db *simdb.DB, n int) (records []graph.Record, _ error) {
	for r, err := range db.Scan(ctx, &simdb.ScanOptions{Sample: n}) {
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	if records == nil {
		return nil, fmt.Errorf("there are no graphs to take %d queries from", n)
	}
	return records, nil
}

// topTen returns the result of a default search for a stored graph.
func topTen(ctx context.Context, s simdb.Searcher, id string) (result *simdb.Result, _ error) {
	for row, err := range s.Do(ctx, simdb.Request{Search: &simdb.SearchRequest{Queries: []graph.Record{{ID: id}}}}) {
		if err != nil {
			return nil, err
		}
		result = cmp.Or(row.Result, result)
	}
	if result == nil {
		return nil, fmt.Errorf("the search for %s has no result", id)
	}
	return result, nil
}
