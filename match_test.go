package simdb_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/graphtest"
)

// lands reports whether the edges among the first nodes of q have edges of their own in g under a mapping of those.
func lands(q, g *graph.Graph, mapping []int) bool {
	last := len(mapping) - 1
	if slices.Contains(mapping[:last], mapping[last]) || q.Label(last) != g.Label(mapping[last]) {
		return false
	}
	free := slices.Collect(g.Edges())
	for e := range q.Edges() {
		if max(e.U, e.V) > last {
			continue
		}
		if e.U, e.V = mapping[e.U], mapping[e.V]; !g.Directed() {
			e.U, e.V = min(e.U, e.V), max(e.U, e.V)
		}
		i := slices.Index(free, e)
		if i < 0 {
			return false
		}
		free = slices.Delete(free, i, i+1)
	}
	return true
}

func containsByBruteForce(q, g *graph.Graph, mapping []int) bool {
	for v := 0; v < g.NumNodes() && len(mapping) < q.NumNodes(); v++ {
		if longer := append(mapping, v); lands(q, g, longer) && containsByBruteForce(q, g, longer) {
			return true
		}
	}
	return len(mapping) == q.NumNodes()
}

// piece returns some nodes of g, with most of their edges.
func piece(r *rand.Rand, g *graph.Graph) *graph.Graph {
	n := 1 + r.IntN(min(g.NumNodes(), 6))
	edges := slices.DeleteFunc(slices.Collect(g.Edges()), func(e graph.Edge) bool { return max(e.U, e.V) >= n || r.IntN(8) == 0 })
	if g.Directed() {
		return graphtest.Permute(r, graphtest.MustDirected(g.Labels()[:n], edges))
	}
	return graphtest.Permute(r, graphtest.Must(g.Labels()[:n], edges))
}

func matches(t *testing.T, db *simdb.DB, o simdb.MatchOptions, patterns ...simdb.Pattern) (all []simdb.Match) {
	t.Helper()
	counts := make([]simdb.Tally, len(patterns))
	tallies, err := db.Match(t.Context(), patterns, &o, func(m simdb.Match) error {
		all = append(all, m)
		counts[m.Pattern].Count++
		return nil
	})
	must(t, err)
	counted, err := db.Match(t.Context(), patterns, &o, nil)
	if must(t, err); !slices.Equal(tallies, counts) || !slices.Equal(counted, counts) {
		t.Fatalf("the tallies are %v, or %v when only counting, want %v", tallies, counted, counts)
	}
	return all
}

