package plan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"example.com/simdb/internal/encoder/calibration"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/similarity/measure"
)

// The work of a guide at an effort of 1.
const (
	// A step is worth taking if the candidate has at least this chance of being a
	// better hit. The chances are about in proportion to what the steps cost.
	worthScreening = 0.0001
	worthSolving   = 0.001
	worthGrowth    = 3 // with each round of larger budgets

	// A first budget is seldom used up unless the lower bound is so many typical
	// edits short of the goal. Nearer, what it spends falls with the square of that.
	fullSlack = 5

	guidedWindow = 256
	guidedOpen   = 96 // the most that get the first larger budget, beside the best

	// Blocks are ordered by sketch, so a deep scan is what finds the neighbours that sketches
	// hide. It starts at so many times the usual depth, and goes so many times as deep as any hit lay.
	guidedDepth  = 2
	guidedFactor = 3
)

// Guidance reports on a search that the student guided.
type Guidance struct {
	Missed float64 // the chance that a graph nearer than the last hit remains
	Left   float64 // the sum of the chances of the candidates that were left, which that is made from
	Misfit float64

	Cases []calibration.Case // if the search was a study
}

// A guide is a refined search in which the student chooses the solver's work. It scans
// embeddings in place of sketches, and takes a candidate one step further only while its
// calibrated chance of being a better hit repays the step. So it stops when none does.
// It decides only what is tried: every bound is the solver's.
type guide struct {
	*topK
	Guidance
	ranker      *ranker
	calibration *calibration.Calibration

	kthGap  float64
	solved  []*prospect // those still open, which larger budgets may go to
	left    []*prospect // those that are taken no further
	studied []*prospect // of each case
}

// A prospect is a candidate with what the student knows of it.
type prospect struct {
	candidate
	near     scan.Candidate
	evidence calibration.Evidence
	chance   float64
}

// guided is the whole of a refined search with a calibrated student. It returns nil,
// after little work, if the student lacks the query's labels or is too far off to be trusted.
func (s *search) guided(ctx context.Context, c *calibration.Calibration) *guide {
	if !s.Study && !s.parts().Vocabulary.Knows(s.graph) {
		return nil
	}
	g := &guide{topK: s.newTopK(), ranker: s.newRanker(true), calibration: c}
	rounds := halvingRounds
	if g.strict = true; s.Study {
		rounds++
	}
	if !g.screenEmbeddings(ctx) {
		return nil
	}
	worth, size, budget := worthSolving, g.scaled(guidedOpen), g.scaled(g.screenBudget())
	racing := false
	for round := range rounds {
		if racing = round == 1 && !s.Study && g.beyondProof(); racing {
			break
		}
		worth, budget = worth*worthGrowth, budget*halvingGrowth
		open := g.solved
		g.solved = nil
		g.advance(ctx, open, worth, size, budget)
		size /= 4
	}
	g.left, g.solved = append(g.left, g.solved...), nil
	for _, p := range g.left {
		if p.Upper < measure.Unknown {
			g.open = append(g.open, &p.candidate)
		}
	}
	if g.err == nil {
		g.source.screenIsomorphs(ctx, g.topK)
	}
	if racing {
		g.race(ctx)
	}
	g.prove(ctx)
	g.conclude()
	return g
}

