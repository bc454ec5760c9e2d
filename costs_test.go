package simdb_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/internal/testing/overhttp"
	"example.com/simdb/similarity"
)

// randomCosts are asymmetric, and if free is set some are 0.
func randomCosts(r *rand.Rand, free, vectors bool) (c similarity.Costs) {
	price := func() float64 { return float64(1+r.IntN(24)) / 8 }
	general := []**float64{&c.NodeInsert, &c.NodeDelete, &c.NodeRelabel, &c.EdgeInsert, &c.EdgeDelete, &c.EdgeRelabel}
	for _, field := range general {
		*field = new(price())
	}
	if free {
		**general[r.IntN(6)], **general[r.IntN(6)] = 0, 0
	}
	if vectors {
		c.NodeVector = price()
	}
	c.NodeDeleteByLabel, c.NodeRelabelByLabel = map[string]float64{"N": price()}, map[string]map[string]float64{"C": {"O": price()}}
	return c
}

// shapedRecords have up to so many nodes, and every tenth is a shuffled copy, but for its vectors.
func shapedRecords(r *rand.Rand, n, nodes int, directed, vectors bool) []graph.Record {
	records := make([]graph.Record, n)
	for i := range records {
		g := graphtest.Random(r, 2+r.IntN(nodes-1))
		if directed {
			g = graphtest.RandomDirected(r, g.NumNodes())
		}
		if i%10 == 9 {
			g = graphtest.Permute(r, records[r.IntN(i)].Graph)
		}
		if vectors && (g.Dim() == 0 || r.IntN(2) == 0) {
			g = graphtest.WithRandomVectors(r, g, 2)
		}
		records[i] = graph.Record{ID: fmt.Sprintf("g%03d", i), Graph: g}
	}
	return records
}

// bruteForce tries every mapping, under costs like those of randomCosts.
func bruteForce(c similarity.Costs, a, b *graph.Graph) float64 {
	from, to := slices.Collect(a.Edges()), slices.Collect(b.Edges())
	mapping, taken, kept := make([]int, a.NumNodes()), make([]bool, b.NumNodes()), make([]bool, len(to))
	// Both functions pay for all insertions at the end, and take back those that they spare.
	var edges, nodes func(int) float64
	edges = func(i int) float64 {
		if i == len(from) {
			return *c.NodeInsert*float64(b.NumNodes()) + *c.EdgeInsert*float64(len(to))
		}
		least, u, v := *c.EdgeDelete+edges(i+1), mapping[from[i].U], mapping[from[i].V]
		for j, e := range to {
			if !kept[j] && (e.U == u && e.V == v || !b.Directed() && e.U == v && e.V == u) {
				price := -*c.EdgeInsert
				if kept[j] = true; e.Label != from[i].Label {
					price += *c.EdgeRelabel
				}
				least, kept[j] = min(least, price+edges(i+1)), false
			}
		}
		return least
	}
	nodes = func(v int) float64 {
		if v == len(mapping) {
			return edges(0)
		}
		mapping[v] = -1
		least := cmp.Or(c.NodeDeleteByLabel[a.Label(v)], *c.NodeDelete) + nodes(v+1)
		for w := range taken {
			if taken[w] {
				continue
			}
			price := -*c.NodeInsert
			if a.Label(v) != b.Label(w) {
				price += cmp.Or(c.NodeRelabelByLabel[a.Label(v)][b.Label(w)], *c.NodeRelabel)
			}
			if c.NodeVector > 0 {
				price += c.NodeVector * math.Hypot(a.Vector(v)[0]-b.Vector(w)[0], a.Vector(v)[1]-b.Vector(w)[1])
			}
			mapping[v], taken[w] = w, true
			least, taken[w] = min(least, price+nodes(v+1)), false
		}
		return least
	}
	return nodes(0)
}

const slack = 1e-6

func TestEveryModeUnderRandomCosts(t *testing.T) {
	for shape := range 4 {
		r, directed, vectors := graphtest.Rand(uint64(shape)), shape&1 != 0, shape&2 != 0
		records := shapedRecords(r, 320, 4, directed, vectors)
		db := openWith(t, records[:300]...)
		must(t, errorOf(db.Check(t.Context(), &simdb.CheckOptions{Rebuild: true}))) // into a segment, with the rest in the tail
		must(t, db.Put(t.Context(), records[300:]...))
		for round := range 6 {
			costs := randomCosts(r, round%2 == 1, vectors && round%3 > 0)
			t.Run(fmt.Sprint(shape, "-", round), func(t *testing.T) {
				t.Log(costs)
				for range 3 {
					checkSearches(t, db, records, records[r.IntN(len(records))].Graph, costs)
				}
				checkDedupe(t, db, records[260:], costs)
			})
		}
	}
}

