package similarity

import (
	"context"
	"math"

	"example.com/simdb/internal/base/parallel"
)

// A meter counts work, and says when the budget or the context has ended. Each
// loop charges it what its steps take on a fast core, in nanoseconds. It is not
// timed, so a budget buys the same result on every machine.
type meter struct {
	ctx       context.Context
	left      int64
	nextLook  int64 // the value of left at which to look at ctx again
	cancelled bool
}

const (
	workPerUnit = 1000    // in one unit of Options.Budget
	workPerLook = 100_000 // between two looks at the context
)

func newMeter(ctx context.Context, budget int) meter {
	m := meter{ctx: ctx, left: math.MaxInt64}
	if budget > 0 {
		m.left = min(int64(budget), math.MaxInt64/workPerUnit) * workPerUnit
	}
	m.nextLook = m.left - workPerLook
	return m
}

func (m *meter) spend(work int) {
	if m.left -= int64(work); m.left < m.nextLook {
		m.look()
	}
}

func (m *meter) look() {
	m.nextLook, m.cancelled = m.left-workPerLook, parallel.Ended(m.ctx)
}

// limit calls do with no more than the given work left to it.
func (m *meter) limit(work int64, do func()) {
	held := max(m.left, work) - work
	m.left, m.nextLook = m.left-held, m.nextLook-held
	do()
	m.left, m.nextLook = m.left+held, m.nextLook+held
}

func (m *meter) spent() bool { return m.left <= 0 || m.cancelled }
