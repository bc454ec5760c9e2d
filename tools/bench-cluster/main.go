//go:build linux

// Bench-cluster runs real nodes on loopback. It measures their answers and their CPU time beside
// those of one database, and tests what they promise under seeded faults.
//
//	go run ./tools/bench-cluster [-rows N] [-shards 3,12] compare load
//	go run ./tools/bench-cluster [-seeds 1,2,3,4] [-faults 50] faults blackouts
//
// It fails if any rows differ, or a promise is broken. It needs Linux, to read the nodes' CPU time.
package main

import (
	"flag"

	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	node string

	rows, queries     int
	replicas          int
	model             bool
	shards, seeds     []string
	faults, blackouts int
}

func main() {
	var b bench
	flag.StringVar(&b.node, "node", "", "the `program` simdb-node; by default it is built")
	flag.IntVar(&b.rows, "rows", 1_000_000, "the number of molecules to compare with")
	flag.IntVar(&b.queries, "queries", 200, "the number of queries from inside, and from outside")
	flag.IntVar(&b.replicas, "replicas", 3, "the copies of each shard to compare; with fewer than 3, searches cross NATS")
	flag.BoolVar(&b.model, "model", false, "compare with the built-in model")
	measure.ListFlag(&b.shards, "shards", "3,12", "the numbers of shards to compare")
	measure.ListFlag(&b.seeds, "seeds", "1,2,3,4", "those of the faults, each with a cluster of its own, side by side")
	flag.IntVar(&b.faults, "faults", 50, "the number of faults of each seed")
	flag.IntVar(&b.blackouts, "blackouts", 3, "the number of blackouts of each seed")
	b.Main([]measure.Experiment{
		{Name: "compare", Help: "rows, recall and CPU time of three nodes, beside one database", Run: b.compare},
		{Name: "search", Help: "of those, only the load and the default search", Run: b.search},
		{Name: "load", Help: "how evenly three nodes share the CPU time of a load", Run: b.loadShares},
		{Name: "faults", Help: "kills, pauses, partitions and wiped disks, one node at a time, under writes and reads", Run: b.oneAtATime},
		{Name: "blackouts", Help: "all nodes killed at once, under the same", Run: b.allAtOnce},
	})
}
