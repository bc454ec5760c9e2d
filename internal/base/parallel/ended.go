package parallel

import (
	"context"
	"time"
)

// Ended reports whether ctx has ended, for work that polls it and never blocks.
// With every core busy, the timer of a deadline is late unless it is waited for.
func Ended(ctx context.Context) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Now().After(deadline) {
		<-ctx.Done()
	}
	return ctx.Err() != nil
}
