package smarts_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/fingerprint"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/internal/similarity/smarts"
	"example.com/simdb/internal/similarity/subgraph"
	"example.com/simdb/internal/testing/graphtest"
)

// A stored molecule has what an index would hold of it.
type stored struct {
	graph.Record
	subgraph.Matcher
	slices  fingerprint.Slices
	summary fingerprint.Summary
}

func store(t testing.TB, smiles string) *stored {
	t.Helper()
	r, err := graphio.ParseSMILES(smiles, nil)
	if err != nil {
		t.Fatal(err)
	}
	s, g, b := &stored{Record: r}, flat.Of(r.Graph), new(fingerprint.Builder)
	s.Load(string(g.Pack(nil)), new(detail.Writer).Details(g, r.Source), func() (*molecule.Depiction, error) { return source.Depict(r), nil })
	b.Add(0, g)
	s.slices, s.summary = b.Finish(1)
	return s
}

// contains also fails the test if the screen would have lost a match.
func (s *stored) contains(ctx context.Context, t testing.TB, p *subgraph.Pattern) bool {
	t.Helper()
	found, _ := s.Match(ctx, p)
	if q := p.Screen(); found && (!q.Admits(s.summary) || q.Screen(s.slices, fingerprint.Rows{1})[0] == 0) {
		t.Errorf("the screen loses %v", s.Graph)
	}
	return found
}

