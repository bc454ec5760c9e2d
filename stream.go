package simdb

import (
	"context"
	"errors"
	"iter"
	"slices"
)

// A sender takes the rows of an answer. Its error says that no more are wanted.
type sender func(Row) error

var errLoopLeft = errors.New("the rest of the answer is not wanted")

// rows makes a sequence of what answer sends for a valid request.
func rows(r Request, answer func(sender) error) iter.Seq2[Row, error] {
	return streamed(func(send func(Row) error) error {
		if err := r.validate(); err != nil {
			return err
		}
		return answer(send)
	})
}

// streamed makes a sequence of what produce sends, and then of its error.
func streamed[Item any](produce func(send func(Item) error) error) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		left := false
		err := produce(func(item Item) error {
			if left = left || !yield(item, nil); left {
				return errLoopLeft
			}
			return nil
		})
		if err != nil && !left {
			var none Item
			yield(none, err)
		}
	}
}

// Write sends p as rows, each small enough for any transport.
func (send sender) Write(p []byte) (n int, _ error) {
	for piece := range slices.Chunk(p, 256<<10) {
		if err := send(Row{Bytes: slices.Clone(piece)}); err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

// progress is the callback of a call whose Progress is to come as rows.
func (send sender) progress(p Progress) { _ = send(Row{Progress: &p}) }

// unless sends a row, or returns the error of the call that was to fill it.
func (send sender) unless(err error, row Row) error {
	if err != nil {
		return err
	}
	return send(row)
}

// forEach calls do with each item, up to the first error of either.
func forEach[Item any](items iter.Seq2[Item, error], do func(Item) error) error {
	for item, err := range items {
		if err == nil {
			err = do(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// skipped is the row of an id that has no answer.
func skipped(id string, reason error) Row { return Row{Name: id, Skipped: FailureOf(reason)} }

// only returns a field of the first row of an answer that has it. A skipped id is an error.
func only[T any](ctx context.Context, s Searcher, r Request, field func(Row) *T) (*T, error) {
	for row, err := range s.Do(ctx, r) {
		if row.Skipped != nil {
			return nil, row.Skipped
		} else if value := field(row); err != nil || value != nil {
			return value, err
		}
	}
	return nil, errors.New("the answer of the database ended early")
}
