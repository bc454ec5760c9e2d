package lsm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/ged"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/wl"
)

// A world is a store, with a plain model of it. Before each write of the tree it
// may write something of its own, or fail.
type world struct {
	*testing.T
	random *rand.Rand
	store  *store.Store
	graphs map[string]*graph.Graph
	model  byte // what its embeddings start with
	view   *View
	cache  *segment.Cache
	calm   bool // it neither writes nor fails
	blind  bool // it does not verify

	compactions int
	refusal     error // of the next compaction
}

var errInterrupted = errors.New("interrupted")

func (w *world) View(body func(*store.Snapshot) error) error {
	s := w.store.Snapshot()
	defer s.Close()
	return body(s)
}

func (w *world) Write(_ context.Context, body func(*store.Batch, *store.Snapshot) error) error {
	switch n := w.random.IntN(30); {
	case w.calm:
	case n == 0:
		return errInterrupted
	case n < 8:
		w.change(w.random.IntN(8), w.random.IntN(5))
	}
	if !w.blind {
		defer w.verify()
	}
	return w.View(func(s *store.Snapshot) error {
		b := w.store.NewBatch()
		defer b.Close()
		if err := body(b, s); err != nil {
			return err
		}
		return b.Commit()
	})
}

func (w *world) Compact(context.Context, uint64, uint64) (err error) {
	if err, w.refusal = w.refusal, nil; err == nil {
		w.compactions++
	}
	return err
}

func (w *world) must(err error) {
	if w.Helper(); err != nil && err != errInterrupted {
		w.Fatal(err)
	}
}

func embedder(model byte) Embedder {
	return func(graphs []*graph.Graph) (embeddings [][]byte) {
		for _, g := range graphs {
			embeddings = append(embeddings, []byte{model, byte(g.NumEdges())}[:2*min(model, 1)])
		}
		return embeddings
	}
}

func (w *world) change(puts, deletes int) {
	b := w.store.NewBatch()
	for range puts {
		id, g := fmt.Sprint(w.random.IntN(600)), graphtest.Random(w.random, w.random.IntN(7))
		b.Put(id, store.NewContent(graph.Record{Graph: g}), embedder(w.model)([]*graph.Graph{g})[0])
		w.graphs[id] = g
	}
	ids := slices.Sorted(maps.Keys(w.graphs))
	for _, i := range w.random.Perm(len(ids))[:min(deletes, len(ids))] {
		b.Delete(ids[i])
		delete(w.graphs, ids[i])
	}
	w.must(b.Commit())
}

// verify compares with the model a view that has followed the store, or now and then a new one.
func (w *world) verify() {
	w.must(w.View(func(s *store.Snapshot) (err error) {
		if w.random.IntN(10) == 0 {
			w.view = nil
		}
		if w.view, err = NewView(w.Context(), s, w.cache, w.view); err != nil {
			return err
		}
		rows := 0
		err = w.view.Each(w.Context(), scan.Selection{}, func(c scan.Candidate) error {
			row, rowErr := w.view.Row(c)
			g, graphErr := row.Graph()
			embedding, err := w.view.Embedding(c)
			if err := cmp.Or(rowErr, graphErr, err); err != nil {
				return err
			}
			if rows++; w.graphs[row.ID] == nil || !g.Equal(w.graphs[row.ID]) || !bytes.Equal(embedding, embedder(w.model)([]*graph.Graph{g})[0]) {
				return fmt.Errorf("the row of %q is %v, %v; want %v under model %d", row.ID, g, embedding, w.graphs[row.ID], w.model)
			}
			return nil
		})
		if err == nil && rows != len(w.graphs) {
			err = fmt.Errorf("%d rows, want %d", rows, len(w.graphs))
		}
		return err
	}))
}

