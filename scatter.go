package simdb

import (
	"context"
	"fmt"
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
