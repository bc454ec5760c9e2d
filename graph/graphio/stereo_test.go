package graphio_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/internal/testing/graphtest"
)

func canonical(t testing.TB, r graph.Record) string {
	t.Helper()
	r.ID = "m"
	line, err := write("smiles", r)
	if err != nil {
		t.Fatal(err)
	}
	text, _, _ := strings.Cut(line, "\t")
	return text
}

// checkIdentity requires that r is one molecule in every format, and however its
// atoms are numbered.
func checkIdentity(t testing.TB, random *rand.Rand, r graph.Record) {
	t.Helper()
	want := canonical(t, r)
	if got := canonical(t, parse(t, want)); got != want {
		t.Errorf("%s is read as %s", want, got)
	}
	r.ID = "m"
	for _, format := range []string{"jsonl", "gexf", "sdf"} {
		back := writeAndRead(t, format, r, nil)
		if got := canonical(t, back); got != want {
			t.Errorf("%s comes back from %s as %s", want, format, got)
		}
		if format != "sdf" {
			continue
		}
		if got := canonical(t, renumbered(t, random, back)); got != want {
			t.Errorf("%s is %s with its atoms shuffled", want, got)
		}
	}
}

// renumbered shuffles the atoms of a drawn molecule.
func renumbered(t testing.TB, random *rand.Rand, r graph.Record) graph.Record {
	m, err := source.DecodeMolecule(r.Source)
	if err != nil {
		t.Fatal(err)
	}
	place := random.Perm(len(m.Atoms))
	for v, a := range slices.Clone(m.Atoms) {
		m.Atoms[place[v]] = a
	}
	for i, b := range m.Bonds {
		m.Bonds[i].U, m.Bonds[i].V = int32(place[b.U]), int32(place[b.V])
	}
	for _, g := range m.Groups {
		for i, v := range g.Atoms {
			g.Atoms[i] = int32(place[v])
		}
	}
	if r.Graph, err = m.Graph(molecule.GraphOptions{}); err != nil {
		t.Fatal(err)
	}
	r.Source = source.EncodeMolecule(m)
	return r
}

// Each entry has the spellings of one molecule.
var stereoisomers = []string{
	"C[C@H](N)C(=O)O or N[C@@H](C)C(=O)O or [C@H](N)(C)C(=O)O or [H][C@](N)(C)C(O)=O or C[C@H]1C(=O)O.N1 or C[C@TH1H](N)C(=O)O",
	"C[C@@H](N)C(=O)O or C[C@H](C(=O)O)N",
	"CC(N)C(=O)O or C[C@H](N)C(=O)O |w:1.0|",
	"CC(C)O or C[C@H](C)O or [CH3][CH]([CH3])[OH]",
	`C/C=C/C or C\C=C\C or C(\C)=C/C or C/C=C1.C\1 or CC=CC |t:1|`,
	`C/C=C\C or C(/C)=C/C or [H]/C(C)=C/C or CC=CC |c:1|`,
	`CC=CC or C/C=CC or C/C=C/C |ctu:1| or C/C(\[H])=C/C`,
	`CC=C(C)C or C/C=C(/C)C`,
	`C1=CCCCC1 or C1/C=C\CCC1`,
	`C/C(CC)=N/[H] or [H]\N=C(C)/CC`,
	"CC(CC)=N or [H]N=C(C)CC",
	"C[S@](=O)CC or O=[S@@](C)CC",
	"CN(CC)CCC or C[N@](CC)CCC",
	"C[C@H](O)[2H] or [2H][C@@H](O)C",
	"C[C@H](N)[C@H](C)O |&1:1,3| or C[C@@H](N)[C@@H](C)O |&7:3,1| or C[C@H](N)[C@H](C)O |r|",
	"C[C@H](N)[C@H](C)O |o1:1,3|",
	"C[C@H](N)[C@H](C)O |&1:1,&2:3| or C[C@H](N)[C@@H](C)O |&2:1,&1:3|",
	"C[C@H](N)[C@H](C)O or C[C@H](N)[C@H](C)O |a:1,3|",
	"C[C@H](F)[C@H](O)[C@H](F)C |&1:1,&2:3,&3:5| or C[C@H](F)[C@H](O)[C@@H](F)C |&1:1,&2:3,&3:5|",
	"CC[O] or CCO |^1:2|",
	"C[CH] |^3:1|",
	"[NH3]->[Pd](Br)Br or N[Pd](Br)Br |C:0.0| or Br[Pd](Br)<-N",
	"[NH3]->[PdH]Br",
	"[NH3]->[BH3]",
	"[NH3]->[BH2]",
	"C[N+](=O)[O-] or CN(=O)=O",
	"Cc1ccccc1C or CC1=CC=CC=C1C or CC1=C(C)C=CC=C1",
	"CC1=CC=*C=C1 or Cc1cc*cc1",
	"CC* |$;;R1$| or *CC |$_R1;;$|",
	"CC(=O)[O-].[Na+] or [Na+].[O-]C(C)=O",
	"c1ccc[nH]c1",
	"C[C@H](F)C1=CC=CC=CC=C1C or C[C@H](F)C1=C(C)C=CC=CC=C1",
	"[13CH4]",
	"[HH] or [H][H]",
	"[HH+] or [H][H+] or [H+][H]",
	"C[N](C)(C)[Cu] or CN(C)(C)[Cu]",
	"C[NH](C)(C)[Cu]",
	"[Pd]1[Cl][Pd][Cl]1 or [Pd]1Cl[Pd]Cl1",
	"C* |$;Pol_p$|",
	"C* |$;X$| or C* |$;X_p$|",
	"C* |$;Q$| or C* |$;Q_e$|",
	"C* or C* |$;star_e$|",
	"C* |$;Boc$|",
	"C* |$;__x_p_p$|",
	"C* |$;&#36;&#36;&#36;&#36;$|",
}

