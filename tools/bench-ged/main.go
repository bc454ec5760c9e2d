// Bench-ged measures the edit-distance solver and the searches built on it.
//
//	go run ./tools/bench-ged [--work DIR] [--peer GED] [--python PYTHON] [EXPERIMENT...]
//
// GED is the program of AStar-BMao (Chang et al., TKDE 2022), PYTHON has networkx, scipy and RDKit, and
// --help lists the experiments. All but isomorphism and close read the public data that package corpus finds.
package main

import (
	"flag"
	"runtime"
	"time"

	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	peer            peer
	thresholds      []string
	nodes, shuffles int
	count           int
	seed            uint64
	python          string
	limit           time.Duration
}

func main() {
	runtime.GOMAXPROCS(1) // as the peer has one thread
	b := new(bench)
	flag.StringVar((*string)(&b.peer), "peer", "", "the `program` of AStar-BMao")
	measure.ListFlag(&b.thresholds, "thresholds", "1,3,5,7", "range: the `radii` to search within")
	flag.IntVar(&b.nodes, "nodes", 1000, "isomorphism: the most nodes in a graph; at least 100")
	flag.IntVar(&b.shuffles, "shuffles", 3, "isomorphism: report the slowest of this many shuffles of each graph")
	flag.IntVar(&b.count, "pairs", 1000, "common: the number of near pairs, and of random ones")
	flag.Uint64Var(&b.seed, "seed", 1, "close, large, directed, flow, recall, letters, common: picks the graphs, edits and queries")
	flag.StringVar(&b.python, "python", "", "a Python `program` with networkx, scipy and RDKit")
	flag.DurationVar(&b.limit, "limit", 10*time.Second, "fori: the `time` for a pair; directed and recall have a tenth of it")
	b.Main([]measure.Experiment{
		{Name: "range", Run: b.rangeSearch, Needs: "peer", Help: "range search beside the peer's"},
		{Name: "pairs", Run: b.pairs, Needs: "peer", Help: "exact distances beside the peer's"},
		{Name: "budget", Run: b.budget, Help: "what a budget buys, beside the baselines"},
		{Name: "accuracy", Run: b.accuracy, Help: "AIDS700nef ranked by the solver and its baselines"},
		{Name: "close", Run: b.closePairs, Help: "large graphs that are a few edits apart"},
		{Name: "large", Run: b.largeSearches, Help: "searches for the larger control-flow graphs"},
		{Name: "fori", Run: b.fori, Help: "proofs of published optima under weighted costs"},
		{Name: "directed", Run: b.directed, Help: "proofs for directed control-flow graphs"},
		{Name: "flow", Run: b.directedSearches, Help: "proofs in searches for directed control-flow graphs"},
		{Name: "recall", Run: b.costsRecall, Help: "the default search beside the exact one, under direction, costs and vectors"},
		{Name: "letters", Run: b.letters, Needs: "python", Help: "nearest drawings by node vectors, beside networkx"},
		{Name: "common", Run: b.commonSubgraphs, Help: "maximum common edge subgraphs, beside RDKit's if there is a Python"},
		{Name: "deadline", Run: b.deadline, Help: "how late a search of the hardest graphs returns"},
		{Name: "isomorphism", Run: b.isomorphism, Help: "searches within 0, and dedupe, on regular and many-part graphs"},
	})
}