// screenEmbeddings takes the nearest embeddings in growing windows, until one
// has rows that are not worth screening, or so many have been entered or are open.
func (g *guide) screenEmbeddings(ctx context.Context) (trusted bool) {
	cursor := g.source.nearest(ctx, g.ranker.probeOfEmbedding())
	defer cursor.Close()
	most, open := g.screeningLimits()
	depth := cursor.Depth(g.K, guidedDepth*math.Sqrt(g.Effort))
	deepest := depth / guidedDepth * mostDepth
	if g.Study {
		depth *= 2
	}
	going := func() bool {
		return !g.fail(ctx.Err()) && g.entered < most && len(g.solved) < open
	}
	g.charge(wlStage, g.Index.Len(), 0)
	for more := true; more && going(); {
		window := g.take(cursor, max(g.entered/2, g.scaled(guidedWindow), 4*g.K), depth)
		if len(window) == 0 {
			break
		}
		if g.entered == 0 {
			first := min(g.K, len(window))
			if !g.begin(ctx, window[:first]) {
				return false
			}
			window = window[first:]
		}
		entered := g.entered + len(window) // if all are worth it
		for len(window) > 0 && going() {
			// Early batches are small, because they bring the goal down the most.
			n := min(max(2*g.entered, 16), batchSize, len(window))
			g.advance(ctx, g.estimate(ctx, window[:n]), worthSolving, n, g.screenBudget())
			window = window[n:]
		}
		more, g.left = g.entered == entered, append(g.left, window...)
		for _, c := range g.best {
			if wanted := min(guidedFactor*c.depth, deepest); wanted > depth {
				depth, more = wanted, true
			}
		}
	}
	return true
}

// take returns the next n rows of a cursor.
func (g *guide) take(cursor cursor, n, depth int) []*prospect {
	window, err := cursor.Take(n, depth)
	g.fail(err)
	all, list := make([]prospect, len(window)), make([]*prospect, len(window))
	for i, near := range window {
		p := &all[i]
		p.near, p.depth, p.place, p.Upper = near.Candidate, near.Depth, g.entered+i, measure.Unknown
		p.evidence = calibration.Evidence{Nodes: g.probe.Nodes, Gap: g.ranker.gap(near), Rank: float64(g.entered+i) / float64(g.K)}
		list[i] = p
	}
	g.charge(wlStage, 0, len(list))
	return list
}

// begin solves the first K, which sets a goal, and reports whether the student foresaw their distances.
func (g *guide) begin(ctx context.Context, first []*prospect) bool {
	g.kthGap = first[len(first)-1].evidence.Gap
	g.advance(ctx, g.estimate(ctx, first), 0, len(first), g.screenBudget())
	if g.fail(ctx.Err()) {
		return true
	}
	var gap, lower, upper float64
	n := float64(len(first))
	for _, p := range first {
		gap, lower, upper = gap+p.evidence.Gap/n, lower+g.edits(p, p.Lower)/n, upper+g.edits(p, p.Upper)/n
	}
	g.Misfit = calibration.Misfit(gap, lower, upper)
	return g.Misfit <= g.calibration.Tolerance || g.Study
}

// estimate screens those of a batch that are worth it, and returns the ones that remain, with the head's estimate.
func (g *guide) estimate(ctx context.Context, batch []*prospect) (remain []*prospect) {
	var rows []scan.Candidate
	w := &g.workers[0]
	for _, p := range batch {
		if p.Lower = g.probe.Bound(p.near); !g.worthwhile(p, worthScreening) {
			g.left = append(g.left, p)
			continue
		}
		g.entered++
		g.screened[p.near.Serial()] = true
		if p.Lower > g.reach() {
			continue
		}
		var err error
		if p.Row, err = g.Index.Row(p.near); g.fail(err) || g.fail(p.Unpack(&w.graph)) || g.fail(ctx.Err()) {
			return nil
		}
		if p.Lower = max(p.Lower, g.solver(w).Screen(&w.graph, g.threshold(&p.candidate))); !g.decided(&p.candidate) {
			remain, rows = append(remain, p), append(rows, p.near)
		}
	}
	g.charge(solverStage, 0, 0)
	list, err := g.ranker.score(ctx, rows)
	if g.fail(err) {
		return nil
	}
	g.ranker.predict(list)
	for i, p := range remain {
		p.ID, p.Lower = strings.Clone(p.ID), max(p.Lower, g.probe.TightBound(&list[i].Scored))
		p.evidence.Step, p.evidence.Estimate = calibration.Screened, g.learned(list[i].predicted, p.near)
	}
	g.charge(studentStage, len(list), len(list))
	return remain
}

