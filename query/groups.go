package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/simdb/index"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/canon"
	"example.com/simdb/similarity"
)

// Groups returns the ids of the graphs that have another within the given edit
// distance, grouped by chains of such neighbours. Every link is proven. Ids and
// groups come by rising serial number. It uses all cores, and calls progress,
// unless that is nil, from any of them.
func (e *Engine) Groups(ctx context.Context, within int, progress func(done, total int)) ([][]string, error) {
	return e.GroupsAmong(ctx, nil, within, progress)
}

// GroupsAmong is [Engine.Groups] as if the index held only the rows that accept
// returns true for, or all if it is nil. It calls accept from any core.
func (e *Engine) GroupsAmong(ctx context.Context, accept func(serial uint64) bool, within int, progress func(done, total int)) ([][]string, error) {
	if within < 0 {
		return nil, fmt.Errorf("the distance %d is negative", within)
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	g := grouping{Engine: e, accept: accept, parent: make(map[uint64]uint64)}
	for row := range cmp.Or(e.Index, new(index.Index)).Rows() {
		if accept == nil || accept(row.Serial()) {
			g.rows = append(g.rows, row)
		}
	}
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
	accept func(serial uint64) bool
	rows   []index.Row
	mu     sync.Mutex
	parent map[uint64]uint64
}

// joinIsomorphic joins the rows that have one canonical form. It sorts them by
// histogram first, and labels only those that share theirs with another.
func (g *grouping) joinIsomorphic(ctx context.Context, progress func(done, total int)) error {
	byHistogram := func(a, b index.Row) int { return slices.Compare(a.Histogram(), b.Histogram()) }
	slices.SortFunc(g.rows, byHistogram)
	type member struct {
		index.Row
		*run
	}
	var members []member
	for from, to := 0, 1; from < len(g.rows); from, to = to, to+1 {
		for to < len(g.rows) && byHistogram(g.rows[from], g.rows[to]) == 0 {
			to++
		}
		if to-from > 1 {
			r := &run{left: to - from}
			for _, row := range g.rows[from:to] {
				members = append(members, member{row, r})
			}
		}
	}
	var done atomic.Int64
	return parallel.For(ctx, len(members), func(_, i int) error {
		m := members[i]
		h, err := m.Graph()
		if err != nil {
			return err
		}
		form, err := canon.NewForm(ctx, h, canon.Unlimited)
		if err != nil {
			return err
		}
		if first := m.add(form.Key, m.Serial()); first != m.Serial() {
			g.join(first, m.Serial())
		}
		progress(int(done.Add(1)), len(members))
		return ctx.Err()
	})
}

// A run holds the forms of the rows with one histogram, until all have been seen.
type run struct {
	mu    sync.Mutex
	left  int
	first map[string]uint64 // by form
}

// add returns the serial number of the first row to be added with a form.
func (r *run) add(form string, serial uint64) uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.first == nil {
		r.first = make(map[string]uint64)
	}
	first, ok := r.first[form]
	if !ok {
		first, r.first[form] = serial, serial
	}
	if r.left--; r.left == 0 {
		r.first = nil
	}
	return first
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
		for c := range g.Index.WithinAfter(row, index.NewProbe(a, g.accept), within) {
			if copies[c.Serial()] || g.joined(row.Serial(), c.Serial()) {
				continue
			}
			b, err := c.Graph()
			if err != nil {
				return err
			}
			if solver().Distance(ctx, b, &similarity.Options{Below: within + 1}).Upper <= within {
				g.join(row.Serial(), c.Serial())
			}
		}
		return ctx.Err()
	})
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
