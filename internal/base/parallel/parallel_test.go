package parallel

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func TestForVisitsEachOnce(t *testing.T) {
	visits := make([]int, 1000)
	err := ForWorkers(t.Context(), 4, len(visits), func(_, i int) error { visits[i]++; return nil })
	if err != nil || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("error %v, visits from %d to %d", err, slices.Min(visits), slices.Max(visits))
	}
}

func TestForStops(t *testing.T) {
	failure := errors.New("failure")
	if err := For(t.Context(), 1<<40, func(_, i int) error { return failure }); err != failure {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := For(ctx, 1<<40, func(_, i int) error { cancel(); return nil }); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestMapKeepsOrderAndStops(t *testing.T) {
	var running atomic.Int32
	naturals := func(yield func(int) bool) {
		for i := 0; yield(i); i++ {
		}
	}
	next := 0
	for square := range Map(naturals, func(i int) int {
		running.Add(1)
		defer running.Add(-1)
		for range i % 7 {
			runtime.Gosched()
		}
		return i * i
	}) {
		if square != next*next {
			t.Fatalf("result %d is %d", next, square)
		}
		if next++; next == 500 {
			break
		}
	}
	if running.Load() != 0 {
		t.Error("work outlived the loop")
	}
}
