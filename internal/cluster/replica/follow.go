package replica

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/simdb/internal/cluster/journal"
)

var (
	// ErrBehind says that the log has been trimmed beyond the replica, which needs a peer's snapshot.
	ErrBehind = errors.New("the log no longer has the entries that the replica lacks")
	// ErrDiverged says that the log has lost entries, whose sequence numbers it will give out again.
	ErrDiverged = errors.New(`its log has lost entries that replicas have applied; stop all nodes, delete the logs ` +
		`and those of its replicas that stats does not call "diverged", and start them again`)

	errVerifyAgain = errors.New("the log may have lost entries")
)

// Follow applies the entries of a log in order, until ctx ends or the replica can go no further.
// The replica is ready from the moment that it passes a barrier which Follow has appended.
func (r *Replica) Follow(ctx context.Context, log *journal.Log) (err error) {
	ctx, r.fail = context.WithCancelCause(ctx)
	defer r.fail(nil)
	r.startEmbedding(ctx)
	defer func() { r.stopEmbedding() }()
	for err = errVerifyAgain; err == errVerifyAgain; {
		f := follower{Replica: r, log: log, next: r.State().Position + 1}
		err = f.run(ctx)
	}
	if err == ErrDiverged {
		r.change(func() { r.state.Ready, r.state.Diverged = false, true })
	}
	return cmp.Or(context.Cause(ctx), err)
}

// A follower reads a log in order.
type follower struct {
	*Replica
	log   *journal.Log
	watch *journal.Watch
	next  uint64        // sequence number
	early journal.Piece // was pushed after some that were missed
}

func (f *follower) run(ctx context.Context) (err error) {
	if f.watch, err = f.log.Watch(); err != nil {
		return err
	}
	defer f.watch.Stop()
	limited, cancel := context.WithTimeout(ctx, time.Minute) // so that a log that is down is told of
	barrier, err := f.log.Barrier(limited)
	if cancel(); err == nil {
		err = f.verify(ctx, barrier)
	}
	f.Want(barrier)

	var entry journal.Piece // with the data of its pieces so far
	for ; err == nil; f.next++ {
		var p journal.Piece
		if p, err = f.piece(ctx); err != nil {
			break
		}
		switch {
		case p.Index == 0:
			entry = p
		case p.Entry == entry.Entry && p.Index == entry.Index+1:
			entry.Index, entry.Data = p.Index, append(entry.Data, p.Data...)
		default: // not all its pieces are here, so no replica applies it
			entry = journal.Piece{}
		}
		if entry.Index+1 == entry.Count {
			err, entry = f.apply(ctx, p.Sequence, p.Entry, entry.Data), journal.Piece{}
		}
		if err == nil && p.Sequence == barrier {
			f.change(func() { f.state.Ready = true })
		}
	}
	return err
}

// verify returns ErrDiverged unless the replica's last entry is the log's, as far as that can be told.
func (f *follower) verify(ctx context.Context, barrier uint64) error {
	if barrier < f.next {
		return ErrDiverged
	} else if f.next == 1 {
		return nil
	}
	switch p, err := f.log.Get(ctx, f.next-1); {
	case err == nil && p.Entry != f.last:
		return ErrDiverged
	case errors.Is(err, journal.ErrNoPiece):
		return nil
	default:
		return err
	}
}

// piece returns the next. It asks for one that is known to be there and has not been pushed.
func (f *follower) piece(ctx context.Context) (journal.Piece, error) {
	const grace = 20 * time.Millisecond // since word of a piece may overtake it
	for failed := false; ; {
		f.mu.Lock()
		wanted := f.wanted
		f.mu.Unlock()
		pushed, overdue := f.watch.Pieces, (<-chan time.Time)(nil)
		switch {
		case f.watch.Interrupted():
			return journal.Piece{}, errVerifyAgain
		case f.early.Sequence == f.next:
			return f.early, nil
		case f.early.Sequence > f.next:
			pushed, overdue = nil, time.After(0)
		case wanted > f.next && len(pushed) == 0:
			overdue = time.After(0)
		case wanted >= f.next:
			overdue = time.After(grace)
		}
		if failed {
			overdue = time.After(5 * grace)
		}
		select {
		case f.early = <-pushed:
		case <-f.wake:
		case <-ctx.Done():
			return journal.Piece{}, ctx.Err()
		case <-overdue:
			p, err := f.log.Get(ctx, f.next)
			if failed = err != nil; !failed {
				f.early = p
			} else if errors.Is(err, journal.ErrNoPiece) {
				if extent, err := f.log.Extent(ctx); err == nil && extent.First > f.next {
					return p, ErrBehind
				}
			}
		}
	}
}
