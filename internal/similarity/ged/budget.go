package ged

import (
	"context"
	"math"

	"example.com/simdb/internal/base/parallel"
)

// A budget counts work, and says when that or the context has ended. Each
// loop charges it what its steps take on a fast core, in nanoseconds. It is not
// timed, so a budget buys the same result on every machine.
type budget struct {
	ctx         context.Context
	given, left int64
	nextPoll    int64 // the value of left at which to look at ctx again
	cancelled   bool
}

const (
	workPerUnit = 1000    // in one unit of a budget
	workPerPoll = 100_000 // between two looks at the context
)

func newBudget(ctx context.Context, units int) budget {
	b := budget{ctx: ctx, left: math.MaxInt64}
	if units > 0 {
		b.left = min(int64(units), math.MaxInt64/workPerUnit) * workPerUnit
	}
	b.given, b.nextPoll = b.left, b.left-workPerPoll
	return b
}

func (b *budget) spend(work int) {
	if b.left -= int64(work); b.left < b.nextPoll {
		b.poll()
	}
}

func (b *budget) poll() {
	b.nextPoll, b.cancelled = b.left-workPerPoll, parallel.Ended(b.ctx)
}

// limit calls do with no more than the given work left to it.
func (b *budget) limit(work int64, do func()) {
	held := max(b.left, work) - work
	b.left, b.nextPoll = b.left-held, b.nextPoll-held
	do()
	b.left, b.nextPoll = b.left+held, b.nextPoll+held
}

// used returns the units that have been spent.
func (b *budget) used() int { return int((b.given - b.left) / workPerUnit) }

func (b *budget) spent() bool { return b.left <= 0 || b.cancelled }
