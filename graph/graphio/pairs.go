package graphio

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/pairs"
	"example.com/simdb/graph/graphio/internal/table"
)

// A PairRow is a labelled pair and where it was read.
type PairRow struct {
	graph.Pair
	File string
	Line int // from 1
}

// ReadPairs yields the rows of a table with the columns "a,b,ged",
// "a,b,ged,lower" or "a,b,similarity", as a spreadsheet saves it, plain or
// compressed. Each pair is valid; a bad row is a [*RecordError].
func ReadPairs(path string) iter.Seq2[PairRow, error] {
	return func(yield func(PairRow, error) bool) {
		err := withText(path, func(in io.Reader) error {
			r, err := pairs.NewReader(in)
			if err != nil {
				return err
			}
			for record := 0; ; record++ {
				p, err := r.Next()
				if bad, ok := errors.AsType[pairs.RowError](err); ok {
					p, err = graph.Pair{}, &RecordError{File: path, Record: record, Line: r.Line(), Err: bad.Unwrap()}
				} else if err != nil {
					return err
				}
				if !yield(PairRow{Pair: p, File: path, Line: r.Line()}, err) {
					return nil
				}
			}
		})
		if err != nil {
			yield(PairRow{}, err)
		}
	}
}

// ReadIDs returns the ids in a file that has one on each line, or in the first
// column of a table. A header such as "id" or "query" is left out.
func ReadIDs(path string) (ids []string, err error) {
	err = withText(path, func(in io.Reader) error {
		ids, err = table.IDs(in)
		return err
	})
	return ids, err
}

// withText calls use on the text of a file, and names the file in any error.
func withText(path string, use func(io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	in, err := openText(f)
	if err == nil {
		err = use(in)
	}
	if err != nil && err != io.EOF {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
