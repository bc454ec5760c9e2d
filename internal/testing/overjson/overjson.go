// Package overjson stands in for a network between a Searcher and its caller.
package overjson

import (
	"context"
	"encoding/json"
	"iter"

	"example.com/simdb"
)

// A Searcher passes every request, row and error of another through JSON.
type Searcher struct{ Far simdb.Searcher }

// Do answers a request.
func (s Searcher) Do(ctx context.Context, request simdb.Request) iter.Seq2[simdb.Row, error] {
	type message struct {
		Row     simdb.Row
		Failure *simdb.Failure
	}
	return func(yield func(simdb.Row, error) bool) {
		sent, err := trip(request)
		if err != nil {
			yield(simdb.Row{}, err)
			return
		}
		for row, err := range s.Far.Do(ctx, sent) {
			m, err := trip(message{row, simdb.FailureOf(err)})
			if m.Failure != nil {
				err = m.Failure
			}
			if !yield(m.Row, err) || err != nil {
				return
			}
		}
	}
}

func trip[T any](value T) (arrived T, err error) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &arrived)
	}
	return arrived, err
}