func TestMatchAgreesWithBruteForce(t *testing.T) {
	dense := func(r *rand.Rand, n int) *graph.Graph {
		if r.IntN(100) == 0 { // which has too many features to list
			return graphtest.Linked(13, func(v int) []int { return []int{v + 1, v + 2, v + 3, v + 4, v + 5, v + 6} })
		}
		return graphtest.Linked(min(n, 6), func(v int) []int { return []int{r.IntN(6), r.IntN(6)} })
	}
	for name, random := range map[string]func(*rand.Rand, int) *graph.Graph{"sparse": graphtest.Random, "directed": graphtest.RandomDirected, "dense": dense} {
		t.Run(name, func(t *testing.T) {
			r, dir := graphtest.Rand(2), t.TempDir()
			records := make([]graph.Record, 400)
			for i := range records {
				records[i] = graph.Record{ID: fmt.Sprint("g", i), Graph: random(r, 2+r.IntN(8)), Props: map[string]string{"n": fmt.Sprint(i)}}
			}
			db := openAt(t, dir, nil)
			must(t, errors.Join(db.Put(t.Context(), records[:350]...), db.Close())) // which seals them
			db = openAt(t, dir, nil)
			must(t, errors.Join(db.Put(t.Context(), records[350:]...), db.Delete(t.Context(), "g7", "g370")))

			var patterns []simdb.Pattern
			want := make(map[string]bool)
			for i := range 25 {
				q := piece(r, records[r.IntN(len(records))].Graph)
				patterns = append(patterns, simdb.Pattern{Record: graph.Record{Graph: q}})
				for n, g := range records {
					if n >= 5 && n != 7 && n != 370 && containsByBruteForce(q, g.Graph, nil) {
						want[fmt.Sprint(i, g.ID)] = true
					}
				}
			}
			all := matches(t, db, simdb.MatchOptions{Where: "n >= 5", Records: true}, patterns...)
			for _, m := range all {
				for n := range m.Mapping {
					if !lands(patterns[m.Pattern].Graph, m.Graph, m.Mapping[:n+1]) || !want[fmt.Sprint(m.Pattern, m.ID)] {
						t.Fatalf("%v does not land in %v by %v", patterns[m.Pattern].Graph, m.Graph, m.Mapping)
					}
				}
			}
			if len(all) != len(want) || len(all) < 100 {
				t.Fatalf("found %d matches, want %d", len(all), len(want))
			}

			counts := make([]int, len(patterns))
			first := slices.DeleteFunc(all, func(m simdb.Match) bool { counts[m.Pattern]++; return counts[m.Pattern] > 30 })
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
			for _, cores := range []int{1, 4} {
				runtime.GOMAXPROCS(cores)
				if got := matches(t, db, simdb.MatchOptions{Where: "n >= 5", Records: true, Limit: 30}, patterns...); !reflect.DeepEqual(got, first) {
					t.Errorf("on %d cores, a limit gives other matches than the first", cores)
				}
			}
		})
	}
}

func molecules(t *testing.T, o graphio.Options, text string) *simdb.DB {
	t.Helper()
	db := openWith(t)
	_, err := db.Load(t.Context(), writeFile(t, "m.smi", text), &simdb.LoadOptions{Options: o})
	must(t, err)
	return db
}

func TestMatchSeesTheMoleculeUnderAnySchema(t *testing.T) {
	// The methanes make the load seal a segment.
	text := "C1=CC=CC=C1O phenol\nCC(=O)[O-].[Na+] acetate\nCC(=O)O acid\nN[C@@H](C)C(=O)O alanine\n[2H]C([2H])=O heavy\n"
	for i := range 300 {
		text += fmt.Sprintln("C", i)
	}
	for _, o := range []graphio.Options{{}, {AsDrawn: true}, {Parent: true}, {NodeLabel: "none", EdgeLabel: "none"}} {
		db := molecules(t, o, text)
		cases := map[string]string{"c[OH]": "phenol", "[O-]": "acetate", "C(=O)[OH]": "acid alanine", "[2H]C": "heavy", "N[C@@H](C)C=O": "alanine", "N[C@H](C)C=O": "", "C=C": ""}
		if o.Parent {
			cases["[O-]"], cases["C(=O)[OH]"] = "", "acetate acid alanine"
		}
		if o.NodeLabel == "" {
			cases["smiles:C(=O)O"], cases["smiles:C1=CC=CC=C1"], cases["smiles:[2H]C"] = "acetate acid alanine", "phenol", "heavy"
			cases["smiles:*C1=CC=CC=C1"], cases["smiles:[1*]C(*)C=O"], cases["smiles:C1=CC=*C=C1"] = "phenol", "alanine", "phenol"
			cases["smiles:C[C@H](N)C=O"], cases["smiles:C[C@@H](N)C=O"] = "alanine", ""
		}
		if o.NodeLabel == "" && !o.Parent {
			cases["smiles:C(=O)[O-]"] = "acetate"
		}
		for query, want := range cases {
			p := simdb.Pattern{SMARTS: query}
			if smiles, ok := strings.CutPrefix(query, "smiles:"); ok {
				r, err := graphio.ParseSMILES(smiles, &o)
				must(t, err)
				p = simdb.Pattern{Record: r}
			}
			var ids []string
			for _, m := range matches(t, db, simdb.MatchOptions{Stereo: true}, p) {
				ids = append(ids, m.ID)
			}
			if slices.Sort(ids); strings.Join(ids, " ") != want {
				t.Errorf("with %+v, %s is in %v, want %s", o, query, ids, want)
			}
		}
		_, err := db.Check(t.Context(), nil)
		must(t, err)
	}
}

