package canon

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

// renumbered returns g with the vertex order[i] as i, and its arcs sorted.
func renumbered(g Graph, order []int32) Graph {
	h := Graph{make([]uint64, len(order)), make([]Arc, len(g.Arcs))}
	place := make([]int32, len(order))
	for i, v := range order {
		place[v], h.Colors[i] = int32(i), g.Colors[v]
	}
	for i, a := range g.Arcs {
		h.Arcs[i] = Arc{place[a.From], place[a.To], a.Label}
	}
	slices.SortFunc(h.Arcs, func(a, b Arc) int {
		return cmp.Or(cmp.Compare(pack(a.From, a.To), pack(b.From, b.To)), cmp.Compare(a.Label, b.Label))
	})
	return h
}

func equal(g, h Graph) bool { return slices.Equal(g.Colors, h.Colors) && slices.Equal(g.Arcs, h.Arcs) }

func identity(n int) []int32 { return orbits(nil).apart(n) }

// shuffled returns a copy of g, and the vertex of g that each of its vertices is.
func shuffled(r *rand.Rand, g Graph) (Graph, []int32) {
	order := identity(len(g.Colors))
	r.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	h := renumbered(g, order)
	r.Shuffle(len(h.Arcs), func(i, j int) { h.Arcs[i], h.Arcs[j] = h.Arcs[j], h.Arcs[i] })
	return h, order
}

// symmetric returns a random graph of n vertices whose arcs are closed under a
// random permutation, or are the union of a few. Most of these need a search.
func symmetric(r *rand.Rand, n int) Graph {
	g := Graph{Colors: make([]uint64, n)}
	if n == 0 {
		return g
	}
	directed, labels, simple := r.IntN(3) == 0, 1+r.Uint32N(3), r.IntN(3) > 0
	joined := make(map[[2]int]bool)
	add := func(u, v int, label uint32) {
		if simple && (u == v || joined[[2]int{u, v}]) {
			return
		}
		g.Arcs, joined[[2]int{u, v}] = append(g.Arcs, Arc{int32(u), int32(v), label}), true
		if !directed {
			g.Arcs, joined[[2]int{v, u}] = append(g.Arcs, Arc{int32(v), int32(u), label}), true
		}
	}
	if r.IntN(3) == 0 {
		for range 1 + r.IntN(3) {
			label := r.Uint32N(labels)
			for u, v := range r.Perm(n) {
				add(u, v, label)
			}
		}
	} else {
		next, period := identity(n), 1+r.IntN(n)
		for v := range n / period * period {
			next[v] = int32(v/period*period + (v+1)%period)
		}
		for range r.IntN(2*n/period + 3) {
			u, v, label := r.IntN(n), r.IntN(n), r.Uint32N(labels)
			for range period {
				add(u, v, label)
				u, v = int(next[u]), int(next[v])
			}
		}
		for v := range g.Colors {
			g.Colors[v] = uint64(v/period%int(labels)) << 60
		}
	}
	if r.IntN(4) == 0 {
		for u := range n {
			for v := range n {
				if u != v && !joined[[2]int{u, v}] {
					g.Arcs = append(g.Arcs, Arc{int32(u), int32(v), 1<<32 - 1})
				}
			}
		}
	}
	return g
}

// substituted returns a random graph with one of two others in place of each vertex.
func substituted(r *rand.Rand, n, size int) Graph {
	outer, parts := symmetric(r, n), []Graph{symmetric(r, size), symmetric(r, size)}
	var g Graph
	for v := range int32(n) {
		part := parts[r.IntN(4)/3]
		g.Colors = append(g.Colors, part.Colors...)
		for _, a := range part.Arcs {
			g.Arcs = append(g.Arcs, Arc{v*int32(size) + a.From, v*int32(size) + a.To, a.Label})
		}
	}
	ends := 1 + r.Int32N(int32(size))
	for _, a := range outer.Arcs {
		for i := range ends * ends {
			g.Arcs = append(g.Arcs, Arc{a.From*int32(size) + i/ends, a.To*int32(size) + i%ends, a.Label})
		}
	}
	return g
}

// bruteOrbits tries to map each vertex to each lesser one, by backtracking.
func bruteOrbits(g Graph) []int32 {
	n := len(g.Colors)
	between := make([][]uint32, n*n)
	for _, a := range renumbered(g, identity(n)).Arcs {
		at := int(a.From)*n + int(a.To)
		between[at] = append(between[at], a.Label)
	}
	var extend func(from, to []int) bool
	extend = func(from, to []int) bool {
		u, v := from[len(to)-1], to[len(to)-1]
		for i, y := range to {
			if x := from[i]; !slices.Equal(between[u*n+x], between[v*n+y]) || !slices.Equal(between[x*n+u], between[y*n+v]) {
				return false
			}
		}
		if g.Colors[u] != g.Colors[v] {
			return false
		}
		for w := range n {
			if !slices.Contains(to, w) && extend(from, append(to, w)) {
				return true
			}
		}
		return len(to) == n
	}
	least := make([]int32, n)
	for v := range n {
		from := make([]int, n)
		for i := range from {
			from[i] = (v + i) % n
		}
		for !extend(from, []int{int(least[v])}) {
			least[v]++
		}
	}
	return least
}

