package cluster

import (
	"context"
	"iter"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/replica"
)

// Do answers a request for the whole cluster, as one database would. docs/cluster.md lists what
// differs. If a shard that it needs cannot serve, the error is [simdb.ErrUnavailable] and names it.
func (n *Node) Do(ctx context.Context, request simdb.Request) iter.Seq2[simdb.Row, error] {
	return searcher(func(ctx context.Context, r simdb.Request, send sender) error {
		return n.call(ctx, func(ctx context.Context) error {
			return n.answer(ctx, r, func(row simdb.Row) error {
				row.Parts = nil // shards are not the caller's to tell apart
				return send(row)
			})
		})
	}).Do(ctx, request)
}

// A searcher is a function as a [simdb.Searcher].
type searcher func(context.Context, simdb.Request, sender) error

func (answer searcher) Do(ctx context.Context, r simdb.Request) iter.Seq2[simdb.Row, error] {
	return engine.Coordinator.Rows(r, func(send sender) error { return answer(ctx, r, send) })
}

func (n *Node) answer(ctx context.Context, r simdb.Request, send sender) error {
	switch {
	case r.Put != nil:
		return n.put(ctx, r.Put)
	case r.Update != nil:
		return n.update(ctx, r.Update)
	case r.Delete != nil:
		return n.delete(ctx, r.Delete)
	case r.PutPairs != nil:
		_, err := n.commitPairs(ctx, &replica.Entry{Pairs: r.PutPairs})
		return err
	case r.ClearPairs:
		return n.clearPairs(ctx)
	case r.Load != nil:
		return n.load(ctx, *r.Load, r.Upload, send)
	case r.LoadPairs != nil:
		return n.loadPairs(ctx, *r.LoadPairs, r.Upload, send)
	case r.Label != nil:
		return n.label(ctx, *r.Label, send)
	case r.Train != nil:
		return n.train(ctx, r, send)
	case r.ImportModel:
		return n.importModel(ctx, r.Upload, send)
	case r.RemoveModel:
		return n.switchModel(ctx, nil, nil)
	case r.Retire != "":
		return n.retire(ctx, r.Retire)
	case r.Check != nil:
		return n.check(ctx, r, send)
	case r.Stats:
		return n.stats(ctx, send)
	case r.Backup:
		return n.backup(ctx, send)
	case r.ReadOptions:
		schema, err := n.findSchema(ctx)
		if err != nil {
			return err
		}
		return sendSchema(schema, send)
	case r.Get != nil:
		return n.get(ctx, r.Get, send)
	case r.Diff != nil, r.Common != nil:
		return relay(ctx, simdb.Merge(n), r, send)
	case r.Recall != nil:
		return n.recall(ctx, *r.Recall, send)
	case r.Eval != nil && len(r.Eval.Truth) > 0:
		return n.evalTruth(ctx, r, send)
	case r.Pairs, r.Eval != nil, r.Embed != nil, r.ExportModel:
		return n.askCatalogue(ctx, r, send)
	}
	v, err := n.viewShards(ctx, r.Search != nil && r.Search.Options.Partial || r.Match != nil && r.Match.Options.Partial)
	if err != nil {
		return err
	}
	return v.read(ctx, r, send)
}

// findSchema returns that of the cluster, or nil if it has never been sent a record.
func (n *Node) findSchema(ctx context.Context) (*graphio.Options, error) {
	if n.schema.Load() == nil {
		n.takeCensus(ctx) // since any replica that has one tells it
	}
	if n.schema.Load() == nil {
		if _, err := n.view(ctx, n.catalogue()); err != nil && n.schema.Load() == nil {
			return nil, err
		}
	}
	return n.schema.Load(), nil
}

func sendSchema(schema *graphio.Options, send sender) error {
	row := simdb.Row{ReadOptions: new(graphio.Options)}
	if schema != nil {
		*row.ReadOptions = *schema
	}
	return send(row)
}