func TestOneTextForEachMolecule(t *testing.T) {
	random, seen := graphtest.Rand(1), make(map[string]bool)
	for _, entry := range stereoisomers {
		spellings := strings.Split(entry, " or ")
		want := canonical(t, parse(t, spellings[0]))
		for _, spelling := range spellings {
			r := parse(t, spelling)
			if got := canonical(t, r); got != want {
				t.Errorf("%s is %s, and %s is %s", spellings[0], want, spelling, got)
			}
			checkIdentity(t, random, r)
		}
		if seen[want] {
			t.Errorf("%s is taken for another molecule", spellings[0])
		}
		seen[want] = true
	}
}

// The counts are those of the textbooks. In a template, "?" is either "@" or "@@",
// and "^" either slash.
func TestNumbersOfStereoisomers(t *testing.T) {
	random := graphtest.Rand(2)
	for template, want := range map[string]int{
		"OC(=O)[C?H](O)[C?H](O)C(=O)O":                          3,  // tartaric acid
		"OC[C?H](O)[C?H](O)[C?H](O)CO":                          4,  // the pentitols
		"OC[C?H](O)[C?H](O)[C?H](O)[C?H](O)CO":                  10, // the hexitols
		"O[C?H]1[C?H](O)[C?H](O)[C?H](O)[C?H](O)[C?H]1O":        9,  // inositol
		"C[C?H]1CC[C?H](C)CC1":                                  2,
		"C[C?H]1C[C?H](C)C[C?H](C)C1":                           2,
		"C1CC[C?H]2CCCC[C?H]2C1":                                2, // decalin
		"N[C?H]1[C?H](O)[C?H](N)[C?H]1O":                        5, // as the truxillic acids
		"N[C?H]1C[C?]2(C1)C[C?H](N)C2":                          2, // an axis
		"C[C?H]1CCC(CC1)=C^C":                                   1, // half a mark is none
		"C[C?H]1CC/C(CC1)=C^C":                                  2, // an axis through a double bond
		"C[C?H]1CCCCC1":                                         1,
		"C[C?](C)(C)[C?](F)(F)F":                                1,
		"C^C=C^C=C^C":                                           3,
		"C^C=C^[C?H](O)^C=C^C":                                  4,
		"C1CCC^C=C^CC1":                                         2, // cyclooctene
		"c1ccc2^C=C^c3ccccc3^C=C^c2c1":                          3, // whose bonds shift between Kekulé forms
		"F[C?]([C?H](C)O)([C?H](C)O)[C?H](C)O":                  4,
		"C[C?H](O)[C?]([C?H](C)O)([C?H](C)O)[C?H](C)O":          5,
		"C[C?H](N)CC.C[C?H](N)CC":                               3,
		"C[P?]1CCC(C)(C)C1":                                     2,
		"C[P?H]CC":                                              2,
		"C=C[C?H]1C[N?]2CC[C?H]1C[C?H]2C":                       16,
		"C[C?H]1[C?H](C)[C?H](C)[C?H](C)[C?H]1C |&1:1,2,4,6,8|": 4,
	} {
		found := make(map[string]bool)
		for choice := range 1 << (strings.Count(template, "?") + strings.Count(template, "^")) {
			var spelling strings.Builder
			for _, c := range template {
				if marks, ok := map[rune][2]string{'?': {"@", "@@"}, '^': {"/", `\`}}[c]; ok {
					spelling.WriteString(marks[choice&1])
					choice >>= 1
				} else {
					spelling.WriteRune(c)
				}
			}
			r := parse(t, spelling.String())
			if text := canonical(t, r); !found[text] {
				found[text] = true
				checkIdentity(t, random, r)
			}
		}
		if len(found) != want {
			t.Errorf("%s has %d stereoisomers, not %d: %v", template, len(found), want, found)
		}
	}
}

// drawing returns a MOL file of atoms such as "C 0 1 0" and bonds of four numbers.
func drawing(atoms []string, bonds ...[4]int) string {
	text := fmt.Sprintf("m\n\n\n%3d%3d  0  0  0  0  0  0  0  0999 V2000\n", len(atoms), len(bonds))
	for _, atom := range atoms {
		var symbol string
		var x, y, z float64
		var parity int
		fmt.Sscan(atom, &symbol, &x, &y, &z, &parity)
		text += fmt.Sprintf("%10.4f%10.4f%10.4f %-3s 0  0%3d\n", x, y, z, symbol, parity)
	}
	for _, b := range bonds {
		text += fmt.Sprintf("%3d%3d%3d%3d\n", b[0], b[1], b[2], b[3])
	}
	return text + "M  END\n"
}

func TestStereoOfDrawings(t *testing.T) {
	// With hydrogen at the back, Br, Cl and F run clockwise in these.
	const r, s, flat = "F[C@H](Cl)Br", "F[C@@H](Cl)Br", "FC(Cl)Br"
	star := func(mark int) [][4]int { return [][4]int{{1, 2, 1, mark}, {1, 3, 1}, {1, 4, 1}} }
	plane := []string{"C 0 0 0", "Br 0 1 0", "Cl 1 -1 0", "F -1 -1 0"}
	butene := func(mark int) [][4]int { return [][4]int{{1, 2, 1}, {2, 3, 2, mark}, {3, 4, 1}} }
	zigzag := []string{"C 0 1 0", "C 1 0 0", "C 2 0 0", "C 3 -1 0"}
	random := graphtest.Rand(3)
	for name, c := range map[string]struct{ file, want string }{
		"wedge":              {drawing(plane, star(1)...), r},
		"hash":               {drawing(plane, star(6)...), s},
		"wavy":               {drawing(plane, star(4)...), flat},
		"no wedge":           {drawing(plane, star(0)...), flat},
		"wide end":           {drawing(plane, [4]int{2, 1, 1, 1}, [4]int{1, 3, 1}, [4]int{1, 4, 1}), flat},
		"wedges that agree":  {drawing(plane, [4]int{1, 2, 1, 1}, [4]int{1, 3, 1, 1}, [4]int{1, 4, 1}), r},
		"wedges that do not": {drawing(plane, [4]int{1, 2, 1, 1}, [4]int{1, 3, 1, 6}, [4]int{1, 4, 1}), flat},
		"three wedges":       {drawing(plane, [4]int{1, 2, 1, 1}, [4]int{1, 3, 1, 1}, [4]int{1, 4, 1, 6}), r},
		"Fischer":            {drawing([]string{"C 0 0 0", "Br 0 1 0", "Cl 1 0 0", "F -1 0 0"}, star(1)...), s},
		"3D":                 {drawing([]string{"C 0 0 0", "Br 0 1 .4", "Cl 1 -1 .4", "F -1 -1 .4"}, star(0)...), r},
		"3D mirrored":        {drawing([]string{"C 0 0 0", "Br 0 1 -.4", "Cl 1 -1 -.4", "F -1 -1 -.4"}, star(0)...), s},
		"parity":             {drawing([]string{"C 0 0 0 1", "Br", "Cl", "F"}, star(0)...), r},
		"parity, drawn":      {drawing([]string{"C 0 0 0 1", "Br 0 1 0", "Cl 1 -1 0", "F -1 -1 0"}, star(0)...), flat},
		"trans":              {drawing(zigzag, butene(0)...), "C/C=C/C"},
		"cis":                {drawing([]string{"C 0 1 0", "C 1 0 0", "C 2 0 0", "C 3 1 0"}, butene(0)...), `C/C=C\C`},
		"crossed":            {drawing(zigzag, butene(3)...), "CC=CC"},
		"beside a wavy one":  {drawing(zigzag, [4]int{2, 1, 1, 4}, [4]int{2, 3, 2}, [4]int{3, 4, 1}), "CC=CC"},
		"in line":            {drawing([]string{"C 0 0 0", "C 1 0 0", "C 2 0 0", "C 3 1 0"}, butene(0)...), "CC=CC"},
		"no coordinates":     {drawing([]string{"C", "C", "C", "C"}, butene(0)...), "CC=CC"},
	} {
		record := collect(t, stream(t, "m.mol", c.file, nil))[0].Record
		if got, want := canonical(t, record), canonical(t, parse(t, c.want)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		checkIdentity(t, random, record)
	}
}

// The middle bond has a slash at each end, and SMILES alone would give it a geometry.
func TestAnOpenDoubleBondStaysOpen(t *testing.T) {
	r := parse(t, "C/C=C/C=C/C=C/C |ctu:3|")
	if got, want := canonical(t, r), "CC=CC=CC=CC |t:1,5|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	checkIdentity(t, graphtest.Rand(4), r)
}

// Other readers refuse a hydrogen that counts hydrogens, and take a label without
// its affix for a remark.
func TestTextsThatOtherReadersNeed(t *testing.T) {
	for _, text := range []string{"[H][H]", "[H][2H]", "C* |$;_R1$|", "C* |$;_AP1$|", "C* |$;Pol_p$|", "C* |$;Rest$|"} {
		if got := canonical(t, parse(t, text)); got != text {
			t.Errorf("%s is written as %s", text, got)
		}
	}
}

// Callers count the molecules that have no SMILES by their errors.
func TestOneErrorForEachReason(t *testing.T) {
	m := molecule.Molecule{Atoms: []molecule.Atom{{Element: molecule.C, Isotope: 1000}}}
	_, first := m.SMILES()
	if _, second := m.SMILES(); first == nil || first != second {
		t.Errorf("%v and %v are not one error", first, second)
	}
}

func TestWhatCannotBeKeptIsNamed(t *testing.T) {
	for _, smiles := range []string{"[CH3:1]O", "F[Pt@SP1](Cl)(Br)I", "CC=[C@]=CC", "C/C=C=C=C/C", "CO |(0,0,;1,0,)|", "CC |Sg:n:0:n:ht|", "CO |$;hydroxyl$|"} {
		expectWarnings(t, stream(t, "f.smi", smiles+" m\n", nil), "does not store")
	}
	expectWarnings(t, stream(t, "f.smi", "C[C@H](N)O.[Na+] |f:0.1,lp:2:1,3:2,&1:1| m\n", nil))
	expectWarnings(t, stream(t, "f.smi", "C/C=C/C=C=C/C=C/C=C=C=C m\n", nil))
}

const haptic = `m


  0  0  0  0  0  0  0  0  0  0999 V3000
M  V30 BEGIN CTAB
M  V30 COUNTS 4 2 0 0 0
M  V30 BEGIN ATOM
M  V30 1 C 0 0 0 0
M  V30 2 C 0 0 0 0
M  V30 3 * 0 0 0 0
M  V30 4 Pt 0 0 0 0
M  V30 END ATOM
M  V30 BEGIN BOND
M  V30 1 2 1 2
M  V30 2 9 3 4 ENDPTS=(2 1 2) ATTACH=ALL
M  V30 END BOND
M  V30 END CTAB
M  END
`

func TestADativeBondInAValenceIsNoHydrogen(t *testing.T) {
	const ammine = "m\n\n\n  0  0  0  0  0  0  0  0  0  0999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS 3 2 0 0 0\nM  V30 BEGIN ATOM\n" +
		"M  V30 1 N 0 0 0 0\nM  V30 2 Au 0 0 0 0 VAL=%d\nM  V30 3 Cl 0 0 0 0\nM  V30 END ATOM\nM  V30 BEGIN BOND\n" +
		"M  V30 1 9 1 2\nM  V30 2 1 2 3\nM  V30 END BOND\nM  V30 END CTAB\nM  END\n"
	for valence, want := range map[int]string{1: "[NH3]->[Au]Cl", 2: "[NH3]->[Au]Cl", 3: "[NH3]->[AuH]Cl"} {
		r := collect(t, stream(t, "f.mol", fmt.Sprintf(ammine, valence), nil))[0].Record
		if got := canonical(t, r); got != want {
			t.Errorf("a valence of %d gives %s, want %s", valence, got, want)
		}
		old, _ := source.DecodeMolecule(r.Source)
		old.Known, old.Atoms[1].Hydrogens = false, uint8(valence-1)
		if !slices.ContainsFunc(source.InFormat1(r.Source), func(s []byte) bool { return slices.Equal(s, source.EncodeMolecule(old)) }) {
			t.Errorf("with a valence of %d, a second load would not find what format 1 stored", valence)
		}
	}
}

func TestWhatAMolFileLosesIsNamed(t *testing.T) {
	plain := drawing([]string{"C", "O"}, [4]int{1, 2, 1})
	expectWarnings(t, stream(t, "f.mol", plain, nil))
	for _, text := range []string{
		strings.Replace(plain, "M  END", "M  STY  1   1 SRU\nM  END", 1),
		strings.Replace(plain, "M  END", "A    2\nOMe\nM  END", 1),
		strings.Replace(plain, "O   0  0  0", "O   0  0  0  0  0  0  0  0  0 10", 1),
		strings.Replace(haptic, "Pt 0 0 0 0", "Pt 0 0 0 7", 1),
		strings.Replace(haptic, "M  V30 END CTAB", "M  V30 BEGIN SGROUP\nM  V30 1 SRU 0 ATOMS=(1 1)\nM  V30 END SGROUP\nM  V30 END CTAB", 1),
	} {
		expectWarnings(t, stream(t, "f.mol", text, &graphio.Options{Standardize: true}), "does not store")
	}
}

func TestStandardizeAndParent(t *testing.T) {
	graphOf := func(text string, o graphio.Options) *graph.Graph {
		name := "f.smi"
		if strings.Contains(text, "\n") {
			name = "f.mol"
		}
		r := collect(t, stream(t, name, text, &o))[0].Record
		if whole := collect(t, stream(t, name, text, nil))[0].Record; string(r.Source) != string(whole.Source) || source.Stale(r.Source, r.Graph) || source.Depict(r) == nil {
			t.Errorf("%s has not kept its source under %+v", text, o)
		}
		return r.Graph
	}
	for o, pairs := range map[graphio.Options][][2]string{
		{Standardize: true}: {
			{"CNC(C)=[NH2+]", "C[NH+]=C(C)N"},
			{"C[N+](C)=C1C=CN(C)C=C1", "CN(C)c1cc[n+](C)cc1"},
			{"CC(=O)[N-]C", "CC([O-])=NC"},
			{"CN(C)C=CC=O", "C[N+](C)=CC=C[O-]"},
			{"CC(=O)O[K]", "CC(=O)[O-].[K+]"},
			{"C[C-]12->[Fe+]<-3<-4<-5<-C1=C3C4=C25", "CC1=2->[Fe+]<-3<-4<-5<-[CH-]1C3=C4C=25"},
			{haptic, "C1=C->[Pt]<-1"},
		},
		{Parent: true}: {
			{"Cl.CN", "CN"},
			{"[Na]OC(C)=O.O.O", "CC(=O)O"},
			{"[O-]S(=O)(=O)[O-].C[NH3+].C[NH3+]", "CN"},
		},
	} {
		for _, pair := range pairs {
			if !alike(graphOf(pair[0], o), graphOf(pair[1], o)) || alike(graphOf(pair[0], graphio.Options{}), graphOf(pair[1], graphio.Options{})) {
				t.Errorf("%s and %s should be one graph under %+v, and only so", pair[0], pair[1], o)
			}
		}
	}
	if back := writeAndRead(t, "jsonl", parse(t, "CN.Cl salt"), &graphio.Options{Parent: true}); back.Graph.NumNodes() != 2 {
		t.Errorf("an export gives the parent %v", back.Graph)
	}
	expectWarnings(t, stream(t, "f.mol", haptic, nil), "ENDPTS")
	expectWarnings(t, stream(t, "f.mol", haptic, &graphio.Options{Standardize: true}))
	r := collect(t, stream(t, "f.mol", haptic, nil))[0].Record
	if back := writeAndRead(t, "sdf", r, nil); string(back.Source) != string(r.Source) {
		t.Error("SDF has lost the ends of a bond")
	}
}

func TestRealMoleculesKeepTheirIdentity(t *testing.T) {
	random, n := graphtest.Rand(5), 0
	for e, err := range graphio.Read(t.Context(), corpus.Path(t, "data/molecules/molecules-1m.smi.gz"), nil) {
		if err != nil {
			continue // a few rows are no molecules
		}
		if checkIdentity(t, random, e.Record); e.Index >= 1000 {
			break
		}
		n++
	}
	if n < 990 {
		t.Errorf("only %d were read", n)
	}
}
