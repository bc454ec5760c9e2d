package remote_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"example.com/simdb"
	"example.com/simdb/internal/testing/overhttp"
)

func TestAnUnreadableFileIsRejectedAsInALocalLoad(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"b.smi": "CCN\n", "S_A.txt": "1, 2\n2, 1\n", "S_graph_indicator.txt": "1\n1\n"} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	for _, name := range []string{"a.smi", ".#b.smi"} {
		if err := os.Symlink("nowhere", filepath.Join(folder, name)); err != nil {
			t.Skip(err)
		}
	}
	load := func(s simdb.Searcher, strict bool) (story string, stored int) {
		f, err := os.Open(folder)
		must(t, err)
		defer f.Close()
		r := simdb.LoadRequest{Name: folder}
		r.Options.Strict = strict
		for row, err := range s.Do(t.Context(), simdb.Request{Load: &r, Upload: f}) {
			switch {
			case err != nil:
				story += "failed\n"
			case row.Rejected != nil:
				story += row.Rejected.Message + "\n"
			case row.Load != nil:
				story, stored = story+fmt.Sprintln(row.Load.Read, row.Load.Rejected), row.Load.Stored
			}
		}
		return story, stored
	}
	far := func() simdb.Searcher { return reach(t, overhttp.Serve(t, openMolecules(t), nil), nil) }
	want, _ := load(openMolecules(t), false)
	if got, stored := load(far(), false); got != want || stored != 2 {
		t.Errorf("%d were stored, with\n%swant\n%s", stored, got, want)
	}
	if got, _ := load(far(), true); got != "failed\n" {
		t.Errorf("a strict load has\n%s", got)
	}
	must(t, os.Symlink("nowhere", filepath.Join(folder, "S_node_labels.txt")))
	if got, stored := load(far(), false); stored != 1 {
		t.Errorf("a set was stored without its labels:\n%s", got)
	}
}
