package plan

import (
	"context"
	"math"
)

// wideGap is the number of edits between the bounds of a pair beyond which a search seldom proves its distance.
const wideGap = 6

// beyondProof reports whether the bounds of the best are so far apart, after a first round, that
// upper bounds alone will have to rank them. Much larger graphs cannot afford a race.
func (t *topK) beyondProof() bool {
	lower, upper := 0, 0
	for _, c := range t.best {
		lower, upper = lower+c.Lower, upper+c.Upper
	}
	loose := upper / 3 * 2
	if t.weighted() { // where successive halving already takes more candidates
		loose = upper / 2
	}
	return len(t.best) == t.K && t.probe.Nodes <= 2*smallGraph && upper-lower > t.K*wideGap*t.edit() && lower < loose
}

// edit returns the cost of the cheapest edit of a node, or of an edge if that is more.
func (t *topK) edit() int { return max(t.probe.Query.Cheapest()) }

// race takes the place of the later rounds of successive halving, where the bounds are beyond proof. Few candidates
// are ruled out there, and an upper bound from a small budget may be far too high, so more stay in for longer.
func (t *topK) race(ctx context.Context) {
	const (
		rounds   = 4
		first    = 80  // candidates, beside the best
		survival = 0.4 // the share of them in the next round
		growth   = 2.2 // of the budget

		// Noise grows faster with the size than the screen's budget does. The
		// first round has so many times that for a query of typical size.
		screenings, typical = 7, 32

		rankWeight = 0.15 // of the reach, for each doubling of the place at which a candidate was screened
		safeMargin = 10   // a hit that is within the reach by such a part of it needs no late round
	)
	size, prior := float64(first), 0.5
	budget := float64(t.screenBudget() * screenings * min(max(t.probe.Nodes, typical/2), typical*3/2) / typical)
	for round := range rounds {
		reach := t.reach()
		safe := t.setAside(func(c *candidate) bool { return round >= rounds/2 && c.isBest && c.Upper < reach-reach/safeMargin })

		// The lower bound and the index's ranking count for less as upper bounds get surer.
		promise := func(c *candidate) float64 {
			rank := float64(rankWeight * float64(reach) * math.Log2(float64(c.place+t.K))) // not fused, so that all machines agree
			return float64(c.Upper) + float64(prior*(float64(c.Lower)+rank))
		}
		t.roundBy(ctx, promise, t.scaled(int(size))+t.K-len(safe), t.scaled(int(budget)))
		t.open = append(t.open, safe...)
		size, budget, prior = size*survival, budget*growth, prior*survival
	}

	// The hits that may yet be proven get what successive halving would have given them.
	isNarrow := func(c *candidate) bool { return c.isBest && c.Upper-c.Lower <= wideGap*t.edit() }
	t.roundOf(ctx, isNarrow, t.K, t.screenBudget()*int(math.Pow(halvingGrowth, halvingRounds)))
}
