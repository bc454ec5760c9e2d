package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSalvage(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("two.smi", []byte("CCO ethanol\nCO methanol\n"), 0o644))
	succeed(t, "db load two.smi")
	empty := func(pattern string) {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			must(t, os.Truncate(name, 0))
		}
	}

	empty("db/MANIFEST-*")
	if _, stderr, status := invoke(t, "db check", ""); status != exitFailed || !strings.Contains(stderr, "salvage") {
		t.Errorf("check gave %d, %q", status, stderr)
	}
	if got := succeed(t, "db salvage whole"); got != "Saved 2 graphs and 0 pairs to whole. Nothing was lost.\n" {
		t.Errorf("got %q", got)
	}
	succeed(t, "whole check")

	empty("db/*.sst")
	stdout, _, status := invoke(t, "db salvage part --format json", "")
	if status != exitRejected || !strings.Contains(stdout, `"complete":false,"graphs":0,"pairs":0,"model":false,"lost_graphs":2,`) {
		t.Errorf("got %d, %s", status, stdout)
	}
}