// checkCanonical labels g and shuffled copies of it, and returns its labelling.
func checkCanonical(t *testing.T, r *rand.Rand, g Graph, copies int) Labelling {
	t.Helper()
	l, err := Label(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	form, cells := renumbered(g, l.Order), Refine(g)
	if !slices.Equal(slices.Sorted(slices.Values(l.Order)), identity(len(g.Colors))) || !slices.IsSorted(form.Colors) {
		t.Fatalf("%v has the order %v", g, l.Order)
	}
	for range copies {
		h, source := shuffled(r, g)
		m, _ := Label(t.Context(), h)
		if !equal(form, renumbered(h, m.Order)) {
			t.Fatalf("the forms of %v and its copy %v differ", g, h)
		}
		for v, cell := range Refine(h) {
			if cell != cells[source[v]] {
				t.Fatalf("the cells of %v and its copy %v differ", g, h)
			}
		}
		for i, v := range m.Order {
			u := l.Order[i]
			if l.Orbits[source[m.Orbits[v]]] != l.Orbits[u] || m.Orbits[m.Order[slices.Index(l.Order, l.Orbits[u])]] != m.Orbits[v] {
				t.Fatalf("the orbits of %v and its copy %v differ", g, h)
			}
		}
	}
	return l
}

func TestOrbitsAreThoseOfBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for i := range 4000 {
		g := symmetric(r, r.IntN(9))
		if i%4 == 0 {
			g = substituted(r, 2+r.IntN(2), 2+r.IntN(2))
		}
		g, _ = shuffled(r, g)
		if got, want := checkCanonical(t, r, g, 2).Orbits, bruteOrbits(g); !slices.Equal(got, want) {
			t.Fatalf("%v has the orbits %v, want %v", g, got, want)
		}
	}
}

func TestShuffledCopiesHaveOneForm(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range 600 {
		checkCanonical(t, r, symmetric(r, 8+r.IntN(30)), 2)
		checkCanonical(t, r, substituted(r, 2+r.IntN(8), 2+r.IntN(6)), 2)
	}
}

func TestRefineIsEquitableAndCoarsest(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	for range 500 {
		g := symmetric(r, r.IntN(20))
		cells := Refine(g)
		views := make([][]Arc, len(cells)) // of each vertex: its arcs, by the cells of their ends
		for _, a := range g.Arcs {
			views[a.From] = append(views[a.From], Arc{0, cells[a.To], a.Label})
			views[a.To] = append(views[a.To], Arc{1, cells[a.From], a.Label})
		}
		view := func(v int) Graph { return renumbered(Graph{make([]uint64, 20), views[v]}, identity(20)) }
		for v, cell := range cells {
			if u := slices.Index(cells, cell); g.Colors[u] != g.Colors[v] || !equal(view(u), view(v)) {
				t.Fatalf("in %v, the vertices %d and %d share a cell", g, u, v)
			}
		}
	}
	// A triangle beside a square is regular, though it has two orbits.
	g := Graph{Colors: make([]uint64, 7)}
	for u, v := range []int32{1, 2, 0, 4, 5, 6, 3} {
		g.Arcs = append(g.Arcs, Arc{int32(u), v, 0}, Arc{v, int32(u), 0})
	}
	if cells := Refine(g); slices.Max(cells) != 0 {
		t.Errorf("a regular graph has the cells %v", cells)
	}
}

func TestAnEndedBudgetLeavesAnOrderByColour(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 0))
	for range 100 {
		g := substituted(r, 6, 4)
		want, _ := Label(t.Context(), g)
		for steps := int64(0); ; steps = 2*steps + 50 {
			got, ok := LabelWithin(g, steps)
			if !slices.Equal(slices.Sorted(slices.Values(got.Order)), identity(len(g.Colors))) || !slices.IsSorted(renumbered(g, got.Order).Colors) {
				t.Fatalf("after %d steps, %v has the order %v", steps, g, got.Order)
			}
			if ok {
				if steps == 0 || !slices.Equal(got.Order, want.Order) || !slices.Equal(got.Orbits, want.Orbits) {
					t.Fatalf("after %d steps, %v has %v, want %v", steps, g, got, want)
				}
				break
			}
		}
	}
}
