package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/internal/measure"
)

// A latency describes the queries of one mode, in milliseconds.
type latency struct {
	CPU, P50, P99 float64
	Gain          float64 // in throughput, from a second core
	Peer          float64 // FPSim2's CPU a query, or 0
}

func (b *bench) search() error {
	fmt.Println("| Molecules | Mode | CPU, ms a query | p50 | p99 | Gain from a second core | FPSim2, ms | Times faster |\n|--:|---|--:|--:|--:|--:|--:|--:|")
	for _, n := range []int{million / 10, million} {
		name, _, err := b.embedded(n)
		if err != nil {
			return err
		}
		for _, mode := range []simdb.Mode{simdb.WL, simdb.Fast, simdb.Refined} {
			l, err := measure.Kept(b.Work, fmt.Sprint("search-", n, "-", mode), func() (l latency, err error) {
				if mode == simdb.Fast && b.Python != "" {
					if l.Peer, err = b.fingerprints(n); err != nil {
						return l, err
					}
				}
				err = b.with(name, func(db *simdb.DB) error { return b.timeSearches(db, mode, &l) })
				return l, err
			})
			if err != nil {
				return err
			}
			peer := " | "
			if l.Peer > 0 {
				peer = fmt.Sprintf("%.2f | %.1f", l.Peer, l.Peer/l.CPU)
			}
			fmt.Printf("| %d | %s | %.2f | %.2f | %.2f | %.2f | %s |\n", n, mode, l.CPU, l.P50, l.P99, l.Gain, peer)
		}
	}
	return nil
}

// fingerprints returns FPSim2's milliseconds a query on the first n molecules.
func (b *bench) fingerprints(n int) (float64, error) {
	file := b.path(fmt.Sprint(n, ".h5"))
	_, err := measure.Kept(b.Work, fmt.Sprint("fingerprints-", n), func() (float64, error) {
		return b.python("index", b.path(fmt.Sprint(n, ".smi")), file)
	})
	if err != nil {
		return 0, err
	}
	seconds, err := b.python("search", file, b.path("queries.smi"))
	return seconds * 1000 / searchCount, err
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// timeSearches starts each query from its SMILES, as the peer does.
func (b *bench) timeSearches(db *simdb.DB, mode simdb.Mode, l *latency) error {
	text, err := os.ReadFile(b.path("queries.smi"))
	if err != nil {
		return err
	}
	queries, err := readAll(b.ctx, b.path("queries.smi"))
	if err != nil {
		return err
	}
	opts := &simdb.SearchOptions{Mode: mode}
	if _, err := db.Search(b.ctx, queries[0].Graph, opts); err != nil { // reads the index
		return err
	}
	var times []time.Duration
	cpu, err := measure.CPU(func() error {
		return onCores(1, func() error {
			for line := range strings.Lines(string(text)) {
				start := time.Now()
				q, err := graphio.ParseSMILES(strings.Fields(line)[0], nil)
				if err != nil {
					return err
				}
				if _, err := db.Search(b.ctx, q.Graph, opts); err != nil {
					return err
				}
				times = append(times, time.Since(start))
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	slices.Sort(times)
	l.CPU, l.P50, l.P99 = milliseconds(cpu)/searchCount, milliseconds(times[len(times)/2]), milliseconds(times[len(times)*99/100])

	var batch [2]time.Duration
	for i := range batch {
		start := time.Now()
		err := onCores(i+1, func() (err error) {
			for _, err = range db.SearchAll(b.ctx, slices.Values(queries), opts) {
			}
			return err
		})
		if batch[i] = time.Since(start); err != nil {
			return err
		}
	}
	l.Gain = batch[0].Seconds() / batch[1].Seconds()
	return nil
}
