package plan

import (
	"context"
	"math"

	"example.com/simdb/internal/index/scan"
)

// The work of screening at an effort of 1.
var (
	ScreenBudget   = 30 // for one candidate, in the solver's units
	MostCandidates = 3000
	MostNodes      = 200_000 // the candidates times the nodes of the query
	MostOpen       = 300     // the candidates that used up their budget undecided

	// Screening goes on for patience candidates, and for patienceFactor more for each
	// up to the last of the best.
	Patience       = 200
	PatienceFactor = 3
	Crowd          = 0.4
	DepthFactor    = 3.0
	FirstWindow    = 128
	RankedRows     = 100
	SmallGraph     = 64
)

// screenNearest screens the candidates that seem nearest, in windows of doubling
// size, and stops when none has joined the best for long. Then it turns to any that
// are left with the query's sketch, so as to miss no isomorph.
func (t *topK) screenNearest(ctx context.Context) {
	// The more rows there are, the more of them seem as near as the true neighbours.
	crowding := math.Pow(max(float64(t.Index.Selected(t.probe))/50_000, 1), Crowd)
	most := max(t.scaled(int(crowding*float64(min(MostCandidates, MostNodes/max(t.probe.Nodes, 1))))), 4*t.K)
	cursor, err := t.Index.Nearest(t.probe, most)
	if t.fail(err) {
		return
	}
	ranker := t.newRanker(estimatesDistance(t.Model))
	end, depth := t.scaled(Patience)+2*t.K, cursor.Depth(t.K, t.Effort)
	going := func() bool { return !t.fail(ctx.Err()) && t.entered < end && len(t.open) < t.scaled(MostOpen)+2*t.K }
	t.charge(wlStage, t.Index.Len(), 0)
	for going() {
		size := max(min(t.entered, end-t.entered), t.scaled(FirstWindow), 4*t.K)
		if t.fail(cursor.Deepen(depth, 2*size)) {
			return
		}
		window := cursor.Take(size)
		if t.charge(wlStage, 0, len(window)); len(window) == 0 {
			break
		}
		enter := t.entrance(ranker, window)
		for done := 0; done < len(window) && going(); {
			// Early batches are small, because they bring the threshold down the most.
			for range min(max(t.K-t.entered, t.entered/2, 4), batchSize, len(window)-done) {
				enter(done)
				done++
			}
			t.screen(ctx)
			for _, c := range t.best {
				end = max(end, t.scaled(Patience+PatienceFactor*(c.place+1)))
				depth = max(depth, int(DepthFactor*float64(c.depth)))
			}
		}
		t.charge(solverStage, 0, 0)
	}
	if t.err == nil {
		t.screenRange(ctx, func() int { return 0 })
	}
}

// entrance returns a function that enters the i-th likeliest of a window.
func (t *topK) entrance(ranker *ranker, window []scan.Near) func(i int) {
	if t.entered >= t.scaled(RankedRows) && t.probe.Nodes <= SmallGraph {
		return func(i int) {
			t.screened[window[i].Serial()] = true
			t.enterIfWithin(window[i].Candidate, t.probe.Bound(window[i].Candidate), window[i].Depth)
		}
	}
	candidates := make([]scan.Candidate, len(window))
	for i, near := range window {
		candidates[i] = near.Candidate
	}
	list, err := ranker.order(candidates)
	t.fail(err)
	return func(i int) {
		t.screened[list[i].Serial] = true
		t.enter(list[i].Row, t.probe.TightBound(&list[i].Scored), window[list[i].at].Depth)
	}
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
	if t.probe.Nodes > SmallGraph {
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
	return ScreenBudget * min(max(s.probe.Nodes, typical), most) / typical
}
