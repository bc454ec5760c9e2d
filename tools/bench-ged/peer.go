package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/cputime"
)

// A peer is the path of AStar-BMao's program.
type peer string

// run returns what the peer prints, and its CPU time less that of reading its
// input: the median of three runs with the arguments idle, which ask for no work.
func (p peer) run(ctx context.Context, args, idle []string) (string, time.Duration, error) {
	var out []byte
	var times []time.Duration
	for _, args := range [][]string{idle, idle, idle, args} {
		cmd := exec.CommandContext(ctx, string(p), args...)
		var err error
		if out, err = cmd.Output(); err != nil {
			return "", 0, fmt.Errorf("%s: %w", p, err)
		}
		times = append(times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(times[:3])
	return string(out), times[3] - times[1], nil
}

// numbersAfter returns the whole numbers that follow a heading in the peer's output.
func numbersAfter(heading, output string) []int {
	var numbers []int
	if found := regexp.MustCompile(regexp.QuoteMeta(heading) + `([\d\s]*)`).FindStringSubmatch(output); found != nil {
		for field := range strings.FieldsSeq(found[1]) {
			n, _ := strconv.Atoi(field) // the pattern admits only digits
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// writeForPeer writes graphs in the peer's format, and returns the file's path.
func (b *bench) writeForPeer(name string, graphs []*graph.Graph) (string, error) {
	var text []byte
	for i, g := range graphs {
		text = fmt.Appendf(text, "t # %d\n", i)
		for v, label := range g.Labels() {
			text = fmt.Appendf(text, "v %d %s\n", v, label)
		}
		for e := range g.Edges() {
			text = fmt.Appendf(text, "e %d %d %s\n", e.U, e.V, e.Label)
		}
	}
	path := filepath.Join(b.work, name)
	return path, os.WriteFile(path, text, 0o644)
}

// timed returns the CPU time of f.
func timed(f func() error) (time.Duration, error) {
	start := cputime.Now()
	err := f()
	return cputime.Now() - start, err
}

// beside formats the peer's time and simdb's for n tasks, and their ratio.
func beside(theirs, ours time.Duration, n int) string {
	each := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(n) }
	return fmt.Sprintf("%.2f | %.3f | %.1f", each(theirs), each(ours), theirs.Seconds()/ours.Seconds())
}
