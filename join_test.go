package simdb_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// A world is two databases under some costs, with the distances that brute force gives.
type world struct {
	db, other *simdb.DB
	costs     similarity.Costs
	own, all  []graph.Record // of db, in the order of storing; and those with the other's
	distance  map[[2]string]float64
}

// eachWorld tries unit costs, and asymmetric ones with and without free edits, direction and vectors.
func eachWorld(t *testing.T, test func(*testing.T, world)) {
	for n := range 6 {
		r, directed, vectors := graphtest.Rand(uint64(n)), n%2 == 1, n >= 4
		all, one := shapedRecords(r, 60, 4, directed, vectors), new(1.0)
		w := world{db: openWith(t, all[:35]...), other: openWith(t, all[45:]...), distance: make(map[[2]string]float64)}
		must(t, errorOf(w.db.Check(t.Context(), &simdb.CheckOptions{Rebuild: true}))) // into a segment, with the rest in the tail
		must(t, errors.Join(w.db.Put(t.Context(), all[35:45]...), w.db.Delete(t.Context(), all[0].ID)))
		w.own, w.all = all[1:45], all[1:]
		if w.costs = (similarity.Costs{NodeInsert: one, NodeDelete: one, NodeRelabel: one, EdgeInsert: one, EdgeDelete: one, EdgeRelabel: one}); n >= 2 {
			w.costs = randomCosts(r, n == 2 || n == 5, vectors)
		}
		for _, a := range w.own {
			for _, b := range w.all {
				w.distance[[2]string{a.ID, b.ID}] = bruteForce(w.costs, a.Graph, b.Graph)
			}
		}
		t.Run(fmt.Sprint(n), func(t *testing.T) { test(t, w) })
	}
}

func (w world) between(a, b graph.Record) float64 { return w.distance[[2]string{a.ID, b.ID}] }

// partners returns the records that a join with other, which may be nil, pairs one with.
func (w world) partners(a graph.Record, other *simdb.DB) []graph.Record {
	if other != nil {
		return w.all[len(w.own):]
	}
	return slices.DeleteFunc(slices.Clone(w.own), func(b graph.Record) bool { return a.ID == b.ID })
}

func nearlyEqual(a, b float64) bool { return math.Abs(a-b) <= slack }

func TestJoinWithinAgainstBruteForce(t *testing.T) {
	eachWorld(t, func(t *testing.T, w world) {
		for _, other := range []*simdb.DB{nil, w.other} {
			for _, within := range []float64{0, 1, 3.3} {
				want, got := make(map[string]float64), make(map[string]float64)
				for _, a := range w.own {
					for _, b := range w.partners(a, other) {
						d, back := w.between(a, b), w.between(b, a)
						if d <= within+slack && (other != nil || d < back-slack || nearlyEqual(d, back) && a.ID < b.ID) {
							want[a.ID+b.ID] = d
						}
					}
				}
				pairs := collect(t, w.db.Join(t.Context(), other, &simdb.JoinOptions{Within: &within, Costs: w.costs, Records: true}))
				for _, p := range pairs {
					got[p.A.ID+p.B.ID] = p.Distance
					_, prices, err := w.costs.EditPath(p.A.Graph, p.B.Graph, p.Mapping)
					sum := 0.0
					for _, price := range prices {
						sum += price
					}
					if err != nil || !p.Exact || !nearlyEqual(sum, p.Distance) {
						t.Fatalf("the mapping of %+v costs %v: %v", p, sum, err)
					}
				}
				if len(pairs) != len(want) || !maps.EqualFunc(got, want, nearlyEqual) {
					t.Fatalf("within %v, across %v: got %d pairs %v, want %v", within, other != nil, len(pairs), got, want)
				}
			}
		}
	})
}

