package canon

import (
	"context"

	"example.com/simdb/internal/base/parallel"
)

// A meter counts steps, and says when the budget or the context has ended.
type meter struct {
	ctx      context.Context
	left     int64
	nextLook int64 // the value of left below which to look again
	stopped  bool
}

const stepsPerLook = 50_000

func newMeter(ctx context.Context, steps int64) meter {
	return meter{ctx: ctx, left: max(steps, 0), nextLook: max(steps, stepsPerLook) - stepsPerLook}
}

func (m *meter) spend(steps int) {
	if m.left -= int64(steps); m.left < m.nextLook {
		m.look()
	}
}

func (m *meter) look() {
	m.nextLook, m.stopped = max(m.left-stepsPerLook, 0), m.left < 0 || parallel.Ended(m.ctx)
}
