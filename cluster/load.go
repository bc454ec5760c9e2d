package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/replica"
	"example.com/simdb/internal/graph/bundle"
)

// A batch of a load ends at so many records or pairs, or so many bytes.
const batchSize, batchBytes = 4096, 2 << 20

// mostParsers limits the pieces of a load that other nodes are parsing at one time.
const mostParsers = 64

// A loader is one load. It cuts the file into pieces, which all the nodes parse (parse.go), and
// sorts the records into shards, whose replicas place, store and index them.
//
// Each shard has one batch on its way while the next is filled. So records with one id keep their
// order, and the slowest shard sets the pace of the reading.
type loader struct {
	*Node
	simdb.LoadOptions
	send   sender
	report simdb.LoadReport

	fixed   *graphio.Options // the schema, from the first record on
	check   func(graph.Record) error
	lanes   []lane                    // by shard
	seen    map[xxh3.Uint128]struct{} // the ids so far, if records may be replaced
	aliases map[string]string         // a pair follows the last record that had its id
	pairs   []graphio.Entry
}

type lane struct {
	records []replica.Packed
	bytes   int
	stored  int

	sent    []replica.Packed
	receipt *replica.Receipt
	done    chan error // nil unless a batch is on its way
}

func (n *Node) load(ctx context.Context, r simdb.LoadRequest, upload io.Reader, send sender) error {
	schema, err := n.findSchema(ctx)
	if err == nil {
		r.Options.Options, _, err = engine.Coordinator.Agree(r.Options.Options, schema, nil)
	}
	if err == nil {
		_, err = n.viewToWrite(ctx, upTo(n.shards)...)
	}
	if err != nil {
		return err
	}
	l := &loader{Node: n, LoadOptions: r.Options, send: send, lanes: make([]lane, n.shards), aliases: make(map[string]string)}
	if l.Replace {
		l.seen = make(map[xxh3.Uint128]struct{})
	}
	jobs := parallel.Workers() + min(2*len(n.peers.known()), mostParsers)
	if path, ok := bundle.Of(upload, l.Format); ok {
		err = l.run(ctx, engine.Parsing.Read(ctx, path, l.Options, jobs, l.delegate(ctx)))
	} else {
		err = l.run(ctx, engine.Parsing.ReadStream(ctx, upload, r.Name, l.Options, jobs, l.delegate(ctx)))
	}
	return sendReport(&l.report, err, send)
}

// sendReport sends that of a load, unless it failed before it read anything.
func sendReport(report *simdb.LoadReport, err error, send sender) error {
	if err != nil && report.Read == 0 {
		return err
	}
	return cmp.Or(send(simdb.Row{Load: report}), err)
}

func (l *loader) run(ctx context.Context, entries iter.Seq2[graphio.Entry, error]) error {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for shard := range l.lanes {
			_ = l.await(ctx, shard) // the error that ended the load is the one to tell
		}
	}()
	var end error // of the input
	for e, err := range entries {
		switch {
		case err == nil && e.Pair != nil:
			if l.pairs = append(l.pairs, e); len(l.pairs) == batchSize {
				err = l.flushPairs(ctx)
			}
		case err == nil:
			if err = l.flushPairs(ctx); err == nil {
				err = l.add(ctx, e)
			}
		default:
			end = err
			if bad, ok := errors.AsType[*graphio.RecordError](err); ok {
				end = l.reject(bad)
			}
			err = nil
		}
		if _, strict := errors.AsType[*graphio.RecordError](err); strict {
			end = err
		} else if err != nil {
			return err
		}
		if end != nil {
			break
		}
	}
	if err := cmp.Or(ctx.Err(), l.flushAll(ctx)); err != nil {
		return err
	}
	defer l.settle(ctx)
	return cmp.Or(l.flushPairs(ctx), end)
}

// reject counts a bad record, and returns it if it ends the load.
func (l *loader) reject(bad *graphio.RecordError) error {
	l.report.Read++
	if l.report.Rejected++; l.Strict {
		return bad
	}
	return l.send(simdb.Row{Rejected: simdb.FailureOf(bad)})
}

func (l *loader) add(ctx context.Context, e graphio.Entry) (err error) {
	if l.fixed == nil {
		if l.fixed, err = l.fixSchema(ctx, l.Options, e.Graph); err != nil {
			return err
		}
		if read, _, err := engine.Coordinator.Agree(l.Options, l.fixed, nil); err != nil {
			return err
		} else if read.Directed, read.NodeVector = l.Directed, l.NodeVector; read != l.Options {
			return fmt.Errorf("%w: another load has just fixed them; run this one again", simdb.ErrLabelOptions)
		}
		l.check = engine.Coordinator.Checker(l.fixed)
	}
	record := replica.Packed{ID: e.ID, Content: e.Source} // as it is if another node has parsed and checked it
	if e.Graph != nil {
		if err := l.check(e.Record); err != nil {
			return l.reject(&graphio.RecordError{File: e.File, Record: e.Index, Err: err})
		}
		record = replica.Pack(e.Record)
	}
	engine.Coordinator.Note(&l.report, e.Notes)
	shard := layout.ShardOf(e.ID, l.shards)
	lane := &l.lanes[shard]
	lane.records, lane.bytes = append(lane.records, record), lane.bytes+len(record.ID)+len(record.Content)
	if len(lane.records) < batchSize && lane.bytes < batchBytes {
		return nil
	}
	return l.flush(ctx, shard)
}

