package align

import (
	"context"
	"math"

	"example.com/simdb/internal/base/parallel"
)

// A budget counts steps, each about a nanosecond of a fast core, and says when
// they or the context have ended.
type budget struct {
	// Steps is the work that has been done. A caller may reset it between calls.
	Steps int64

	ctx             context.Context
	limit, nextPoll int64
	cancelled       bool
}

const stepsPerPoll = 100_000

// allow grants some more steps.
func (b *budget) allow(ctx context.Context, steps int64) {
	*b = budget{Steps: b.Steps, ctx: ctx, limit: b.Steps + min(steps, math.MaxInt64-b.Steps)}
}

func (b *budget) spend(steps int) {
	if b.Steps += int64(steps); b.Steps > b.nextPoll {
		b.nextPoll, b.cancelled = b.Steps+stepsPerPoll, parallel.Ended(b.ctx)
	}
}

func (b *budget) spent() bool { return b.Steps >= b.limit || b.cancelled }
