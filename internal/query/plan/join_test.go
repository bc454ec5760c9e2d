package plan

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/internal/testing/graphtest"
)

// randomIndex has graphs of 2 to 9 nodes, half of them another with one node more, in blocks of
// mixed sizes and then in blocks of few.
func randomIndex(seed uint64, n int) (*scan.Index, []*graph.Graph) {
	r := graphtest.Rand(seed)
	var graphs []*graph.Graph
	var tail segment.Tail
	var run segment.Run
	for i := range n {
		g := graphtest.Random(r, 2+r.IntN(7))
		if i%2 == 1 {
			g = graphtest.Must(append(graphs[i-1].Labels(), "N"), slices.Collect(graphs[i-1].Edges()))
		}
		row, sketch := new(segment.Indexer).Index(uint64(i), fmt.Sprint(i), g)
		graphs = append(graphs, g)
		if run.Add(row, &sketch); i == n/8 || i == n-1 {
			tail, run = tail.With(&run), segment.Run{}
		}
	}
	return scan.InMemory(tail), graphs
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestJoinOfManySlabsIsASearchFromEach(t *testing.T) {
	defer func(nodes int) { slabNodes = nodes }(slabNodes)
	slabNodes = 1
	index, graphs := randomIndex(1, 900)
	other, _ := randomIndex(2, 600)
	if slabs, _ := index.Slabs(slabNodes); len(slabs) < 4 {
		t.Fatalf("only %d slabs", len(slabs))
	}
	lopsided, err := ged.New(cost.Table{NodeInsert: new(0.5), EdgeDelete: new(0.75)}, false)
	check(t, err)
	chosen := scan.Selection{Accept: func(serial uint64) bool { return serial%3 > 0 }}
	for _, m := range []measure.Measure{ged.Unit{}, lopsided} {
		for _, target := range []*scan.Index{nil, other} {
			// Pairs of one index are named without their direction.
			name := func(a, b uint64) [2]uint64 {
				if target == nil && a > b {
					a, b = b, a
				}
				return [2]uint64{a, b}
			}
			searched, options := Engine{Index: cmp.Or(target, index), Measure: m}, Options{Mode: Exact, Within: new(1.0)}
			if target == nil {
				options.Selection = chosen
			}
			want := make(map[[2]uint64]int)
			for i, g := range graphs {
				if a := uint64(i); chosen.Accept(a) {
					result, err := searched.Search(t.Context(), g, options)
					check(t, err)
					for _, h := range result.Hits {
						if known, ok := want[name(a, h.Serial)]; (target != nil || h.Serial != a) && (!ok || h.Upper < known) {
							want[name(a, h.Serial)] = h.Upper
						}
					}
				}
			}
			check(t, (&Engine{Index: index, Measure: m}).JoinWithin(t.Context(), Join{Selection: chosen, Other: target, Progress: func(int, int) {}, Found: func(l Link) error {
				pair := name(l.A.Serial, l.B.Serial)
				if cost, ok := want[pair]; !ok || cost != l.Upper {
					return fmt.Errorf("the link %+v is wrong, or comes twice", l)
				}
				delete(want, pair)
				return nil
			}}, 1))
			if len(want) > 0 {
				t.Errorf("%T, across %v: missed %d pairs", m, target != nil, len(want))
			}
		}
	}
}

func TestPickSearchesALargeIndexToAvoid(t *testing.T) {
	defer func(n int) { fewAvoided = n }(fewAvoided)
	index, _ := randomIndex(3, 60)
	avoid, _ := randomIndex(4, 60)
	var picks [2][]string
	for i, few := range []int{0, 60} {
		fewAvoided = few
		check(t, (&Engine{Index: index, Measure: ged.Unit{}}).Pick(t.Context(), Picking{N: 10, Avoid: avoid, Effort: 10}, func(p Pick) error {
			picks[i] = append(picks[i], fmt.Sprint(p.ID, " at ", p.Upper))
			return nil
		}))
	}
	if len(picks[0]) != 10 || !slices.Equal(picks[0], picks[1]) {
		t.Errorf("with searches the picks are %q, and one by one %q", picks[0], picks[1])
	}
}

// Among more rows than all contend, the picks must still be far apart: as far, nearly, as if all did.
func TestPickAmongManyRows(t *testing.T) {
	index, _ := randomIndex(5, 1200)
	avoid, _ := randomIndex(6, 300)
	for _, avoid := range []*scan.Index{nil, avoid} {
		var sums [2]int
		for i, effort := range []float64{1, 1.2} {
			seen := make(map[uint64]bool)
			check(t, (&Engine{Index: index, Measure: ged.Unit{}}).Pick(t.Context(), Picking{N: 12, Avoid: avoid, Effort: effort}, func(p Pick) error {
				if p.Upper < measure.Unknown {
					if sums[i] += p.Upper; seen[p.Serial] || p.Proven && effort == 1 {
						return fmt.Errorf("%+v comes twice, or claims a proof", p)
					}
				}
				seen[p.Serial] = true
				return nil
			}))
		}
		if sums[1] == 0 || sums[0] < sums[1]*9/10 {
			t.Errorf("the distances add up to %d, and to %d if all rows contend", sums[0], sums[1])
		}
	}
}
