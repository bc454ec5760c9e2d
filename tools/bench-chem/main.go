// Bench-chem fits the prices of the chem preset of costs, and measures searches under it.
//
//	go run ./tools/bench-chem [--work DIR] [--db MILLION] [EXPERIMENT...]
//
// MILLION is a database of the first 1,000,000 rows of molecules-1m.smi.gz, and --help
// lists the experiments. All read the public data that package corpus finds.
package main

import (
	"flag"
	"runtime"
	"time"

	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

type bench struct {
	measure.Runner
	db                    string
	first, queries, exact int
	limit                 time.Duration
}

// compared are the costs of each table's rows or columns.
var compared = [...]similarity.Costs{{}, {Preset: "chem"}}

func main() {
	runtime.GOMAXPROCS(1)
	b := new(bench)
	flag.StringVar(&b.db, "db", "", "search: the `database` of the million")
	flag.IntVar(&b.first, "first", 200, "search: the first query, among the rows after the million; those before were used to choose settings")
	flag.IntVar(&b.queries, "queries", 200, "search: the queries to time")
	flag.IntVar(&b.exact, "exact", 100, "search: how many of them to judge against exact; at least 1")
	flag.DurationVar(&b.limit, "limit", 10*time.Second, "search: the `time` for an exact search")
	b.Main([]measure.Experiment{
		{Name: "fit", Run: b.fit, Help: "the prices that suit the training molecules, and how they do on held-out targets"},
		{Name: "activity", Run: b.activity, Help: "the test molecules' activities, predicted by their neighbours"},
		{Name: "search", Run: b.search, Needs: "db", Help: "CPU, recall and cut rings of a top ten, beside unit costs"},
	})
}
