// Bench-ged measures the edit-distance solver and the searches built on it.
//
//	go run ./tools/bench-ged [--work DIR] [--peer GED] [EXPERIMENT...]
//
// GED is the program of AStar-BMao (Chang et al., TKDE 2022), and --help lists the
// experiments. All but isomorphism and close read the public data that package corpus finds.
package main

import (
	"flag"
	"runtime"

	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	peer            peer
	thresholds      []string
	nodes, shuffles int
	seed            uint64
}

func main() {
	runtime.GOMAXPROCS(1) // as the peer has one thread
	b := new(bench)
	flag.StringVar((*string)(&b.peer), "peer", "", "the `program` of AStar-BMao")
	measure.ListFlag(&b.thresholds, "thresholds", "1,3,5,7", "range: the `radii` to search within")
	flag.IntVar(&b.nodes, "nodes", 1000, "isomorphism: the most nodes in a graph; at least 100")
	flag.IntVar(&b.shuffles, "shuffles", 3, "isomorphism: report the slowest of this many shuffles of each graph")
	flag.Uint64Var(&b.seed, "seed", 1, "close, large: picks the graphs, edits and queries")
	b.Main([]measure.Experiment{
		{Name: "range", Run: b.rangeSearch, Needs: "peer", Help: "range search beside the peer's"},
		{Name: "pairs", Run: b.pairs, Needs: "peer", Help: "exact distances beside the peer's"},
		{Name: "budget", Run: b.budget, Help: "what a budget buys, beside the baselines"},
		{Name: "accuracy", Run: b.accuracy, Help: "AIDS700nef ranked by the solver and its baselines"},
		{Name: "close", Run: b.closePairs, Help: "large graphs that are a few edits apart"},
		{Name: "large", Run: b.largeSearches, Help: "searches for the larger control-flow graphs"},
		{Name: "deadline", Run: b.deadline, Help: "how late a search of the hardest graphs returns"},
		{Name: "isomorphism", Run: b.isomorphism, Help: "searches within 0, and dedupe, on regular and many-part graphs"},
	})
}
