package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALargeOldDatabaseIsHintedAtUntilItIsUpgraded(t *testing.T) {
	frozen, err := filepath.Abs("../../internal/testing/promise/testdata/format-1/db")
	must(t, err)
	inScratchFolder(t)
	must(t, os.CopyFS("old.db", os.DirFS(frozen)))
	expect := func(line string, want bool) {
		t.Helper()
		_, stderr, status := invoke(t, line, "")
		if status != 0 || strings.Contains(stderr, "`check --rebuild`, or any write, upgrades it") != want {
			t.Errorf("%s: exit status %d, and %q; want a hint: %v", line, status, stderr, want)
		}
	}
	expect("old.db search --smiles CCO", false)
	defer func(usual int) { slowUnlessUpgraded = usual }(slowUnlessUpgraded)
	slowUnlessUpgraded = 1
	expect("old.db search --smiles CCO", true)
	expect("old.db check --rebuild", false)
	expect("old.db search --smiles CCO", false)
}