func checkSearches(t *testing.T, db *simdb.DB, records []graph.Record, query *graph.Graph, costs similarity.Costs) {
	truth, sorted := map[string]float64{}, []float64{}
	for _, r := range records {
		truth[r.ID] = bruteForce(costs, query, r.Graph)
		sorted = append(sorted, truth[r.ID])
	}
	slices.Sort(sorted)
	within := func(radius float64) int { n, _ := slices.BinarySearch(sorted, radius+slack); return n }
	radius := sorted[15] + slack/2
	for _, mode := range []simdb.Mode{simdb.Refined, simdb.Exact} {
		for _, c := range []struct {
			simdb.SearchOptions
			hits int
		}{
			{simdb.SearchOptions{}, 10},
			{simdb.SearchOptions{WithinCost: &radius}, within(radius)},
			{simdb.SearchOptions{WithinCost: &radius, K: 4}, 4},
			{simdb.SearchOptions{Within: new(0)}, within(0)},
			{simdb.SearchOptions{Within: new(0), K: 2}, min(within(0), 2)},
		} {
			c.Mode, c.Costs = mode, costs
			result, err := db.Search(t.Context(), query, &c.SearchOptions)
			if must(t, err); len(result.Hits) != c.hits || result.Incomplete {
				t.Fatalf("%+v: %d hits, incomplete %v", c, len(result.Hits), result.Incomplete)
			}
			for i, h := range result.Hits {
				_, prices, err := costs.EditPath(query, h.Graph, h.Mapping)
				must(t, err)
				paid := 0.0
				for _, price := range prices {
					paid += price
				}
				for _, d := range []float64{truth[h.ID], paid, h.LowerCost, h.UpperCost, h.Distance} {
					if math.Abs(d-sorted[i]) > slack || !h.Exact || h.Lower != int(h.LowerCost) || h.Upper != int(math.Ceil(h.UpperCost)) {
						t.Fatalf("%+v: hit %d is %+v, at %v by a path of %v; want %v", c, i, h, truth[h.ID], paid, sorted[i])
					}
				}
			}
		}
	}
	weighted, err := db.Search(t.Context(), query, &simdb.SearchOptions{Mode: simdb.WL, Costs: costs})
	must(t, err)
	unit, err := db.Search(t.Context(), query, &simdb.SearchOptions{Mode: simdb.WL})
	if must(t, err); !slices.Equal(hitIDs(weighted), hitIDs(unit)) {
		t.Errorf("WL finds %v under costs, and %v without", hitIDs(weighted), hitIDs(unit))
	}
}

func checkDedupe(t *testing.T, db *simdb.DB, records []graph.Record, costs similarity.Costs) {
	radii := []float64{0, 1.3}
	groupOf := [2][]int{make([]int, len(records)), make([]int, len(records))} // by its first member
	for i, a := range records {
		groupOf[0][i], groupOf[1][i] = i, i
		for j, b := range records[:i] {
			d := min(bruteForce(costs, a.Graph, b.Graph), bruteForce(costs, b.Graph, a.Graph))
			for k, of := range groupOf {
				first, other := min(of[i], of[j]), max(of[i], of[j])
				for m := range of[:i+1] {
					if d <= radii[k]+slack && of[m] == other {
						of[m] = first
					}
				}
			}
		}
	}
	for k, radius := range radii {
		want := make([][]string, len(records))
		for i, first := range groupOf[k] {
			want[first] = append(want[first], records[i].ID)
		}
		want = slices.DeleteFunc(want, func(ids []string) bool { return len(ids) < 2 })
		got, err := db.Dedupe(t.Context(), &simdb.DedupeOptions{
			WithinCost: radius, Costs: costs, Filter: func(id string, _ map[string]string) bool { return id >= records[0].ID },
		})
		if must(t, err); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("within %v the groups are\n%v, want\n%v", radius, got, want)
		}
	}
}

func TestCostsCrossTheWireAndPageThroughAMerge(t *testing.T) {
	r := graphtest.Rand(1)
	records, costs := shapedRecords(r, 40, 5, true, true), randomCosts(r, false, true)
	options := simdb.SearchOptions{Mode: simdb.Exact, Costs: costs, WithinCost: new(12.5)}
	want, err := openWith(t, records...).Search(t.Context(), records[0].Graph, &options)
	must(t, err)
	merged := overhttp.Reach(t, simdb.Merge(openWith(t, records[:20]...), openWith(t, records[20:]...)))
	page := func(o simdb.SearchOptions) (*simdb.Result, error) {
		for row, err := range merged.Do(t.Context(), searchFor(o, records[0])) {
			return row.Result, err
		}
		return nil, nil
	}
	var got []string
	for options.K = 3; got == nil || options.After != ""; {
		result, err := page(options)
		must(t, err)
		got, options.After = append(got, hitIDs(result)...), result.Next
		for _, other := range []simdb.SearchOptions{{Costs: costs, WithinCost: new(12.4)}, {WithinCost: new(12.5)}} {
			other.After = result.Next
			if _, err := page(other); result.Next != "" && err == nil {
				t.Fatalf("a cursor serves %+v", other)
			}
		}
	}
	if len(got) < 7 || !slices.Equal(got, hitIDs(want)) {
		t.Errorf("the pages have %v, want %v", got, hitIDs(want))
	}
}

