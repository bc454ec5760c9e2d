package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/remote"
)

// A client makes the requests of one command. It is all that a command which reads
// sees of a database, so that it works on any Searcher.
type client struct {
	job      *job
	searcher simdb.Searcher
}

func (j *job) connect(a access) (*client, error) {
	db, err := j.open(a)
	if err != nil {
		return nil, err
	}
	return &client{j, db}, nil
}

// A connection is an open database, or the client of a server.
type connection interface {
	simdb.Searcher
	io.Closer
}

// openOther opens a second database or server to read, until the command ends. The empty path is none.
func (j *job) openOther(path string) (other connection, err error) {
	switch {
	case path == "":
		return nil, nil
	case j.reads(path) || isURL(path) && (path == j.path || slices.Contains(j.others, path)):
		return nil, usagef("the database %s is named twice", path)
	case isURL(path):
		other, err = remote.NewClient(path, nil)
	default:
		other, err = j.openFolder(path, &simdb.Options{ReadOnly: true, CacheSize: int64(j.Cache) << 20})
	}
	if err != nil {
		return nil, err
	}
	j.others, j.opened = append(j.others, path), append(j.opened, other)
	return other, nil
}

// mergeWith makes c read other databases too.
func (c *client) mergeWith(paths []string) error {
	parts := []simdb.Searcher{c.searcher}
	for _, path := range paths {
		other, err := c.job.openOther(path)
		if err != nil {
			return err
		} else if other == nil {
			return usagef("--with needs a database")
		}
		parts = append(parts, other)
	}
	if len(parts) > 1 {
		c.searcher = simdb.Merge(parts...)
	}
	return nil
}

// do yields the rows of an answer, apart from its progress, which it shows.
func (c *client) do(r simdb.Request) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) {
		for row, err := range c.searcher.Do(c.job.ctx, r) {
			if row.Progress != nil {
				c.job.bar.update(*row.Progress)
			} else if !yield(row, err) {
				return
			}
		}
	}
}

// column yields a field of those rows that have it. A skipped id is an error.
func column[T any](rows iter.Seq2[simdb.Row, error], field func(simdb.Row) *T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		for row, err := range rows {
			if row.Skipped != nil {
				err = row.Skipped
			}
			if err != nil {
				yield(none, err)
				return
			}
			if value := field(row); value != nil && !yield(*value, nil) {
				return
			}
		}
	}
}

var errShortAnswer = errors.New("the answer of the database ended early")

func first[T any](values iter.Seq2[T, error]) (none T, _ error) {
	for value, err := range values {
		return value, err
	}
	return none, errShortAnswer
}

// last reads to the end, and returns the last value also beside an error.
func last[T any](values iter.Seq2[T, error]) (found T, failure error) {
	failure = errShortAnswer
	for value, err := range values {
		if failure = err; err == nil {
			found = value
		}
	}
	return found, failure
}

func recordOf(row simdb.Row) *graph.Record { return row.Record }

func (c *client) get(id string) (graph.Record, error) {
	return first(column(c.do(simdb.Request{Get: []string{id}}), recordOf))
}

func (c *client) scan(where string) iter.Seq2[graph.Record, error] {
	return column(c.do(simdb.Request{Scan: &simdb.ScanOptions{Where: where}}), recordOf)
}

func (c *client) pairs() iter.Seq2[graph.Pair, error] {
	return column(c.do(simdb.Request{Pairs: true}), func(row simdb.Row) *graph.Pair { return row.Pair })
}

// names yields the answer to a request for ids or for fields.
func (c *client) names(r simdb.Request) iter.Seq2[string, error] {
	return column(c.do(r), func(row simdb.Row) *string {
		if row.Name == "" {
			return nil
		}
		return &row.Name
	})
}

func (c *client) stats() (simdb.Stats, error) {
	return first(column(c.do(simdb.Request{Stats: true}), func(row simdb.Row) *simdb.Stats { return row.Stats }))
}

func (c *client) readOptions() (*graphio.Options, error) {
	o, err := first(column(c.do(simdb.Request{ReadOptions: true}), func(row simdb.Row) *graphio.Options { return row.ReadOptions }))
	return &o, err
}

func (c *client) embed(graphs ...*graph.Graph) (vectors [][]float32, _ error) {
	for row, err := range c.do(simdb.Request{Embed: graphs}) {
		if err != nil {
			return nil, err
		} else if row.Embedding != nil {
			vectors = append(vectors, row.Embedding)
		}
	}
	if len(vectors) != len(graphs) {
		return nil, fmt.Errorf("%w: %d embeddings of %d", errShortAnswer, len(vectors), len(graphs))
	}
	return vectors, nil
}

// search sends a request for each list of queries.
func (c *client) search(batches iter.Seq[[]graph.Record], o simdb.SearchOptions) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) {
		for batch := range batches {
			for row, err := range c.do(simdb.Request{Search: &simdb.SearchRequest{Queries: batch, Options: o}}) {
				if !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
}

// download returns a function that writes the file which is the answer to r.
func (c *client) download(r simdb.Request) func(io.Writer) error {
	return func(w io.Writer) error {
		for row, err := range c.do(r) {
			if err == nil {
				_, err = w.Write(row.Bytes)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func (c *client) write(r simdb.Request) error {
	for _, err := range c.do(r) {
		if err != nil {
			return err
		}
	}
	return nil
}