func (w *world) check() (problems []string, manifest store.Manifest) {
	w.must(w.View(func(s *store.Snapshot) error {
		manifest, _, _ = s.Manifest()
		c := Checker{Embed: embedder(w.model), Same: bytes.Equal, Problem: func(p string) { problems = append(problems, p) }, Progress: func(int) {}}
		return c.Check(w.Context(), s)
	}))
	return problems, manifest
}

func (w *world) reindex(tree *Tree, model byte) {
	w.must(tree.Reindex(w.Context(), embedder(model), func(int, int) {}, func(body func(*store.Batch, *store.Snapshot) error) error {
		return w.Write(w.Context(), func(b *store.Batch, s *store.Snapshot) error {
			if model != w.model {
				b.SwitchModel([]byte{model}, nil)
			}
			w.model = model
			return body(b, s)
		})
	}))
}

func newWorld(t *testing.T, seed uint64, policy Policy) (*world, *Tree) {
	s, err := store.Open(t.TempDir(), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	w := &world{T: t, random: graphtest.Rand(seed), store: s, graphs: map[string]*graph.Graph{}, cache: segment.NewCache(20 << 10), calm: true}
	tree, err := Open(w, policy)
	w.must(err)
	return w, tree
}

var tiny = Policy{SealRows: 16, LeastRows: 4, FanIn: 3, MergeRounds: 1, MergeBlocks: 2, LeastDeleted: 30}

func TestViewsFollowWritesMergesAndModels(t *testing.T) {
	for seed := range uint64(4) {
		w, tree := newWorld(t, seed, tiny)
		w.calm = false
		for range 40 {
			switch w.change(w.random.IntN(40), w.random.IntN(1+w.random.IntN(30))); w.random.IntN(12) {
			case 0:
				w.reindex(tree, w.model+byte(w.random.IntN(2)))
			default:
				w.must(tree.Maintain(t.Context(), w.random.IntN(4) == 0))
			}
			if problems, _ := w.check(); problems != nil {
				t.Fatal(problems)
			}
		}
		w.calm = true
		w.change(0, len(w.graphs)-5)
		w.must(tree.Maintain(t.Context(), true))
		if _, m := w.check(); len(m.Segments) != 1 || m.Segments[0].Rows != 5 {
			t.Errorf("five graphs are left in the segments %v", m.Segments)
		}
	}
}

func TestTheNextWriterFinishesAVacuum(t *testing.T) {
	w, tree := newWorld(t, 1, tiny)
	w.change(12, 0)
	w.change(0, 8)
	w.refusal = errInterrupted
	for range 3 {
		w.must(tree.Maintain(t.Context(), true))
		var err error
		tree, err = Open(w, tiny)
		w.must(err)
	}
	if w.compactions != 1 {
		t.Errorf("%d compactions follow one that was interrupted, want 1", w.compactions)
	}
}

func TestCheckFindsWhatReindexMends(t *testing.T) {
	for name, spoil := range map[string]func(*store.Batch, store.Segment){
		"a missing page":      func(b *store.Batch, s store.Segment) { b.DropPages(s.ID, s.ID+1) },
		"a malformed page":    func(b *store.Batch, s store.Segment) { b.PutPage(s.ID, 0, []byte{1}) },
		"a stray tombstone":   func(b *store.Batch, s store.Segment) { b.SetTombstone(s.End-1, true) },
		"a missing tombstone": func(b *store.Batch, s store.Segment) { b.Delete("last"); b.SetTombstone(s.End-1, false) },
		"another model":       func(b *store.Batch, _ store.Segment) { b.SwitchModel([]byte{9}, nil) },
	} {
		w, tree := newWorld(t, 1, tiny)
		w.change(11, 0)
		b := w.store.NewBatch()
		w.graphs["last"] = new(graph.Graph)
		b.Put("last", store.NewContent(graph.Record{Graph: new(graph.Graph)}), nil)
		w.must(b.Commit())
		w.must(tree.Maintain(t.Context(), true))
		_, m := w.check()
		b = w.store.NewBatch()
		spoil(b, m.Segments[0])
		if b.Find("last").Serial == 0 {
			delete(w.graphs, "last")
		}
		w.model = byte(b.Meta().Generation)
		w.must(b.Commit())
		if problems, _ := w.check(); problems == nil {
			t.Errorf("%s goes unnoticed", name)
		}
		w.blind = true
		w.reindex(tree, w.model)
		if problems, _ := w.check(); problems != nil {
			t.Errorf("%s leaves %v", name, problems)
		}
	}
}

// Whatever a directory lets a scan skip, it finds what a look at every row does.
func TestScansOfSegmentsMatchBruteForce(t *testing.T) {
	w, tree := newWorld(t, 2, Policy{SealRows: 3000, LeastRows: 200, FanIn: 8, SealRounds: 2, MergeBlocks: 8, LeastDeleted: 1 << 20})
	b := w.store.NewBatch()
	for i := range 6100 {
		id := fmt.Sprint("g", i)
		w.graphs[id] = graphtest.Random(w.random, []int{6, 6, 7, w.random.IntN(14)}[i%4])
		b.Put(id, store.NewContent(graph.Record{Graph: w.graphs[id]}), nil)
	}
	w.must(b.Commit())
	w.must(tree.Maintain(t.Context(), false))
	w.change(0, 100)
	s := w.store.Snapshot()
	defer s.Close()
	x, err := NewView(t.Context(), s, segment.NewCache(1<<30), nil)
	w.must(err)
	for range 12 {
		g := graphtest.Random(w.random, 4+w.random.IntN(5))
		only := bitset.New(0)
		for serial, step := uint64(0), uint64(1+w.random.IntN(2)*20); serial < s.Meta().NextSerial; serial += step {
			only.Add(serial)
		}
		p := scan.NewProbe(g, ged.Unit{}, scan.Selection{Only: only, Accept: func(serial uint64) bool { return serial%5 != 0 }})
		scorer, radius := x.NewScorer(p), w.random.IntN(3)
		var all []scan.Scored
		var within, found []uint64
		w.must(x.Each(t.Context(), p.Selection, func(c scan.Candidate) error {
			scored, err := scorer.Score(c)
			if all = append(all, scored); p.Bound(c) <= radius {
				within = append(within, c.Serial())
			}
			if len(all)%50 == 0 && scored.WL != wl.NewHistogram(g).Distances(wl.NewHistogram(w.graphs[scored.ID])) || p.Bound(c) > p.TightBound(&scored) {
				t.Fatalf("%s has the distances %v, and a bound of %d", scored.ID, scored.WL, p.Bound(c))
			}
			return err
		}))
		w.must(x.Within(t.Context(), p, func() int { return radius }, func(c scan.Candidate, _ int) error { found = append(found, c.Serial()); return nil }))
		if !slices.Equal(found, within) {
			t.Fatalf("%d rows are found within %d, want %d", len(found), radius, len(within))
		}

		perNode := func(s *scan.Scored) float64 { return float64(p.Distance(s)) / float64(p.Nodes+s.Nodes) }
		slices.SortFunc(all, func(a, b scan.Scored) int {
			return cmp.Or(cmp.Compare(perNode(&a), perNode(&b)), cmp.Compare(a.ID, b.ID))
		})
		best, err := x.MostSimilar(t.Context(), p, 20)
		if !slices.EqualFunc(best, all[:20], func(a, b scan.Scored) bool { return a.ID == b.ID }) || err != nil {
			t.Fatalf("the most similar differ from those of a full scan: %v", err)
		}

		// However shallow, a cursor hands out all that it is asked for, each once.
		list, err := x.Shortlist(p, len(all)+1, 0.001)
		serials := make(map[uint64]bool)
		for _, c := range list {
			serials[c.Serial()] = true
		}
		if err != nil || len(list) != len(all) || slices.ContainsFunc(all, func(s scan.Scored) bool { return !serials[s.Serial] }) {
			t.Fatalf("a shortlist of all has %d rows of %d: %v", len(list), len(all), err)
		}
	}
}
