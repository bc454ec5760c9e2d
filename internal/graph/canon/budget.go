package canon

import (
	"context"

	"example.com/simdb/internal/base/parallel"
)

// A budget counts steps, and says when they or the context have ended.
type budget struct {
	ctx      context.Context
	left     int64
	nextPoll int64 // the value of left below which to look at ctx again
	stopped  bool
}

const stepsPerPoll = 50_000

func newBudget(ctx context.Context, steps int64) budget {
	return budget{ctx: ctx, left: max(steps, 0), nextPoll: max(steps, stepsPerPoll) - stepsPerPoll}
}

func (b *budget) spend(steps int) {
	if b.left -= int64(steps); b.left < b.nextPoll {
		b.poll()
	}
}

func (b *budget) poll() {
	b.nextPoll, b.stopped = max(b.left-stepsPerPoll, 0), b.left < 0 || parallel.Ended(b.ctx)
}
