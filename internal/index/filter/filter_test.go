package filter

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/index/where"
	"example.com/simdb/internal/testing/graphtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStore(t testing.TB) *store.Store {
	s, err := store.Open(t.TempDir(), store.Options{})
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// A generator draws records, and filters that often name their values.
type generator struct {
	*rand.Rand
	ids       []string
	molecules []graph.Record
	odd       bool // it gives ambiguous numbers, and properties that hide computed fields
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) value(field string) string {
	switch field {
	case "few":
		return g.pick("1", "1.0", "01", "2", "-0", "0", "2,5", " 3 ", "low", "high", "Low", "", " ", "50-78-2", "\u00a0", "~", "α-OL", "")
	case "many":
		return fmt.Sprint(float64(g.IntN(2000)-500) / 4)
	case "rare":
		if g.IntN(3) == 0 {
			return g.pick("\u212a1", "k1", "\u017f", "-0.05", "268435456", "0.12345678")
		}
	case "name":
		return fmt.Sprint(g.pick("ethanol", "Phenol", "5", strings.Repeat("long", 10), strings.Repeat("0", 70)), g.IntN(900))
	case "id":
		return g.pick(g.ids...)
	case "smiles", "formula":
		return g.pick("CCO", "C2H6O", "C6H6", "7")
	case "weight":
		return g.pick("46.069", "78.114", "60")
	}
	if g.odd && g.IntN(50) == 0 {
		return "1,250"
	}
	return fmt.Sprint(g.IntN(6))
}

func (g *generator) props() map[string]string {
	props := make(map[string]string)
	for _, f := range []struct {
		name     string
		perMille int
		odd      bool
	}{{"few", 900, false}, {"many", 1000, false}, {"name", 700, false}, {"rare", 20, false}, {"rarest", 1, false},
		{"id", 5, true}, {"rings", 5, true}, {"smiles", 5, true}} {
		if g.IntN(1000) < f.perMille && (g.odd || !f.odd) {
			props[f.name] = g.value(f.name)
		}
	}
	return props
}

func (g *generator) field() string {
	return g.pick("few", "few", "many", "many", "name", "name", "rare", "rarest", "id", "id", "nodes", "edges", "rings", "components",
		g.pick("weight", "formula", "smiles", "nowhere"))
}

func (g *generator) filter(depth int) string {
	if depth > 0 && g.IntN(3) > 0 {
		return fmt.Sprintf("%s(%s %s %s)", g.pick("", "not "), g.filter(depth-1), g.pick("and", "or"), g.filter(depth-1))
	}
	field, not := g.field(), g.pick("", "not ")
	literal := func() string {
		value := g.value(field)
		if _, numeric := fields.Number(value); numeric && g.IntN(4) > 0 {
			return value
		}
		return "'" + value + "'"
	}
	comparison := g.pick("<", "<=", "=", "=", "!=", ">=", ">")
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("%s is %snull", field, not)
	case 1:
		return fmt.Sprintf("%s %s%s", field, not, g.pick("contains 'ol'", "contains '1'", "contains '1e'", "contains '.2'", "contains ''"))
	case 6:
		return fmt.Sprintf("%s %slike '%s'", field, not, g.pick("l%", "_1%", "%OL", "p%ol%1", "%1%1", "low", "K%", "%s", "Α-%", "%", "", "-%.5"))
	case 2:
		return fmt.Sprintf("%s %sbetween %s and %s", field, not, literal(), literal())
	case 3, 4:
		list := []string{literal()}
		for range g.IntN(9) {
			list = append(list, literal())
		}
		return fmt.Sprintf("%s %sin (%s)", field, not, strings.Join(list, ", "))
	case 5:
		return fmt.Sprintf("%s %s `%s`", field, comparison, g.field())
	}
	return fmt.Sprintf("%s%s %s %s", not, field, comparison, literal())
}

// write commits some puts, replacements, amendments and deletions.
func (g *generator) write(t *testing.T, s *store.Store, puts int) {
	b := s.NewBatch()
	put := func(id string) {
		r := g.molecules[g.IntN(len(g.molecules))]
		if g.IntN(20) > 0 {
			r = graph.Record{Graph: graphtest.Random(g.Rand, g.IntN(6))}
		}
		r.Props = g.props()
		b.Put(id, store.NewContent(r), nil)
	}
	for range puts {
		g.ids = append(g.ids, fmt.Sprint(g.pick("g", "g", "", "0"), len(g.ids)))
		put(g.ids[len(g.ids)-1])
	}
	for range g.IntN(30) {
		switch id := g.pick(g.ids[g.IntN(len(g.ids)):]...); g.IntN(3) {
		case 0:
			b.Delete(id)
		case 1:
			put(id)
		default:
			if r, ok := b.Record(id, store.AllFields); ok {
				r.Props = g.props()
				b.Amend(id, store.NewContent(r))
			}
		}
	}
	if g.IntN(5) == 0 { // enough to purge pages, or to empty them
		from := g.IntN(2) * g.IntN(len(g.ids))
		for _, id := range g.ids[from:min(from+g.IntN(6000), len(g.ids))] {
			b.Delete(id)
		}
	}
	must(t, b.Commit())
}

// byRecords is the plain model of Select.
func byRecords(records []store.Stored, e *where.Expr) (met bitset.Set, err error) {
	known := make(map[string]bool)
	for _, r := range records {
		ok, err := e.Match(func(name string) (string, bool) { return fields.Get(r.Record, name) })
		if err != nil {
			return nil, &RecordError{r.ID, err}
		} else if ok {
			met.Add(r.Serial)
		}
		for name := range r.Props {
			known[name] = true
		}
	}
	for _, name := range e.Fields() {
		if !known[name] && !fields.IsComputed(name) && len(records) > 0 {
			return nil, &where.Error{Reason: fields.Unknown(name, slices.Collect(maps.Keys(known)))}
		}
	}
	return met, nil
}

