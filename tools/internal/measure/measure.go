// Package measure holds what the benchmarks share: times, memory, and a folder
// of finished results from which a long run resumes.
package measure

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/simdb/internal/testing/cputime"
)

// Kept returns the result that dir keeps under a name, or else takes it and
// keeps it there. With an empty dir nothing is kept.
func Kept[Result any](dir, name string, take func() (Result, error)) (result Result, err error) {
	path := filepath.Join(dir, name+".json")
	if data, err := os.ReadFile(path); dir != "" && err == nil && json.Unmarshal(data, &result) == nil {
		return result, nil
	}
	log.Print("measuring ", name)
	if result, err = take(); err != nil {
		return result, fmt.Errorf("%s: %w", name, err)
	}
	data, err := json.Marshal(result)
	if err != nil || dir == "" {
		return result, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return result, err
	}
	return result, os.WriteFile(path, data, 0o644)
}

// CPU returns the user and system time that the process spends during f.
func CPU(f func() error) (time.Duration, error) {
	start := cputime.Now()
	err := f()
	return cputime.Now() - start, err
}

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
