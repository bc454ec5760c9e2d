package layout_test

import (
	"io"
	"iter"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/layout"
)

func init() {
	layout.ReadSMILES = func(t testing.TB, r io.Reader) iter.Seq[*graph.Graph] {
		return func(yield func(*graph.Graph) bool) {
			for entry, err := range graphio.ReadStream(t.Context(), r, "molecules.smi", nil) {
				if err == nil && !yield(entry.Graph) { // a few real rows are no molecules
					return
				}
			}
		}
	}
}