func parse(t testing.TB, text string, stereo bool) *subgraph.Pattern {
	t.Helper()
	p, err := smarts.Parse(text, stereo)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

// Each line has a pattern, molecules that match it, and after a bar those that do not.
const (
	flatCases = `
C CC | c1ccccc1 O
c c1ccccc1 C1=CC=CC=C1 | C1=CCCC=C1
[#6]a Cc1ccccc1 | CC1CCCCC1
A~* CO | c1ccccc1 C
cc c1ccccc1 | Cc1nnnn1C
c-c c1ccccc1-c1ccccc1 | c1ccc2ccccc2c1
C=,#C C=C C#C | CC
C!-C C=C | CC
C@C C1CC1 | CC
*-;!@* C1CC1C | C1CC1 C=C
*@;!:* C1CC1 | c1ccccc1C
[Cl,Br]C CCl CBr | CF ClCl
[Se] C[Se]C | c1cc[se]c1
[se] c1cc[se]c1 | C[Se]C
[Na+] [Na+].[Cl-] | [Na]
[#0] *C | CC
[!C;!c] CO | Cc1ccccc1
[!!O] CO | CC
[N,O;H1] CO CNC | CN COC
[N,O&H1] CO CN | COC
[CH3] CC | C C=C
[nH] c1cc[nH]c1 C1=CNC=C1 O=c1cccc[nH]1 | c1ccncc1 Cn1cccc1
[Nh] CN CNC | CN(C)C
[Ch2] C=C | CC
[D] CC | C C1CC1
[D4] CC(C)(C)C | CC(C)C
[D6] FS(F)(F)(F)(F)F | FP(F)(F)(F)F
[CX3] C=O | CC C#C
[X5] FP(F)(F)(F)F | FS(F)(F)(F)(F)F
[Sv6] CS(=O)(=O)C | CSC CS(=O)C
[nv3] c1ccncc1 c1cc[nH]c1 | C[n+]1ccccc1
[nv4] C[n+]1ccccc1 | c1ccncc1
[+] C[NH3+] | CN [Ca+2]
[++] [Ca+2] | [Na+] [Al+3]
[-2] [O-2] | [OH-] [N-3]
[N+0] CN | C[NH3+]
[N+](=O)[O-] CN(=O)=O C[N+](=O)[O-] | CN=O
N=[N+]=[N-] CN=N#N C[N-][N+]#N CN=[N+]=[N-] | CN=NC
[S+0]=[O+0] CS(C)=O C[S+](C)[O-] | CSO
[13C] [13CH4] | C [14CH4]
[2H] [2H]C | C [3H]C
[2H]C[2H] [2H]C([2H])O | [2H]CC[2H]
[H]O[H] O [H]O[H] | CO
C([#1])([#1])O CO CCO | CC(C)O
[H] C | ClCl
[R] C1CC1 | CC
[CR0] CC1CC1 | C1CC1
[R2] c1ccc2ccccc2c1 C1CC12CC2 | c1ccccc1-c1ccccc1 C12C3C4C1C5C2C3C45
[R3] C12C3C4C1C5C2C3C45 C1CC2CCC1CC2 C1C2CC3CC1CC(C2)C3 | C1CC2CCC1C2
[r5] C1CCCC1 c1ccc2[nH]ccc2c1 | C1CCCCC1 C1CC2CC12
[Or12] C1CCCCCOCCCCC1 O1CCCCc2ccccc2CCCCC1 | C1CCOCC1
[x3] c1ccc2ccccc2c1 | C1CC12CC2 CC1CC1
[x] C1CC1 | CC
C1CC1 C1CC1 | CCC C1CCC1
C%12CC=%12 C1C=C1 | C1CC1
[$(C=O)]N CC(=O)N | NCC=O
[C;!$(C=O)]O CCO | CC(=O)O
[$(*O);$(*N)] OCN | OCCN
[$(C[$(O[$(C=O)])])]C CCOC=O | CCOC CC(=O)C
C[$(CC)] CC | C
[$(CN),$(CS)]F FCN FCS | FCO
[CH3:1][OH:2] CO | CCO
O.O OCCO O.O | CO
(O.O) OCCO | O.O
(O).(O) O.OC | OCCO
(O).(O).N O.OCN | O.CN
C(O.N) CO.N | CO
F/C=C/F F/C=C/F F/C=C\F FC=CF | FCCF
N[C@H](C)O N[C@H](C)O N[C@@H](C)O NC(C)O | NCO
[Pt@SP1] [Pt] | C`

	stereoCases = `
N[C@H](C)O N[C@H](C)O C[C@@H](N)O [C@@H](N)(C)O | N[C@@H](C)O NC(C)O
[C@@H](N)(C)O N[C@H](C)O | N[C@@H](C)O
N[C@]([H])(C)O N[C@H](C)O | N[C@@H](C)O
N[C@TH2H](C)O N[C@@H](C)O | N[C@H](C)O
N[C@?H](C)O N[C@H](C)O NC(C)O | N[C@@H](C)O
N[C;!@](C)O N[C@@H](C)O NC(C)O | N[C@H](C)O
N[C@](F)(C)O N[C@](F)(C)O | N[C@@](F)(C)O
N[C@](C)O N[C@](F)(C)O | N[C@@](F)(C)O
[C@]O N[C@H](C)O N[C@@H](C)O | NC(C)O
C[C@H]1CCCO1 C[C@H]1CCCO1 O1CCC[C@@H]1C | C[C@@H]1CCCO1
[$(N[C@H](C)O)] N[C@H](C)O | N[C@@H](C)O
F/C=C/F F/C=C/F F\C=C\F C(\F)=C/F | F/C=C\F FC=CF
C(/F)=C/F F/C=C\F | F/C=C/F
F/C=C/?F F/C=C/F FC=CF | F/C=C\F
Cl/C=C/F C/C(Cl)=C\F | C/C(Cl)=C/F
[H]/C(F)=C/F F/C=C\F | F/C=C/F
FC=CF F/C=C/F FC=CF | FCCF`
)

func TestMeanings(t *testing.T) {
	for stereo, cases := range map[bool]string{false: flatCases, true: stereoCases} {
		for line := range strings.Lines(cases[1:]) {
			words := strings.Fields(line)
			p, bar := parse(t, words[0], stereo), slices.Index(words, "|")
			for i, smiles := range words {
				if i != 0 && i != bar && store(t, smiles).contains(t.Context(), t, p) != (i < bar) {
					t.Errorf("%s in %s, with stereo %v: want %v", words[0], smiles, stereo, i < bar)
				}
			}
		}
	}
}

func TestMappingHasEachWrittenAtom(t *testing.T) {
	s := store(t, "CC(=O)O")
	if !s.contains(t.Context(), t, parse(t, " [H]OC=O\r\n", false)) || !slices.Equal(s.Mapping(), []int{-1, 3, 1, 2}) {
		t.Errorf("the mapping is %v", s.Mapping())
	}
}

var mistakes = map[string]string{
	"":                              "column 1: the pattern ends where an atom",
	"CC(":                           "column 4: the pattern ends",
	"CC(C":                          "column 3: this ( is never closed",
	"CC)C":                          "column 3: this ) closes nothing",
	"C()":                           "column 3: expected an atom",
	"C[NH":                          "column 2: this [ is never closed",
	"C[]":                           "column 3: expected an element",
	"[C,]":                          "column 4: expected an element",
	"[Q]":                           "column 2: expected an element",
	"C1CC2":                         "column 2: this ring is never closed",
	"C11":                           "column 3: this ring bond joins",
	"C1C1":                          "column 4: this ring bond joins",
	"C=1CC#1":                       "column 7: the two ends",
	"C%1C":                          "column 2: % takes two digits",
	"=C":                            "column 1: expected an atom",
	"C=,C":                          "column 4: expected a bond",
	"C..C":                          "column 3: expected an atom",
	"(C)C":                          "column 4: expected a dot",
	"CZn":                           "column 2: only B, C",
	"C C":                           "column 2: a pattern cannot have a blank",
	"C–C":                           "column 2: expected an atom, and found '–'",
	"C>>N":                          "column 2: this is a reaction",
	"[#200]":                        "column 2: # takes an atomic number",
	"[D99999999999999999999]":       "column 3: the number is above",
	"[$C]":                          "column 2: $ takes",
	"[$(C]":                         "column 5: expected an atom",
	"[C:]":                          "column 4: expected the number",
	"[Pt@SP1]":                      "column 4: only tetrahedral",
	strings.Repeat("C", 1001):       "column 1001: the pattern has more than 1000 atoms",
	strings.Repeat("C(", 30000):     "more than 1000 atoms",
	strings.Repeat("[$(", 40):       "nested more than 32",
	strings.Repeat("[C]", 1<<16):    "more than 65536 bytes",
	"C" + strings.Repeat("(", 9999): "column 3: expected an atom",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := smarts.Parse(text, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", text, err, want)
		}
	}
}

