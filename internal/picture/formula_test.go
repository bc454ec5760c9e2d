package picture_test

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/picture"
	"example.com/simdb/similarity"
)

type word struct {
	text string
	at   complex128
}

// A formula is what a reader sees of a molecule, with y pointing up.
type formula struct {
	words    []word
	bonds    [][2]complex128
	hashes   [][2]complex128 // the rungs of hashed wedges, from the narrow end
	polygons [][3]complex128 // solid wedges and arrowheads, the point first
	dots     int
}

// read draws a molecule beside itself, and reads the first of the two.
func read(t *testing.T, smiles string) (f formula) {
	t.Helper()
	r, err := graphio.ParseSMILES(smiles, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := picture.Diff(&out, graph.Record{Graph: r.Graph, Source: r.Source}, r, similarity.Result{Mapping: identity(r.Graph.NumNodes())}, similarity.Costs{}); err != nil {
		t.Fatal(err)
	}
	var doc struct {
		Elements []struct {
			XMLName xml.Name
			X       float64 `xml:"x,attr"`
			Y       float64 `xml:"y,attr"`
			Size    float64 `xml:"font-size,attr"`
			Path    string  `xml:"d,attr"`
			Points  string  `xml:"points,attr"`
			Fill    string  `xml:"fill,attr"`
			Stroke  string  `xml:"stroke,attr"`
			Width   float64 `xml:"stroke-width,attr"`
			Text    string  `xml:",chardata"`
		} `xml:",any"`
	}
	if err := xml.Unmarshal(out.Bytes(), &doc); err != nil {
		t.Fatal(err)
	}
	const ink, bondWidth = "#1f2328", 1.4
	var x, y [3]float64
	for _, e := range doc.Elements {
		if e.XMLName.Local == "path" && e.Stroke != ink {
			break // at the arrow, which follows the two molecules
		}
		switch e.XMLName.Local {
		case "text":
			f.words = append(f.words, word{e.Text, complex(e.X, 0.35*e.Size-e.Y)})
		case "rect":
			if e.Fill == ink {
				f.dots++
			}
		case "polygon":
			fmt.Sscanf(e.Points, "%f,%f %f,%f %f,%f", &x[0], &y[0], &x[1], &y[1], &x[2], &y[2])
			f.polygons = append(f.polygons, [3]complex128{complex(x[0], -y[0]), complex(x[1], -y[1]), complex(x[2], -y[2])})
		case "path":
			fmt.Sscanf(e.Path, "M%f %fL%f %f", &x[0], &y[0], &x[1], &y[1])
			if line := [2]complex128{complex(x[0], -y[0]), complex(x[1], -y[1])}; e.Width == bondWidth {
				f.bonds = append(f.bonds, line)
			} else {
				f.hashes = append(f.hashes, line)
			}
		}
	}
	return formula{firstHalf(f.words), firstHalf(f.bonds), firstHalf(f.hashes), firstHalf(f.polygons), f.dots / 2}
}

func firstHalf[T any](s []T) []T { return s[:len(s)/2] }

// place returns where the first word with this text is.
func (f formula) place(t *testing.T, text string) complex128 {
	t.Helper()
	i := slices.IndexFunc(f.words, func(w word) bool { return w.text == text })
	if i < 0 {
		t.Fatalf("%q is not among %v", text, f.words)
	}
	return f.words[i].at
}

// turn is positive if a, b and c follow one another anticlockwise.
func turn(a, b, c complex128) float64 { return imag((c - a) * cmplx.Conj(b-a)) }

func TestLabelsReadFromLeftToRight(t *testing.T) {
	for smiles, want := range map[string][]string{
		"O":           {"H2O"},
		"[NH4+]":      {"NH4+"},
		"[Ca+2]":      {"Ca2+"},
		"[13CH4]":     {"13CH4"},
		"NCCCCN":      {"H2NNH2"},
		"OCCCC[O-]":   {"HOO−", "O−OH", "−OOH"},
		"c1ccccc1":    {""},
		"c1cc[cH-]c1": {"CH−", "HC−", "C−H"},
	} {
		words := read(t, smiles).words
		slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(real(a.at), real(b.at)) })
		got := ""
		for _, w := range words {
			got += w.text
		}
		if !slices.Contains(want, got) {
			t.Errorf("%s reads %q, not one of %q", smiles, got, want)
		}
	}
}

func TestAChargeKeepsClearOfHydrogens(t *testing.T) {
	for _, smiles := range []string{"[NH3+]CCCC[NH3+]", "[NH3+]CCC[NH3+]", "[NH3+]C(C)C([NH3+])C[NH3+]", "[NH3+]c1c([NH3+])c([NH3+])c([NH3+])c([NH3+])c1[NH3+]"} {
		words := read(t, smiles).words
		for _, charge := range words {
			for _, h := range words {
				if apart := cmplx.Abs(charge.at - h.at); charge.text == "+" && h.text == "H" && apart < 10.5 {
					t.Errorf("%s has a charge %.1f pixels from a hydrogen", smiles, apart)
				}
			}
		}
	}
}

