// Package parallel spreads work over GOMAXPROCS goroutines, none of which
// outlives the call that started it.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns the number of goroutines that For and Map use at most.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls do for each i from 0 to n-1, and stops early at the first error or
// when ctx ends. Calls with the same worker, which is below Workers() and below
// n, never overlap, so worker may index scratch memory.
func For(ctx context.Context, n int, do func(worker, i int) error) error {
	return ForWorkers(ctx, Workers(), n, do)
}

// ForWorkers is For with a given limit on the number of goroutines.
func ForWorkers(ctx context.Context, workers, n int, do func(worker, i int) error) error {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	work := func(worker int) {
		for failure.Load() == nil {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			err := ctx.Err()
			if err == nil {
				err = do(worker, i)
			}
			if err != nil {
				first := err
				failure.CompareAndSwap(nil, &first)
			}
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Map yields f of each input, in order, while later inputs are being worked on.
// The inputs are drawn on the caller's goroutine, a few more than Workers()
// ahead of the results, so each should be a good piece of work.
func Map[In, Out any](inputs iter.Seq[In], f func(In) Out) iter.Seq[Out] {
	return MapWorkers(Workers(), inputs, f)
}

// MapWorkers is [Map] on so many goroutines, of which there is at least one.
func MapWorkers[In, Out any](workers int, inputs iter.Seq[In], f func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		type job struct {
			in  In
			out chan Out
		}
		jobs := make(chan job, 2*workers)
		var stopped atomic.Bool
		var wg sync.WaitGroup
		for range workers {
			wg.Go(func() {
				for j := range jobs {
					if !stopped.Load() {
						j.out <- f(j.in)
					}
				}
			})
		}
		defer func() {
			stopped.Store(true)
			close(jobs)
			wg.Wait()
		}()

		var pending []chan Out
		for in := range inputs {
			j := job{in, make(chan Out, 1)}
			jobs <- j
			pending = append(pending, j.out)
			for len(pending) == cap(jobs) || len(pending) > 0 && len(pending[0]) > 0 {
				if !yield(<-pending[0]) {
					return
				}
				pending = pending[1:]
			}
		}
		for _, out := range pending {
			if !yield(<-out) {
				return
			}
		}
	}
}
