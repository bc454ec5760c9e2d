// Package replica keeps a database in step with the log of its group.
//
// The replica's head is committed in one batch with the write of each entry, and with the entry's
// receipt. So after a crash, or in a backup, the head tells exactly where to go on, and an entry
// that is in the log twice is known by its receipt and changes nothing.
package replica

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/journal"
)

// Mark 0 is the head. The receipts are a ring after it, which has those of at least the last so many
// sequence numbers. An entry that is older when its turn comes is refused, since it might be a repeat.
const receipts = 1 << 14

func slotOf(sequence uint64) uint64 { return 1 + sequence%receipts }

type storedHead struct {
	Head
	Last journal.ID // the entry at its position
}

// A Replica is safe for concurrent use. Only Follow may write to its database.
type Replica struct {
	DB *simdb.DB

	mu       sync.Mutex
	state    State
	last     journal.ID
	advanced chan struct{} // is closed and replaced when the state changes
	wanted   uint64        // the log is known to have come so far
	wake     chan struct{}
	closed   bool

	slots   map[journal.ID]uint64 // of the receipts
	entries map[uint64]journal.ID // by slot

	// These belong to Follow.
	fail          context.CancelCauseFunc
	stopEmbedding func()
}

// Open opens the database at a path, and makes one if there is none.
func Open(ctx context.Context, path string, options *simdb.Options) (*Replica, error) {
	db, err := simdb.Open(path, options)
	if err != nil {
		return nil, err
	}
	r := &Replica{DB: db, advanced: make(chan struct{}), wake: make(chan struct{}, 1), slots: make(map[journal.ID]uint64), entries: make(map[uint64]journal.ID)}
	var head storedHead
	err = errors.Join(
		engine.Replica.Marks(ctx, db, 0, 1, func(mark []byte) error {
			stored, err := Decode[storedHead](mark)
			if err == nil {
				head = *stored
			}
			return err
		}),
		engine.Replica.Marks(ctx, db, 1, 1+receipts, func(mark []byte) error {
			receipt, err := Decode[Receipt](mark)
			if err == nil {
				r.remember(receipt)
			}
			return err
		}),
		r.publish(ctx, head, nil))
	if err == nil && head.Position == 0 && r.state.Graphs > 0 {
		err = fmt.Errorf("%s is a database, but no replica: move it away, and bring it in with simdb-node import", path)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close cancels the calls on the database, and closes it. What was applied is on disk already.
func (r *Replica) Close() {
	r.change(func() { r.closed, r.state.Ready = true, false })
	now, cancel := context.WithCancel(context.Background())
	cancel()
	_ = r.DB.Shutdown(now) // a failure of the disk has ended Follow with the same error
}

func (r *Replica) change(body func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	body()
	close(r.advanced)
	r.advanced = make(chan struct{})
}

// State returns the present one.
func (r *Replica) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

// Want tells the replica that its log has reached a position.
func (r *Replica) Want(position uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if position > max(r.wanted, r.state.Position) {
		r.wanted = position
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
}

// Await returns once the replica has applied its log up to a position that the log has reached.
func (r *Replica) Await(ctx context.Context, position uint64) error {
	for r.Want(position); ; {
		r.mu.Lock()
		state, closed, advanced := r.state, r.closed, r.advanced
		r.mu.Unlock()
		switch {
		case closed:
			return simdb.ErrClosed
		case state.Diverged:
			return ErrDiverged
		case state.Position >= position:
			return nil
		}
		select {
		case <-advanced:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Receipt returns that of an entry which the replica has applied.
func (r *Replica) Receipt(ctx context.Context, id journal.ID) (receipt *Receipt, err error) {
	r.mu.Lock()
	slot := r.slots[id]
	r.mu.Unlock()
	if slot != 0 {
		err = engine.Replica.Marks(ctx, r.DB, slot, slot+1, func(mark []byte) error {
			receipt, err = Decode[Receipt](mark)
			return err
		})
	}
	if err == nil && (receipt == nil || receipt.Entry != id) {
		err = errors.New("it has no receipt of the write")
	}
	return receipt, err
}

func (r *Replica) remember(receipt *Receipt) {
	slot := slotOf(receipt.Sequence)
	delete(r.slots, r.entries[slot])
	r.slots[receipt.Entry], r.entries[slot] = slot, receipt.Entry
}

// publish makes a head known, once it is committed with a receipt, which may be nil.
func (r *Replica) publish(ctx context.Context, head storedHead, receipt *Receipt) error {
	stats, err := r.DB.Stats(context.WithoutCancel(ctx))
	r.change(func() {
		if r.state.Head, r.last = head.Head, head.Last; err == nil {
			r.state.Graphs = stats.Graphs
		}
		if receipt != nil {
			r.remember(receipt)
		}
	})
	return err
}

// Rehearse returns the error with which an entry would be refused now, if it is a plain write.
func (r *Replica) Rehearse(ctx context.Context, e *Entry) error {
	request, err := e.request()
	if err != nil {
		return err
	}
	return engine.Replica.Write(ctx, r.DB, e.Schema, request, nil)
}

// IsLocal reports whether an error is of one replica, and so not one that all would give.
func IsLocal(err error) bool {
	for _, local := range []error{simdb.ErrIO, simdb.ErrCorrupt, simdb.ErrClosed, simdb.ErrNewerFormat, context.Canceled} {
		if errors.Is(err, local) {
			return true
		}
	}
	return false
}

var errStale = fmt.Errorf("%w: the write took too long to reach its log, and may or may not have been made", simdb.ErrUnavailable)

// apply commits an entry, or its refusal. It fails only with an error that IsLocal.
func (r *Replica) apply(ctx context.Context, sequence uint64, id journal.ID, data []byte) error {
	before := storedHead{r.State().Head, id}
	before.Position = sequence
	skip := func(receipt *Receipt) error {
		if err := engine.Replica.Write(ctx, r.DB, nil, simdb.Request{}, marksOf(before, receipt)); err != nil {
			return err
		}
		return r.publish(ctx, before, receipt)
	}
	if len(data) == 0 || r.slots[id] != 0 { // a barrier, or a repeat
		return skip(nil)
	}
	e, err := Decode[Entry](data)
	if err != nil {
		return err
	}
	after, receipt := before, &Receipt{Entry: id, Sequence: sequence}
	if err = errStale; sequence <= e.After+receipts {
		err = r.write(ctx, e, &after, receipt)
	}
	if err == nil {
		return r.publish(ctx, after, receipt)
	} else if IsLocal(err) || ctx.Err() != nil {
		return err
	}
	return skip(&Receipt{Entry: id, Sequence: sequence, Refusal: simdb.FailureOf(err)})
}

func marksOf(head storedHead, receipt *Receipt) engine.Marks {
	marks := engine.Marks{0: Encode(&head)}
	if receipt != nil {
		receipt.Config = head.Config
		marks[slotOf(receipt.Sequence)] = Encode(receipt)
	}
	return marks
}

// write brings a head and a receipt up to date with an entry, and commits all three.
func (r *Replica) write(ctx context.Context, e *Entry, head *storedHead, receipt *Receipt) error {
	request, err := e.request()
	if err != nil {
		return err
	} else if head.Schema == nil {
		head.Schema = e.Schema
	}
	switch {
	case e.Load != nil && e.Pairs != nil:
		return engine.Replica.LoadPairs(ctx, r.DB, head.Schema, request.Put, e.Pairs, e.Load.Strict, func(stored int, rejected map[int]string) engine.Marks {
			receipt.Report, receipt.Rejected = &simdb.LoadReport{Stored: stored}, rejected
			return marksOf(*head, receipt)
		})
	case e.Load != nil && head.Schema != nil:
		o := simdb.LoadOptions{Options: *head.Schema, Replace: e.Load.Replace}
		return engine.Replica.Load(ctx, r.DB, o, request.Put, e.Load.Repeated, func(report simdb.LoadReport, renamed [][2]string, aliases map[string]string) engine.Marks {
			receipt.Report, receipt.Renamed, receipt.Aliases = &report, renamed, aliases
			return marksOf(*head, receipt)
		})
	case e.OwnPairs:
		return engine.Replica.WriteOwnPairs(ctx, r.DB, head.Schema, request, marksOf(*head, receipt))
	case e.Model != nil && head.Model.before(*e.Model):
		head.Model, err = *e.Model, r.switchModel(ctx, e)
	case e.Config != nil && e.Config.Epoch == head.Config.Epoch+1:
		head.Config = *e.Config
	case e.Audit:
		receipt.Digest, err = engine.Replica.Digest(ctx, r.DB)
	}
	if err != nil {
		return err
	}
	return engine.Replica.Write(ctx, r.DB, head.Schema, request, marksOf(*head, receipt))
}
