package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/cluster/replica"
)

// The graphs of a labelled pair are mostly in different shards. So the pairs are in the catalogue,
// with copies of their graphs, which makes that an ordinary database to train on.

// askCatalogue has it answer a request.
func (n *Node) askCatalogue(ctx context.Context, r simdb.Request, send sender) error {
	v, err := n.view(ctx, n.catalogue())
	if err != nil {
		return err
	}
	return v.request(ctx, n.catalogue(), r, send)
}

// recordsOf returns the graphs of some pairs, as far as they are stored.
func (n *Node) recordsOf(ctx context.Context, pairs []graph.Pair) (records []graph.Record, _ error) {
	var ids []string
	for _, p := range pairs {
		ids = append(ids, p.A, p.B)
	}
	slices.Sort(ids)
	err := n.get(ctx, slices.Compact(ids), collect(&records))
	return records, err
}

// commitPairs commits an entry with pairs, and adds their graphs to it.
func (n *Node) commitPairs(ctx context.Context, e *replica.Entry) (*replica.Receipt, error) {
	records, err := n.recordsOf(ctx, e.Pairs)
	if err != nil {
		return nil, err
	}
	return n.commitToCatalogue(ctx, e, records)
}

// commitComputed is commitPairs for those of the solver. It drops the pairs of graphs that have since been deleted.
func (n *Node) commitComputed(ctx context.Context, e *replica.Entry) error {
	records, err := n.recordsOf(ctx, e.Pairs)
	if err != nil {
		return err
	}
	stored := make(map[string]bool)
	for _, r := range records {
		stored[r.ID] = true
	}
	e.Pairs = slices.DeleteFunc(e.Pairs, func(p graph.Pair) bool { return !stored[p.A] || !stored[p.B] })
	_, err = n.commitToCatalogue(ctx, e, records)
	return err
}

// copyToCatalogue gives it the records with some ids, as far as they are stored.
func (n *Node) copyToCatalogue(ctx context.Context, ids []string) error {
	var records []graph.Record
	err := n.get(ctx, ids, collect(&records))
	if err == nil {
		_, err = n.commitToCatalogue(ctx, new(replica.Entry), records)
	}
	return err
}

func (n *Node) commitToCatalogue(ctx context.Context, e *replica.Entry, records []graph.Record) (*replica.Receipt, error) {
	if _, err := n.viewToWrite(ctx, n.catalogue()); err != nil {
		return nil, err
	}
	e.Schema, e.Records = n.schema.Load(), replica.PackAll(records)
	return n.commit(ctx, n.catalogue(), e)
}

// refreshCatalogue brings its copies of some records up to date, which drops the pairs of those that
// were deleted or have another graph. If it fails, those pairs stay, as labels of the old graphs.
func (n *Node) refreshCatalogue(ctx context.Context, ids []string) {
	if n.peers.known().roll(n.catalogue()).Furthest().Graphs == 0 {
		return
	}
	var copies []graph.Record
	err := n.askCatalogue(ctx, simdb.Request{Get: ids}, collect(&copies))
	if err == nil && copies != nil {
		e := new(replica.Entry)
		err = n.get(ctx, idsOf(copies), func(row simdb.Row) error {
			if row.Record == nil {
				e.Delete = append(e.Delete, row.Name)
			} else {
				e.Records = append(e.Records, replica.Pack(*row.Record))
			}
			return nil
		})
		if err == nil {
			_, err = n.commit(ctx, n.catalogue(), e)
		}
	}
	if err != nil {
		n.log.Warn("the pairs of graphs that were replaced or deleted may have been kept", "error", err)
	}
}

func (n *Node) clearPairs(ctx context.Context) error {
	v, err := n.viewToWrite(ctx, n.catalogue())
	if err != nil {
		return err
	}
	e := &replica.Entry{ClearPairs: true}
	err = v.request(ctx, n.catalogue(), simdb.Request{IDs: new("")}, func(row simdb.Row) error {
		e.Delete = append(e.Delete, row.Name)
		return nil
	})
	if err == nil {
		_, err = n.commit(ctx, n.catalogue(), e)
	}
	return err
}

// A pairLoader is one load of a table of pairs.
type pairLoader struct {
	loader
	name string
	rows []pairRow
}

type pairRow struct {
	graphio.PairRow
	record int
}

func (n *Node) loadPairs(ctx context.Context, r simdb.LoadPairsRequest, upload io.Reader, send sender) error {
	l := pairLoader{loader: loader{Node: n, LoadOptions: simdb.LoadOptions{Strict: r.Options.Strict}, send: send}, name: cmp.Or(r.Name, "stdin")}
	err := n.folder.inScratch(func(path string) error {
		if err := writeFile(path, upload); err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
		for row, err := range graphio.ReadPairs(path) {
			if err == nil {
				l.rows = append(l.rows, pairRow{row, l.report.Read + len(l.rows)})
			}
			if err != nil && l.Strict || len(l.rows) == batchSize {
				if err := l.commitRows(ctx); err != nil {
					return err
				}
			}
			if bad, ok := errors.AsType[*graphio.RecordError](err); ok {
				bad.File = l.name
				err = l.reject(bad)
			} else if err != nil {
				err = cmp.Or(l.commitRows(ctx), errors.New(strings.Replace(err.Error(), path, l.name, 1)))
			}
			if err != nil {
				return err
			}
		}
		return l.commitRows(ctx)
	})
	return sendReport(&l.report, err, send)
}

func (l *pairLoader) commitRows(ctx context.Context) error {
	rows, e := l.rows, &replica.Entry{Load: &replica.Load{Strict: l.Strict}}
	if l.rows = nil; len(rows) == 0 {
		return nil
	}
	for _, row := range rows {
		e.Pairs = append(e.Pairs, row.Pair)
	}
	receipt, err := l.commitPairs(ctx, e)
	if err != nil {
		return err
	}
	l.report.Stored += receipt.Report.Stored
	for i := 0; i < len(rows) && err == nil; i++ {
		if reason, bad := receipt.Rejected[i]; bad {
			err = l.reject(&graphio.RecordError{File: l.name, Record: rows[i].record, Line: rows[i].Line, Err: errors.New(reason)})
		} else {
			l.report.Read++
		}
	}
	l.report.Unchanged = l.report.Read - l.report.Stored - l.report.Rejected
	return cmp.Or(err, l.send(simdb.Row{Progress: &simdb.Progress{Stage: "load", Done: l.report.Read}}))
}
