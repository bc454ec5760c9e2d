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
	"example.com/simdb/tools/internal/measure"
)

// A peer is the path of AStar-BMao's program.
type peer string

// run returns what the peer prints, and its CPU time less that of reading its
// input: the median of three runs with the arguments idle, which ask for no work.
func (p peer) run(ctx context.Context, args, idle []string) (string, time.Duration, error) {
	var out string
	var times []time.Duration
	for _, args := range [][]string{idle, idle, idle, args} {
		cmd := exec.CommandContext(ctx, string(p), args...)
		var err error
		if out, err = measure.Output(cmd); err != nil {
			return "", 0, err
		}
		times = append(times, measure.ProcessCPU(cmd))
	}
	slices.Sort(times[:3])
	return out, times[3] - times[1], nil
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
	path := filepath.Join(b.Scratch, name)
	return path, os.WriteFile(path, measure.PeerText(graphs), 0o644)
}

// beside formats the peer's time and simdb's for n tasks, and their ratio.
func beside(theirs, ours time.Duration, n int) string {
	each := func(d time.Duration) float64 { return measure.Milliseconds(d) / float64(n) }
	return fmt.Sprintf("%.2f | %.3f | %.1f", each(theirs), each(ours), theirs.Seconds()/ours.Seconds())
}
