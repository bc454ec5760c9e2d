package main

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/internal/testing/overhttp"
)

// serveFolder returns the URL of a server of the database in a folder, which it may create.
func serveFolder(t *testing.T, path string) string {
	db, err := simdb.Open(path, nil)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return overhttp.Serve(t, db, nil)
}

// writeInputs makes a file of each kind that travels otherwise than a plain one.
func writeInputs(t *testing.T) {
	for name, text := range map[string]string{
		"unknown.txt": "unknown\n", "pairs.csv": "a,b,ged\naspirin,caffeine,9\naspirin,nothing,1\n", "truth.csv": "a,b,ged\n2,aspirin,20\n", "words.csv": "x,y\n1,2\n",
		"dir/1.smi": "CCO aspirin\nC1CC bad\n", "dir/more/2.smi": "CCN\n", "dir/notes.bin": "\x00\x01", "dir/README": "Not data.", "none/.hidden": "",
		"tu/S_A.txt": "1, 2\n2, 1\n", "tu/S_graph_indicator.txt": "1\n1\n2\n", "tu/other.smi": "CCCC\n",
	} {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(text), 0o644))
	}
	f, err := os.Create("all.zip")
	must(t, err)
	archive := zip.NewWriter(f)
	must(t, archive.AddFS(os.DirFS("tu")))
	must(t, cmp.Or(archive.Close(), f.Close()))
}

func TestEachCommandPrintsTheSameOnAFolderAndOnItsURL(t *testing.T) {
	inScratchFolder(t)
	writeInputs(t)
	must(t, os.WriteFile("few.smi", []byte("CCO ethanol\nOC(=O)c1ccccc1O[13CH3] ether\n"), 0o644))
	url, other := serveFolder(t, "far"), serveFolder(t, "other.far")
	succeed(t, "other.near load few.smi")
	succeed(t, other+" load few.smi")
	places := []*strings.Replacer{strings.NewReplacer("DB", "near", "COPY", "near.copy", "OTHER", "other.near"), strings.NewReplacer("DB", url, "COPY", "far.copy", "OTHER", other)}
	varying := regexp.MustCompile(`"(disk_bytes|seconds|ms)":[0-9.e+-]+|"(far|near|other)(\.copy|\.near)?"|"http://[^"]*"`)
	asked := make(map[string]bool)
	for _, step := range []struct {
		status int
		lines  []string
	}{
		{0, []string{"load drugs.tsv", "load none", "load tu/S_A.txt", "load all.zip", "load - --as smiles", "update aspirin price=7", "delete chloroethane"}},
		{3, []string{"load dir", "label --file pairs.csv"}},
		{1, []string{"load dir/1.smi --strict", "load drugs.tsv --directed", "label --file words.csv", "label --file pairs.csv --strict", "model export -", "delete unknown"}},
		{0, []string{
			"label --auto 40", "label --clear", "train --budget 1us", "model export a.model", "model import a.model", "check --rebuild", "backup COPY",
			"list --where 'weight < 200' --show use,formula", "list --sort weight --descending --limit 3", "show aspirin", "stats", "check", "eval --queries dir/more/2.smi --truth truth.csv", "eval --recall --sample 2 -k 2 --effort 1",
			"search --id aspirin --page first", "search --file drugs.tsv -k 2 --mode fast", "search --smiles Oc1ccccc1 --within 7 --mode exact",
			"search --id aspirin -k 2 --html -", "search --id aspirin -k 2 --costs chem", "patterns aspirin caffeine", "patterns --by rings --rounds 1 --where 'nodes > 5 and rings < 2'", "gram --where 'nodes < 11'",
			"match --smarts c[OH] --limit 3", "match --id aspirin --count", "diff aspirin smiles:CCO", "common aspirin caffeine",
			"dedupe --within 2 --where 'nodes < 25'", "export - --as jsonl", "export - --as sdf --where 'nodes > 2'", "export - --as csv",
			"join --within 2 --change --difference weight --where 'nodes > 5'", "cluster --within 3 --show use", "pick 3 --where 'nodes < 12'",
			"search --id aspirin -k 3 --with OTHER", "match --smiles CCO --count --with OTHER", "join OTHER -k 1 --mode exact --where 'nodes < 9'", "pick 2 --avoid OTHER",
		}},
		{1, []string{
			"show unknown", "search --id unknown", "list --where 'prize < 3'", "list --show prize", "list --sort prize", "dedupe --where 'use =< 3'", "eval --recall --ids unknown.txt",
			"match --smarts c[", "--readonly delete aspirin",
		}},
	} {
		for _, line := range step.lines {
			name, _, _ := strings.Cut(line, " ")
			asked[name] = true
			var outputs []string
			for _, place := range places {
				stdout, stderr, status := invoke(t, place.Replace("--format json DB "+line), "CCCl chloroethane\n")
				if status != step.status || stdout+stderr == "" {
					t.Errorf("%s: exit status %d, after %q", place.Replace("DB "+line), status, stderr)
				}
				outputs = append(outputs, varying.ReplaceAllString(stdout+stderr, ""))
			}
			if outputs[0] != outputs[1] {
				t.Errorf("%s prints\n%.500s\non a URL, and else\n%.500s", line, outputs[1], outputs[0])
			}
		}
	}
	if got, want := succeed(t, "far.copy export - --as jsonl"), succeed(t, "near export - --as jsonl"); got != want {
		t.Errorf("the backup of a server has %d bytes of records, want %d", len(got), len(want))
	}
	for _, command := range grammar().Children {
		if !asked[command.Name] && !slices.Contains([]string{"serve", "salvage", "set", "read", "help", "quit"}, command.Name) {
			t.Errorf("%s is not tried on a URL", command.Name)
		}
	}
}

// This is how a program runs a private server.
func TestServeEndsWithItsInput(t *testing.T) {
	inScratchFolder(t)
	t.Setenv("SIMDB_TOKEN", "s3cret")
	serve := func(flags string, use func(url string)) {
		stdin, parent := io.Pipe()
		rows, stdout := io.Pipe()
		status := make(chan int)
		go func() {
			s := run(strings.Fields("--format json db serve --listen 127.0.0.1:0 --until-eof --quiet"+flags), stdin, stdout, io.Discard)
			stdout.Close()
			status <- s
		}()
		var ready struct{ URL string }
		must(t, json.NewDecoder(rows).Decode(&ready))
		use(ready.URL)
		if parent.Close(); <-status != 0 {
			t.Error("the server has failed")
		}
	}
	serve("", func(url string) { succeed(t, url+" load drugs.tsv") })
	serve(" --readonly", func(url string) {
		if _, stderr, _ := invoke(t, url+" delete aspirin", ""); !strings.Contains(stderr, simdb.ErrReadOnly.Error()) || succeed(t, url+" show aspirin") != succeed(t, "db show aspirin") {
			t.Errorf("a write has the error %q", stderr)
		}
	})
}

func TestLabellingKeepsItsPairsAtATimeout(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	stdout, stderr, status := invoke(t, "--format json db label --auto 20000 --timeout 100ms", "")
	var labelled, stats struct{ Added, Pairs int }
	must(t, cmp.Or(json.Unmarshal([]byte(stdout), &labelled), json.Unmarshal([]byte(succeed(t, "--format json db stats")), &stats)))
	if status != 0 || !strings.HasPrefix(stderr, "incomplete") || labelled.Added != stats.Pairs {
		t.Errorf("exit status %d, after %s%s, with %d pairs stored", status, stdout, stderr, stats.Pairs)
	}
}