func TestMatchSaysWhenTimeRunsOut(t *testing.T) {
	db := molecules(t, graphio.Options{}, strings.Repeat("C", 60))
	endless := []simdb.Pattern{{SMARTS: strings.Repeat("C.", 20) + "*1**1"}}
	tallies, err := db.Match(t.Context(), endless, &simdb.MatchOptions{Timeout: 10 * time.Millisecond}, nil)
	if must(t, err); !slices.Equal(tallies, []simdb.Tally{{Incomplete: true}}) {
		t.Errorf("the tallies are %v", tallies)
	}
	r, err := db.Search(t.Context(), graphtest.Parse("C", ""), &simdb.SearchOptions{Contains: endless[0].SMARTS, Timeout: 10 * time.Millisecond})
	if must(t, err); !r.Incomplete {
		t.Error("the search claims to be complete")
	}
}

func TestASlowPatternWaitsForTheOthers(t *testing.T) {
	text := strings.Repeat("C", 24) + " chain\n"
	for i := range 300 {
		text += fmt.Sprintln([]string{"CCCCC1CC1", "CCCCCCCCCCCCCCCCCCCCCCCCC1CC1", "CO"}[i%3], i)
	}
	db := molecules(t, graphio.Options{}, text)
	slow := func(atoms int) simdb.Pattern { return simdb.Pattern{SMARTS: strings.Repeat("C.", atoms) + "*1**1"} }

	batch := []simdb.Pattern{slow(3), {SMARTS: "CC"}, slow(3)}
	for _, limit := range []int{0, 150} {
		all := matches(t, db, simdb.MatchOptions{Limit: limit}, batch...)
		if slices.ContainsFunc(all[len(all)-100:], func(m simdb.Match) bool { return m.Pattern == 1 }) {
			t.Error("the slow patterns were not put off")
		}
		for i, p := range batch {
			want := matches(t, db, simdb.MatchOptions{Limit: limit}, p)
			got := slices.DeleteFunc(slices.Clone(all), func(m simdb.Match) bool { return m.Pattern != i })
			if !slices.EqualFunc(got, want, func(a, b simdb.Match) bool { return a.ID == b.ID }) {
				t.Errorf("in a batch, %s has %d matches; alone it has %d, or others", p.SMARTS, len(got), len(want))
			}
		}
	}

	tallies, err := db.Match(t.Context(), []simdb.Pattern{slow(20), {SMARTS: "CC"}}, &simdb.MatchOptions{Timeout: 500 * time.Millisecond}, nil)
	if must(t, err); !tallies[0].Incomplete || !tallies[0].Slow || tallies[1] != (simdb.Tally{Count: 201}) {
		t.Errorf("the tallies are %v", tallies)
	}
}

func TestMatchWarnsOfSpellingsThatFindNothing(t *testing.T) {
	db := molecules(t, graphio.Options{}, "C1=CC=CC=C1N(=O)=O a\nC[S+](C)[O-] b\nC1=CC=CS1(=O)=O c\nCN=N#N d\n")
	for query, want := range map[string]string{
		"C1=CC=CC=C1": "lower case", "[#6]1=[#6][#7]=[#6][#6]=[#6]1": "lower case", "N(=O)=O": "polar", "[$(*N(=O)=O)]": "polar", "[S+][O-]": "polar", "N=N#N": "polar",
		"C1=CC=CS1": "", "C1=CCCC=C1": "", "c1ccncc1": "", "[Xe;!$(N(=O)=O)]": "", "F[N+](=O)[O-]": "", "O=C1C=CC(=O)C=C1": "",
		"smiles:c1ccnc1": "no Kekulé form", "smiles:c1cccc1": "no Kekulé form", "smiles:c1cc[nH]c1": "",
	} {
		p := simdb.Pattern{SMARTS: query}
		if smiles, ok := strings.CutPrefix(query, "smiles:"); ok {
			p = simdb.Pattern{Record: smilesRecord(t, smiles, nil)}
		}
		for _, s := range []simdb.Searcher{db, simdb.Merge(db, db)} {
			rows := ask(t, s, simdb.Request{Match: &simdb.MatchRequest{Patterns: []simdb.Pattern{p}}})
			if got := rows[len(rows)-1].Tally.Warning; !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s has the warning %q, want %q", query, got, want)
			}
		}
	}
}