func TestJoinNearestAgainstBruteForce(t *testing.T) {
	eachWorld(t, func(t *testing.T, w world) {
		for _, other := range []*simdb.DB{nil, w.other} {
			got := make(map[string][]float64)
			for _, p := range collect(t, w.db.Join(t.Context(), other, &simdb.JoinOptions{K: 3, Mode: simdb.Exact, Costs: w.costs})) {
				if got[p.A.ID] = append(got[p.A.ID], p.Distance); p.A.ID == p.B.ID || !nearlyEqual(p.Distance, w.between(p.A, p.B)) {
					t.Fatalf("got %+v", p)
				}
			}
			for _, a := range w.own {
				var want []float64
				for _, b := range w.partners(a, other) {
					want = append(want, w.between(a, b))
				}
				if slices.Sort(want); !slices.EqualFunc(got[a.ID], want[:3], nearlyEqual) {
					t.Fatalf("%s: got %v, want %v", a.ID, got[a.ID], want[:3])
				}
			}
		}
	})
}

func TestClusterAgainstBruteForce(t *testing.T) {
	eachWorld(t, func(t *testing.T, w world) {
		for _, within := range []float64{0, 2, 3.3} {
			neighbours := make(map[string][]graph.Record)
			for _, a := range w.own {
				neighbours[a.ID] = slices.DeleteFunc(w.partners(a, nil), func(b graph.Record) bool { return w.between(a, b) > within+slack })
			}
			want, clusters := make(map[string]simdb.ClusterMember), 0
			for _, a := range slices.SortedStableFunc(slices.Values(w.own), func(a, b graph.Record) int { return len(neighbours[b.ID]) - len(neighbours[a.ID]) }) {
				if want[a.ID].Cluster == 0 {
					clusters++
					for _, b := range append(neighbours[a.ID], a) {
						want[b.ID] = cmp.Or(want[b.ID], simdb.ClusterMember{ID: b.ID, Cluster: clusters, Centre: a.ID == b.ID, Distance: w.between(a, b)})
					}
				}
			}
			for _, got := range collect(t, w.db.Cluster(t.Context(), &simdb.ClusterOptions{Within: within, Costs: w.costs})) {
				m := want[got.ID]
				if delete(want, got.ID); got.Cluster != m.Cluster || got.Centre != m.Centre || !nearlyEqual(got.Distance, m.Distance) {
					t.Fatalf("within %v: got %+v, want %+v", within, got, m)
				}
			}
			if len(want) > 0 {
				t.Fatalf("within %v: left out %v", within, want)
			}
		}
	})
}

func TestPickAgainstBruteForce(t *testing.T) {
	eachWorld(t, func(t *testing.T, w world) {
		for _, avoid := range []*simdb.DB{nil, w.other} {
			var before []graph.Record
			if avoid != nil {
				before = slices.Clone(w.all[len(w.own):])
			}
			nearest := func(a graph.Record) float64 {
				least := math.Inf(1)
				for _, b := range before {
					least = min(least, w.between(a, b))
				}
				return least
			}
			left := slices.Clone(w.own)
			for _, p := range collect(t, w.db.Pick(t.Context(), avoid, &simdb.PickOptions{N: 99, Seed: 7, Costs: w.costs})) {
				i := slices.IndexFunc(left, func(r graph.Record) bool { return r.ID == p.ID })
				if i < 0 || !p.Exact || (p.Distance == nil) != (before == nil) || before != nil && !nearlyEqual(*p.Distance, nearest(left[i])) {
					t.Fatalf("pick %d is %+v", len(before), p)
				}
				for k, r := range left {
					if before != nil && (nearest(r) > *p.Distance+slack || k < i && w.costs.NodeVector == 0 && nearlyEqual(nearest(r), *p.Distance)) {
						t.Fatalf("%s at %v was picked before %s at %v", p.ID, *p.Distance, r.ID, nearest(r))
					}
				}
				before = append(before, left[i])
				left = slices.Delete(left, i, i+1)
			}
			if len(left) > 0 {
				t.Fatalf("%d were never picked", len(left))
			}
		}
	})
}

