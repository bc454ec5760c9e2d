package tu

import (
	"io"
	"io/fs"
	"strings"
	"testing"

	"example.com/simdb/graph/graphio/internal/format"
)

func FuzzTU(f *testing.F) {
	f.Add("1, 2\n2, 1\n3, 3\n", "1\n1\n2\n", "a\nb\nc\n", "x\nx\ny\n")
	f.Add("", "999999\n", "", "")
	f.Fuzz(func(t *testing.T, edges, owners, nodeLabels, edgeLabels string) {
		files := map[string]string{"S_A.txt": edges, "S_graph_indicator.txt": owners, "S_node_labels.txt": nodeLabels, "S_edge_labels.txt": edgeLabels}
		open := func(path string) (io.Reader, error) {
			if files[path] == "" && path != "S_A.txt" {
				return nil, fs.ErrNotExist
			}
			return strings.NewReader(files[path]), nil
		}
		nodes := 0
		for job := range Read("S", open, format.Options{}) {
			for _, r := range job() {
				if r.Err != nil {
					return
				}
				nodes += r.Graph.NumNodes()
			}
		}
		if want := len(strings.Fields(owners)); nodes != want {
			t.Errorf("got %d nodes, want %d", nodes, want)
		}
	})
}
