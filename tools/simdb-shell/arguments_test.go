package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func parseLine(t *testing.T, line string) (c commands) {
	t.Helper()
	words, err := splitWords(line)
	must(t, err)
	_, err = parse(&c, words)
	must(t, err)
	return c
}

func TestArgumentsKeepTheirBytes(t *testing.T) {
	const odd = "é\xff\xc3\uFFFD\x85"
	search := parseLine(t, "search --id "+odd+" --where='"+odd+"' --show "+odd+`,'a\,`+odd+"' --show \""+odd+"\"").Search
	got := slices.Concat([]string{*search.ID, search.Where}, search.Show, parseLine(t, "delete "+odd+" a,"+odd).Delete.ID)
	if want := []string{odd, odd, odd, "a," + odd, odd, odd, "a," + odd}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesThatAreNotUTF8StayApart(t *testing.T) {
	inScratchFolder(t)
	if os.Rename("drugs.tsv", "\xff.tsv") != nil {
		t.Skip("this file system has only Unicode names")
	}
	succeed(t, "db\xff load \xff.tsv")
	if _, stderr, status := invoke(t, "db\xfe stats", ""); status != exitFailed || !strings.Contains(stderr, `db\xfe`) {
		t.Errorf("another name gives the status %d: %s", status, stderr)
	}

	db, err := simdb.Open("ids", nil)
	must(t, err)
	for _, id := range []string{"\xfd", "\xfe", "\xff", "\uFFFD"} {
		must(t, db.Put(t.Context(), graph.Record{ID: id, Graph: graphtest.Parse("C", "")}))
	}
	must(t, db.Close())
	succeed(t, "ids delete \xfd")
	stdout, stderr, _ := invoke(t, "--format csv ids", "\uFEFFdelete '\xfe'\nlist\n")
	if want := "id,nodes,edges,props,smiles\n\xff,1,0,{},\n\uFFFD,1,0,{},\n"; !strings.HasSuffix(stdout, want) {
		t.Errorf("got %q, want %q: %s", stdout, want, stderr)
	}
}

func TestLeadingZerosAreNotOctal(t *testing.T) {
	for text, want := range map[string]int{"010": 10, "008": 8, "0_10": 10, "10": 10, "100": 100, "1_000": 1000, "0x10": 16, "0o10": 8} {
		search := parseLine(t, "search --id a -k"+text+" --within=+"+text+" --threads "+text)
		label := parseLine(t, "label --auto "+text+" --seed "+text).Label
		got := []int{*search.Search.K, int(*search.Search.Within), search.Threads, int(*label.Auto), int(label.Seed),
			int(*parseLine(t, "list --limit "+text).List.Limit), int(parseLine(t, "dedupe --within "+text).Dedupe.Within)}
		in, _, err := parseInvocation([]string{"--threads", text, "db"})
		must(t, err)
		if got = append(got, in.Threads); slices.Min(got) != want || slices.Max(got) != want {
			t.Errorf("%s is read as %v, want %d", text, got, want)
		}
	}
	sh := newShell(nil, nil, nil)
	must(t, parseLine(t, "set threads 010").Set.Run(&job{shell: sh}))
	effort, limit := *parseLine(t, "search --id a --effort 010").Search.Effort, *parseLine(t, "list --limit 000").List.Limit
	if sh.Threads != 10 || effort != 10 || limit != 0 {
		t.Errorf("got %d threads, the effort %v and the limit %d", sh.Threads, effort, limit)
	}
}
