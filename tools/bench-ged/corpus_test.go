package main

import (
	"encoding/csv"
	"maps"
	"os"
	"strconv"
	"testing"

	"example.com/simdb"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

func newBench(t *testing.T) *bench {
	return &bench{Runner: measure.Runner{Work: t.TempDir(), Scratch: t.TempDir()}}
}

func TestDistancesEqualThePublishedOnes(t *testing.T) {
	for s, pairs := range map[source]int{aids700: 78_400, linux: 160_000} {
		corpus.Path(t, "data/"+s.archive+".tar.gz")
		set, err := newBench(t).readSplit(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		if n := len(set.test) * len(set.train); n != pairs {
			t.Fatalf("%s has %d pairs, want %d", s.archive, n, pairs)
		}
		for _, a := range set.test {
			solver := similarity.NewSolver(a.Graph)
			for _, b := range set.train {
				want, known := set.truth[a.ID][b.ID]
				if got := solver.Distance(t.Context(), b.Graph, nil); !known || got.Lower != want || got.Upper != want {
					t.Fatalf("%s, %s to %s: got %d..%d, want %d", s.archive, a.ID, b.ID, got.Lower, got.Upper, want)
				}
			}
		}
	}
}

func TestRangeSearchFindsTheKnownNeighbours(t *testing.T) {
	queries, truth := readTable(t, "data/molecules/aids-queries.csv"), distances{}
	for _, row := range readTable(t, "data/molecules/aids-neighbours.csv") {
		truth.add(row[0], row[1], number(t, row[2]))
	}
	b := newBench(t)
	records, err := b.read(t.Context(), aidsScreen)
	if err != nil {
		t.Fatal(err)
	}
	db, err := b.store(t.Context(), records)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if len(queries) != 100 {
		t.Fatalf("got %d queries, want 100", len(queries))
	}

	for _, row := range queries {
		id, known := row[0], number(t, row[1])
		query, err := db.Get(t.Context(), id)
		if err != nil {
			t.Fatal(err)
		}
		for radius := range known + 1 {
			if radius > 7 && radius < known {
				continue
			}
			result, err := db.Search(t.Context(), query.Graph, &simdb.SearchOptions{Mode: simdb.Exact, Within: &radius, Exclude: []string{id}})
			if err != nil {
				t.Fatal(err)
			}
			got, want := map[string]int{}, maps.Clone(truth[id])
			maps.DeleteFunc(want, func(_ string, distance int) bool { return distance > radius })
			for _, hit := range result.Hits {
				if hit.Exact {
					got[hit.ID] = hit.Upper
				}
			}
			if len(got) != len(result.Hits) || !maps.Equal(got, want) {
				t.Errorf("query %s within %d: of %d hits these are proven: %v; want %v", id, radius, len(result.Hits), got, want)
			}
		}
	}
}

// readTable returns the rows of a CSV file of the corpus, without its header.
func readTable(t *testing.T, name string) [][]string {
	f, err := os.Open(corpus.Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func number(t *testing.T, text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}
