package table

import (
	"io"
	"slices"
)

var idKeys = []string{"id", "ids", "query", "name"}

// IDs returns the first column of a table or a list.
func IDs(in io.Reader) (ids []string, err error) {
	r := NewReader(in)
	if r.Find(func(cells []string) bool { return slices.Contains(idKeys, Key(cells[0])) }) {
		r.Next(nil)
	}
	for {
		cells, err := r.Next(nil)
		if err == io.EOF {
			return ids, nil
		} else if err != nil {
			return nil, err
		}
		ids = append(ids, cells[0])
	}
}
