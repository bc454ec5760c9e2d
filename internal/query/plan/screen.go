package plan

import (
	"context"
	"math"
	"slices"

	"example.com/simdb/internal/index/scan"
)

// The work of screening at an effort of 1.
const (
	screenBudget = 30 // for one candidate, in the solver's units
	smallGraph   = 64 // nodes, up to which the screen costs less than a histogram would save

	// These limits grow slowly with the collection, since more rows seem as near as the true neighbours.
	typicalRows    = 50_000
	mostCandidates = 2000
	mostNodes      = 200_000 // the candidates times the nodes of the query
	mostOpen       = 300     // the candidates that used up their budget undecided

	// Screening goes on for patience candidates, and for patienceFactor more for each up to
	// the last of the best. The scan goes depthFactor times as deep as any of the best lay.
	patience       = 200
	patienceFactor = 3
	depthFactor    = 2.5
	mostDepth      = 16 // times the first, since a cursor holds what it has scanned
	firstWindow    = 128

	// Where a filter keeps less than one row in so many, each candidate costs a page, and fewer are taken.
	sparseFilter = 16
	sparseShare  = 0.35

	// Around each of the best come so many candidates, and a share of those so far.
	mostExpansions = 30
	expansionRows  = 100
	expansionShare = 0.1
	depthPerRow    = 40
)

// screenNearest screens the candidates that seem nearest to the query, and then those near
// the best of them. Last come any that are left with the query's sketch, so as to miss no isomorph.
func (t *topK) screenNearest(ctx context.Context) {
	most, open := t.screeningLimits()
	t.screenWindows(ctx, most, open)
	if !t.sparse() {
		t.expand(ctx, 2*most, open+open/4)
	}
	if t.err == nil {
		t.source.screenIsomorphs(ctx, t)
	}
}

// sparse reports whether a filter keeps so few rows that each candidate costs a page.
func (s *search) sparse() bool { return s.Index.Selected(s.probe) < s.Index.Len()/sparseFilter }

// crowding returns the factor by which work grows with the number of rows.
func crowding(rows int) float64 { return math.Pow(max(float64(rows)/typicalRows, 1), 0.4) }

// screeningLimits returns the most candidates to enter, and to leave open.
func (s *search) screeningLimits() (most, open int) {
	selected := s.Index.Selected(s.probe)
	scale := crowding(selected)
	if s.sparse() && selected < typicalRows {
		scale = max(sparseShare, float64(selected)/typicalRows)
	}
	most = max(s.scaled(int(scale*float64(min(mostCandidates, mostNodes/max(s.probe.Nodes, 1))))), 4*s.K)
	return most, s.scaled(int(scale*mostOpen)) + 2*s.K
}

// screenWindows takes the nearest sketches in windows of doubling size, and stops
// when none has joined the best for long, or so many have been entered or are open.
func (t *topK) screenWindows(ctx context.Context, most, open int) {
	cursor := t.source.nearest(ctx, t.probe)
	defer cursor.Close()
	ranker := t.newRanker(t.helpful())
	end, depth := t.scaled(patience)+2*t.K, cursor.Depth(t.K, t.Effort)
	deepest := depth * mostDepth
	going := func() bool { return !t.fail(ctx.Err()) && t.entered < min(end, most) && len(t.open) < open }
	for t.charge(wlStage, t.Index.Len(), 0); going(); t.charge(solverStage, 0, 0) {
		size := max(min(t.entered, end-t.entered), t.scaled(firstWindow), 4*t.K)
		window, err := cursor.Take(min(size, most-t.entered), depth)
		if t.charge(wlStage, 0, len(window)); t.fail(err) || len(window) == 0 {
			return
		}
		enter := t.entrance(ctx, ranker, window)
		for done := 0; done < len(window) && going(); {
			// Early batches are small, because they bring the threshold down the most.
			for range min(max(t.K-t.entered, t.entered/2, 4), batchSize, len(window)-done) {
				enter(done)
				done++
			}
			t.screen(ctx)
			for _, c := range t.best {
				end = max(end, t.scaled(patience)+t.scaled(patienceFactor*(c.place+1)))
				depth = max(depth, min(int(depthFactor*float64(c.depth)), deepest))
			}
		}
	}
}

