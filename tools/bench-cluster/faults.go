//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
)

// A fault strikes a node, or all, and is mended after a while.
type fault struct {
	kind, node string
	start, end time.Time
	served     time.Time // by every node again
}

// A trial is the faults of one seed.
type trial struct {
	*cluster
	history
	seed    uint64
	random  *rand.Rand
	faults  []fault
	outages []outage
}

func (b *bench) oneAtATime(ctx context.Context) error {
	return b.trials(ctx, "faults", b.faults, "kill", "pause", "partition", "wipe")
}

func (b *bench) allAtOnce(ctx context.Context) error {
	return b.trials(ctx, "blackouts", b.blackouts, "blackout")
}

func (b *bench) trials(ctx context.Context, name string, faults int, kinds ...string) error {
	program, err := b.program(ctx)
	if err != nil {
		return err
	}
	trials, errs := make([]trial, len(b.seeds)), make([]error, len(b.seeds))
	var wg sync.WaitGroup
	for i, seed := range b.seeds {
		wg.Go(func() {
			t := &trials[i]
			if t.seed, errs[i] = strconv.ParseUint(seed, 10, 64); errs[i] != nil {
				return
			}
			var err error
			t.cluster, err = newCluster(ctx, program, filepath.Join(b.Work, name+"-"+seed), "3", newNetwork())
			defer t.close()
			if err == nil {
				err = t.run(ctx, faults, kinds)
			}
			if len(t.broken) > 0 {
				err = errors.Join(err, fmt.Errorf("%d promises were broken, first at %s", len(t.broken), t.broken[0]))
			}
			if err != nil {
				errs[i] = fmt.Errorf("seed %s: %w", seed, err)
				log.Print(errs[i])
			}
		})
	}
	wg.Wait()
	report(trials, kinds)
	return errors.Join(errs...)
}

func (t *trial) run(ctx context.Context, faults int, kinds []string) error {
	t.random, t.byID, t.counters = rand.New(rand.NewPCG(t.seed, 0)), make(map[string]*fate), make(map[string]*counter)
	for _, n := range t.nodes {
		t.counters[n.name] = new(counter)
		r := chain(n.name, lengths)
		if _, err := ask(ctx, n, simdb.Request{Put: []graph.Record{r}}); err != nil {
			return err
		}
	}
	var clients sync.WaitGroup
	working, stop := context.WithCancel(ctx)
	for _, n := range t.nodes {
		for _, write := range []bool{false, true} {
			c := client{&t.history, n, rand.New(rand.NewPCG(t.seed, t.random.Uint64()))}
			clients.Go(func() { c.work(working, write, func(o outage) { t.outages = append(t.outages, o) }) })
		}
	}
	var err error
	for i := 0; i < faults && err == nil; i++ {
		err = t.strike(ctx, kinds[t.random.IntN(len(kinds))])
	}
	stop()
	if clients.Wait(); err != nil {
		return err
	}
	return t.audit(ctx)
}