var subjects = []string{
	"CC(=O)Oc1ccccc1C(=O)[O-]", "C[N+](C)(C)CC1CC1.[Cl-]", "c1ccc2[nH]cnc2c1S(=O)(=O)N", "FS(F)(F)(F)(F)C#N", "[O-2].[Fe+3].[13CH4]", "C1CC2CCC1[Se]2", "F/C=C/[C@H](N)O",
}

// Logic on atoms means the same as on the sets of atoms that its primitives match, however it is compiled.
func TestLogicIsThatOfSets(t *testing.T) {
	primitives := strings.Fields("C c N n O S Se #6 #7 #26 a A * D1 D2 D5 D6 H0 H1 H4 h X1 X3 X4 X6 v4 + - +0 -2 +3 +2 R R0 R2 r5 x2 13 $(*=O) $(*~*~N)")
	r := graphtest.Rand(1)
	for _, smiles := range subjects {
		s := store(t, smiles)
		n := s.Graph.NumNodes()
		// count returns how many atoms match: the most copies that can land at once.
		count := func(text string) (k int) {
			for k < min(n, 3) && s.contains(t.Context(), t, parse(t, strings.Repeat(".["+text+"]", k+1)[1:], false)) {
				k++
			}
			return k
		}
		for range 150 {
			text, opaque := randomLogic(r, primitives)
			if got, want := count(text), count(opaque); got != want {
				t.Fatalf("[%s] matches %d atoms of %s, and [%s] %d", text, got, smiles, opaque, want)
			}
		}
	}
}

// randomLogic returns a condition, and the same with each primitive inside a recursive pattern,
// which keeps them from being merged.
func randomLogic(r *rand.Rand, primitives []string) (text, opaque string) {
	for i := range 1 + r.IntN(5) {
		prefix, primitive := []string{"", "", "!"}[r.IntN(3)], primitives[r.IntN(len(primitives))]
		if i > 0 {
			prefix = string("&,,;"[r.IntN(4)]) + prefix
		}
		text, opaque = text+prefix+primitive, opaque+fmt.Sprintf("%s$([%s])", prefix, primitive)
	}
	return text, opaque
}

func TestAnEndlessMatchEndsWithItsContext(t *testing.T) {
	s := store(t, strings.Repeat("C", 60))
	for _, text := range []string{strings.Repeat("C.", 20) + "*1**1", "[!$(" + strings.Repeat("C.", 20) + "*1**1)]"} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		found, err := s.Match(ctx, parse(t, text, false))
		if cancel(); found || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v, %v", text, found, err)
		}
	}
	if !s.contains(t.Context(), t, parse(t, "CC", false)) {
		t.Error("the matcher is spoiled")
	}
}

// Any text is a mistake at one of its columns, or a pattern that the screen agrees with.
func FuzzParse(f *testing.F) {
	for line := range strings.Lines(flatCases[1:] + stereoCases) {
		f.Add(strings.Fields(line)[0], true)
	}
	for text := range mistakes {
		f.Add(text[:min(len(text), 200)], false)
	}
	var all []*stored
	for _, smiles := range subjects {
		all = append(all, store(f, smiles))
	}
	f.Fuzz(func(t *testing.T, text string, stereo bool) {
		p, err := smarts.Parse(text, stereo)
		if err != nil {
			if e, ok := errors.AsType[*smarts.Error](err); !ok || e.Column < 1 || e.Column > len(text)+1 {
				t.Fatal(err)
			}
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		for _, s := range all {
			if s.contains(ctx, t, p) && len(s.Mapping()) < len(p.Atoms) {
				t.Errorf("the mapping is %v", s.Mapping())
			}
		}
	})
}
