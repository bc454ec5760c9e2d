// Bench-scale measures simdb on large collections, beside a release and peers.
//
//	go run ./tools/bench-scale --work DIR [--release CHECKOUT] [FLAGS] [EXPERIMENT...]
//
// Run it in a checkout, since it builds what it measures; --help lists the
// experiments. It reads the public data that package corpus finds.
//
// DIR keeps the collections, databases, models and exact answers, which all
// experiments share. It keeps each search's times too, under the checksum of the
// program that ran it, so only a version that has changed is measured anew. The
// cost of a load stays with its database: delete that folder to repeat the load.
package main

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"time"

	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	now, release version

	size, large, releaseLimit, deleted int
	queries, few, warmUp, every        int
	patience                           time.Duration
	model, python, astar               string
	scanPackage, scanBenchmark         string

	cached  map[string]bool // the databases whose files are in the system's cache
	started bool            // whether the engine's table has its header
}

func main() {
	b := &bench{now: version{name: "now"}, release: version{name: "release"}, cached: make(map[string]bool)}
	flag.StringVar(&b.release.checkout, "release", "", "a `checkout` of the release to compare with")
	countFlag(&b.releaseLimit, "release-limit", million, "leave the release out of collections of more than `N` graphs")
	countFlag(&b.size, "size", million, "store `N` real molecules, and as many of the library")
	countFlag(&b.large, "large", 20*million, "store `N` molecules in the large library")
	countFlag(&b.deleted, "deleted", 100_000, "delete: start from `N` molecules")
	countFlag(&b.queries, "queries", 200, "time `N` queries in each row")
	countFlag(&b.few, "few", 10, "time `N` queries where each is a process, or a filter in the release")
	countFlag(&b.warmUp, "warm-up", 20, "run `N` other queries first")
	flag.DurationVar(&b.patience, "patience", time.Minute, "the timeout of an exact search")
	flag.StringVar(&b.model, "model", "", "embed the molecules with the model in this `file`; by default they have none")
	flag.StringVar(&b.scanPackage, "scan-package", "./internal/index/...", "bandwidth: the `package` with the benchmark of the scan")
	flag.StringVar(&b.scanBenchmark, "scan-benchmark", "^BenchmarkScan$", "bandwidth: a `pattern` for that benchmark, which must report MB/s")
	flag.StringVar(&b.python, "python", "", "a `program` that can import RDKit and FPSim2")
	flag.StringVar(&b.astar, "astar", "", "the `program` of AStar-BMao")
	countFlag(&b.every, "every", 4, "give AStar-BMao every `N`th query")
	b.Main([]measure.Experiment{
		{Name: "start", Group: "engine", Run: b.start, Help: "one search from a new process"},
		{Name: "cold", Group: "engine", Run: b.cold, Help: "the same, with the files out of the system's cache"},
		{Name: "warm", Group: "engine", Run: b.warm, Help: "the default search of real molecules, with its recall, p50 and p99"},
		{Name: "aids", Group: "engine", Run: b.warmAIDS, Help: "the same on aids.txt"},
		{Name: "exact", Group: "engine", Run: b.exact, Help: "the exact search of real molecules"},
		{Name: "filter", Group: "engine", Run: b.filter, Help: "filters that keep half, a hundredth and one row"},
		{Name: "busy", Group: "engine", Run: b.busy, Help: "searches during a load"},
		{Name: "disk", Group: "engine", Run: b.disk, Help: "the disk and CPU that real molecules take to store"},
		{Name: "delete", Group: "engine", Run: b.deletion, Help: "the disk after deleting 99%"},
		{Name: "load", Group: "engine", Run: b.load, Help: "loading the library at both sizes"},
		{Name: "growth", Group: "engine", Run: b.growth, Help: "the CPU of searching it at both sizes"},
		{Name: "match", Group: "engine", Run: b.match, Help: "the first 100 hits of a substructure in the large library, from a new process"},
		{Name: "memory", Group: "engine", Run: b.memory, Help: "the memory of those searches"},
		{Name: "misses", Group: "engine", Run: b.misses, Help: "their recall against exact searches"},
		{Name: "bandwidth", Group: "engine", Run: b.bandwidth, Help: "the speed of the scan, as a share of memory bandwidth"},
		{Name: "recall", Run: b.recall, Help: "recall against time on aids.txt, for each mode and effort"},
		{Name: "fast", Run: b.fast, Needs: "release", Help: "the CPU of its fast searches, beside the release's"},
		{Name: "astar", Run: b.besideAStar, Needs: "astar", Help: "the ten nearest beside AStar-BMao"},
		{Name: "unseen", Run: b.unseen, Help: "recall with the built-in model, on molecules from other sources than its own"},
		{Name: "guided", Run: b.guided, Help: "the same on all the real molecules"},
		{Name: "proteins", Run: b.proteins, Help: "recall on ENZYMES, with a trained model and without"},
		{Name: "flow", Run: b.flow, Help: "the same on directed control-flow graphs, under weighted costs"},
		{Name: "search", Run: b.modes, Help: "each mode on real molecules, beside FPSim2"},
		{Name: "sdf", Run: b.sdf, Needs: "python", Help: "loading SDF beside RDKit's parsing it"},
		{Name: "dedupe", Run: b.dedupe, Help: "identical and near groups among real molecules"},
		{Name: "join", Run: b.join, Help: "their pairs within one edit, beside the release's dedupe"},
		{Name: "join-exact", Run: b.joinBesideSearches, Help: "the pairs within two edits among 100,000, beside an exact search from each"},
		{Name: "diversity", Run: b.diversity, Help: "clusters and a diverse subset of real molecules"},
	})
}

// countFlag defines a flag whose value is at least 1.
func countFlag(n *int, name string, value int, usage string) {
	*n = value
	flag.Func(name, fmt.Sprintf("%s (default %d)", usage, value), func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < 1 {
			return errors.New("give a whole number of at least 1")
		}
		return nil
	})
}