// flush sends the batch of a shard, once the last has been committed.
func (l *loader) flush(ctx context.Context, shard int) error {
	lane := &l.lanes[shard]
	if err := l.await(ctx, shard); err != nil || len(lane.records) == 0 {
		return err
	}
	e := &replica.Entry{Schema: l.fixed, Records: lane.records, Load: &replica.Load{Replace: l.Replace, Repeated: l.repeatedIn(lane.records)}}
	lane.sent, lane.records, lane.bytes, lane.done = lane.records, nil, 0, make(chan error)
	go func() {
		receipt, err := l.commit(ctx, shard, e)
		lane.receipt = receipt
		lane.done <- err
	}()
	return nil
}

// repeatedIn returns the ids of a batch that an earlier one had, if that matters.
func (l *loader) repeatedIn(records []replica.Packed) (ids []string) {
	if l.seen == nil {
		return nil
	}
	for _, r := range records {
		if _, ok := l.seen[xxh3.HashString128(r.ID)]; ok {
			ids = append(ids, r.ID)
		}
	}
	for _, r := range records {
		l.seen[xxh3.HashString128(r.ID)] = struct{}{}
	}
	return ids
}

// await counts the batch of a shard that is on its way, if there is one.
func (l *loader) await(ctx context.Context, shard int) error {
	lane := &l.lanes[shard]
	if lane.done == nil {
		return nil
	}
	err := <-lane.done
	if lane.done = nil; err != nil {
		return err
	}
	sum, r := &l.report, lane.receipt.Report
	sum.Read, sum.Stored, sum.Unchanged = sum.Read+r.Read, sum.Stored+r.Stored, sum.Unchanged+r.Unchanged
	sum.Renamed, sum.Completed, lane.stored = sum.Renamed+r.Renamed, sum.Completed+r.Completed, lane.stored+r.Stored
	ids := make([]string, len(lane.sent))
	for i, record := range lane.sent {
		ids[i] = record.ID
		delete(l.aliases, record.ID)
	}
	if maps.Copy(l.aliases, lane.receipt.Aliases); l.Replace {
		l.refreshCatalogue(ctx, ids)
	}
	for _, ids := range lane.receipt.Renamed {
		if err := l.send(simdb.Row{Name: ids[0], Renamed: ids[1]}); err != nil {
			return err
		}
	}
	return l.send(simdb.Row{Progress: &simdb.Progress{Stage: "load", Done: sum.Read}})
}

func (l *loader) flushAll(ctx context.Context) error {
	for _, step := range []func(context.Context, int) error{l.flush, l.await} {
		for shard := range l.lanes {
			if err := step(ctx, shard); err != nil {
				return err
			}
		}
	}
	return nil
}

// flushPairs commits those that have been read, after the records that came before them.
func (l *loader) flushPairs(ctx context.Context) error {
	if len(l.pairs) == 0 {
		return nil
	} else if err := l.flushAll(ctx); err != nil {
		return err
	}
	read, e := l.pairs, &replica.Entry{Load: &replica.Load{Strict: l.Strict}}
	l.pairs = nil
	for _, entry := range read {
		p := *entry.Pair
		p.A, p.B = cmp.Or(l.aliases[p.A], p.A), cmp.Or(l.aliases[p.B], p.B)
		e.Pairs = append(e.Pairs, p)
	}
	receipt, err := l.commitPairs(ctx, e)
	for i := 0; i < len(read) && err == nil; i++ {
		if reason, bad := receipt.Rejected[i]; bad {
			err = l.reject(&graphio.RecordError{File: read[i].File, Record: read[i].Index, Err: errors.New(reason)})
		} else {
			l.report.Pairs++
		}
	}
	return err
}

// settle has the replicas that took many records bring their indexes into shape. One that fails
// to only searches more slowly.
func (l *loader) settle(ctx context.Context) {
	const many = 256
	known := l.peers.known()
	sideBySide(l.lanes, func(shard int, lane lane) error {
		if lane.stored >= many {
			sideBySide(slices.Collect(maps.Keys(known.roll(shard))), func(_ int, node string) error {
				if !known[node].Replicas[shard].Ready || lane.receipt == nil {
					return nil
				}
				return l.callNode(ctx, known[node], call{Group: shard, Floor: lane.receipt.Sequence, Settle: true}, simdb.Request{}, nil)
			})
		}
		return nil
	})
}
