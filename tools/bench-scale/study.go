package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

// A study is a collection, stored once with a model and once without, and its
// queries. Those are stored graphs, which take no part in training.
type study struct {
	collection
	read  graphio.Options
	costs similarity.Costs

	given    truth                // queries that come with the data
	drawn    int                  // the number of further queries to draw
	spent    int                  // the first of the draw, which served to choose settings and are skipped
	eligible func(id string) bool // for the draw, unless it is nil

	builtin   bool                // whether the model is the built-in one, and not from a training
	budget    time.Duration       // of that training
	reference simdb.SearchOptions // the search that finds the truth
	rerun     float64             // unless it is 0, the effort of a second one, whose other budgets make other random choices

	efforts, guidedEfforts []float64 // of refined, without the model and with it, rising
}

// A truth holds, for each query, the distances of its known neighbours.
type truth map[string]map[string]float64

func (t truth) ids() []string { return slices.Sorted(maps.Keys(t)) }

// note keeps the least upper bound of a pair.
func (t truth) note(query, id string, upper float64) {
	if known, ok := t[query][id]; !ok || upper < known {
		t[query][id] = upper
	}
}

// patientExact proves most lists, and for the rest the best that it found stands.
var patientExact = simdb.SearchOptions{Mode: simdb.Exact, Timeout: 2 * time.Second}

func (b *bench) aidsStudy() (study, error) {
	c := study{
		collection: b.aids(), given: make(truth), drawn: 1000, spent: 300, reference: patientExact,
		efforts: []float64{0.25, 0.5, 0.7, 1}, guidedEfforts: []float64{0.15, 0.25, 0.35, 0.5, 1},
	}
	ids, err := graphio.ReadIDs(measure.Data("molecules/aids-queries.csv"))
	if err != nil {
		return c, err
	}
	for _, id := range ids {
		c.given[id] = make(map[string]float64)
	}
	for p, err := range graphio.ReadPairs(measure.Data("molecules/aids-neighbours.csv")) {
		if err != nil {
			return c, err
		}
		c.given.note(p.A, p.B, p.Upper)
	}
	return c, nil
}

func (b *bench) recall(ctx context.Context) error {
	c, err := b.aidsStudy()
	if err != nil {
		return err
	}
	points, err := b.tradeOff(ctx, c)
	if err != nil {
		return err
	}
	fmt.Println("\nThe plot is", b.Path("recall.svg"))
	return plotRecall(points, b.Path("recall.svg"))
}

// unseen studies the built-in model on molecules from other sources than its own.
func (b *bench) unseen(ctx context.Context) error {
	source := func(context.Context) (string, error) {
		return b.Made("chembl.smi", func(path string) error {
			rows, err := measure.TaggedMolecules("chembl30", "fsmol")
			if err != nil {
				return err
			}
			return os.WriteFile(path, []byte(rows), 0o644)
		})
	}
	_, err := b.tradeOff(ctx, study{
		collection: collection{name: "chembl", source: source}, drawn: 1000, spent: 300, builtin: true, reference: patientExact,
		efforts: []float64{1}, guidedEfforts: []float64{1},
	})
	return err
}

// guided studies it on all the real molecules. The queries are among the last rows, but neither
// those that settings were chosen on nor any from its own sources.
func (b *bench) guided(ctx context.Context) error {
	rows, err := measure.MoleculeRows(million+200, math.MaxInt)
	if err != nil {
		return err
	}
	eligible := make(map[string]bool)
	for _, row := range rows {
		fields := strings.Split(row, "\t")
		eligible[fields[1]] = !slices.Contains(measure.BuiltinTags, fields[2])
	}
	source := func(context.Context) (string, error) { return measure.Data("molecules/molecules-1m.smi.gz"), nil }
	_, err = b.tradeOff(ctx, study{
		collection: collection{name: "all", source: source}, drawn: 1000, eligible: func(id string) bool { return eligible[id] },
		builtin: true, reference: patientExact, efforts: []float64{0.5, 0.7, 1}, guidedEfforts: []float64{0.15, 0.25, 0.35, 0.5, 1},
	})
	return err
}

// proteins has two references that together take about a hundred times the CPU of a default search.
func (b *bench) proteins(ctx context.Context) error {
	_, err := b.tradeOff(ctx, study{
		collection: b.archived("enzymes", "tu/ENZYMES.tar.gz", "ENZYMES"), drawn: 40, spent: 20, reference: simdb.SearchOptions{Effort: 13}, rerun: 10,
		efforts: []float64{0.5, 1}, guidedEfforts: []float64{1},
	})
	return err
}

