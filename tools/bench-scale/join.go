package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"example.com/simdb"
	"example.com/simdb/tools/internal/measure"
)

// A shellRun is the rows that a command printed, and the seconds of CPU that it took.
type shellRun struct {
	Rows int
	CPU  float64
}

// command runs a version's shell on its database of real molecules, on one thread, and prints a row.
func (b *bench) command(ctx context.Context, v *version, args ...string) (shellRun, error) {
	c := b.molecules(b.size)
	d, err := b.database(ctx, v, c)
	if err != nil {
		return shellRun{}, err
	}
	run, err := timed(ctx, b, v, shellPackage, c.name+"-"+args[0], append([]string{d.Name}, args...), func() (shellRun, error) {
		path, err := b.cache(d)
		if err != nil {
			return shellRun{}, err
		}
		cmd := exec.CommandContext(ctx, v.built[shellPackage].path, append([]string{"--format", "json", path}, args...)...)
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
		out, err := measure.Output(cmd)
		if err != nil {
			return shellRun{}, err
		}
		return shellRun{strings.Count(out, "\n"), measure.ProcessCPU(cmd).Seconds()}, nil
	})
	if err == nil {
		fmt.Printf("| %s: `%s` | %d | %.1f |\n", v.name, strings.Join(args, " "), run.Rows, run.CPU)
	}
	return run, err
}

func (b *bench) commandHeader() {
	fmt.Printf("| %s | Rows | CPU, s |\n|---|--:|--:|\n", b.molecules(b.size).title)
}

func (b *bench) join(ctx context.Context) error {
	b.commandHeader()
	runs, err := both(b, b.size, func(v *version) (shellRun, error) {
		if v == &b.release {
			return b.command(ctx, v, "dedupe", "--within", "1")
		}
		return b.command(ctx, v, "join", "--within", "1")
	})
	if err == nil && runs.release != nil {
		fmt.Printf("\nThe join takes %.1f times less CPU.\n", runs.release.CPU/runs.now.CPU)
	}
	return err
}

func (b *bench) diversity(ctx context.Context) error {
	b.commandHeader()
	for _, args := range [][]string{{"cluster", "--within", "1", "--centres"}, {"pick", "100", "--where", "nodes <= 35"}} {
		if _, err := b.command(ctx, &b.now, args...); err != nil {
			return err
		}
	}
	return nil
}

// joinBesideSearches fails unless a join and an exact search from each graph find the same pairs.
func (b *bench) joinBesideSearches(ctx context.Context) error {
	const within, most = 2, 100_000
	c := b.molecules(min(b.size, most))
	d, err := b.database(ctx, &b.now, c)
	if err != nil {
		return err
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	fmt.Printf("| %s, within %d | Pairs | CPU, s |\n|---|--:|--:|\n", c.title, within)
	var found [2]nearPairs
	for i, way := range []struct {
		name string
		find func(nearPairs, context.Context, *simdb.DB, float64) error
	}{{"`join`", nearPairs.byJoin}, {"an `exact` search from each", nearPairs.bySearches}} {
		found[i] = make(nearPairs)
		cpu, err := measure.CPU(func() error {
			return with(b.Path(d.Name), readOnly, func(db *simdb.DB) error { return way.find(found[i], ctx, db, within) })
		})
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %.1f |\n", way.name, len(found[i]), cpu.Seconds())
	}
	if !maps.Equal(found[0], found[1]) {
		return fmt.Errorf("the pairs within %d, or their distances, differ", within)
	}
	return nil
}

// nearPairs has the distance of each pair of ids, the lesser first.
type nearPairs map[[2]string]float64

func (n nearPairs) add(a, b string, distance float64) { n[[2]string{min(a, b), max(a, b)}] = distance }

func (n nearPairs) byJoin(ctx context.Context, db *simdb.DB, within float64) error {
	for p, err := range db.Join(ctx, nil, &simdb.JoinOptions{Within: &within}) {
		if err != nil {
			return err
		}
		n.add(p.A.ID, p.B.ID, p.Distance)
	}
	return nil
}

func (n nearPairs) bySearches(ctx context.Context, db *simdb.DB, within float64) error {
	for r, err := range db.Scan(ctx, nil) {
		if err != nil {
			return err
		}
		result, err := db.Search(ctx, r.Graph, &simdb.SearchOptions{Mode: simdb.Exact, WithinCost: &within, Exclude: []string{r.ID}})
		if err != nil {
			return err
		}
		for _, hit := range result.Hits {
			n.add(r.ID, hit.ID, hit.Distance)
		}
	}
	return nil
}
