package layout

import (
	"flag"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/internal/testing/graphtest"
)

var rows = flag.Int("rows", 2000, "how many real molecules to lay out")

// unclear returns the first promise of Skeletal that a drawing breaks.
func unclear(g *graph.Graph, at []complex128, doubles []CisTrans) error {
	degrees := func(v, from, to int) float64 { return cmplx.Phase((at[to]-at[v])/(at[from]-at[v])) * 180 / math.Pi }
	for v := range at {
		for u := range g.Neighbors(v) {
			if g.Degree(v) <= 4 && !(cmplx.Abs(at[u]-at[v]) > 0.25) {
				return fmt.Errorf("bond %d-%d is too short", u, v)
			}
			for w := range g.Neighbors(v) {
				if g.Degree(v) <= 4 && u < w && !(math.Abs(degrees(v, u, w)) > 10) {
					return fmt.Errorf("the angle %d-%d-%d is too narrow", u, v, w)
				}
			}
		}
	}
	for _, d := range doubles {
		if cis := degrees(d.B, d.C, d.A)*degrees(d.C, d.B, d.D) < 0; cis != d.Cis {
			return fmt.Errorf("%v is inverted", d)
		}
		for _, end := range []CisTrans{d, d.reversed()} {
			for w := range g.Neighbors(end.B) {
				angle := degrees(end.B, end.C, w)
				if w != end.C && !(math.Abs(angle) > 15 && math.Abs(angle) < 165) {
					return fmt.Errorf("%d is in line with %v", w, d)
				}
				if w != end.C && w != end.A && g.Degree(end.B) == 3 && angle*degrees(end.B, end.C, end.A) > 0 {
					return fmt.Errorf("%d and %d are on one side of %v", w, end.A, d)
				}
			}
		}
	}
	return nil
}

// randomDoubles gives a geometry to each double bond that can have one, and is
// in no ring of fewer than eight atoms.
func randomDoubles(r *rand.Rand, g *graph.Graph) (doubles []CisTrans) {
	p := wholePiece(g, nil)
	other := func(v, not int) int {
		others := slices.DeleteFunc(slices.Clone(p.around[v]), func(w int) bool { return w == not })
		return others[r.IntN(len(others))]
	}
	for _, e := range p.edges {
		if e.Label != "double" || min(g.Degree(e.U), g.Degree(e.V)) < 2 {
			continue
		}
		if ring := p.detour(e.U, e.V); ring == nil || len(ring) >= 8 {
			doubles = append(doubles, CisTrans{other(e.U, e.V), e.U, e.V, other(e.V, e.U), r.IntN(2) == 0})
		}
	}
	return doubles
}

func TestStereoIsClear(t *testing.T) {
	r := graphtest.Rand(3)
	for _, smiles := range slices.Concat(flat, crowded, []string{
		"CC=CC=CC=CC=CC=CC", "CC(N)=C(O)F", "CC=C1CCCC(C)C1", "C1CC(C)C1=C1CCOC1", "CC=C=CC", "CN=S(C)(=O)CC", "CN=S(C)=NC",
		"C1=CCCCCCC1", "C1=CC=CC=CC=C1", "CC1=C(C)CCCCCCC1", "C1=CC=CC=CC=CC=CC=CC=CC=CC=C1",
		"CC1=CCCC(=C)C2CC(C)(C)C2CC1 caryophyllene",
		"CC1C=CC=C(C)C(=O)Nc2cc(O)c3c(c2O)c(O)c(C)c2OC(C)(OC=CC(OC)C(C)C(O)C(C)C(O)C(C)C1O)C(=O)c23 a rifamycin",
		"C12=C(CCCCCC1)CCCCCC2", "C12C=CCCC(CC=CC1)CC=CC2", "CC=C1C2CC3CC1CC(C2)C3=CC",
		"C12C3C4C1C5C2C3C45 cubane", "C1C2CC12", "C1C2(C)CC1(C)C2", "C1CC11C2CC1C2",
	}) {
		g := molecule(t, smiles)
		for range 8 {
			doubles := randomDoubles(r, g)
			at := Skeletal(g, nil, doubles...)
			if err := unclear(g, at, doubles); err != nil {
				t.Errorf("%s: %v", smiles, err)
			}
			// Another isomer's places must not win over the geometry.
			anchors, others := Anchors{}, randomDoubles(r, g)
			for v, z := range at {
				anchors[v] = z
			}
			if err := unclear(g, Skeletal(g, anchors, others...), others); err != nil {
				t.Errorf("%s, anchored: %v", smiles, err)
			}
			if doubles == nil {
				break
			}
		}
	}
}

func TestDoubleBondsInChainsCostNoBeauty(t *testing.T) {
	r := graphtest.Rand(4)
	g := molecule(t, "CC=CC(C)=CCC(CC)=C1CCCC1")
	for range 20 {
		at := Skeletal(g, nil, randomDoubles(r, g)...)
		for e := range g.Edges() {
			if !near(cmplx.Abs(at[e.U]-at[e.V]), 1) || closest(at) < collision {
				t.Fatalf("distorted: %.2f", at)
			}
		}
	}
}

