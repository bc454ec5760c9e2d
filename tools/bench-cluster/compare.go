//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/tools/internal/measure"
)

// A subject is a database or a cluster, with a way to take its CPU time.
type subject struct {
	simdb.Searcher
	cpu func(func() error) (time.Duration, error)
}

// A comparison is the molecules, the queries, and what one database made of them.
type comparison struct {
	molecules []byte
	queries   map[string][]graph.Record
	model     bool
	questions []question

	db    subject
	load  time.Duration
	truth map[string][]simdb.Row // by the name of a question
}

var kindsOfQuery = []string{"inside", "outside"}

// readMolecules takes the first rows to store, and queries from those and from the rows after the million.
// It passes over the first 1,000 of either, on which settings were chosen.
func (b *bench) readMolecules() (*comparison, error) {
	const million, tuned = 1_000_000, 1000
	lines, err := measure.MoleculeRows(0, math.MaxInt)
	if err != nil {
		return nil, err
	}
	c := &comparison{queries: make(map[string][]graph.Record), truth: make(map[string][]simdb.Row), model: b.model}
	for row, line := range lines {
		if row < min(b.rows, million) {
			c.molecules = append(append(c.molecules, line...), '\n')
		}
		if place := row % million; place < tuned || place >= tuned+10_000 || row < million && row >= b.rows {
			continue
		}
		fields := strings.Fields(line)
		if row < million {
			c.queries["inside"] = append(c.queries["inside"], graph.Record{ID: fields[1]})
		} else if r, err := graphio.ParseSMILES(fields[0], nil); err == nil {
			c.queries["outside"] = append(c.queries["outside"], graph.Record{ID: fields[1], Graph: r.Graph})
		}
	}
	for _, kind := range kindsOfQuery {
		all := c.queries[kind]
		if len(all) < b.queries {
			return nil, fmt.Errorf("there are only %d queries from %s", len(all), kind)
		}
		rand.New(rand.NewPCG(17, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		c.queries[kind] = all[:b.queries]
	}
	return c, nil
}

func (c *comparison) loadInto(ctx context.Context, s subject) (time.Duration, error) {
	if c.model {
		if _, err := ask(ctx, s, simdb.Request{ImportModel: true, Upload: builtin.Model()}); err != nil {
			return 0, err
		}
	}
	return s.cpu(func() error {
		_, err := ask(ctx, s, simdb.Request{Load: &simdb.LoadRequest{Name: "molecules.smi"}, Upload: bytes.NewReader(c.molecules)})
		return err
	})
}

// cacheMiB is the cache of the database, and that of one replica of each shard together. It holds all the indexes.
const cacheMiB = 1024

func (b *bench) compare(ctx context.Context) error { return b.compareAll(ctx, true) }
func (b *bench) search(ctx context.Context) error  { return b.compareAll(ctx, false) }

func (b *bench) compareAll(ctx context.Context, withRows bool) error {
	program, err := b.program(ctx)
	if err != nil {
		return err
	}
	c, err := b.readMolecules()
	if err != nil {
		return err
	}
	if withRows {
		c.questions = c.everyQuestion()
	}
	path := filepath.Join(b.Scratch, "one.db")
	defer os.RemoveAll(path)
	db, err := simdb.Open(path, &simdb.Options{CacheSize: cacheMiB << 20})
	if err != nil {
		return err
	}
	defer db.Close()
	c.db = subject{db, measure.CPU}
	if c.load, err = c.loadInto(ctx, c.db); err != nil {
		return err
	}
	fmt.Println("| Shards | | One database | Three nodes | Times |\n|--:|---|--:|--:|--:|")
	for _, shards := range b.shards {
		n, err := strconv.Atoi(shards)
		if err != nil || n < 1 {
			return fmt.Errorf("%q is no number of shards", shards)
		}
		dir := filepath.Join(b.Scratch, "shards-"+shards)
		cluster, err := newCluster(ctx, program, dir, shards, nil, "--replicas", strconv.Itoa(b.replicas), "--cache", strconv.Itoa(max(cacheMiB/n, 1)))
		if err == nil {
			err = b.compareWith(ctx, c, shards, subject{cluster.nodes[0], cluster.cpu})
		}
		if cluster.close(); err != nil {
			return err
		} else if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) compareWith(ctx context.Context, c *comparison, shards string, cluster subject) error {
	row := func(what string, one, three float64) {
		fmt.Printf("| %s | %s | %.3g | %.3g | %.2f |\n", shards, what, one, three, three/one)
	}
	load, err := c.loadInto(ctx, cluster)
	if err != nil {
		return err
	}
	row("Load: CPU for each replica, s", c.load.Seconds(), load.Seconds()/float64(b.replicas))

	for _, kind := range kindsOfQuery {
		truth, err := measure.Kept(&b.Runner, fmt.Sprintf("exact-%d-%s-%d", b.rows, kind, b.queries), func() ([]map[string]float64, error) {
			return nearest(ctx, c.db, c.queries[kind])
		})
		if err != nil {
			return err
		}
		one, three, err := c.timeSearches(ctx, cluster, c.queries[kind], truth)
		if err != nil {
			return err
		}
		row("Top ten from "+kind+": CPU, ms", one.cpu, three.cpu)
		const rest = 10 * time.Second
		idle, err := cluster.cpu(func() error { time.Sleep(rest); return nil })
		if err != nil {
			return err
		}
		fmt.Printf("| %s | … of which the nodes would have spent idle | | %.2g | |\n", shards, three.clock*idle.Seconds()/rest.Seconds())
		if b.model {
			fmt.Printf("| %s | … guided by the student | %.2f | %.2f | |\n", shards, one.guided, three.guided)
		}
		fmt.Printf("| %s | … recall@10 | %.4f | %.4f | |\n", shards, one.recall, three.recall)
	}

	for _, q := range c.questions {
		if c.truth[q.name] == nil {
			if c.truth[q.name], err = ask(ctx, c.db, q.request); err != nil {
				return err
			}
		}
		got, err := ask(ctx, cluster, q.request)
		if err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		want, have := linesOf(c.truth[q.name]), linesOf(got)
		if len(want) == 0 || !slices.Equal(want, have) {
			return fmt.Errorf("%s: the %d rows of %s shards are not the %d of one database", q.name, len(have), shards, len(want))
		}
		fmt.Printf("| %s | The same rows: %s | %d | %d | |\n", shards, q.name, len(want), len(have))
	}
	return nil
}

// nearest returns the distances of the ten nearest to each query, as far as exact finds them in a while.
func nearest(ctx context.Context, db subject, queries []graph.Record) (truth []map[string]float64, _ error) {
	rows, err := ask(ctx, db, simdb.Request{Search: &simdb.SearchRequest{Queries: queries, Options: simdb.SearchOptions{Mode: simdb.Exact, Timeout: 3 * time.Second}}})
	for _, row := range rows {
		distances := make(map[string]float64)
		for _, hit := range row.Result.Hits {
			distances[hit.ID] = hit.Distance
		}
		truth = append(truth, distances)
	}
	return truth, err
}

// A score has means over the queries. Times are in ms.
type score struct{ cpu, clock, recall, guided float64 }

// timeSearches sends each query in a request of its own, to both in turns. The database has one core, and no HTTP.
// Both first answer them all untimed, since finding the truth has warmed only the database for them.
func (c *comparison) timeSearches(ctx context.Context, cluster subject, queries []graph.Record, truth []map[string]float64) (one, three score, _ error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	subjects, scores := []subject{c.db, cluster}, []*score{&one, &three}
	search := func(s subject, queries []graph.Record) (results []*simdb.Result, cpu time.Duration, err error) {
		cpu, err = s.cpu(func() error {
			for _, q := range queries {
				rows, err := ask(ctx, s, simdb.Request{Search: &simdb.SearchRequest{Queries: []graph.Record{q}}})
				if err != nil {
					return err
				}
				results = append(results, rows[0].Result)
			}
			return nil
		})
		return results, cpu, err
	}
	for _, s := range subjects {
		if _, _, err := search(s, queries); err != nil {
			return one, three, err
		}
	}
	const turn = 50
	for from := 0; from < len(queries); from += turn {
		var found [2][]*simdb.Result
		for i, s := range subjects {
			start := time.Now()
			results, cpu, err := search(s, queries[from:min(from+turn, len(queries))])
			if err != nil {
				return one, three, err
			}
			found[i], scores[i].cpu = results, scores[i].cpu+measure.Milliseconds(cpu)/float64(len(queries))
			scores[i].clock += measure.Milliseconds(time.Since(start)) / float64(len(queries))
		}
		for at, known := range truth[from:min(from+turn, len(queries))] {
			for _, hit := range slices.Concat(found[0][at].Hits, found[1][at].Hits) { // which may tie with the tenth, or beat what exact had time for
				if distance, ok := known[hit.ID]; !ok || hit.Distance < distance {
					known[hit.ID] = hit.Distance
				}
			}
			for i := range subjects {
				var ids []string
				for _, hit := range found[i][at].Hits {
					ids = append(ids, hit.ID)
				}
				scores[i].recall += recall.At(10, ids, known) / float64(len(queries))
				if found[i][at].MissChance != nil {
					scores[i].guided += 1 / float64(len(queries))
				}
			}
		}
	}
	return one, three, nil
}

type question struct {
	name    string
	request simdb.Request
}

func (c *comparison) everyQuestion() []question {
	small := slices.DeleteFunc(slices.Clone(c.queries["outside"]), func(r graph.Record) bool { return r.Graph.NumNodes() > 24 })
	search := func(queries []graph.Record, o simdb.SearchOptions) simdb.Request {
		o.Mode = simdb.Exact
		return simdb.Request{Search: &simdb.SearchRequest{Queries: queries[:min(len(queries), 20)], Options: o}}
	}
	patterns := []simdb.Pattern{{SMARTS: "c1ccc2ncccc2c1"}, {SMARTS: "[NX3]S(=O)(=O)c1ccc(Cl)cc1"}, {SMARTS: "C1CC1C#N"}}
	const filter = "weight < 350 and rings >= 2"
	return []question{
		{"`exact`, top ten", search(small, simdb.SearchOptions{})},
		{"`exact`, filtered", search(small, simdb.SearchOptions{Where: filter})},
		{"`exact`, within 3", search(c.queries["inside"], simdb.SearchOptions{Within: new(3)})},
		{"`match`", simdb.Request{Match: &simdb.MatchRequest{Patterns: patterns}}},
		{"`match`, filtered", simdb.Request{Match: &simdb.MatchRequest{Patterns: patterns, Options: simdb.MatchOptions{Where: filter}}}},
		{"`list`, filtered", simdb.Request{Scan: &simdb.ScanOptions{Where: "nodes > 70"}}},
		{"`dedupe`", simdb.Request{Dedupe: new(simdb.DedupeOptions)}},
		{"`dedupe --within 1`, filtered", simdb.Request{Dedupe: &simdb.DedupeOptions{Within: 1, Where: "nodes < 12"}}},
	}
}

// linesOf returns the rows of an answer in order. Hits keep their ranks.
func linesOf(rows []simdb.Row) (lines []string) {
	for _, row := range rows {
		switch {
		case row.Result != nil:
			for rank, hit := range row.Result.Hits {
				lines = append(lines, fmt.Sprintln(row.Result.Query.ID, rank, hit.ID, hit.Distance, hit.Exact, row.Result.Incomplete, simdb.VersionOf(hit.Record)))
			}
		case row.Match != nil:
			lines = append(lines, fmt.Sprintln(row.Match.Pattern, row.Match.ID))
		case row.Record != nil:
			lines = append(lines, fmt.Sprintln(row.Record.ID, simdb.VersionOf(*row.Record)))
		case row.Group != nil:
			lines = append(lines, fmt.Sprintln(slices.Sorted(slices.Values(row.Group))))
		}
	}
	slices.Sort(lines)
	return lines
}
