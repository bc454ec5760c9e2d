package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/internal/testing/overjson"
)

// The second shell's own database is empty, so all that it prints has come
// through a Searcher, and through JSON.
func TestCommandsThatReadNeedOnlyASearcher(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	succeed(t, "db train --budget 1us")
	must(t, os.WriteFile("unknown.txt", []byte("unknown\n"), 0o644))
	empty, err := simdb.Open("empty", nil)
	must(t, err)
	must(t, empty.Close())
	far, err := simdb.Open("db", &simdb.Options{ReadOnly: true})
	must(t, err)
	defer far.Close()

	for wantStatus, lines := range [][]string{{
		"list --where 'weight < 200' --show use,formula", "show aspirin", "stats", "check", "eval",
		"search --id aspirin --page first", "search --file drugs.tsv -k 2 --mode fast", "search --smiles Oc1ccccc1 --within 7 --mode exact",
		"search --id aspirin -k 2 --html -", "diff aspirin smiles:CCO", "patterns aspirin caffeine", "gram --where 'nodes < 11'",
		"dedupe --within 2 --where 'nodes < 25'", "export - --as jsonl", "export - --as sdf", "export - --as csv", "model export -",
		"join --within 2 --change --difference weight", "cluster --within 3 --show use", "pick 3 --where 'nodes < 12'",
	}, {
		"show unknown", "search --id unknown", "list --where 'prize < 3'", "list --show prize", "dedupe --where 'use =< 3'", "eval --recall --ids unknown.txt",
	}} {
		for _, line := range lines {
			want, wantNotes, status := invoke(t, "--format json db "+line, "")
			if status != wantStatus || want+wantNotes == "" {
				t.Errorf("%s: exit status %d, after %q", line, status, wantNotes)
			}
			var got, notes strings.Builder
			sh := newShell(nil, &got, &notes)
			sh.reach = func(*simdb.DB) simdb.Searcher { return overjson.Searcher{Far: far} }
			args, err := splitWords("--format json empty " + line)
			must(t, err)
			if sh.run(args) != status || got.String() != want || notes.String() != wantNotes {
				t.Errorf("%s prints\n%.500s%s\nthrough JSON, and else\n%.500s%s", line, &got, &notes, want, wantNotes)
			}
		}
	}
}

func TestPagesOfTheShell(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	var ids []string
	for page := "first"; page != "" && len(ids) < 300; {
		hits := succeed(t, "--format json db search --id aspirin -k 30 --effort 0.1 --page "+page)
		for line := range strings.Lines(hits) {
			var hit struct {
				ID, Next string
				Rank     int
			}
			must(t, json.Unmarshal([]byte(line), &hit))
			if slices.Contains(ids, hit.ID) || hit.Rank != len(ids)+1 {
				t.Fatalf("%s comes after %v", line, ids)
			}
			ids, page = append(ids, hit.ID), hit.Next
		}
	}
	if stored := strings.Count(succeed(t, "--format json db list"), "\n"); len(ids) != stored-1 {
		t.Errorf("the pages have %d hits, of %d graphs", len(ids), stored)
	}
}

func TestQueriesAreAnsweredWhileTheirPipeIsOpen(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	stdin, queries := io.Pipe()
	hits, stdout := io.Pipe()
	status := make(chan int)
	go func() {
		s := run(strings.Fields("--format json db search --file - --as jsonl -k 1"), stdin, stdout, io.Discard)
		stdout.Close()
		status <- s
	}()
	// Long enough for the reader to settle on an encoding and a format.
	go io.WriteString(queries, strings.Repeat(`{"id":"q","nodes":["C"],"props":{"note":"`+strings.Repeat("x", 1<<16)+`"}}`+"\n", 20))
	lines := bufio.NewScanner(hits)
	if !lines.Scan() || !strings.HasPrefix(lines.Text(), `{"query":"q"`) {
		t.Errorf("got %q", lines.Text())
	}
	queries.Close()
	_, _ = io.Copy(io.Discard, hits)
	<-status
}