// cage returns a random graph of up to four bonds at an atom, or three at the
// ends of its double bonds.
func cage(r *rand.Rand, n int) *graph.Graph {
	var edges []graph.Edge
	valence, bonded := make([]int, n), map[[2]int]bool{}
	bond := func(u, v int, label string, order int) {
		if u < v && !bonded[[2]int{u, v}] && max(valence[u], valence[v])+order <= 4 {
			edges, bonded[[2]int{u, v}] = append(edges, graph.Edge{U: u, V: v, Label: label}), true
			valence[u], valence[v] = valence[u]+order, valence[v]+order
		}
	}
	for v := 1; v < n; v++ {
		if v%2 == 1 && r.IntN(2) == 0 {
			bond(v-1, v, "double", 2)
		}
		bond(v-1, v, "single", 1)
	}
	for range r.IntN(2 * n) {
		bond(r.IntN(n), r.IntN(n), "single", 1)
	}
	g, _ := graph.New(slices.Repeat([]string{"C"}, n), edges)
	return g
}

func TestStereoIsClearInRandomCages(t *testing.T) {
	r := graphtest.Rand(5)
	for i := range *rows / 50 {
		g := cage(r, 4+r.IntN(30+400*(i%10/9)))
		doubles := randomDoubles(r, g)
		if err := unclear(g, Skeletal(g, nil, doubles...), doubles); err != nil {
			t.Errorf("%v: %v", g, err)
		}
	}
}

// giants returns molecules of a few thousand atoms.
func giants() map[string]string {
	peptide := strings.Repeat("NC(Cc2ccccc2)C(=O)NC(C(C)CC)C(=O)", 200)
	return map[string]string{
		"peptide":       peptide,
		"cyclicPeptide": "C1" + peptide + "C1",
		"rubber":        strings.Repeat("CC(C)=CC", 800),
		"annulene":      "C1" + strings.Repeat("C=C", 2000) + "C1",
		"ladder":        "C(C1)" + strings.Repeat("C(C2)C1C(C1)C2", 600) + "C1",
		"ions":          strings.Repeat("CC=CC.", 1000) + "O",
	}
}

func TestStereoIsClearInGiants(t *testing.T) {
	for name, smiles := range giants() {
		g := molecule(t, smiles)
		doubles := randomDoubles(graphtest.Rand(6), g)
		if err := unclear(g, Skeletal(g, nil, doubles...), doubles); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestImpossibleGeometrySparesTheRest(t *testing.T) {
	g, possible := molecule(t, "C1=CC1C=CC"), CisTrans{2, 3, 4, 5, true}
	at := Skeletal(g, nil, CisTrans{2, 0, 1, 2, false}, CisTrans{0, 5, 9, 1, true}, CisTrans{0, 1, 4, 5, true}, possible)
	if err := unclear(g, at, []CisTrans{possible}); err != nil {
		t.Error(err)
	}
}

func realMolecules(t testing.TB) (graphs []*graph.Graph) {
	file, err := os.Open(corpus.Path(t, "data/molecules/molecules-1m.smi.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for g := range ReadSMILES(t, file) {
		if graphs = append(graphs, g); len(graphs) == *rows {
			break
		}
	}
	if len(graphs) < *rows {
		t.Fatalf("read %d molecules of %d", len(graphs), *rows)
	}
	return graphs
}

func TestRealMoleculesAreClearAndRarelyOverlap(t *testing.T) {
	r, total, overlapping := graphtest.Rand(7), 0, 0
	for i, g := range realMolecules(t) {
		doubles := randomDoubles(r, g)
		at := Skeletal(g, nil, doubles...)
		if err := unclear(g, at, doubles); err != nil {
			t.Errorf("molecule %d: %v", i, err)
		}
		if total += len(doubles); !(closest(at) > 0.5) {
			overlapping++
		}
	}
	t.Logf("%d molecules with %d double bonds; %d have atoms within half a bond", *rows, total, overlapping)
	if overlapping > *rows/100 {
		t.Fail()
	}
}

func BenchmarkSkeletal(b *testing.B) {
	run := func(b *testing.B, graphs ...*graph.Graph) {
		r, doubles := graphtest.Rand(8), make([][]CisTrans, len(graphs))
		for i, g := range graphs {
			doubles[i] = randomDoubles(r, g)
		}
		for i := 0; b.Loop(); i = (i + 1) % len(graphs) {
			Skeletal(graphs[i], nil, doubles[i]...)
		}
	}
	b.Run("real", func(b *testing.B) { run(b, realMolecules(b)...) })
	b.Run("sildenafil", func(b *testing.B) { run(b, molecule(b, flat[3])) })
	for name, smiles := range giants() {
		b.Run(name, func(b *testing.B) { run(b, molecule(b, smiles)) })
	}
}
