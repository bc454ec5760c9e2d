package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// queries yields them in lists for one request each.
func (c searchCommand) queries(source *queries, db *client) (iter.Seq[[]graph.Record], error) {
	opts, err := db.readOptions()
	if err != nil {
		return nil, err
	}
	costs, err := c.costs()
	if err := cmp.Or(err, db.mindLabels(costs)); err != nil {
		return nil, err
	}
	var list []graph.Record
	switch {
	case c.File != nil:
		opts.Format, opts.IDField, opts.SMILESField, opts.WholeNames = c.As, c.IDField, c.SMILESField, c.WholeNames
		return source.read(*c.File, opts), nil
	case c.Smiles != nil:
		r, err := graphio.ParseSMILES(*c.Smiles, opts)
		if err != nil {
			return nil, err
		}
		r.ID = cmp.Or(r.ID, strings.TrimSpace(*c.Smiles))
		list = append(list, r)
	case c.ID != nil:
		list = append(list, graph.Record{ID: *c.ID})
	default:
		ids, err := graphio.ReadIDs(*c.IDs)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			list = append(list, graph.Record{ID: id})
		}
	}
	return slices.Chunk(list, mostQueries), nil
}

// queries reads graphs that are not to be stored, and keeps what went wrong.
type queries struct {
	*job
	rejections int
	err        error
}

func (q *queries) reject(err error) {
	if bad, ok := errors.AsType[*graphio.RecordError](err); ok && bad.Line > 0 { // a query's number is of no use beside that
		err = fmt.Errorf("%s: line %d: %w", bad.File, bad.Line, bad.Err)
	}
	q.rejections++
	q.notef("rejected: %v", err)
}

// A request has queries enough to keep all cores busy, unless its graphs are huge
// or are slow to arrive.
const (
	mostQueries  = 2048
	mostElements = 1 << 18 // nodes and edges
	longestWait  = 250 * time.Millisecond
)

// read yields the graphs of a path in lists for one request each.
func (q *queries) read(path string, opts *graphio.Options) iter.Seq[[]graph.Record] {
	return func(yield func([]graph.Record) bool) {
		arrivals, warn := q.readAhead(path, opts), q.warner()
		for more := true; more; {
			var batch []graph.Record
			var due <-chan time.Time
			for elements, late := 0, false; more && !late && len(batch) < mostQueries && elements < mostElements; {
				var a arrival
				select {
				case <-q.ctx.Done():
					q.err = q.ctx.Err()
					return
				case <-due:
					late = true
				case a, more = <-arrivals:
				}
				if a.Notes.Directed > 0 {
					a.Notes.Warnings = append(a.Notes.Warnings, "its edges have a direction, which counts only in a database first loaded with --directed")
				}
				warn(path, a.Notes)
				if _, oneRecord := errors.AsType[*graphio.RecordError](a.err); oneRecord {
					q.reject(a.err)
				} else if a.err != nil {
					q.err, more = a.err, false
				} else if a.Graph != nil {
					batch, elements = append(batch, a.Record), elements+a.Graph.NumNodes()+a.Graph.NumEdges()
					if due == nil {
						due = time.After(longestWait)
					}
				}
			}
			if batch != nil && !yield(batch) {
				return
			}
		}
	}
}

type arrival struct {
	graphio.Entry
	err error
}

// readAhead reads on a goroutine of its own, at most until the command ends, so
// that a pipe that pauses does not hold back the queries that came before.
func (j *job) readAhead(path string, opts *graphio.Options) <-chan arrival {
	arrivals := make(chan arrival, 16)
	entries := j.readPath(path, opts)
	go func() {
		defer close(arrivals)
		for e, err := range entries {
			select {
			case arrivals <- arrival{e, err}:
			case <-j.ctx.Done():
				return
			}
		}
	}()
	return arrivals
}
