package graphio_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/wl"
)

func parse(t testing.TB, smiles string) graph.Record {
	t.Helper()
	r, err := graphio.ParseSMILES(smiles, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func alike(a, b *graph.Graph) bool { return slices.Equal(wl.NewHistogram(a), wl.NewHistogram(b)) }

func aromaticBonds(g *graph.Graph) (n int) {
	for e := range g.Edges() {
		if e.Label == "aromatic" {
			n++
		}
	}
	return n
}

// molecules are all different. Each has its aromatic bonds and its spellings.
var molecules = []struct {
	aromatic  int
	spellings string
}{
	{6, "c1ccccc1 C1=CC=CC=C1 C1:C:C:C:C:C:1 [H]c1c([2H])[13cH]ccc1 c%10ccccc%10 c%(100)ccccc%(100)"},
	{0, "C1=CC=CCC1"},
	{6, "Cc1ccccc1C CC1=CC=CC=C1C CC1=C(C)C=CC=C1"},
	{5, "c1cc[nH]c1 C1=CNC=C1 c1ccnc1 [n-]1cccc1"},
	{6, "O=c1cccc[nH]1 O=C1C=CC=CN1"},
	{6, "Oc1ccccn1 OC1=NC=CC=C1 OC1=CC=CC=N1"},
	{0, "O=C1C=CC(=O)C=C1 O=c1ccc(=O)cc1"},
	{6, "[O-][n+]1ccccc1 O=n1ccccc1 O=N1=CC=CC=C1"},
	{7, "[cH+]1cccccc1 C1=CC=C[CH+]C=C1"},
	{5, "c1cc[se]c1 C1=C[Se]C=C1"},
	{12, "c1ccccc1c1ccccc1 c1ccccc1-c1ccccc1"},
	{12, "c1ccc2c(c1)Cc1ccccc12 c1ccc2c(c1)Cc1ccccc1-2"},
	{10, "c1ccc2cccc2cc1 C1=CC2=CC=CC=CC2=C1"},
	{14, "c1ccc2c(c1)c1ccccc12 C1=CC2=C3C=CC=CC3=C2C=C1 c1ccc2c(c1)-c1ccccc1-2"},
	{8, "CC1=CC=CC=CC=C1C CC1=C(C)C=CC=CC=C1"},
	{10, "Cn1cnc2c1c(=O)n(C)c(=O)n2C CN1C=NC2=C1C(=O)N(C)C(=O)N2C"},
	{22, "C1=Cc2cc3ccc(cc4nc(cc5ccc(cc1n2)[nH]5)C=C4)[nH]3 c1cc2cc3ccc(cc4ccc(cc5ccc(cc1n2)[nH]5)n4)[nH]3"},
	{0, "C[N+](=O)[O-] CN(=O)=O [O-][N+](C)=O"},
	{0, "CN=[N+]=[N-] CN=N#N C[N-][N+]#N"},
	{0, "CS(C)=O C[S+](C)[O-]"},
	{0, "OCl(=O)(=O)=O [O-][Cl+3]([O-])([O-])[O-]"},
	{0, `FC=CF F/C=C/F F/C=C\F`},
	{0, "NC(C)C(=O)O N[C@@H](C)C(=O)O [NH3+][C@TH1H]([CH3:7])C([O-])=O"},
	{0, "[Na+].[Cl-] Cl.[Na]"},
	{0, "C1.C1 CC"},
	{0, "N->[Pt] [Pt]<-N N[Pt]"},
}

func TestOneMoleculeOneGraph(t *testing.T) {
	var graphs []*graph.Graph
	for _, m := range molecules {
		spellings := strings.Fields(m.spellings)
		first := parse(t, spellings[0]).Graph
		if got := aromaticBonds(first); got != m.aromatic {
			t.Errorf("%s has %d aromatic bonds, want %d", spellings[0], got, m.aromatic)
		}
		for _, s := range spellings[1:] {
			if g := parse(t, s).Graph; !alike(g, first) {
				t.Errorf("%s is %v, but %s is %v", s, g, spellings[0], first)
			}
		}
		if i := slices.IndexFunc(graphs, func(g *graph.Graph) bool { return alike(g, first) }); i >= 0 {
			t.Errorf("%s is the same as %s", spellings[0], molecules[i].spellings)
		}
		graphs = append(graphs, first)
	}
}

func TestAromaticBondsWithoutHydrogens(t *testing.T) {
	for smiles, mol := range map[string]string{
		"c1c[nH]cn1":           molFile("", "C C N C N", 1, 2, 4, 2, 3, 4, 3, 4, 4, 4, 5, 4, 5, 1, 4),
		"O=c1ccc(=O)[nH][nH]1": molFile("", "C C C C N N O O", 1, 2, 4, 2, 3, 4, 3, 4, 4, 4, 5, 4, 5, 6, 4, 6, 1, 4, 1, 7, 2, 4, 8, 2),
		"CC(=O)O":              molFile("", "C C O O", 1, 2, 1, 2, 3, 4, 2, 4, 4),
	} {
		if g := collect(t, stream(t, "f.mol", mol, nil))[0].Graph; !alike(g, parse(t, smiles).Graph) {
			t.Errorf("%s came out as %v", smiles, g)
		}
	}
}

func TestMoleculeOptions(t *testing.T) {
	for want, opts := range map[string]graphio.Options{
		"[C C C C O] 0-1:double 0-4:single 1-2:single 2-3:double 3-4:single": {AsDrawn: true},
		"[C C C C O] 0-1 0-4 1-2 2-3 3-4":                                    {NodeLabel: "type", EdgeLabel: "none"},
		"[    ] 0-1 0-4 1-2 2-3 3-4":                                         {NodeLabel: "none", EdgeLabel: "none"},
	} {
		if r, err := graphio.ParseSMILES(" C1=CC=CO1 |c:0| furan", &opts); err != nil || r.Graph.String() != want || r.ID != "furan" {
			t.Errorf("%+v gave %q %v, %v", opts, r.ID, r.Graph, err)
		}
	}
}

func TestBadSMILES(t *testing.T) {
	for smiles, want := range map[string]string{
		"": "no atoms", "C(C": "not closed", "CC)": "closes no branch", "C()C": "without an atom", "(C)": "follow an atom",
		"C1CC": "ring 1 is not closed", "C11": "fewer than three", "C1C1": "fewer than three", "C=1CC#1": "opens with a double",
		"C%1": "two digits", "C=": "ends in a bond", "C==C": "character 3", "C=.C": "dot", "CNa": "go in brackets",
		"[Xx]": "unknown element", "[]": "unknown element", "[C": "not closed", "[C+x]": "cannot read", "Cc": "in no ring", "CC>>C": "'>'",
	} {
		if _, err := graphio.ParseSMILES(smiles, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", smiles, err, want)
		}
	}
}

func TestHugeMolecules(t *testing.T) {
	if g := parse(t, strings.Repeat("c1ccc(cc1)", 20_000)).Graph; aromaticBonds(g) != 120_000 {
		t.Errorf("a polymer has %d aromatic bonds", aromaticBonds(g))
	}
	annulene := fmt.Sprintf("C1=C%sC=C1", strings.Repeat("C=C", 50_000))
	if _, err := graphio.ParseSMILES(annulene, nil); err == nil || !strings.Contains(err.Error(), "too tangled") {
		t.Errorf("a giant ring gave %v", err)
	}
}

func TestSMILESFiles(t *testing.T) {
	testSamples(t, "f.smi", []sample{
		{"names", "# a comment\nC one\n\nN\ttwo\nO\n", "one [C]\ntwo [N]\nf#2 [O]"},
		{"tabs keep blanks", "C\tmarsh gas\tx\nN\tb\t\n", `marsh gas [C] map["column3":"x"]` + "\nb [N]"},
		{"header", "smiles code mw\nC m1 16\n", `m1 [C] map["code":"m1" "mw":"16"]`},
		{"header of one word", "SMILES\nC m1\n", "m1 [C]"},
		{"header too late", "C a\nN b\nsmiles name\nO c\n", "a [C]\nb [N]\nbad 2:3: SMILES...\nc [O]"},
		{"extended", "C |$R$| m1\n", "m1 [C]"},
		{"bad first line", "C( a\nN b\n", "bad 0:1: SMILES...\nb [N]"},
		{"only bad lines", "C( a\n", "bad 0:1: SMILES..."},
	})
	testSamples(t, "f.csv", []sample{
		{"no ids", "logS,SMILES\n-1,C\n,N\n", `f [C] map["logS":"-1"]` + "\nf#1 [N]"},
		{"spreadsheet", "sep=;\nMy SMILES;;\n;;\nCompound ID;Canonical_SMILES;x\n;;\nm1;C;1,5\n", `m1 [C] map["Compound ID":"m1" "x":"1,5"]`},
		{"quotes", "smiles,name,note\n\"C\",\"1,2-\"\"x\"\"\",\"a\nb\"\nN,5\" disk,\n", `1,2-"x" [C] map["name":"1,2-\"x\"" "note":"a\nb"]` + "\n5\" disk [N]..."},
		{"quote left open", "smiles,name\nC,\"a\nN,b\nO,\"c\"\n", "bad 0:2: a cell opens with a quote...\nb [N]...\nc [O]..."},
		{"comma left bare", "smiles,name\nC,1,2-diol\n", "bad 0:2: the row has 3 cells and the header 2..."},
		{"repeated and unnamed columns", ",smiles,x,x\n0,C,1,2\n", `f [C] map["column1":"0" "x":"1" "x (column4)":"2"]`},
		{"bad first row", "id,smiles\na,\nb,N\n", "bad 0:2: the SMILES, in column 2, is missing\nb [N]..."},
		{"two files joined", "id,smiles\na,C\nid,smiles\nb,N\n", "a [C]...\nb [N]..."},
		{"no header", "C,a\nN,b\n", "a [C]\nb [N]"},
		{"no header, id first", "a,C\nm2,N\n", "a [C]\nm2 [N]"},
		{"no SMILES", "a,b,ged\n1,2,3\n", "fatal: f.csv: found no SMILES..."},
	})
}
