package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/replica"
	"example.com/simdb/internal/remote/wire"
)

// A call is what a coordinator asks of a replica. The answer is rows, as a [rowWriter] has them.
type call struct {
	Group   int
	Floor   uint64 // the position that the replica must first reach
	Request []byte // as package wire has it
	Task    bool   // the node is not idle while it answers

	// At most one of these is set. Without any, the replica's database answers the request,
	// but for a Label, whose pairs are sent and not stored.
	Receipt  *journal.ID    // asks for that of an entry, in the Bytes of a row
	Rehearse *replica.Entry // asks for the error with which it would be refused
	Parse    *parseTask     // asks for its results, likewise, and needs no replica
	Settle   bool           // the indexes, after a load
	Lead     *lead          // of a Search for one graph
	Round    *round         // of the same, for its leader
	Keys     *keyRange      // of a Dedupe
	Against  *partner       // of a Join

	quick bool // it should take a moment, and is hedged if it does not
	light bool // it costs about as much as the bus would add
}

func (c *call) encode(r simdb.Request) (_ []byte, err error) {
	c.Request, err = wire.AppendRequest(nil, &wire.Request{Request: r})
	return replica.Encode(c), err
}

// answerCall is the other end of [Node.dial].
func (n *Node) answerCall(ctx context.Context, message []byte, answer io.Writer) {
	rows := rowWriter{answer: answer}
	last := wire.Row{End: true}
	err := n.call(ctx, func(ctx context.Context) error {
		return n.serve(ctx, message, func(row simdb.Row) error {
			if row.Progress != nil {
				return ctx.Err()
			}
			return rows.write(wire.Row{Row: row})
		})
	})
	if err != nil {
		last = wire.Row{Error: &wire.Error{Failure: *simdb.FailureOf(err)}}
	}
	_ = rows.write(last) // without it, the caller knows that the answer broke off
}

func (n *Node) serve(ctx context.Context, message []byte, send sender) error {
	c, err := replica.Decode[call](message)
	if err != nil {
		return err
	} else if c.Parse != nil {
		return send(simdb.Row{Bytes: replica.Encode(c.Parse.run())})
	}
	r, err := wire.DecodeRequest(c.Request, func(*wire.Input, graph.Record) ([]graph.Record, error) { return nil, errors.ErrUnsupported })
	if err != nil {
		return err
	}
	local, err := n.reach(ctx, c)
	if err != nil {
		return err
	}
	if _, effect := r.Kind(); effect != "" && r.Check == nil && r.Label == nil {
		return errors.New("a replica takes writes only from its log")
	}
	if c.Task {
		return n.worker.Run(func() error { return n.dispatch(ctx, local, c, r.Request, send) })
	}
	return n.dispatch(ctx, local, c, r.Request, send)
}

func (n *Node) dispatch(ctx context.Context, local *replica.Replica, c *call, r simdb.Request, send sender) error {
	switch {
	case c.Receipt != nil:
		receipt, err := local.Receipt(ctx, *c.Receipt)
		if err != nil {
			return err
		}
		return send(simdb.Row{Bytes: replica.Encode(receipt)})
	case c.Rehearse != nil:
		return local.Rehearse(ctx, c.Rehearse)
	case c.Settle:
		return engine.Replica.Settle(ctx, local.DB)
	case c.Lead != nil && r.Search != nil && len(r.Search.Queries) == 1:
		return n.lead(ctx, local, c.Lead, r.Search, send)
	case c.Round != nil && r.Search != nil && len(r.Search.Queries) == 1:
		return n.answerRound(ctx, local, c.Round, r.Search, send)
	case c.Keys != nil && r.Dedupe != nil:
		return c.Keys.send(ctx, local.DB, *r.Dedupe, send)
	case c.Against != nil && r.Join != nil:
		return n.joinAgainst(ctx, local.DB, *c.Against, *r.Join, send)
	case r.Label != nil:
		return labelSample(ctx, local.DB, *r.Label, send)
	}
	return relay(ctx, local.DB, r, send)
}

// reach returns the replica for a call, once it is at the floor. Only a write waits long for that.
func (n *Node) reach(ctx context.Context, c *call) (*replica.Replica, error) {
	local := n.local(c.Group)
	if local == nil {
		return nil, fmt.Errorf("its replica is %w", simdb.ErrUnavailable)
	}
	limited := ctx
	if c.Receipt == nil && !c.Settle {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, n.timing.read)
		defer cancel()
	}
	if err := local.Await(limited, c.Floor); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("its replica is behind, and so %w", simdb.ErrUnavailable))
	}
	return local, nil
}

// relay sends the rows with which s answers r.
func relay(ctx context.Context, s simdb.Searcher, r simdb.Request, send sender) error {
	for row, err := range s.Do(ctx, r) {
		if err == nil {
			err = send(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
