package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"example.com/simdb"
)

func TestTheWordsOfAVerdict(t *testing.T) {
	for want, r := range map[string]simdb.TrainReport{
		"The model helps: on 9":                 {Verdict: &simdb.Verdict{Queries: 9, Helps: true}},
		"The model was not shown to help: on 9": {Verdict: &simdb.Verdict{Queries: 9}},
		"larger --budget":                       {Unjudged: "time"},
		"too few graphs":                        {Verdict: &simdb.Verdict{Queries: 2}, Unjudged: "graphs"},
		"it learned a similarity":               {Unjudged: "similarity"},
	} {
		if got := verdictText(&r); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	for _, c := range []struct {
		wl       float64
		previous *float64
		want     string
	}{
		{0.5, nil, ""},
		{0.604, new(0.6), ""},
		{0.7, new(0.5), "--mode wl (0.70)"},
		{0.5, new(0.8), "it did with the model that was replaced (0.80)"},
		{0.7, new(0.8), "--mode wl (0.70) and than it did with the model that was replaced (0.80)"},
	} {
		r := simdb.TrainReport{Recall: &simdb.RecallReport{Rows: []simdb.RecallRow{{Recall: c.wl}, {Recall: 0.6}}}, PreviousRecall: c.previous}
		if got := strings.TrimPrefix(shortfallText(&r), "--mode fast now ranks worse, at a recall of 0.60, than "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTrainWarnsOfAModelThatLearnedNothing(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	ids, random := strings.Fields(succeed(t, "--format csv db list --show nodes")), rand.New(rand.NewPCG(1, 1))
	id := func() string { return strings.Split(ids[1+random.IntN(40)], ",")[0] }
	noise := "a,b,similarity\n"
	for range 400 {
		noise += fmt.Sprintf("%s,%s,%.3f\n", id(), id(), 0.1+random.Float64()/100)
	}
	must(t, os.WriteFile("noise.csv", []byte(noise), 0o644))
	invoke(t, "db label --file noise.csv", "") // some rows are rejected
	if _, stderr, status := invoke(t, "db train --budget 1ms", ""); status != 0 || !strings.Contains(stderr, "worse than a constant") {
		t.Errorf("exit status %d\n%s", status, stderr)
	}
}

func TestLearningWarnsOfLabelsThatNoGraphHas(t *testing.T) {
	inScratchFolder(t)
	must(t, os.WriteFile("costs.json", []byte(`{"node-insert-by-label": {"Xx": 2}}`), 0o644))
	succeed(t, "db load drugs.tsv")
	for _, command := range []string{"label --auto 20", "train --budget 1ms", "eval --recall --sample 1 --effort 0.1"} {
		if _, stderr, status := invoke(t, "db "+command+" --costs costs.json", ""); status != 0 || !strings.Contains(stderr, `no stored graph has: ["Xx"]`) {
			t.Errorf("%s: exit status %d\n%s", command, status, stderr)
		}
	}
}

func TestTheShellKnowsTheBuiltInModel(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	succeed(t, "db model builtin")
	if stats := succeed(t, "db stats"); !strings.Contains(stats, "the built-in one for molecules; refined and fast searches use it") {
		t.Errorf("the stats are\n%s", stats)
	}
	if _, stderr, _ := invoke(t, "db train --budget 1ms", ""); !strings.Contains(stderr, "replaced the built-in one") {
		t.Errorf("train says %q", stderr)
	}
	if stats := succeed(t, "--format json db stats"); !strings.Contains(stats, `"builtin":false`) {
		t.Errorf("after train the stats are %s", stats)
	}
}