func TestMatchRefusesToCountEndlessRings(t *testing.T) {
	r := graphtest.Rand(1)
	db := openWith(t, graph.Record{ID: "web", Graph: graphtest.Linked(2000, func(int) []int { return r.Perm(2000)[:5] })})
	if _, err := db.Match(t.Context(), []simdb.Pattern{{SMARTS: "[R2]"}}, nil, nil); err == nil || !strings.Contains(err.Error(), "too many rings") {
		t.Errorf("got the error %v", err)
	}
}

func TestMatchRefusesBadPatterns(t *testing.T) {
	db := openWith(t, randomRecords(3)...)
	refusal := func(p simdb.Pattern) error {
		_, err := db.Match(t.Context(), []simdb.Pattern{{SMARTS: "C"}, p}, nil, nil)
		return err
	}
	wantError(t, refusal(simdb.Pattern{Record: graph.Record{ID: "no"}}), simdb.ErrNotFound)
	wantError(t, refusal(simdb.Pattern{Record: graph.Record{Graph: graphtest.Parse("C C", "0>1")}}), simdb.ErrSchema)
	directed := openWith(t, graph.Record{ID: "a", Graph: graphtest.Parse("C C", "0>1")})
	if _, err := directed.Match(t.Context(), []simdb.Pattern{{SMARTS: "C"}}, nil, nil); err == nil || !strings.Contains(err.Error(), "SMARTS describes molecules") {
		t.Errorf("a SMARTS on directed graphs gives %v", err)
	}
	for column, p := range []simdb.Pattern{{Record: graph.Record{Graph: new(graph.Graph)}}, {}, {SMARTS: "C1"}} {
		if e, ok := errors.AsType[*simdb.PatternError](simdb.FailureOf(refusal(p))); !ok || e.Pattern != 1 || e.Column != column {
			t.Errorf("%v gives %#v", p, e)
		}
	}
}

func TestAMergeMatchesAsOneDatabase(t *testing.T) {
	whole, merged := split(t)
	patterns := []simdb.Pattern{{SMARTS: "*~*~*"}, {Record: graph.Record{ID: "g40"}}, {SMARTS: "[#7]"}}
	for _, r := range []simdb.MatchRequest{
		{}, {Count: true}, {Options: simdb.MatchOptions{Limit: 30}}, {Count: true, Options: simdb.MatchOptions{Limit: 30}}, {Options: simdb.MatchOptions{Where: "price < 9"}},
	} {
		r.Patterns = patterns
		want, got := ask(t, whole, simdb.Request{Match: &r}), ask(t, merged, simdb.Request{Match: &r})
		if len(got) != len(want) || !reflect.DeepEqual(got[len(got)-3:], want[len(want)-3:]) || want[len(want)-3].Tally.Count == 0 {
			t.Errorf("%+v has %d rows, want %d, or other tallies", r, len(got), len(want))
		}
	}
}

func TestSearchKeepsACore(t *testing.T) {
	db := molecules(t, graphio.Options{}, "CCCC butane\nCCCO propanol\nCCCCCCO hexanol\nCCOC ether\n")
	r, err := db.Search(t.Context(), graphtest.Parse("C C C", "0-1:single 1-2:single"), &simdb.SearchOptions{Contains: "[OH]"})
	if must(t, err); !slices.Equal(hitIDs(r), []string{"propanol", "hexanol"}) {
		t.Errorf("the hits are %v", hitIDs(r))
	}
}
