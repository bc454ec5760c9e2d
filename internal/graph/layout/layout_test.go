package layout

import (
	"io"
	"iter"
	"math"
	"math/cmplx"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

// These molecules can be drawn with every bond and ring ideal.
var flat = []string{
	"CC(=O)Oc1ccccc1C(=O)O aspirin",
	"Cn1cnc2c1c(=O)n(C)c(=O)n2C caffeine",
	"CC(C)CCCC(C)C1CCC2C1(C)CCC1C2CC=C2CC(O)CCC12C cholesterol",
	"CCCc1nn(C)c2c1nc([nH]c2=O)-c1cc(ccc1OCC)S(=O)(=O)N1CCN(C)CC1 sildenafil",
	"CC1(C)SC2C(NC(=O)Cc3ccccc3)C(=O)N2C1C(=O)[O-].[K+] penicillin",
	"COC1=CC(=O)CC(C)C11Oc2c(Cl)c(OC)cc(OC)c2C1=O griseofulvin",
	"c1cc2ccc3cccc4ccc(c1)c2c34 pyrene",
}

var crowded = []string{
	"CN1CCC23C4Oc5c(O)ccc(CC1C2C=CC4O)c35 morphine",
	"NC12CC3CC(CC(C3)C1)C2 amantadine",
	"CC1(C)C2CCC1(C)C(=O)C2 camphor",
	"Clc1ccccc1C(c1ccccc1)(c1ccccc1)n1ccnc1 clotrimazole",
	"CC(C)c1c(C(=O)Nc2ccccc2)c(-c2ccccc2)c(-c2ccc(F)cc2)n1CCC(O)CC(O)CC(=O)O atorvastatin",
	"[Na+].[Na+].[Na+].O.O.OC(CC([O-])=O)(CC([O-])=O)C([O-])=O citrate",
}

func molecule(t testing.TB, smiles string) *graph.Graph {
	t.Helper()
	for g := range ReadSMILES(t, strings.NewReader(smiles)) {
		return g
	}
	t.Fatal("cannot read ", smiles)
	return nil
}

// ReadSMILES yields the molecules of a file. Package graphio imports this one, so
// the external tests set it.
var ReadSMILES func(testing.TB, io.Reader) iter.Seq[*graph.Graph]

// closest returns the least distance between two points.
func closest(at []complex128) float64 {
	least := math.Inf(1)
	for v, z := range at {
		least = min(least, Clearance(z, at[:v]))
	}
	return least
}

func near(x, y float64) bool { return math.Abs(x-y) < 1e-6 }

func TestFlatMoleculesAreIdeal(t *testing.T) {
	for _, smiles := range flat {
		g := molecule(t, smiles)
		at := Skeletal(g, nil)
		if !(closest(at) >= collision) || wholePiece(g, nil).crossings(at) > 0 {
			t.Errorf("%s overlaps itself", smiles)
		}
		for e := range g.Edges() {
			if length := cmplx.Abs(at[e.U] - at[e.V]); !near(length, 1) {
				t.Errorf("%s has a bond of length %v", smiles, length)
			}
		}
		for _, ring := range Rings(g) {
			for _, v := range ring {
				if !near(cmplx.Abs(at[v]-mean(pick(at, ring))), 0.5/math.Sin(math.Pi/float64(len(ring)))) {
					t.Errorf("%s: the ring %v is not regular", smiles, ring)
				}
			}
		}
	}
}

func TestChains(t *testing.T) {
	if box := Bounds(Skeletal(molecule(t, "CCCCCCCCC"), nil)); !near(box.Width(), 4*math.Sqrt(3)) || !near(box.Height(), 0.5) {
		t.Errorf("nonane fills %+v, and is no level zigzag", box)
	}
	if at := Skeletal(molecule(t, "CC#CC"), nil); !near(cmplx.Abs(at[0]-at[3]), 3) {
		t.Errorf("butyne is bent: %v", at)
	}
}

func TestCrowdedMoleculesKeepTheirAtomsApart(t *testing.T) {
	for _, smiles := range crowded {
		if d := closest(Skeletal(molecule(t, smiles), nil)); !(d > 0.5) {
			t.Errorf("%s has two atoms %.2f apart", smiles, d)
		}
	}
}

func TestAnchorsAreFollowed(t *testing.T) {
	r := graphtest.Rand(1)
	for _, smiles := range append(crowded[:2:2], flat...) {
		g := molecule(t, smiles)
		at, order := Skeletal(g, nil), r.Perm(g.NumNodes())
		anchors := Anchors{}
		for w, v := range order {
			anchors[w] = cmplx.Conj(at[v])*turn(1) + 5
		}
		for w, z := range Skeletal(Induced(g, order), anchors) {
			if !near(cmplx.Abs(z-anchors[w]), 0) {
				t.Errorf("%s: atom %d is at %.2f, not %.2f", smiles, w, z, anchors[w])
				break
			}
		}
	}
}

func TestStress(t *testing.T) {
	hexagon := Stress(graphtest.Parse("a a a a a a", "0-1 1-2 2-3 3-4 4-5 5-0"), nil)
	for v, z := range hexagon {
		if side, radius := cmplx.Abs(z-hexagon[(v+1)%6]), cmplx.Abs(z-mean(hexagon)); !(math.Abs(side-radius) < 0.01) {
			t.Fatalf("a cycle is no regular polygon: %.2f", hexagon)
		}
	}
	r := graphtest.Rand(2)
	for range 100 {
		g := graphtest.Random(r, r.IntN(30))
		if d := closest(Stress(g, nil)); !(d > 0.5) {
			t.Errorf("%v has two nodes %.2f apart", g, d)
		}
	}
}
