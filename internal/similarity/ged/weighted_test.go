package ged

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/similarity/cost"
	"example.com/simdb/internal/similarity/measure"
	"example.com/simdb/internal/testing/graphtest"
)

const weightedSeeds = 1000

var testLabels = []string{"a", "b", "O", "S"} // the last two are alike under chem

// randomTable returns costs that may be asymmetric, zero, huge, irrational and not metric.
func randomTable(r *rand.Rand) cost.Table {
	style := r.IntN(4)
	draw := func() float64 {
		switch {
		case r.IntN(8) == 0:
			return 0
		case style == 0:
			return float64(1 + r.IntN(3))
		case style == 1:
			return float64(r.IntN(20)) / 4
		case style == 2 && r.IntN(6) == 0:
			return cost.Largest
		}
		return 3 * r.Float64()
	}
	singles := func(but string) map[string]float64 {
		costs := map[string]float64{}
		for _, label := range testLabels {
			if label != but && r.IntN(2) == 0 {
				costs[label] = draw()
			}
		}
		return costs
	}
	pairs := func() map[string]map[string]float64 {
		return map[string]map[string]float64{"a": singles("a"), "c": singles("c")}
	}
	t := cost.Table{NodeInsert: new(draw()), NodeDelete: new(draw()), NodeRelabel: new(draw()), EdgeInsert: new(draw()), EdgeDelete: new(draw()), EdgeRelabel: new(draw())}
	if r.IntN(2) == 0 {
		t.NodeInsertByLabel, t.NodeDeleteByLabel, t.NodeRelabelByLabel = singles(""), singles(""), pairs()
		t.EdgeInsertByLabel, t.EdgeDeleteByLabel, t.EdgeRelabelByLabel = singles(""), singles(""), pairs()
	}
	if r.IntN(3) == 0 {
		t.NodeVector = 2 * r.Float64()
	}
	return t
}

// leafPrices make it dearer to edit all but the leaves of a graph and their edges.
type leafPrices struct{ cost.Prices }

func (p leafPrices) Delete(k cost.Kind) int { return p.Prices.Delete(k) / (1 + int(k.Context)) }
func (p leafPrices) Insert(k cost.Kind) int { return p.Prices.Insert(k) / (1 + int(k.Context)) }
func (p leafPrices) LeastInsert() int       { return p.Prices.LeastInsert() / 2 }
func (p leafPrices) Contexts() int          { return 2 }
func (p leafPrices) Substitute(from, to cost.Kind) int {
	return p.Prices.Substitute(from, to) + int(from.Context&^to.Context)
}

func classifyLeaves(g *flat.Graph, nodes, edges []uint8) {
	degrees := make([]int, len(nodes))
	for _, e := range g.Edges {
		degrees[e.U]++
		degrees[e.V]++
	}
	for i, e := range g.Edges {
		for _, v := range []int32{e.U, e.V} {
			if degrees[v] == 1 {
				nodes[v], edges[i] = 1, 1
			}
		}
	}
}

func randomModel(t testing.TB, r *rand.Rand) *cost.Model {
	if r.IntN(8) == 0 {
		return cost.ChemPreset().Model()
	}
	m := mustModel(t, randomTable(r))
	if r.IntN(4) == 0 {
		m.Nodes, m.Edges, m.NewClassifier = leafPrices{m.Nodes}, leafPrices{m.Edges}, func() cost.Classifier { return classifyLeaves }
	}
	return m
}

