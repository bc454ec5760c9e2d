package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/replica"
)

func (n *Node) importModel(ctx context.Context, upload io.Reader, send sender) error {
	const largestFile = 256 << 20
	file, err := io.ReadAll(io.LimitReader(upload, largestFile))
	if err != nil {
		return fmt.Errorf("read the model: %w", err)
	} else if err := n.switchModel(ctx, file, nil); err != nil {
		return err
	}
	return n.awaitEmbeddings(ctx, send)
}

// switchModel sends the file of a model through every log, or nil to remove it. If two switches
// meet, one stands in all groups.
func (n *Node) switchModel(ctx context.Context, file []byte, heldOut []string) error {
	groups := upTo(len(n.logs))
	v, err := n.viewToWrite(ctx, groups...)
	if err != nil {
		return err
	}
	var next replica.Model
	for _, group := range groups {
		if m := v.state(group).Model; m.Epoch >= next.Epoch {
			next = replica.Model{Epoch: m.Epoch + 1, Generation: m.Generation + 1, Digest: xxh3.Hash(file)}
		}
	}
	if file == nil {
		next.Generation = 0
	} else if err := engine.Coordinator.CheckModel(file, n.schema.Load()); err != nil {
		return err
	}
	return cmp.Or(sideBySide(groups, func(_, group int) error {
		e := &replica.Entry{Model: &next, ModelFile: file}
		if group == n.catalogue() {
			e.HeldOut = heldOut
		}
		_, err := n.commit(ctx, group, e)
		return err
	})...)
}

// awaitEmbeddings returns once the replicas that serve have embedded their graphs, after a switch.
// They go on with that also if ctx ends.
func (n *Node) awaitEmbeddings(ctx context.Context, send sender) error {
	for {
		c, p := n.takeCensus(ctx), &simdb.Progress{Stage: "embed"}
		waiting := false
		for group := range n.logs {
			roll := c.roll(group)
			for _, node := range readyIn(roll) {
				if s := roll[node]; s.Embedding || s.Model != roll.Furthest().Model {
					waiting = true
				} else {
					p.Done += s.Graphs
				}
				p.Total += roll[node].Graphs
			}
		}
		if !waiting {
			return ctx.Err()
		} else if err := send(simdb.Row{Progress: p}); err != nil {
			return err
		} else if !sleep(ctx, pollAgain) {
			return ctx.Err()
		}
	}
}

// modelFile returns that of the live model.
func (n *Node) modelFile(ctx context.Context) (file []byte, _ error) {
	err := n.askCatalogue(ctx, simdb.Request{ExportModel: true}, func(row simdb.Row) error {
		file = append(file, row.Bytes...)
		return nil
	})
	return file, err
}

// evalTruth judges the model in a temporary database, of the graphs that the truth names.
func (n *Node) evalTruth(ctx context.Context, r simdb.Request, send sender) error {
	file, err := n.modelFile(ctx)
	if err != nil {
		return err
	}
	records, err := n.recordsOf(ctx, r.Eval.Truth)
	if err != nil {
		return err
	}
	return n.inScratchDatabase(func(db *simdb.DB) error {
		if err := engine.Replica.Write(ctx, db, n.schema.Load(), simdb.Request{Put: records}, engine.Marks{}); err != nil {
			return err
		} else if err := db.ImportModel(ctx, bytes.NewReader(file), nil); err != nil {
			return err
		}
		return relay(ctx, db, r, send)
	})
}