func TestModelsLearnTheirCostsAndServeNoOthers(t *testing.T) {
	for _, c := range []struct {
		directed, vectors bool
		costs             string
	}{
		{true, false, "node-insert=1,node-delete=40,node-relabel=10,edge-insert=2,edge-delete=20,edge-relabel=10"},
		{false, true, "node-insert=0.7,node-delete=0.7,node-vector=0.75"},
	} {
		ctx, records := t.Context(), shapedRecords(graphtest.Rand(2), 70, 8, c.directed, c.vectors)
		costs, err := similarity.ParseCosts(c.costs)
		must(t, err)
		db := openWith(t, records[10:]...)
		report, err := db.Train(ctx, &simdb.TrainOptions{Costs: costs})
		must(t, err)
		miss, sum := 0.0, 0.0
		for _, q := range records[:10] {
			result, err := db.Search(ctx, q.Graph, &simdb.SearchOptions{Mode: simdb.Fast, K: 60, Costs: costs})
			must(t, err)
			for _, h := range result.Hits {
				d := similarity.Distance(ctx, q.Graph, h.Graph, &similarity.Options{Costs: &costs}).UpperCost
				miss, sum = miss+math.Abs(h.Distance-d), sum+d
			}
		}
		if t.Logf("%s: estimates are off by %.3f", costs, miss/sum); !(miss < 0.2*sum) {
			t.Error("that is too much")
		}
		if eval, err := db.Eval(ctx, nil); err != nil || eval.Student.Spearman < max(0.5, eval.WL.Spearman) {
			t.Errorf("on held-out pairs: %+v, %v", eval, err)
		}

		_, err = db.Search(ctx, records[0].Graph, &simdb.SearchOptions{Mode: simdb.Fast})
		wantError(t, err, simdb.ErrNoModel)
		for searched, unused := range map[*similarity.Costs]string{&costs: "", {}: costs.String()} {
			result, err := db.Search(ctx, records[0].Graph, &simdb.SearchOptions{Costs: *searched})
			if must(t, err); result.UnusedModel != unused || strings.Contains(fmt.Sprint(result.Stages), "student") != (unused == "" && report.Verdict.Helps) {
				t.Errorf("under %v: unused model %q, stages %v", searched, result.UnusedModel, result.Stages)
			}
		}
	}
}

func TestPairsOfOtherCostsAreNeverMixed(t *testing.T) {
	ctx, records, costs := t.Context(), randomRecords(12), similarity.Costs{NodeDelete: new(2.5)}
	db := openWith(t, records...)
	_, err := db.Train(ctx, &briefly)
	must(t, err)
	_, err = db.Label(ctx, 30, &simdb.LabelOptions{Costs: costs}) // in place of the training's own
	must(t, err)
	pairs := collect(t, db.Pairs(ctx))
	for _, p := range pairs {
		of := func(id string) *graph.Graph {
			return records[slices.IndexFunc(records, func(r graph.Record) bool { return r.ID == id })].Graph
		}
		d := similarity.Distance(ctx, of(p.A), of(p.B), &similarity.Options{Costs: &costs}).UpperCost
		if len(pairs) != 30 || p.Costs != costs.String() || d < p.Lower || d > p.Upper {
			t.Fatalf("one of %d pairs is %+v, at a distance of %v", len(pairs), p, d)
		}
	}
	copied := openWith(t, records...)
	must(t, copied.PutPairs(ctx, pairs...))
	for _, db := range []*simdb.DB{db, copied} {
		for i, err := range []error{
			errorOf(db.Train(ctx, &briefly)), errorOf(db.Label(ctx, 40, nil)), errorOf(db.Eval(ctx, &simdb.EvalOptions{Costs: &costs})),
			db.PutPairs(ctx, graph.Pair{A: "g0", B: "g1", Computed: true}),
		} {
			if err == nil || len(collect(t, db.Pairs(ctx))) != 30 {
				t.Errorf("call %d mixed or lost pairs: %v", i, err)
			}
		}
		report, err := db.Train(ctx, &simdb.TrainOptions{Costs: costs, Budget: briefly.Budget})
		if must(t, err); report.TrainPairs+report.ValidationPairs != 30 {
			t.Errorf("it learned from %+v", report)
		}
	}
}
