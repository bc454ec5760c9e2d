package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/simdb/graph"
	"example.com/simdb/index"
	"example.com/simdb/internal/parallel"
	"example.com/simdb/similarity"
)

// Groups returns the ids of the graphs that have another within the given edit
// distance, grouped by chains of such neighbours. Every link is proven. Ids and
// groups come by rising serial number. It uses all cores, and calls progress,
// unless that is nil, from any of them.
func (e *Engine) Groups(ctx context.Context, within int, progress func(done, total int)) ([][]string, error) {
	if within < 0 {
		return nil, fmt.Errorf("the distance %d is negative", within)
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	g := grouping{Engine: e, rows: slices.Collect(cmp.Or(e.Index, new(index.Index)).Rows()), parent: make(map[uint64]uint64)}
	if err := g.joinIsomorphic(ctx, progress); err != nil {
		return nil, err
	}
	if within > 0 {
		if err := g.joinNear(ctx, within, progress); err != nil {
			return nil, err
		}
	}
	return g.groups(), nil
}

// A grouping is a union-find forest over serial numbers. The root of a tree is
// its least number, and only rows that were joined to another are in it.
type grouping struct {
	*Engine
	rows   []index.Row
	mu     sync.Mutex
	parent map[uint64]uint64
}

// joinIsomorphic sorts the rows by histogram, and compares graphs only within
// runs of equal ones, each with one member of every class found so far.
func (g *grouping) joinIsomorphic(ctx context.Context, progress func(done, total int)) error {
	byHistogram := func(a, b index.Row) int { return slices.Compare(a.Histogram(), b.Histogram()) }
	slices.SortFunc(g.rows, byHistogram)
	var runs [][]index.Row
	for from, to := 0, 1; from < len(g.rows); from, to = to, to+1 {
		for to < len(g.rows) && byHistogram(g.rows[from], g.rows[to]) == 0 {
			to++
		}
		if to-from > 1 {
			runs = append(runs, g.rows[from:to])
		}
	}
	var done atomic.Int64
	return parallel.For(ctx, len(runs), func(_, i int) error {
		type class struct {
			serial uint64
			solver *similarity.Solver
		}
		var classes []class
		for _, row := range runs[i] {
			h, err := row.Graph()
			if err != nil {
				return err
			}
			if c := slices.IndexFunc(classes, func(c class) bool { return isWithin(ctx, c.solver, h, 0) }); c >= 0 {
				g.join(classes[c].serial, row.Serial())
			} else {
				classes = append(classes, class{row.Serial(), similarity.NewSolver(h)})
			}
		}
		progress(int(done.Add(1)), len(runs))
		return ctx.Err()
	})
}

// joinNear runs a range search from one graph of each isomorphism class, and
// solves each pair once, unless a chain already joins it.
func (g *grouping) joinNear(ctx context.Context, within int, progress func(done, total int)) error {
	copies := make(map[uint64]bool)
	for serial := range g.parent {
		copies[serial] = g.root(serial) != serial
	}
	var done atomic.Int64
	return parallel.For(ctx, len(g.rows), func(_, i int) error {
		defer func() { progress(int(done.Add(1)), len(g.rows)) }()
		row := g.rows[i]
		if copies[row.Serial()] {
			return nil
		}
		a, err := row.Graph()
		if err != nil {
			return err
		}
		solver := sync.OnceValue(func() *similarity.Solver { return similarity.NewSolver(a) })
		for c := range g.Index.WithinAfter(row, index.NewProbe(a, nil), within) {
			if copies[c.Serial()] || g.joined(row.Serial(), c.Serial()) {
				continue
			}
			b, err := c.Graph()
			if err != nil {
				return err
			}
			if isWithin(ctx, solver(), b, within) {
				g.join(row.Serial(), c.Serial())
			}
		}
		return ctx.Err()
	})
}

func isWithin(ctx context.Context, a *similarity.Solver, b *graph.Graph, distance int) bool {
	return a.Distance(ctx, b, &similarity.Options{Below: distance + 1}).Upper <= distance
}

func (g *grouping) join(a, b uint64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	a, b = g.root(a), g.root(b)
	g.parent[a], g.parent[b] = min(a, b), min(a, b)
}

func (g *grouping) joined(a, b uint64) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.root(a) == g.root(b)
}

// root follows the parents of serial, halving the path on its way.
func (g *grouping) root(serial uint64) uint64 {
	for {
		parent, ok := g.parent[serial]
		if !ok || parent == serial {
			return serial
		}
		g.parent[serial] = g.parent[parent]
		serial = g.parent[parent]
	}
}

func (g *grouping) groups() [][]string {
	members := slices.DeleteFunc(g.rows, func(r index.Row) bool { _, ok := g.parent[r.Serial()]; return !ok })
	slices.SortFunc(members, func(a, b index.Row) int { return cmp.Compare(a.Serial(), b.Serial()) })
	var groups [][]string
	place := make(map[uint64]int)
	for _, r := range members {
		root := g.root(r.Serial())
		if root == r.Serial() {
			place[root], groups = len(groups), append(groups, nil)
		}
		groups[place[root]] = append(groups[place[root]], r.ID())
	}
	return groups
}
