package remote

import (
	"context"
	"errors"
	"io"
	"iter"
	"path"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
)

// unreadable lists the files of an uploaded folder that its client could not open.
type unreadable []*graphio.RecordError

// add takes a part that holds the reason. A hidden file is passed over, as it is in a load.
func (u *unreadable) add(name string, part io.Reader) error {
	const longest = 256
	reason, err := io.ReadAll(io.LimitReader(part, longest))
	if !strings.HasPrefix(path.Base(name), ".") {
		*u = append(*u, &graphio.RecordError{File: name, Err: errors.New(string(reason))})
	}
	return err
}

// rejecting is a Searcher whose load first rejects those files. They fail any other request, and a strict load.
type rejecting struct {
	simdb.Searcher
	files unreadable
}

func (s rejecting) Do(ctx context.Context, r simdb.Request) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) {
		if r.Load == nil || r.Load.Options.Strict {
			yield(simdb.Row{}, s.files[0])
			return
		}
		for _, file := range s.files {
			named := graphio.RecordError{File: path.Join(r.Load.Name, file.File), Err: file.Err}
			if !yield(simdb.Row{Rejected: simdb.FailureOf(&named)}, nil) {
				return
			}
		}
		for row, err := range s.Searcher.Do(ctx, r) {
			if row.Load != nil {
				row.Load.Read += len(s.files)
				row.Load.Rejected += len(s.files)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}
