package main

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
)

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