func TestSurveysDoNotDependOnTheCores(t *testing.T) {
	db := openWith(t, shapedRecords(graphtest.Rand(1), 400, 14, false, false)...)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, r := range []simdb.Request{
		{Join: &simdb.JoinOptions{Within: new(2.0)}}, {Join: &simdb.JoinOptions{K: 1, Where: "nodes < 5"}},
		{Cluster: &simdb.ClusterOptions{Within: 2}}, {Pick: &simdb.PickOptions{N: 5, Effort: 0.1}},
	} {
		var answers [2][]simdb.Row
		for i, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			answers[i] = ask(t, db, r)
		}
		if len(answers[0]) < 5 || !reflect.DeepEqual(answers[0], answers[1]) {
			t.Errorf("%+v: %d rows on one core, and %d that may differ on five", r, len(answers[0]), len(answers[1]))
		}
	}
}

func TestSurveysRefuseAndStop(t *testing.T) {
	db := openWith(t, hardRecords()...)
	for _, r := range []simdb.Request{
		{Join: &simdb.JoinOptions{}}, {Join: &simdb.JoinOptions{K: 1, Within: new(1.0)}}, {Join: &simdb.JoinOptions{Within: new(math.NaN())}},
		{Join: &simdb.JoinOptions{K: 1, Mode: simdb.WL}}, {Join: &simdb.JoinOptions{K: 1, AtLeast: 1}},
		{Cluster: &simdb.ClusterOptions{Within: -1}}, {Cluster: &simdb.ClusterOptions{Timeout: -1}},
		{Pick: &simdb.PickOptions{}}, {Pick: &simdb.PickOptions{N: 1, Effort: -1}},
	} {
		if _, err := answer(t.Context(), db, r); !errors.As(err, new(*simdb.OptionError)) {
			t.Errorf("%+v gave %v", r, err)
		}
	}
	const brief = 30 * time.Millisecond
	for _, r := range []simdb.Request{
		{Join: &simdb.JoinOptions{Within: new(1e9), Timeout: brief}}, {Join: &simdb.JoinOptions{K: 1, Mode: simdb.Exact, Timeout: brief}},
		{Cluster: &simdb.ClusterOptions{Within: 1e9, Timeout: brief}}, {Pick: &simdb.PickOptions{N: 9, Effort: 1e4, Timeout: brief}},
	} {
		wantError(t, errorOf(answer(t.Context(), db, r)), context.DeadlineExceeded)
	}
	directed := openWith(t, graph.Record{ID: "a", Graph: graphtest.RandomDirected(graphtest.Rand(1), 3)})
	for _, err := range db.Join(t.Context(), directed, &simdb.JoinOptions{K: 1}) {
		wantError(t, err, simdb.ErrSchema)
	}
}

func changeOf(t *testing.T, a, b string) string {
	t.Helper()
	db := openWith(t, smilesRecord(t, a+" a", nil), smilesRecord(t, b+" b", nil))
	return collect(t, db.Join(t.Context(), nil, &simdb.JoinOptions{Within: new(4.0), Change: true}))[0].Change
}

