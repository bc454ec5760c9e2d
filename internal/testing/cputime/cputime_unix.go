//go:build unix

// Package cputime lets benchmarks compare by CPU time, which other work on the
// machine disturbs less than it does the clock.
package cputime

import (
	"syscall"
	"time"
)

// Now returns the user and system time that this process has used so far.
func Now() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
