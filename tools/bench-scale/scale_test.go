package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

func TestRecallCountsOnlyProvenTies(t *testing.T) {
	var exact []job.Hit
	for i, distance := range []int{1, 2, 3, 3, 3, 3, 3, 3, 3, 3} {
		exact = append(exact, job.Hit{ID: fmt.Sprint(i), Lower: distance, Upper: distance})
	}
	for _, c := range []struct {
		name  string
		place int
		hit   job.Hit
		want  float64
	}{
		{"a listed neighbour with a loose bound", 0, job.Hit{ID: "0", Lower: 1, Upper: 5}, 1},
		{"another tie", 9, job.Hit{ID: "x", Lower: 2, Upper: 3}, 1},
		{"what may be a tie", 9, job.Hit{ID: "x", Lower: 3, Upper: 4}, 0.9},
		{"a tie in place of a nearer graph", 0, job.Hit{ID: "x", Lower: 3, Upper: 3}, 0.9},
	} {
		found := slices.Clone(exact)
		found[c.place] = c.hit
		if got := recallOf(found, exact); got != c.want {
			t.Errorf("with %s the recall is %v, want %v", c.name, got, c.want)
		}
	}
}

func TestCPUAtARecall(t *testing.T) {
	points := []point{
		{Mode: simdb.WL, Drawn: 0.6, Milliseconds: 1},
		{Mode: simdb.Refined, Drawn: 0.98, Milliseconds: 10},
		{Mode: simdb.Refined, Drawn: 0.995, Milliseconds: 40},
		{Mode: simdb.Refined, Drawn: 1, Milliseconds: 90},
		{Mode: simdb.Refined, Student: true, Drawn: 0.993, Milliseconds: 5},
	}
	for _, c := range []struct {
		student      bool
		recall, want float64
	}{{false, 0.99, 20}, {false, 0.999, 90}, {false, 0.9, 0}, {true, 0.99, 0}, {true, 0.999, 0}} {
		if got := cpuAt(points, c.student, c.recall); !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestPercentile(t *testing.T) {
	var r job.Report
	for ms := range 200 {
		r.Answers = append(r.Answers, job.Answer{CPU: time.Duration(200-ms) * time.Millisecond})
	}
	if p50, p99 := percentile(50, cpu)(r), percentile(99, cpu)(r); p50 != 100 || p99 != 198 {
		t.Errorf("got %v and %v, want 100 and 198", p50, p99)
	}
}

func TestSpeedsIn(t *testing.T) {
	got := speedsIn("goos: linux\nBenchmarkScan/large \t 10\t 5 ns/op\t8500.00 MB/s\t 0 B/op\nBenchmarkOther \t 1\t 2 ns/op\n")
	if want := []speed{{"Scan/large", 8.5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOutsideQueriesAreNeitherStoredNorTunedOn(t *testing.T) {
	corpus.Path(t, "data/molecules/molecules-1m.smi.gz")
	b := &bench{Runner: measure.Runner{Work: t.TempDir()}, queries: 9000, warmUp: 1000}
	s, err := b.outside()
	if err != nil {
		t.Fatal(err)
	}
	seen := make(map[string]bool)
	for _, q := range slices.Concat(s.queries, s.warmUp) {
		if seen[q.ID] = true; q.ID <= "M1000200" { // an id has its row's number
			t.Errorf("%s was drawn", q.ID)
		}
	}
	if len(seen) != 10_000 {
		t.Errorf("got %d different queries, want 10,000", len(seen))
	}
}

func TestJobsLoadDeleteAndSearch(t *testing.T) {
	source, db := filepath.Join(t.TempDir(), "chains.smi"), t.TempDir()
	if err := os.WriteFile(source, []byte("C c1\nCC c2\nCCC c3\nCCCC c4\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if r, err := (job.Job{DB: db, Load: source}).Run(t.Context()); err != nil || r.Stored != 4 {
		t.Fatalf("stored %d graphs, with the error %v", r.Stored, err)
	}
	queries := []job.Query{{ID: "c1"}, {SMILES: "C", Where: "id = c4"}}
	r, err := job.Job{DB: db, Delete: []string{"c2"}, Mode: simdb.Exact, Queries: queries}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(r.Answers[0].Hits, r.Answers[1].Hits), "[{c3 4 4} {c4 6 6}] [{c4 6 6}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