func TestChangeOfMolecules(t *testing.T) {
	for _, c := range [][3]string{
		{"Clc1ccccc1", "c1ccccc1C", "Cl[*:1]>>C[*:1]"},
		{"c1ccccc1", "c1ccccc1O", "[*:1][H]>>O[*:1]"},
		{"CCc1ccccc1", "CCc1ccncc1", "[*:1]c1ccccc1>>[*:1]c1ccncc1"},
		{"CCC(=O)NC", "CCC(=S)NC", "O=C([*:1])[*:2]>>S=C([*:1])[*:2]"},
		{"c1ccccc1C(=O)OC1CCC1", "c1ccccc1OC(=O)C1CCC1", "O=C([*:1])O[*:2]>>O=C([*:2])O[*:1]"},
		{"c1ccccc1C(F)Cl", "c1ccccc1CBr", "F[*:1].Cl[*:2]>>Br[*:2].[*:1][H]"},
		{"CCCCC(=O)OCCF", "CCCCOC(=O)CCF", "O=C([*:1])O[*:2]>>O=C([*:2])O[*:1]"},
		{"Clc1ccccc1OC", "Clc1cccc(c1)OC", "[*:1]c1ccccc1[*:2]>>[*:1]c1cccc([*:2])c1"},
		{"[H]OC(=O)c1cc[nH]c1", "NC(=O)c1cc[nH]c1", "O[*:1]>>N[*:1]"},
		{"CC(=O)[O-].[Na+]", "CC(=O)O", "[O-][*:1].[Na+]>>O[*:1]"},
		{"CC(=O)[O-]", "CC(=O)O", "[O-][*:1]>>O[*:1]"},
		{"C[C@H](N)O", "C[C@@H](N)O", "only stereo differs"},
		{"[2H]OC", "CO", "only isotopes differ"},
		{"[13CH3][C@H](N)O", "C[C@@H](N)O", "only stereo and isotopes differ"},
		{"Cc1c[nH]cn1", "Cc1cnc[nH]1", "only hydrogens, charges or counter-ions differ"},
		{"OC(=O)CC(=O)[O-]", "[O-]C(=O)CC(=O)O", ""},
	} {
		if got := changeOf(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s to %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestATransformationHasOneText(t *testing.T) {
	want := changeOf(t, "CCCc1ccc(cc1)OCF", "CCCc1ccc(cn1)OCF")
	for _, c := range [][2]string{{"FCOc1ccc(cc1)CCC", "n1cc(OCF)ccc1CCC"}, {"CCCC1=CC=C(OCF)C=C1", "CCCC1=CC=C(OCF)N=C1"}, {"Brc1ccc(I)cc1", "Ic1cnc(Br)cc1"}} {
		if got := changeOf(t, c[0], c[1]); got != want || !strings.Contains(got, "[*:2]") {
			t.Errorf("%s to %s: got %s, want %s", c[0], c[1], got, want)
		}
	}
}

func TestAJoinRequestHasChangesAndDifferences(t *testing.T) {
	var records []graph.Record
	for _, line := range []string{"CF 5.3", "CCl 7.3", "CBr 6", "CI none"} {
		r := smilesRecord(t, line, nil)
		r.Props = map[string]string{"pKi": r.ID}
		records = append(records, r)
	}
	var got []string
	for _, row := range ask(t, openWith(t, records...), simdb.Request{Join: &simdb.JoinOptions{Within: new(1.0), Change: true, Difference: "pKi", AtLeast: 2}}) {
		if p := row.NearPair; p != nil && p.Difference != nil {
			got = append(got, fmt.Sprint(p.Change, " ", *p.Difference, p.A.Graph != nil))
		} else if p != nil {
			got = append(got, p.B.ID)
		}
	}
	if slices.Sort(got); !slices.Equal(got, []string{"F[*:1]>>Cl[*:1] 2 false", "none", "none", "none"}) {
		t.Errorf("the rows are %q", got)
	}
}

func ExampleDB_Join() {
	db, done := openSolvents()
	defer done()

	for pair, err := range db.Join(ctx, nil, &simdb.JoinOptions{Within: new(1.0), Where: "id != alcohol", Change: true}) {
		check(err)
		fmt.Println(pair.A.ID, pair.B.ID, pair.Distance, pair.Change)
	}
	// Unordered output:
	// acetone acetic acid 1 C[*:1]>>O[*:1]
	// isopropanol acetone 1 OC([*:1])[*:2]>>O=C([*:1])[*:2]
	// benzene pyridine 1 c1ccccc1>>c1cccnc1
}

func ExampleDB_Cluster() {
	db, done := openSolvents()
	defer done()

	for member, err := range db.Cluster(ctx, &simdb.ClusterOptions{Within: 2}) {
		check(err)
		if member.Centre {
			fmt.Println(member.Cluster, member.ID)
		}
	}
	// Output:
	// 1 ethanol
	// 2 acetone
	// 3 benzene
	// 4 ether
}

func ExampleDB_Pick() {
	db, done := openSolvents()
	defer done()

	for picked, err := range db.Pick(ctx, nil, &simdb.PickOptions{N: 3}) {
		check(err)
		fmt.Println(picked.ID)
	}
	// Output:
	// ether
	// toluene
	// methanol
}
