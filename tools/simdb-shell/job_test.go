package main

import (
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/similarity"
)

func TestDemo(t *testing.T) {
	out := succeed(t, "--demo")
	for _, want := range []string{"0 rejected", "the built-in model", "methyl salicylate", "proven to be the fewest"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
}

func TestEmbeddingsAgreeAcrossFormats(t *testing.T) {
	inScratchFolder(t)
	for _, line := range []string{"load drugs.tsv", "train --budget 1us", "export e.npy"} {
		succeed(t, "db "+line)
	}
	rows, err := csv.NewReader(strings.NewReader(succeed(t, "db export - --as csv"))).ReadAll()
	must(t, err)
	npy, err := os.ReadFile("e.npy")
	must(t, err)
	values := npy[10+binary.LittleEndian.Uint16(npy[8:]):]
	if want := 4 * (len(rows) - 1) * (len(rows[0]) - 1); len(values) != want || want == 0 {
		t.Fatalf("%d bytes of values, want %d", len(values), want)
	}
	for _, row := range rows[1:] {
		for _, text := range row[1:] {
			x, err := strconv.ParseFloat(text, 32)
			if got := math.Float32frombits(binary.LittleEndian.Uint32(values)); err != nil || got != float32(x) {
				t.Fatalf("%s has %s in one file and %g in the other", row[0], text, got)
			}
			values = values[4:]
		}
	}
}

// The main job on AIDS700nef, a command at a time, judged from the printed hits.
func TestAIDS700nef(t *testing.T) {
	t.Chdir(corpus.Unpacked(t, "data/ged/aids700nef.tar.gz"))
	succeed(t, "db load train --node-label type --edge-label none")
	if _, _, status := invoke(t, "db label --file ged.csv", ""); status != exitRejected {
		t.Fatalf("exit status %d; the rows of the test graphs should be rejected", status)
	}
	const bar = 0.88
	// A few seconds reach the bar. On a machine too busy for that, the whole schedule decides.
	if succeed(t, "db train --budget 10s"); spearmanOfHits(t) >= bar {
		return
	}
	succeed(t, "db train")
	if rho := spearmanOfHits(t); rho < bar {
		t.Errorf("ρ = %.3f, want at least %v", rho, bar)
	}
}

// spearmanOfHits compares the student's ranking for each test graph with the true one.
func spearmanOfHits(t *testing.T) float64 {
	nodes, distances := make(map[string]int), make(map[[2]string]float64)
	for _, dir := range []string{"train", "test"} {
		for e, err := range graphio.Read(t.Context(), dir, nil) {
			must(t, err)
			nodes[e.ID] = e.Graph.NumNodes()
		}
	}
	for p, err := range graphio.ReadPairs("ged.csv") {
		must(t, err)
		distances[[2]string{p.A, p.B}] = p.Upper
	}
	place := make(map[string]int) // so that ties fall by position, and not by the order of hits
	for line := range strings.Lines(succeed(t, "--format json db list")) {
		var r struct{ ID string }
		must(t, json.Unmarshal([]byte(line), &r))
		place[r.ID] = len(place)
	}
	var rankings []similarity.Ranking
	hits := 0
	for line := range strings.Lines(succeed(t, "--format json db search --file test -k 560 --mode fast")) {
		var hit struct {
			Query, ID  string
			Rank       int
			Similarity float64
		}
		must(t, json.Unmarshal([]byte(line), &hit))
		if hits++; hit.Rank == 1 {
			rankings = append(rankings, similarity.Ranking{Predicted: make([]float64, 560), True: make([]float64, 560), Distance: make([]float64, 560)})
		}
		r, i, d := rankings[len(rankings)-1], place[hit.ID], distances[[2]string{hit.Query, hit.ID}]
		r.Predicted[i], r.Distance[i], r.True[i] = hit.Similarity, d, similarity.Score(d, nodes[hit.Query], nodes[hit.ID])
	}
	m := similarity.Evaluate(rankings)
	if t.Logf("%+v", m); hits != 140*560 {
		t.Fatalf("%d hits, want all", hits)
	}
	return m.Spearman
}

func TestRawCSVReachesExports(t *testing.T) {
	inScratchFolder(t)
	must(t, os.WriteFile("formula.smi", []byte("CCO =sum\n"), 0o644))
	succeed(t, "db load drugs.tsv formula.smi")
	succeed(t, "db train --budget 1us")
	for flag, want := range map[string]string{"": "\n'=sum", "--raw-csv": "\n=sum"} {
		succeed(t, "db export e.npy "+flag)
		ids, err := os.ReadFile("e.ids.csv")
		must(t, err)
		if !strings.Contains(string(ids), want) || !strings.Contains(succeed(t, "db export - --as csv "+flag), want) {
			t.Errorf("with %q an export lacks %q", flag, want)
		}
	}
}
