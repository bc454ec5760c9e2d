package main

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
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

func TestAdviceForThoseWhoWantAServer(t *testing.T) {
	inScratchFolder(t)
	refused := func(line, words string) {
		t.Helper()
		var stderr strings.Builder
		if run(strings.Fields(line), strings.NewReader(""), io.Discard, &stderr) == 0 || !strings.Contains(stderr.String(), words) {
			t.Errorf("%s says %q", line, &stderr)
		}
	}
	for _, address := range []string{"127.0.0.1:1", "[::1]:1", "localhost:1/"} {
		refused(address+" load drugs.tsv", "did you mean http://"+address)
	}
	db, err := simdb.Open("localhost:2", nil)
	must(t, err)
	refused("localhost:2 stats", "use its URL")
	must(t, db.Close())
	succeed(t, "localhost:2 stats")
}

func TestManyClassesAreAddedUp(t *testing.T) {
	v := contrastView{ContrastReport: simdb.ContrastReport{Classes: strings.Fields("a b c d e"), Sizes: []int{10, 11, 12, 13, 14}}}
	v.Patterns = []simdb.ContrastPattern{{Class: 1, Support: []int{1, 9, 0, 0, 1}}}
	if got := v.gallery().Exhibits[0].Notes[1]; !strings.HasSuffix(got, ": b: 9/11, others: 2/49") {
		t.Errorf("the caption is %q", got)
	}
}
