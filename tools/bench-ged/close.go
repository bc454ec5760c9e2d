package main

import (
	"context"
	"fmt"
	"slices"

	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

var controlFlow = source{archive: "ged/cfg", path: "graphs.jsonl"}

// closePairs solves large graphs beside shuffled copies that are one to five edits away.
func (b *bench) closePairs(ctx context.Context) error {
	fmt.Println("| Family | Labels | Pairs | Upper bound at most the edits | Proven | Median ms | Most ms |\n|---|---|--:|--:|--:|--:|--:|")
	for i, family := range graphtest.Families() {
		for _, labels := range []string{"yes", "no"} {
			err := b.Row(fmt.Sprint("close-", b.seed, "-", family.Name, "-", labels), func() (string, error) {
				row, err := solveClose(ctx, family, labels == "yes", b.seed*100+uint64(i))
				return fmt.Sprintf("| %s | %s | %s |", family.Name, labels, row), err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func solveClose(ctx context.Context, family graphtest.Family, labelled bool, seed uint64) (string, error) {
	const (
		budget     = 300_000
		second     = 1000 // a pair that takes more milliseconds of CPU time has failed
		mostEdits  = 5
		repetition = 2
	)
	r := graphtest.Rand(seed)
	var times []float64
	found, proven := 0, 0
	for _, nodes := range []int{100, 200, 500, 1000, 2000} {
		for i := range repetition * mostEdits {
			x, edits := family.Make(r, nodes), 1+i%mostEdits
			if !labelled {
				x = graphtest.Unlabelled(x)
			}
			y := graphtest.Edited(r, x, edits)
			var got similarity.Result
			took, err := measure.CPU(func() error {
				got = similarity.Distance(ctx, x, y, &similarity.Options{Budget: budget})
				return ctx.Err()
			})
			if err != nil {
				return "", err
			}
			if got.Lower > edits {
				return "", fmt.Errorf("%s of %d nodes: %d edits got a lower bound of %d", family.Name, nodes, edits, got.Lower)
			}
			ms := measure.Milliseconds(took)
			if times = append(times, ms); got.Upper <= edits && ms <= second {
				if found++; got.Exact() {
					proven++
				}
			}
		}
	}
	slices.Sort(times)
	return fmt.Sprintf("%d | %d | %d | %.1f | %.0f", len(times), found, proven, times[len(times)/2], times[len(times)-1]), nil
}

// largeSearches asks the control-flow graphs for the ten nearest to some of the large ones.
func (b *bench) largeSearches(ctx context.Context) error {
	return b.countProofs(ctx, "large", controlFlow, 16, [][2]int{{50, 63}, {64, 99}, {100, 199}, {200, 342}})
}
