package ged

// A dual solves the Lagrangian dual: it moves the multipliers and shares of a
// relaxation so as to lower its gain, by subgradient steps with momentum.
type dual struct {
	decoder
	direction []int32 // by node of g: its recent excess of uses, in sixteenths
}

// The first multiplier of a node of g has a weight for each of its features that q
// has more of (scarce), or as many (even). An edge counts at both its ends.
const (
	scarceLabel, evenLabel = one * 13 / 16, one / 2
	scarceEnd, evenEnd     = scarceLabel * 2 / 5, evenLabel * 2 / 5
)

func weight(inQ, inG, scarce, even int32) int32 {
	switch {
	case inQ > inG:
		return scarce
	case inQ == inG:
		return even
	}
	return 0
}

// initMultipliers sets the first multipliers, which make the first pass nearly as
// tight as countedGain even before it looks at structure.
func (d *dual) initMultipliers() {
	q, g := d.q, d.g
	var worth [maxDegree]star
	for k := range min(q.maxDegree, g.maxDegree) {
		for c := range worth[k] {
			worth[k][c] = weight(q.starCount[k][c], g.starCount[k][c], scarceEnd, evenEnd)
		}
	}
	multipliers := d.rowAt(d.multiplier)
	for v, label := range g.label {
		multiplier := weight(q.labelCount[label], g.labelCount[label], scarceLabel, evenLabel)
		var seen star
		for k, b := range g.arcsOf(int32(v)) {
			c := class(b.label) & 7
			multiplier += worth[seen[c]][c] + worth[k][anyEdge]
			seen[c]++
		}
		multipliers[v] = int16(multiplier)
	}
	d.direction = zeroed(d.direction, g.nodes())
}

// subgradientStep takes a step that would lower the relaxed gain by drop if the decoded
// mapping stayed the best (Polyak, 1969). It reports false if that mapping
// gives no direction.
func (d *dual) subgradientStep(drop int) bool {
	const (
		unit      = 16 // one use, in a direction
		shareRate = 3  // shares are many and each is seldom touched, so they move faster
		precision = 12 // bits
	)
	multipliers := d.rowAt(d.multiplier)
	uses, direction := d.uses[:len(multipliers)], d.direction[:len(multipliers)]
	norm := 0
	for v, multiplier := range multipliers {
		slope := direction[v]/4 + unit*(uses[v]-1)
		direction[v] = slope
		slope = max(slope, -int32(multiplier))
		norm += int(slope) * int(slope)
	}
	for _, i := range d.chords {
		if here, there := d.chordEnds(i); here != there {
			norm += 2 * unit * unit * shareRate
		}
	}
	if norm == 0 {
		return false
	}
	size := int64(drop) * unit << precision / int64(norm)
	for v, multiplier := range multipliers {
		multipliers[v] = int16(min(max(int64(multiplier)+(size*int64(direction[v])+1<<(precision-1))>>precision, 0), maxMultiplier))
	}
	shift := int32(min(size*unit*shareRate>>precision, 2*one))
	for _, i := range d.chords {
		if here, there := d.chordEnds(i); here != there {
			d.shiftShare(i, here, -shift)
			d.shiftShare(i, there, shift)
		}
	}
	d.spend(20 + 3*len(multipliers) + 10*len(d.chords))
	return true
}

// chordEnds returns the arcs of g on which the tail and the head of the chord i
// have put it, or -1.
func (d *dual) chordEnds(i int32) (here, there int32) {
	here, there = d.arcImage[i], d.arcImage[d.q.arcs[i].back]
	if there >= 0 {
		there = d.g.arcs[there].back
	}
	return here, there
}

// shiftShare moves part of the gain of the chord i on the arc j from its head
// to its tail.
func (d *dual) shiftShare(i, j, amount int32) {
	if j < 0 {
		return
	}
	tail := &d.cells[d.message[i]+d.place[j]]
	head := &d.cells[d.message[d.q.arcs[i].back]+d.place[d.g.arcs[j].back]]
	moved := int16(min(max(amount, -int32(*tail)), int32(*head)))
	*tail, *head = *tail+moved, *head-moved
}
