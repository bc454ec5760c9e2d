package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/simdb/tools/simdb-shell/internal/sample"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// demo runs the main job on the embedded sample, in a temporary database.
func (sh *shell) demo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "simdb-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	defer sh.close()
	sh.path, sh.stdin = filepath.Join(dir, "drugs.db"), strings.NewReader(sample.Drugs)

	narrator := sh.stdout
	if sh.Format != nil && *sh.Format != table.Aligned {
		narrator = sh.stderr
	}
	for _, step := range []struct{ comment, command string }{
		{"Load a sample of well-known drugs.", "load - --as tsv --id-field name"},
		{"Install the model for molecules that comes with simdb. For other graphs, train makes one.", "model builtin"},
		{"The ten drugs that are the fewest edits from aspirin.", "search --id aspirin --show formula,use"},
		{"What differs between two of them.", "diff aspirin 'salicylic acid'"},
	} {
		fmt.Fprintf(narrator, "# %s\nsimdb> %s\n", step.comment, step.command)
		if err := sh.line(ctx, step.command); err != nil {
			return err
		}
		fmt.Fprintln(narrator)
	}
	fmt.Fprintln(narrator, "# Now with your own file: simdb-shell my.db load FILE")
	return nil
}