// The graph of a nitro group has two equal bonds, which would not fit the charges.
func TestBondsAgreeWithCharges(t *testing.T) {
	f := read(t, "C[N+](=O)[O-]")
	if n := f.place(t, "N"); len(f.bonds) != 4 || cmplx.Abs(f.place(t, "+")-n) > 16 || cmplx.Abs(f.place(t, "−")-n) < 20 {
		t.Errorf("nitromethane has %d lines and the words %v", len(f.bonds), f.words)
	}
}

func TestRadicalsHaveDots(t *testing.T) {
	for smiles, want := range map[string]int{"CCC": 0, "C[CH]C": 1, "C[C]C": 2, "CN(C)[O]": 1} {
		if got := read(t, smiles).dots; got != want {
			t.Errorf("%s has %d dots, not %d", smiles, got, want)
		}
	}
}

// In N[C@H](F)Cl, seen from N, the atoms H, F and Cl go anticlockwise. So, seen
// from H, the atoms N, F and Cl go clockwise.
func TestWedgesHaveTheRightHand(t *testing.T) {
	for smiles, clockwiseFromH := range map[string]bool{
		"N[C@H](F)Cl": true, "N[C@@H](F)Cl": false, "F[C@H](N)Cl": false, "Cl[C@H](N)F": true, "O.F[C@@H](N)Cl": true,
	} {
		f := read(t, smiles)
		up := len(f.polygons) == 1
		if up == (len(f.hashes) > 0) {
			t.Fatalf("%s has %d solid wedges and %d hashes", smiles, len(f.polygons), len(f.hashes))
		}
		// The hydrogen is toward the viewer if the wedge goes away.
		clockwise := turn(f.place(t, "N"), f.place(t, "F"), f.place(t, "Cl")) < 0
		if (clockwise != up) != clockwiseFromH {
			t.Errorf("%s is drawn as its mirror image", smiles)
		}
		centre := (f.place(t, "N") + f.place(t, "F") + f.place(t, "Cl")) / 3
		if up && cmplx.Abs(f.polygons[0][0]-centre) > 1 || !up && cmplx.Abs(f.hashes[0][0]-centre) > 6 {
			t.Errorf("%s: the wedge does not start at the centre", smiles)
		}
	}
	if f := read(t, "NC(F)Cl"); len(f.polygons)+len(f.hashes) > 0 {
		t.Error("a centre of unknown hand has a wedge")
	}
}

func TestDoubleBondsHaveTheirGeometry(t *testing.T) {
	crossed := func(f formula) bool {
		for _, a := range f.bonds {
			for _, b := range f.bonds {
				if turn(a[0], a[1], b[0])*turn(a[0], a[1], b[1]) < -1 && turn(b[0], b[1], a[0])*turn(b[0], b[1], a[1]) < -1 {
					return true
				}
			}
		}
		return false
	}
	chain := strings.Repeat("C", 300) // so that only a part is shown
	for smiles, cis := range map[string]bool{`F/C=C\Cl`: true, `F/C=C/Cl`: false, `F/C=C(\Cl)` + chain: true, `F/C=C(/Cl)` + chain: false} {
		f := read(t, smiles)
		// They are 2 bonds of 32 pixels apart if cis, and √7 if trans.
		if apart := cmplx.Abs(f.place(t, "F") - f.place(t, "Cl")); (apart < 74) != cis || crossed(f) {
			t.Errorf("%.12s has its halogens %.0f pixels apart, or is crossed", smiles, apart)
		}
	}
	if !crossed(read(t, "FC=CCl")) {
		t.Error("a double bond of unknown geometry is not crossed")
	}
}

func TestDativeBondsPointAtTheAcceptor(t *testing.T) {
	for _, smiles := range []string{"N->[Pt]", "[Pt]<-N"} {
		f := read(t, smiles)
		if len(f.polygons) != 1 || cmplx.Abs(f.polygons[0][0]-f.place(t, "Pt")) > cmplx.Abs(f.polygons[0][1]-f.place(t, "Pt")) {
			t.Errorf("%s has the arrowheads %v", smiles, f.polygons)
		}
	}
}

func TestStereoGroupsAreNamed(t *testing.T) {
	f := read(t, "C[C@H](F)CCC[C@H](C)Cl |&1:1,o1:6|")
	for name, halogen := range map[string]string{"&1": "F", "or1": "Cl"} {
		if cmplx.Abs(f.place(t, name)-f.place(t, halogen)) > 52 {
			t.Errorf("%s is not beside its centre", name)
		}
	}
}