func describe(err error) string {
	if r, ok := errors.AsType[*RecordError](err); ok {
		return r.ID + ": " + r.Error()
	}
	return fmt.Sprint(err)
}

func TestColumnsAgreeWithRecords(t *testing.T) {
	var molecules []graph.Record
	for _, smiles := range []string{"CCO", "c1ccccc1", "C*"} {
		r, err := graphio.ParseSMILES(smiles, nil)
		must(t, err)
		molecules = append(molecules, r)
	}
	seeds, outcomes := 12, make(map[string]int)
	if testing.Short() {
		seeds = 4
	}
	for seed := range seeds {
		g, s := &generator{Rand: graphtest.Rand(uint64(seed)), molecules: molecules, odd: seed%2 == 1}, openStore(t)
		for step := range 16 {
			puts := 1 + g.IntN(12)
			if seed%4 >= 2 && step%5 == 0 {
				puts = g.IntN(5000) + 1
			}
			g.write(t, s, puts)
			snapshot := s.Snapshot()
			must(t, snapshot.Check(t.Context(), func(problem string) { t.Errorf("seed %d, step %d: %s", seed, step, problem) }))
			var records []store.Stored
			for r, err := range snapshot.Records(0, store.AllFields) {
				must(t, err)
				records = append(records, r)
			}
			for range 25 {
				text := g.filter(g.IntN(3))
				e, err := where.Parse(text, where.Params{})
				must(t, err)
				want, wantErr := byRecords(records, e)
				var asked []string
				var keep func(string, map[string]string) bool
				if g.IntN(5) == 0 {
					keep = func(id string, _ map[string]string) bool { asked = append(asked, id); return len(id)%2 == 0 }
				}
				got, err := Select(t.Context(), snapshot, e, keep)
				if keep != nil && err == nil {
					var ids []string
					for _, r := range records {
						if want.Has(r.Serial) {
							if ids = append(ids, r.ID); len(r.ID)%2 != 0 {
								want.Remove(r.Serial)
							}
						}
					}
					if !slices.Equal(asked, ids) {
						t.Fatalf("seed %d, step %d: %s asks about %d records, want %d in order", seed, step, text, len(asked), len(ids))
					}
				}
				if describe(err) != describe(wantErr) || !slices.Equal(slices.Collect(got.All()), slices.Collect(want.All())) {
					t.Fatalf("seed %d, step %d: %s passes %d (%s), want %d (%s)", seed, step, text, got.Count(), describe(err), want.Count(), describe(wantErr))
				}
				outcomes[fmt.Sprintf("%T %v", err, got.Count() > 0)]++
			}
			snapshot.Close()
		}
	}
	if t.Log(outcomes); len(outcomes) != 4 {
		t.Errorf("want filters that pass some and none, and both kinds of error")
	}
}

// Of all records, only the last few, which no page covers yet, are to be read.
func TestColumnsDecideCommonFilters(t *testing.T) {
	s := numbered(t, 9000)
	for text, want := range map[string]int{
		"n < 4500": 4500, "id = g17": 1, "id not in (g1, g2, nobody)": 8998, "id = 17": 0, "name = 'compound 7'": 1, "class is null": 0,
		"name like '%d 7'": 1, "nodes = 1 and rings = 0 and not components > 1": 9000, "n = `edges`": 1, "n < 0 and smiles = C": 0,
	} {
		e, err := where.Parse(text, where.Params{})
		must(t, err)
		f := newSelection(t.Context(), s, e)
		must(t, f.onColumns())
		if f.met.Count() != want || f.open.Count() > 0 {
			t.Errorf("%s: %d rows are met and %d open, want %d and none", text, f.met.Count(), f.open.Count(), want)
		}
	}
}

// numbered returns records with a rising number, a shuffled one, a name and a class.
func numbered(t testing.TB, n int) *store.Snapshot {
	s, r := openStore(t), graphtest.Rand(1)
	g, shuffled := graphtest.Random(r, 1), r.Perm(n)
	for from := 0; from < n; from += 4096 {
		b := s.NewBatch()
		for i := from; i < min(from+4096, n); i++ {
			b.Put(fmt.Sprint("g", i), store.NewContent(graph.Record{Graph: g, Props: map[string]string{
				"n": fmt.Sprint(i), "x": fmt.Sprint(shuffled[i]), "name": fmt.Sprint("compound ", shuffled[i]), "class": fmt.Sprint(r.IntN(100)),
			}}), nil)
		}
		must(t, b.Commit())
	}
	snapshot := s.Snapshot()
	t.Cleanup(snapshot.Close)
	return snapshot
}

func BenchmarkSelectAmongAMillion(b *testing.B) {
	s := numbered(b, 1_000_000)
	for _, text := range []string{
		"class < 50", "class = 7", "x < 500000", "x < 10000", "x = 7", "n < 500000", "id = g7", "name = 'compound 7'",
		"class < 50 and x < 500000", "class is null", "name is null", "name < 'compound 5'", "name contains '777'", "name like '%777%'",
	} {
		e, err := where.Parse(text, where.Params{})
		must(b, err)
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				_, err := Select(b.Context(), s, e, nil)
				must(b, err)
			}
		})
	}
}