// entrance returns a function that enters the i-th likeliest of a window. For small graphs
// only the first window is worth ranking, and the others keep the order of their sketches.
func (t *topK) entrance(ctx context.Context, ranker *ranker, window []scan.Near) func(i int) {
	if t.entered > 0 && t.probe.Nodes <= smallGraph {
		return func(i int) { t.enterByKeys(window[i].Candidate, window[i].Depth) }
	}
	candidates := make([]scan.Candidate, len(window))
	for i, near := range window {
		candidates[i] = near.Candidate
	}
	list, err := ranker.order(ctx, candidates)
	t.fail(err)
	return func(i int) {
		t.screened[list[i].Serial] = true
		t.enter(list[i].Row, t.probe.TightBound(&list[i].Scored), window[list[i].at].Depth)
	}
}

// expand is query expansion (Chum and others, 2007). A true neighbour whose sketch is far
// from the query's is often near that of another, so it searches around each of the best.
func (t *topK) expand(ctx context.Context, most, open int) {
	rows, expanded := t.scaled(expansionRows)+int(expansionShare*float64(t.entered)), make(map[uint64]bool)
	going := func() bool {
		return !t.fail(ctx.Err()) && t.entered < min(most, t.Index.Selected(t.probe)) && len(t.open) < open
	}
	for len(expanded) < mostExpansions && going() {
		centres := slices.DeleteFunc(slices.Clone(t.best), func(c *candidate) bool { return c.Upper == 0 || expanded[c.Serial] })
		if len(centres) == 0 {
			return
		}
		centres = centres[:min(len(centres), mostExpansions-len(expanded))]
		expanded[centres[0].Serial] = true
		around, err := t.source.around(ctx, t, centres, rows, depthPerRow*rows)
		t.fail(err)
		t.screenAll(ctx, around, going)
	}
}

// screenAll screens those of some rows that have not been, for as long as the search is going.
func (t *topK) screenAll(ctx context.Context, rows []scan.Near, going func() bool) {
	rows = slices.DeleteFunc(rows, func(c scan.Near) bool { return t.screened[c.Serial()] })
	t.charge(wlStage, 0, len(rows))
	for batch := range slices.Chunk(rows, batchSize/4) {
		for i := 0; i < len(batch) && going(); i++ {
			t.enterByKeys(batch[i].Candidate, 0)
		}
		t.screen(ctx)
	}
	t.charge(solverStage, 0, 0)
}

// enterByKeys enters a candidate with the bound that its keys give, and keeps later scans from entering it again.
func (t *topK) enterByKeys(c scan.Candidate, depth int) {
	t.screened[c.Serial()] = true
	t.enterIfWithin(c, t.probe.Bound(c), depth)
}

// enterIfWithin reads a candidate's graph only if its bound leaves it a chance.
func (t *topK) enterIfWithin(c scan.Candidate, bound, depth int) {
	if bound > t.reach() {
		t.entered++
	} else if row, err := t.Index.Row(c); !t.fail(err) {
		t.enter(row, bound, depth)
	}
}

// screenRange screens every other row that the admissible bounds of the index
// cannot put beyond a radius.
func (t *topK) screenRange(ctx context.Context, radius func() int) {
	var scorer *scan.Scorer
	if t.probe.Nodes > smallGraph {
		scorer = t.Index.NewScorer(t.probe)
	}
	t.fail(t.Index.Within(ctx, t.probe, radius, func(c scan.Candidate, bound int) error {
		if t.screened[c.Serial()] {
			return nil
		}
		if bound == 0 {
			t.screened[c.Serial()] = true // a wider scan may follow
		}
		if scorer != nil {
			scored, err := scorer.Score(c)
			t.fail(err)
			bound = t.probe.TightBound(&scored)
		}
		if t.enterIfWithin(c, bound, 0); len(t.fresh) == batchSize {
			t.screen(ctx)
		}
		return t.err
	}))
	t.screen(ctx)
}

// screenBudget grows with the query, as each step of the solver does.
func (s *search) screenBudget() int {
	const typical, most = 25, 400 // nodes
	return screenBudget * min(max(s.probe.Nodes, typical), most) / typical
}