// flow studies directed graphs under asymmetric costs.
func (b *bench) flow(ctx context.Context) error {
	costs, err := similarity.ParseCosts("node-insert=1.5,node-delete=3,node-relabel=1.25,edge-insert=0.5,edge-relabel=2")
	if err != nil {
		return err
	}
	_, err = b.tradeOff(ctx, study{
		collection: b.archived("flow", "ged/cfg.tar.gz", "graphs.jsonl"), read: graphio.Options{Directed: true}, costs: costs,
		drawn: 100, budget: 2 * time.Minute, reference: patientExact, efforts: []float64{1}, guidedEfforts: []float64{1},
	})
	return err
}

// setUp returns the databases of a study, and its drawn queries.
func (b *bench) setUp(ctx context.Context, c study) (plain, trained string, drawn drawing, err error) {
	if plain, err = b.plain(ctx, c); err == nil {
		drawn, err = b.prepare(ctx, c, plain)
	}
	if err == nil && c.rerun > 0 {
		var second drawing
		again := c
		again.name, again.reference.Effort = c.name+"-rerun", c.rerun
		second, err = b.prepare(ctx, again, plain)
		drawn.add(second)
	}
	if err == nil {
		trained, err = b.trained(ctx, c, plain, append(c.given.ids(), drawn.Truth.ids()...))
	}
	return plain, trained, drawn, err
}

// plain returns the database of a study without a model.
func (b *bench) plain(ctx context.Context, c study) (path string, err error) {
	return b.Made("plain-"+c.name+".db", func(path string) error {
		source, err := c.source(ctx)
		if err != nil {
			return err
		}
		return with(path, nil, func(db *simdb.DB) error {
			_, err := db.Load(ctx, source, &simdb.LoadOptions{Options: c.read})
			return err
		})
	})
}

// trained returns a copy of the plain database, with the model.
func (b *bench) trained(ctx context.Context, c study, plain string, queries []string) (path string, err error) {
	return b.Made("trained-"+c.name+".db", func(path string) error {
		if err := os.CopyFS(path, os.DirFS(plain)); err != nil {
			return err
		}
		return with(path, nil, func(db *simdb.DB) error {
			if c.builtin {
				return db.ImportModel(ctx, builtin.Model(), nil)
			}
			var report *simdb.TrainReport
			start := time.Now()
			cpu, err := measure.CPU(func() (err error) {
				report, err = db.Train(ctx, &simdb.TrainOptions{Costs: c.costs, Budget: c.budget, Exclude: queries})
				return err
			})
			if err == nil {
				fmt.Printf("Training took %.0f s, or %.0f s of CPU. Its verdict: %+v\n", time.Since(start).Seconds(), cpu.Seconds(), report.Verdict)
			}
			return err
		})
	})
}

// A drawing is the truth of the drawn queries.
type drawing struct {
	Truth  truth
	Proven int
	CPU    time.Duration // of all the reference searches
}

// add takes in what other searches found for the same queries.
func (d *drawing) add(other drawing) {
	for query, neighbours := range other.Truth {
		for id, upper := range neighbours {
			d.Truth.note(query, id, upper)
		}
	}
	d.CPU += other.CPU
}

// prepare draws the queries, and runs the reference search for each.
func (b *bench) prepare(ctx context.Context, c study, plain string) (drawing, error) {
	return measure.Kept(&b.Runner, c.name+"-neighbours", func() (d drawing, err error) {
		err = with(plain, readOnly, func(db *simdb.DB) error {
			var ids []string
			for id, err := range db.IDs(ctx, "") {
				if err != nil {
					return err
				}
				if c.given[id] == nil && (c.eligible == nil || c.eligible(id)) {
					ids = append(ids, id)
				}
			}
			rand.New(rand.NewPCG(2026, 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
			d.Truth, c.reference.Costs = make(truth), c.costs
			results, cpu, err := searchStored(ctx, db, ids[c.spent:][:c.drawn], &c.reference)
			d.CPU = cpu
			for _, r := range results {
				d.Truth[r.Query.ID] = make(map[string]float64)
				for _, hit := range r.Hits {
					d.Truth.note(r.Query.ID, hit.ID, hit.UpperCost)
				}
				if r.Mode == simdb.Exact && !r.Incomplete {
					d.Proven++
				}
			}
			return err
		})
		return d, err
	})
}