// strike makes a fault, and returns when every node has since made a write and a read.
func (t *trial) strike(ctx context.Context, kind string) (err error) {
	n := t.nodes[t.random.IntN(len(t.nodes))]
	sleep(ctx, time.Duration(t.random.Int64N(int64(2*time.Second))))
	lasting := time.Duration(t.random.Int64N(int64(3 * time.Second)))
	if t.random.IntN(3) == 0 { // beyond any election, and now and then until connections are given up
		lasting = 12*time.Second + 2*lasting
	}
	f := fault{kind: kind, node: n.name, start: time.Now()}
	log.Printf("%s seed %d, fault %d: %s of %s for %.1f s", f.start.Format(time.TimeOnly), t.seed, len(t.faults)+1, kind, n.name, lasting.Seconds())
	mend := func() error { return t.start(ctx, n) }
	switch kind {
	case "kill":
		n.kill()
	case "wipe":
		n.kill()
		err = os.RemoveAll(n.dir)
	case "pause":
		err, mend = n.process.Process.Signal(syscall.SIGSTOP), func() error { return n.process.Process.Signal(syscall.SIGCONT) }
	case "partition":
		t.net.cut(n.name)
		mend = func() error { t.net.cut(""); return nil }
	case "blackout":
		for _, n := range t.nodes {
			err = cmp.Or(err, n.process.Process.Kill())
		}
		for _, n := range t.nodes {
			n.kill()
		}
		f.node, lasting, mend = "", 0, func() error { return t.start(ctx, t.nodes...) }
	}
	sleep(ctx, lasting)
	if f.end = time.Now(); err == nil {
		err = mend()
	}
	for ; err == nil && !t.servesSince(f.end); sleep(ctx, 100*time.Millisecond) {
		if err = ctx.Err(); time.Since(f.end) > patience {
			err = fmt.Errorf("some node does not serve %v after the %s of %s", patience, kind, f.node)
		}
	}
	f.served = time.Now()
	t.faults = append(t.faults, f)
	t.note(func(int) {
		for _, o := range t.outages {
			if kind == "partition" && o.node == n.name && o.start.After(f.start.Add(time.Second)) && o.end.Before(f.end) {
				t.breach("%s served while it was cut off", n.name)
			}
		}
	})
	return err
}

func (t *trial) servesSince(moment time.Time) (all bool) {
	t.note(func(int) {
		served := make(map[outage]bool)
		for _, o := range t.outages {
			if o.start.After(moment) {
				served[outage{node: o.node, write: o.write}] = true
			}
		}
		all = len(served) == 2*len(t.nodes)
	})
	return all
}

// audit reads everything at every node, and has the cluster compare its replicas.
func (t *trial) audit(ctx context.Context) error {
	for _, n := range t.nodes {
		for length := range lengths {
			if err := t.verify(ctx, n, length, simdb.Request{Scan: &simdb.ScanOptions{Where: fmt.Sprint("length = ", length)}}); err != nil {
				return err
			}
		}
		if _, _, err := t.readCounter(ctx, t.nodes[0], n.name); err != nil {
			return err
		}
	}
	_, err := ask(ctx, t.nodes[0], simdb.Request{Check: new(simdb.CheckOptions)})
	return err
}

// longestOutage returns that of reads or writes during a fault, at the nodes that it spared.
func (t *trial) longestOutage(f fault, write bool) (longest time.Duration) {
	for _, o := range t.outages {
		if o.write == write && o.node != f.node && o.end.After(f.start) && o.end.Before(f.served) {
			longest = max(longest, o.end.Sub(o.start))
		}
	}
	return longest
}

func report(trials []trial, kinds []string) {
	fmt.Println("| Fault | Times | Longest wait for a read, s: median, most | For a write |\n|---|--:|--:|--:|")
	for _, kind := range kinds {
		var reads, writes []time.Duration
		for i := range trials {
			for _, f := range trials[i].faults {
				if f.kind == kind {
					reads, writes = append(reads, trials[i].longestOutage(f, false)), append(writes, trials[i].longestOutage(f, true))
				}
			}
		}
		slices.Sort(reads)
		slices.Sort(writes)
		if n := len(reads); n > 0 {
			fmt.Printf("| %s | %d | %.2f, %.2f | %.2f, %.2f |\n", kind, n, reads[n/2].Seconds(), reads[n-1].Seconds(), writes[n/2].Seconds(), writes[n-1].Seconds())
		}
	}
	var writes, reads, failures, broken int
	for i := range trials {
		t := &trials[i]
		writes, reads, failures, broken = writes+t.writes, reads+t.reads, failures+t.failures, broken+len(t.broken)
	}
	fmt.Printf("\n%d writes and %d reads succeeded, %d requests got an error, and %d promises were broken.\n", writes, reads, failures, broken)
}