func mustModel(t testing.TB, table cost.Table) *cost.Model {
	m, err := table.Model()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// randomFlat returns a graph with up to so many edges, and vectors of length 2.
func randomFlat(r *rand.Rand, nodes, edges int, directed bool) *flat.Graph {
	g := &flat.Graph{Directed: directed, Dim: 2}
	labels := 1 + r.IntN(len(testLabels))
	label := func(known *[]string) int32 {
		name := testLabels[r.IntN(labels)]
		if !slices.Contains(*known, name) {
			*known = append(*known, name)
		}
		return int32(slices.Index(*known, name))
	}
	for range nodes {
		g.Nodes, g.Vectors = append(g.Nodes, label(&g.NodeLabels)), append(g.Vectors, float64(r.IntN(3)), r.Float64()*float64(r.IntN(2)))
	}
	seen := map[[2]int32]bool{}
	for i := 0; i < edges && nodes > 0; i++ {
		u, v := r.Int32N(int32(nodes)), r.Int32N(int32(nodes))
		if !directed {
			if u, v = min(u, v), max(u, v); u == v || seen[[2]int32{u, v}] {
				continue
			}
		}
		seen[[2]int32{u, v}], g.Edges = true, append(g.Edges, flat.Edge{U: u, V: v, Label: label(&g.EdgeLabels)})
	}
	sortEdges(g)
	return g
}

func sortEdges(g *flat.Graph) {
	slices.SortFunc(g.Edges, func(x, y flat.Edge) int { return int(cmp.Or(x.U-y.U, x.V-y.V, x.Label-y.Label)) })
}

// shuffled returns g with its nodes in another order, and without so many of its edges.
func shuffled(r *rand.Rand, g *flat.Graph, drop int) *flat.Graph {
	h, place := *g, r.Perm(len(g.Nodes))
	h.Nodes, h.Vectors, h.Edges = slices.Clone(g.Nodes), slices.Clone(g.Vectors), nil
	for v, w := range place {
		h.Nodes[w] = g.Nodes[v]
		copy(h.Vectors[w*g.Dim:], g.Vectors[v*g.Dim:][:g.Dim])
	}
	for _, i := range r.Perm(len(g.Edges))[min(drop, len(g.Edges)):] {
		e := g.Edges[i]
		if e.U, e.V = int32(place[e.U]), int32(place[e.V]); !g.Directed {
			e.U, e.V = min(e.U, e.V), max(e.U, e.V)
		}
		h.Edges = append(h.Edges, e)
	}
	sortEdges(&h)
	return &h
}

// An oracle follows the definition of the distance word for word.
type oracle struct {
	model        *cost.Model
	graphs       [2]*flat.Graph
	nodes, edges [2][]cost.Kind
}

func newOracle(m *cost.Model, a, b *flat.Graph) *oracle {
	o := &oracle{model: m, graphs: [2]*flat.Graph{a, b}}
	for i, g := range o.graphs {
		o.nodes[i], o.edges[i] = m.Kinds(g)
	}
	return o
}

func (o *oracle) cost(mapping []int) (total int) {
	a, b, nodes := o.graphs[0], o.graphs[1], o.model.Nodes
	for u, v := range mapping {
		if v < 0 {
			total += nodes.Delete(o.nodes[0][u])
		} else if total += nodes.Substitute(o.nodes[0][u], o.nodes[1][v]); a.Dim > 0 {
			total += o.model.Move(a.Vectors[u*a.Dim:][:a.Dim], b.Vectors[v*a.Dim:][:a.Dim])
		}
	}
	for v, kind := range o.nodes[1] {
		if !slices.Contains(mapping, v) {
			total += nodes.Insert(kind)
		}
	}
	return total + o.edgeCost(mapping, 0, make([]bool, len(b.Edges)))
}

// edgeCost tries every fate for the edges of the first graph from the i-th on.
func (o *oracle) edgeCost(mapping []int, i int, used []bool) (least int) {
	a, b, edges := o.graphs[0], o.graphs[1], o.model.Edges
	if i == len(a.Edges) {
		for j, kind := range o.edges[1] {
			if !used[j] {
				least += edges.Insert(kind)
			}
		}
		return least
	}
	least = edges.Delete(o.edges[0][i]) + o.edgeCost(mapping, i+1, used)
	u, v := int32(mapping[a.Edges[i].U]), int32(mapping[a.Edges[i].V])
	for j, f := range b.Edges {
		if !used[j] && (f.U == u && f.V == v || !a.Directed && f.U == v && f.V == u) {
			used[j] = true
			least = min(least, edges.Substitute(o.edges[0][i], o.edges[1][j])+o.edgeCost(mapping, i+1, used))
			used[j] = false
		}
	}
	return least
}

func (o *oracle) distance(mapping []int) int {
	if len(mapping) == len(o.nodes[0]) {
		return o.cost(mapping)
	}
	least := o.distance(append(mapping, -1))
	for v := range o.nodes[1] {
		if !slices.Contains(mapping, v) {
			least = min(least, o.distance(append(mapping, v)))
		}
	}
	return least
}

// flatDifference counts as an index of directed or undirected graphs does.
func flatDifference(a, b *flat.Graph) measure.Difference {
	var counts [4]map[string]int
	for i := range counts {
		counts[i] = map[string]int{}
	}
	for sign, g := range map[int]*flat.Graph{1: a, -1: b} {
		stars := make([][]string, len(g.Nodes))
		for _, e := range g.Edges {
			u, label, v := g.NodeLabels[g.Nodes[e.U]], g.EdgeLabels[e.Label], g.NodeLabels[g.Nodes[e.V]]
			stars[e.U], stars[e.V] = append(stars[e.U], label+v+fmt.Sprint(g.Directed)), append(stars[e.V], label+u+"false")
			if !g.Directed {
				u, v = min(u, v), max(u, v)
			}
			counts[1][label] += sign
			counts[2][u+label+v] += sign
		}
		for v, label := range g.Nodes {
			slices.Sort(stars[v])
			counts[0][g.NodeLabels[label]] += sign
			counts[3][fmt.Sprint(g.NodeLabels[label], stars[v])] += sign
		}
	}
	var l1 [4]int
	for i := range counts {
		for _, count := range counts[i] {
			l1[i] += max(count, -count)
		}
	}
	return measure.Difference{Nodes: len(b.Nodes), Edges: len(b.Edges), NodeLabels: l1[0], EdgeLabels: l1[1], LabelledEdges: l1[2], Stars: l1[3], Distinct: l1 != [4]int{}}
}

// checkWeighted checks every way to bound a distance that is known.
func checkWeighted(t *testing.T, r *rand.Rand, s *WeightedSolver, b *flat.Graph, want int, price func([]int) int) {
	t.Helper()
	check := func(how string, got measure.Bounds, exact bool) {
		t.Helper()
		if got.Lower > want || got.Upper < want || exact && got.Lower != got.Upper || got.Mapping != nil && price(got.Mapping) != got.Upper {
			t.Fatalf("%s: got %v, want %d\nfrom %+v\nto %+v", how, got, want, s.graph, b)
		}
	}
	check("no limit", s.Distance(t.Context(), b, Limits{}), true)
	check("little budget", s.Distance(t.Context(), b, Limits{Budget: 1 + r.IntN(20)}), false)
	check("Bound", measure.Bounds{Lower: s.Bound(flatDifference(s.graph, b)), Upper: want}, false)
	for _, below := range []int{want / 2, want, want + 1, 2*want + 1} {
		known := measure.Bounds{Upper: measure.Unknown}
		for _, budget := range []int{1, 10, 0} {
			s.Narrow(t.Context(), b, &known, below, budget)
			check(fmt.Sprint("below ", below, " in ", budget), known, budget == 0 && below > want)
		}
		if known.Lower < min(below, want) {
			t.Fatalf("below %d: only %d of %d is proven", below, known.Lower, want)
		}
	}
}

func TestWeightedAgainstBruteForce(t *testing.T) {
	for seed := range uint64(weightedSeeds) {
		r := graphtest.Rand(seed)
		model, directed := randomModel(t, r), r.IntN(2) == 0
		a := randomFlat(r, r.IntN(6), r.IntN(8), directed)
		s := Weighted{model}.NewSolver(a)
		for _, b := range []*flat.Graph{randomFlat(r, r.IntN(6), r.IntN(8), directed), shuffled(r, a, r.IntN(3))} {
			o := newOracle(model, a, b)
			want := o.distance(nil)
			checkWeighted(t, r, s, b, want, o.cost)
			if got := s.Distance(t.Context(), b, Limits{Memory: 1}); got.Lower != want || got.Upper != want || o.cost(got.Mapping) != want {
				t.Fatalf("seed %d, without tables: got %v, want %d", seed, got, want)
			}
		}
	}
}

// Beyond the reach of brute force, the relaxation is held to the search without tables.
func TestWeightedMethodsAgree(t *testing.T) {
	for seed := range uint64(weightedSeeds / 10) {
		r := graphtest.Rand(seed)
		model, directed := randomModel(t, r), r.IntN(2) == 0
		a, b := randomFlat(r, 5+r.IntN(3), 4+r.IntN(14), directed), randomFlat(r, 6+r.IntN(3), 4+r.IntN(14), directed)
		s := Weighted{model}.NewSolver(a)
		checkWeighted(t, r, s, b, s.Distance(t.Context(), b, Limits{Memory: 1}).Upper, newOracle(model, a, b).cost)
	}
}

// Scaled unit costs give the distances of [Unit], on symmetric graphs and hubs too.
func TestWeightedAgreesWithUnit(t *testing.T) {
	half := new(0.5)
	w := Weighted{mustModel(t, cost.Table{NodeInsert: half, NodeDelete: half, NodeRelabel: half, EdgeInsert: half, EdgeDelete: half, EdgeRelabel: half})}
	for seed := range uint64(weightedSeeds / 20) {
		r := graphtest.Rand(seed)
		a, b := graphtest.Random(r, 8+r.IntN(6)), graphtest.Random(r, 8+r.IntN(6))
		if seed%2 == 0 {
			a, b = graphtest.Regular(r, 12, 3), graphtest.Regular(r, 14, 2+r.IntN(2))
		}
		want, got := NewSolver(a).Distance(t.Context(), b, Limits{}), w.NewSolver(flat.Of(a)).Distance(t.Context(), flat.Of(b), Limits{})
		if w.Distance(got.Lower) != float64(want.Upper)/2 || got.Upper != got.Lower {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

// A stride is seldom chosen for pairs that are easy, so here it is from the start.
func TestStridesKeepBoundsTrue(t *testing.T) {
	chosen := 0
	for seed := range uint64(weightedSeeds / 4) {
		r := graphtest.Rand(seed)
		node, edge := new(float64(1+r.IntN(12))), new(float64(2+r.IntN(3)))
		model := mustModel(t, cost.Table{NodeInsert: node, NodeDelete: node, NodeRelabel: new(float64(1 + r.IntN(24))), EdgeInsert: edge, EdgeDelete: edge, EdgeRelabel: edge})
		directed := r.IntN(2) == 0
		a, b := randomFlat(r, 5, 7, directed), randomFlat(r, 4+r.IntN(3), 7, directed)
		s, want := Weighted{model}.NewSolver(a), newOracle(model, a, b).distance(nil)
		s.Distance(t.Context(), b, Limits{Budget: 1 + r.IntN(3)})
		p, branch := &s.pair, &s.branch
		p.budget, p.lower, branch.room, branch.steps = newBudget(t.Context(), 0), 0, defaultMemory, 5
		branch.start(p)
		for range 2 {
			branch.chooseStride()
			branch.solveDual(4, 2)
		}
		if branch.deepen(); p.lower != want || p.upper != want {
			t.Fatalf("seed %d: got %d to %d, want %d", seed, p.lower, p.upper, want)
		}
		if slices.ContainsFunc(branch.remainders, func(cells int) bool { return cells > 0 }) {
			chosen++
		}
	}
	if chosen < weightedSeeds/20 {
		t.Errorf("only %d pairs had remainders", chosen)
	}
}

// Many labels overflow the screen's caches, and then the catalogue's table.
func TestWeightedWithManyLabels(t *testing.T) {
	for _, n := range []int{30, 60, 200} {
		r := graphtest.Rand(uint64(n))
		a, table := &flat.Graph{Directed: true}, cost.Table{NodeInsertByLabel: map[string]float64{}}
		for v := range int32(n) {
			a.Nodes, a.NodeLabels, a.EdgeLabels = append(a.Nodes, v), append(a.NodeLabels, fmt.Sprint(v)), append(a.EdgeLabels, fmt.Sprint(v))
			a.Edges = append(a.Edges, flat.Edge{U: v, V: (v + 1) % int32(n), Label: v})
			table.NodeInsertByLabel[fmt.Sprint("new", v)] = 2
		}
		model := mustModel(t, table)
		s := Weighted{model}.NewSolver(a)
		for v := 0; v < n; v += 1 + n/100*50 {
			b := shuffled(r, a, 0)
			b.NodeLabels = slices.Clone(b.NodeLabels)
			b.NodeLabels[v] = fmt.Sprint("new", v)
			known := measure.Bounds{Upper: measure.Unknown}
			if s.Narrow(t.Context(), b, &known, 2, 0); known.Lower != 1 || known.Upper != 1 {
				t.Fatalf("%d nodes, of which %d is relabelled: got %d to %d", n, v, known.Lower, known.Upper)
			}
		}
	}
}

func TestWeightedHubs(t *testing.T) {
	r := graphtest.Rand(1)
	a := randomFlat(r, 90, 40, true)
	for v := range int32(70) {
		a.Edges = append(a.Edges, flat.Edge{U: v + 1})
	}
	sortEdges(a)
	got := Weighted{mustModel(t, cost.Table{})}.NewSolver(a).Distance(t.Context(), shuffled(r, a, 3), Limits{Budget: 1e6})
	if got.Lower != 3 || got.Upper != 3 {
		t.Errorf("got %d to %d, want 3", got.Lower, got.Upper)
	}
}

func TestWeightedFollowsCoordinates(t *testing.T) {
	r := graphtest.Rand(1)
	a := randomFlat(r, 3000, 1000, false)
	for i := range a.Vectors {
		a.Vectors[i] = 100 * r.Float64()
	}
	b := shuffled(r, a, 2)
	for i := range b.Vectors {
		b.Vectors[i] += 1e-4
	}
	w := Weighted{mustModel(t, cost.Table{NodeVector: 1})}
	got := w.NewSolver(a).Distance(t.Context(), b, Limits{Budget: 50_000})
	if want := 2 + 0.3*math.Sqrt2; math.Abs(w.Distance(got.Upper)-want) > 1e-4 {
		t.Errorf("got %v, want %v", w.Distance(got.Upper), want)
	}
}

func TestWeightedResultsDependOnArgumentsAlone(t *testing.T) {
	for seed := range uint64(40) {
		r := graphtest.Rand(seed)
		w, directed := Weighted{randomModel(t, r)}, r.IntN(2) == 0
		a := randomFlat(r, 15, 16, directed)
		used := w.NewSolver(a)
		for range 5 {
			b, limits := randomFlat(r, 10+r.IntN(10), 16, directed), Limits{Budget: 1 + r.IntN(200)}
			if got, want := used.Distance(t.Context(), b, limits), w.NewSolver(a).Distance(t.Context(), b, limits); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d: got %v, and afresh %v", seed, got, want)
			}
		}
	}
}

func TestWeightedRejectsWithoutAllocating(t *testing.T) {
	for _, directed := range []bool{false, true} {
		r := graphtest.Rand(3)
		a, b := randomFlat(r, 30, 20, directed), randomFlat(r, 30, 30, directed)
		s, ctx := Weighted{mustModel(t, cost.Table{EdgeDelete: new(0.3)})}.NewSolver(a), t.Context()
		var known measure.Bounds
		allocations := testing.AllocsPerRun(10, func() {
			known = measure.Bounds{Upper: measure.Unknown}
			s.Narrow(ctx, b, &known, 50, 0)
		})
		if allocations != 0 || known.Lower < 50 {
			t.Errorf("directed %v: %v allocations for %v", directed, allocations, known)
		}
	}
}

func TestWeightedHugeGraphs(t *testing.T) {
	r := graphtest.Rand(1)
	w := Weighted{mustModel(t, cost.Table{EdgeRelabelByLabel: map[string]map[string]float64{"a": {"b": 0.5}}, NodeVector: 1})}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, g := range map[string]*flat.Graph{"sparse": randomFlat(r, 20_000, 30_000, true), "parallel": randomFlat(r, 2, 40_000, true)} {
		s, other := w.NewSolver(g), shuffled(r, g, 5)
		if got := s.Distance(ended, other, Limits{}); w.Distance(got.Lower) != 5 || got.Upper < got.Lower || len(got.Mapping) != len(g.Nodes) {
			t.Errorf("%s: got %d to %d", name, got.Lower, got.Upper)
		}
		if cells := cap(s.branch.cells); cells > defaultMemory/2 {
			t.Errorf("%s: %d cells", name, cells)
		}
	}
}

func TestWeightedUnits(t *testing.T) {
	w := Weighted{mustModel(t, cost.Table{NodeInsert: new(2.75), NodeDelete: new(2.75), NodeRelabel: new(5.5), EdgeInsert: new(0.825), EdgeDelete: new(0.825), EdgeRelabel: new(0.825)})}
	if got := w.Distance(1); got != 0.275 {
		t.Errorf("the unit is %v, want the common divisor, 0.275", got)
	}
	for c := range 2000 {
		if d := w.Distance(c); w.Cost(d) != c || w.Cost(d+0.27) != c {
			t.Fatalf("cost %d is distance %v, which is cost %d", c, d, w.Cost(d))
		}
	}
	if got := w.Cost(math.Inf(1)); got != measure.Unknown-1 {
		t.Errorf("an infinite distance is cost %d", got)
	}
	if m, err := New(cost.Table{NodeInsert: new(1.0)}, false); m != (Unit{}) || err != nil {
		t.Errorf("unit costs give %v, %v", m, err)
	}
}