// advance gives a budget to the hits among some prospects, and to the n likeliest others as far as they are worth it.
func (g *guide) advance(ctx context.Context, open []*prospect, worth float64, n, budget int) {
	const atOnce = 8
	decided := func(p *prospect) bool { return g.decided(&p.candidate) }
	open = slices.DeleteFunc(open, decided)
	for _, p := range open {
		if p.chance = 1; !g.certain(p) {
			p.chance = g.weigh(p)
		}
	}
	slices.SortStableFunc(open, func(a, b *prospect) int { return cmp.Compare(b.chance, a.chance) })
	n = min(n+len(g.best), len(open))
	g.left = append(g.left, open[n:]...)
	for chunk := range slices.Chunk(open[:n], atOnce) {
		var chosen []*prospect
		g.batch = g.batch[:0]
		for _, p := range chunk {
			if g.err != nil || !g.worthwhile(p, worth) {
				g.left = append(g.left, p)
				continue
			}
			chosen, g.batch = append(chosen, p), append(g.batch, &p.candidate)
			p.evidence.Step, p.evidence.Budget = calibration.Solved, float64(budget)/float64(g.screenBudget())
		}
		g.solve(ctx, g.batch, budget)
		g.file(g.batch)
		g.solved = append(g.solved, slices.DeleteFunc(chosen, decided)...)
	}
	g.open = g.open[:0] // since solved has them
	g.charge(solverStage, 0, 0)
}

// certain reports whether p is to be solved whatever the student says: it is a hit
// so far, or there is room for it, or it may be isomorphic to the query.
func (g *guide) certain(p *prospect) bool { return p.isBest || len(g.best) < g.K || p.Lower == 0 }

// weigh brings the evidence on p up to date, and returns its chance.
func (g *guide) weigh(p *prospect) float64 {
	e := &p.evidence
	if e.Goal, e.KthGap = g.edits(p, g.reach()), g.kthGap; e.Step >= calibration.Screened {
		e.Lower, e.Upper = g.edits(p, p.Lower), g.edits(p, p.Upper)
	}
	return g.calibration.Chance(e)
}

// edits returns a cost of p as the student counts it.
func (g *guide) edits(p *prospect, cost int) float64 {
	return g.learned(g.Measure.Distance(cost), p.near)
}

// worthwhile reports whether p has the chance that a step takes. A study takes every step, and keeps the evidence.
func (g *guide) worthwhile(p *prospect, worth float64) bool {
	if g.certain(p) {
		return true
	}
	chance := g.weigh(p)
	if g.Study {
		g.Cases, g.studied = append(g.Cases, calibration.Case{Evidence: p.evidence}), append(g.studied, p)
		return true
	}
	return chance >= worth*g.price(&p.evidence)
}

// price returns the factor by which the effort, and what is known of a candidate, change the
// chance that its next step takes. A lower effort saves most on first budgets: a screen
// costs little, and the larger budgets already shrink with it.
func (g *guide) price(e *calibration.Evidence) float64 {
	if e.Step != calibration.Screened {
		return 1 / g.Effort
	}
	return math.Pow(min(max(e.Goal-e.Lower, 1), fullSlack)/fullSlack/g.Effort, 2)
}

// conclude sums the chances that are left, and gives the cases of a study their outcomes.
func (g *guide) conclude() {
	for _, p := range g.left {
		if !p.isBest && p.Lower < g.reach() && len(g.best) == g.K {
			g.Left += g.weigh(p)
		}
	}
	g.Missed = g.calibration.AnyLeft(g.Left)
	for i, p := range g.studied {
		g.Cases[i].Better = p.Upper <= g.reach() && g.edits(p, p.Upper) < g.Cases[i].Goal
	}
}
