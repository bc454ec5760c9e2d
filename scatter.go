package simdb

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
)

// answers are those of several Searchers that work side by side, each a little
// ahead of its reader.
type answers struct {
	parts []chan rowOrError
	close func() // ends the work, and waits for that
}

type rowOrError struct {
	row Row
	err error
}

// scatter sends each part its request. The end of ctx is left for the parts to
// report, since a search has its best hits so far to send first.
func scatter(ctx context.Context, parts []Searcher, requests []Request) answers {
	const ahead = 16 // rows
	ctx, cancel := context.WithCancel(ctx)
	closed := make(chan struct{})
	var wg sync.WaitGroup
	a := answers{close: func() { close(closed); cancel(); wg.Wait() }}
	for i, part := range parts {
		out := make(chan rowOrError, ahead)
		a.parts = append(a.parts, out)
		wg.Go(func() {
			defer close(out)
			for row, err := range part.Do(ctx, requests[i]) {
				select {
				case out <- rowOrError{row, err}:
				case <-closed:
					return
				}
			}
		})
	}
	return a
}

// begun returns a Searcher for each part, which gives its answer whatever it is asked.
func (a answers) begun() (parts []Searcher) {
	for _, rows := range a.parts {
		parts = append(parts, begunAnswer(rows))
	}
	return parts
}

type begunAnswer chan rowOrError

func (rows begunAnswer) Do(context.Context, Request) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for r := range rows {
			if !yield(r.row, r.err) {
				return
			}
		}
	}
}

// next returns the next row of a part that is wanted, if there is one.
func (a answers) next(part int, wanted func(Row) bool) (row Row, ok bool, err error) {
	for r := range a.parts[part] {
		if r.err != nil || wanted(r.row) {
			return r.row, r.err == nil, r.err
		}
	}
	return Row{}, false, nil
}

// nextOfEach returns the next wanted row of every part, each of which must have one.
func (a answers) nextOfEach(wanted func(Row) bool) ([]Row, error) {
	found := make([]Row, len(a.parts))
	for part := range found {
		row, ok, err := a.next(part, wanted)
		if err != nil {
			return nil, err
		} else if !ok {
			return nil, fmt.Errorf("the answer of database %d ended early", part+1)
		}
		found[part] = row
	}
	return found, nil
}

// finish reads the parts to their ends, and returns the first error.
func (a answers) finish() error {
	for part := range a.parts {
		if _, _, err := a.next(part, func(Row) bool { return false }); err != nil {
			return err
		}
	}
	return nil
}

// interleave yields the wanted rows of parts that are each in the order of some key, in that
// order, with their part in Parts. A tie goes to the earlier part.
func interleave[Key any](a answers, wanted func(Row) bool, keyOf func(Row) Key, compare func(Key, Key) int) iter.Seq2[Row, error] {
	type head struct {
		Row
		key Key
	}
	return streamed(func(send func(Row) error) error {
		var heads []head // in order
		draw := func(part int) error {
			row, ok, err := a.next(part, wanted)
			if ok {
				row.Parts = []int{part}
				h := head{row, keyOf(row)}
				at, _ := slices.BinarySearchFunc(heads, h, func(x, y head) int { return cmp.Or(compare(x.key, y.key), x.Parts[0]-y.Parts[0]) })
				heads = slices.Insert(heads, at, h)
			}
			return err
		}
		for part := range a.parts {
			if err := draw(part); err != nil {
				return err
			}
		}
		for len(heads) > 0 {
			least, part := heads[0].Row, heads[0].Parts[0]
			heads = slices.Delete(heads, 0, 1)
			if err := send(least); err != nil {
				return err
			}
			if err := draw(part); err != nil {
				return err
			}
		}
		return nil
	})
}
