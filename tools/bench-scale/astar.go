package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/internal/measure"
)

const astarCap = 14 * time.Second

// besideAStar times AStar-BMao's search for ten neighbours. The peer has no top-k, and
// would have to raise its threshold until it has ten. Here it is told the
// threshold that it would end at, and runs only that one, which favours it.
func (b *bench) besideAStar(ctx context.Context) error {
	c, err := b.aidsStudy()
	if err != nil {
		return err
	}
	plain, err := b.plain(ctx, c)
	if err != nil {
		return err
	}
	all, err := graphio.ReadIDs(measure.Data("molecules/aids-queries.csv"))
	if err != nil {
		return err
	}
	var ids []string
	var peer time.Duration
	capped := 0
	for i := 0; i < len(all); i += b.every {
		cpu, err := measure.Result(&b.Runner, "astar-"+all[i], func() (time.Duration, error) { return b.astarQuery(ctx, c.collection, all[i]) })
		if err != nil {
			return err
		}
		if ids, peer = append(ids, all[i]), peer+cpu; cpu == astarCap {
			capped++
		}
	}
	each := func(cpu time.Duration) float64 { return measure.Milliseconds(cpu) / float64(len(ids)) }
	fmt.Println("| Ten nearest | CPU, ms a query | Times less |\n|---|--:|--:|")
	fmt.Printf("| AStar-BMao, stopped on %d of %d queries | %.0f | |\n", capped, len(ids), each(peer))
	return with(plain, readOnly, func(db *simdb.DB) error {
		for _, mode := range []simdb.Mode{simdb.Exact, simdb.Refined} {
			_, cpu, err := searchStored(ctx, db, ids, &simdb.SearchOptions{Mode: mode, Timeout: astarCap})
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %.2f | %.0f |\n", mode, each(cpu), peer.Seconds()/cpu.Seconds())
		}
		return nil
	})
}

// astarQuery returns the peer's CPU time for one query, without its loading.
func (b *bench) astarQuery(ctx context.Context, c collection, id string) (time.Duration, error) {
	source, err := c.source(ctx)
	if err != nil {
		return 0, err
	}
	d, err := b.database(ctx, &b.now, c)
	if err != nil {
		return 0, err
	}
	threshold, query := 0, filepath.Join(b.Scratch, "query.txt")
	err = with(b.Path(d.Name), readOnly, func(db *simdb.DB) error {
		r, err := db.Get(ctx, id)
		if err != nil {
			return err
		}
		nearest, err := db.Search(ctx, r.Graph, &simdb.SearchOptions{Mode: simdb.Exact, Exclude: []string{id}, Timeout: astarCap})
		if err != nil {
			return err
		}
		threshold = nearest.Hits[len(nearest.Hits)-1].Upper
		return os.WriteFile(query, measure.PeerText([]*graph.Graph{r.Graph}), 0o644)
	})
	if err != nil {
		return 0, err
	}
	var times [2]time.Duration
	for i, t := range []int{0, threshold} {
		limit := fmt.Sprintf(`ulimit -t %.0f; exec "$@"`, (astarCap + times[0] + time.Second).Seconds())
		cmd := exec.CommandContext(ctx, "sh", "-c", limit, "sh", b.astar, "-d", source, "-q", query, "-t", fmt.Sprint(t))
		err := cmd.Run()
		if _, ended := errors.AsType[*exec.ExitError](err); err != nil && (!ended || measure.ProcessCPU(cmd) < astarCap) {
			return 0, fmt.Errorf("%s: %w", b.astar, err)
		}
		times[i] = measure.ProcessCPU(cmd)
	}
	return min(max(times[1]-times[0], 0), astarCap), nil
}
