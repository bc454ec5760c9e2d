// Package measure is the runner that the benchmarks share, with their measures of
// time and memory. A benchmark is a list of experiments that print Markdown, and a
// work folder that keeps what is finished, so that a long run resumes.
package measure

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/simdb/internal/testing/cputime"
)

// CPU returns the user and system time that the process spends during f.
func CPU(f func() error) (time.Duration, error) {
	start := cputime.Now()
	err := f()
	return cputime.Now() - start, err
}

// Milliseconds returns d as the tables give it.
func Milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// ProcessCPU returns the user and system time of a command that has ended.
func ProcessCPU(cmd *exec.Cmd) time.Duration {
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// PeakMemory returns the most bytes that this process has had resident.
func PeakMemory() (float64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, fmt.Errorf("measuring memory needs Linux: %w", err)
	}
	return PeakMemoryIn(string(status))
}

// PeakMemoryIn is PeakMemory from the text of any process's status.
func PeakMemoryIn(status string) (float64, error) {
	_, rest, _ := strings.Cut(status, "VmHWM:")
	var kibibytes float64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0, fmt.Errorf("reading the peak memory: %w", err)
	}
	return kibibytes * 1024, nil
}
