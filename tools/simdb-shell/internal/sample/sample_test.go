package sample

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/wl"
)

func read(t *testing.T, text, name string, opts *graphio.Options) (records []graph.Record) {
	t.Helper()
	for e, err := range graphio.ReadStream(t.Context(), strings.NewReader(text), name, opts) {
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, e.Record)
	}
	return records
}

func TestStructuresHaveTheirFormulas(t *testing.T) {
	drugs := read(t, Drugs, "drugs.tsv", nil)
	if len(drugs) < 190 {
		t.Fatalf("there are only %d drugs", len(drugs))
	}
	for _, drug := range drugs {
		if got := formula(t, drug); got != drug.Props["formula"] {
			t.Errorf("%s has the structure of %s, but the formula %s", drug.ID, got, drug.Props["formula"])
		}
	}
}

func TestDrugsDiffer(t *testing.T) {
	names, graphs := make(map[string]bool), make(map[string]string)
	for _, drug := range read(t, Drugs, "drugs.tsv", nil) {
		if names[drug.ID] || drug.ID != strings.ToLower(drug.Props["name"]) || drug.Props["use"] == "" {
			t.Errorf("%q is repeated, is not in lower case, or has no use", drug.ID)
		}
		histogram := fmt.Sprint(wl.NewHistogram(drug.Graph))
		if other, ok := graphs[histogram]; ok {
			t.Errorf("%s and %s have the same histogram", drug.ID, other)
		}
		names[drug.ID], graphs[histogram] = true, drug.ID
	}
	if !names["aspirin"] {
		t.Error("aspirin is missing")
	}
}

var (
	valences   = map[string]int{"C": 4, "N": 3, "O": 2, "S": 2, "F": 1, "Cl": 1, "I": 1}
	bondOrders = map[string]int{"single": 1, "double": 2, "triple": 3}
	chargeLine = regexp.MustCompile(`M  CHG  1 +(\d+) +(-?\d+)`)
)

// formula fills the valences of a drug's Kekulé form, which SDF gives, with hydrogen.
func formula(t *testing.T, drug graph.Record) string {
	var sdf strings.Builder
	w, _ := graphio.NewWriter(&sdf, "sdf")
	if err := w.Write(drug); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	g := read(t, sdf.String(), "drug.sdf", &graphio.Options{AsDrawn: true})[0].Graph
	charges := make([]int, g.NumNodes())
	for _, match := range chargeLine.FindAllStringSubmatch(sdf.String(), -1) {
		atom, _ := strconv.Atoi(match[1])
		charges[atom-1], _ = strconv.Atoi(match[2])
	}
	counts := make(map[string]int)
	for v, element := range g.Labels() {
		free := valences[element] + charges[v]
		for _, bond := range g.Neighbors(v) {
			free -= bondOrders[bond]
		}
		if element == "S" && (free == -2 || free == -4) {
			free = 0
		}
		if free < 0 {
			t.Errorf("%s: atom %d has too many bonds", drug.ID, v+1)
		}
		counts[element]++
		counts["H"] += free
	}
	text := ""
	for _, element := range append([]string{"C", "H"}, slices.Sorted(maps.Keys(counts))...) {
		if n := counts[element]; n > 1 {
			text += element + strconv.Itoa(n)
		} else if n == 1 {
			text += element
		}
		delete(counts, element)
	}
	return text
}
