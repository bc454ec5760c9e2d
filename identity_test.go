package simdb_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/corpus"
)

func loadText(t *testing.T, db *simdb.DB, name, text string, opts *simdb.LoadOptions) *simdb.LoadReport {
	t.Helper()
	report, err := db.LoadReader(t.Context(), strings.NewReader(text), name, opts)
	must(t, err)
	return report
}

func spelled(t *testing.T, db *simdb.DB) string {
	var lines []string
	for _, r := range collect(t, db.Scan(t.Context(), nil)) {
		smiles, _ := simdb.Field(r, "smiles")
		lines = append(lines, r.ID+" "+smiles)
	}
	return strings.Join(lines, ", ")
}

const sameIDs = `C[C@H](N)C(=O)O a
C[C@@H](N)C(=O)O a
C/C=C/C a
CCO a
CCO |^1:2| r
CCCO |^1:3| r
N[Pd]Cl |C:0.0| r
`

// What format 1 made of that file. It took the second line for the first.
const sameIDsInFormat1 = `{"id":"a","nodes":["C","C","N","C","O","O"],"edges":[[0,1,"single"],[1,2,"single"],[1,3,"single"],[3,4,"double"],[3,5,"single"]],"atoms":["C",{"element":"C","hydrogens":1},"N","C","O","O"],"bonds":[[0,1],[1,2],[1,3],[3,4,"double"],[3,5]]}
{"id":"a~adeb11ad","nodes":["C","C","C","C"],"edges":[[0,1,"single"],[1,2,"double"],[2,3,"single"]],"atoms":["C","C","C","C"],"bonds":[[0,1],[1,2,"double"],[2,3]]}
{"id":"a~c4c3f0e1","nodes":["C","C","O"],"edges":[[0,1,"single"],[1,2,"single"]],"atoms":["C","C","O"],"bonds":[[0,1],[1,2]]}
{"id":"r","nodes":["C","C","O"],"edges":[[0,1,"single"],[1,2,"single"]],"atoms":["C","C","O"],"bonds":[[0,1],[1,2]]}
{"id":"r~673e6307","nodes":["C","C","C","O"],"edges":[[0,1,"single"],[1,2,"single"],[2,3,"single"]],"atoms":["C","C","C","O"],"bonds":[[0,1],[1,2],[2,3]]}
{"id":"r~831dec55","nodes":["N","Pd","Cl"],"edges":[[0,1,"single"],[1,2,"single"]],"atoms":["N",{"element":"Pd","hydrogens":0},"Cl"],"bonds":[[0,1],[1,2]]}
`

func TestASecondLoadFillsInStereo(t *testing.T) {
	for _, replace := range []bool{false, true} {
		ctx, db := t.Context(), openWith(t)
		loadText(t, db, "old.jsonl", sameIDsInFormat1, nil)
		must(t, db.PutPairs(ctx, graph.Pair{A: "a", B: "r~673e6307", Lower: 3, Upper: 3}))
		var skipped []string
		_, err := db.Dedupe(ctx, &simdb.DedupeOptions{Same: simdb.SameMolecule, Skipped: func(id string, _ error) { skipped = append(skipped, id) }})
		if must(t, err); fmt.Sprint(skipped) != "[a a~adeb11ad]" {
			t.Errorf("the stereo of %v is in doubt", skipped)
		}

		r := loadText(t, db, "f.smi", sameIDs, &simdb.LoadOptions{Replace: replace})
		if r.Stored != 6 || r.Completed != 5 || r.Renamed != 1 || r.Unchanged != 1 {
			t.Errorf("got %+v", r)
		}
		const want = "a C[C@H](N)C(=O)O, a~adeb11ad C/C=C/C, a~c4c3f0e1 CCO, r CC[O], r~673e6307 CCC[O], r~831dec55 [NH3]->[Pd]Cl, a~1dbaac27 C[C@@H](N)C(=O)O"
		if got := spelled(t, db); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		for name, text := range map[string]string{"f.smi": sameIDs, "old.jsonl": sameIDsInFormat1} {
			if r := loadText(t, db, name, text, &simdb.LoadOptions{Replace: replace}); r.Unchanged != r.Read {
				t.Errorf("%s again: %+v", name, r)
			}
		}
		report, err := db.Check(ctx, nil)
		if must(t, err); report.Pairs != 1 {
			t.Errorf("%d pairs are left", report.Pairs)
		}

		fresh := openWith(t)
		loadText(t, fresh, "f.smi", sameIDs, nil)
		if got, want := collect(t, fresh.IDs(ctx, "a")), collect(t, db.IDs(ctx, "a")); !slices.Equal(got, want) {
			t.Errorf("a new database has the ids %v, and an upgraded one %v", got, want)
		}
	}
}

func TestStereoisomersOfOneIDAreAllKept(t *testing.T) {
	var text strings.Builder
	for i := range 16 {
		marks := [2]string{"@", "@@"}
		fmt.Fprintf(&text, "O=C[C%sH](O)[C%sH](O)[C%sH](O)[C%sH](O)CO aldose\n", marks[i&1], marks[i>>1&1], marks[i>>2&1], marks[i>>3])
	}
	db := openWith(t)
	first, second := loadText(t, db, "f.smi", text.String(), nil), loadText(t, db, "f.smi", text.String(), nil)
	if first.Stored != 16 || second.Unchanged != 16 {
		t.Errorf("got %+v, and then %+v", first, second)
	}
	for _, id := range collect(t, db.IDs(t.Context(), "")) {
		if strings.Count(id, "~") > 1 {
			t.Errorf("the id %s has grown with their number", id)
		}
	}
}

func groupsOf(t *testing.T, db *simdb.DB, same simdb.Sameness) [][]string {
	groups, err := db.Dedupe(t.Context(), &simdb.DedupeOptions{Same: same})
	must(t, err)
	return groups
}

func TestSameness(t *testing.T) {
	// Each pair is the same from the given level on, or at none.
	levels := []simdb.Sameness{simdb.SameMolecule, simdb.SameParent, simdb.SameTautomer}
	for pair, from := range map[string]int{
		"OCC CCO":            0,
		"CN.Cl CN":           1,
		"C[NH3+].[Cl-].O CN": 1,
		"Cc1ccc(cc1)S([O-])(=O)=O.CC[NH3+].CCO CCN":                1,
		"Cc1ccc(cc1)S([O-])(=O)=O.[Na+].CCO Cc1ccc(cc1)S(O)(=O)=O": 1,
		"CC(=O)O[Na] CC(=O)O":                                      1,
		"C[C@H]([NH3+])C([O-])=O C[C@H](N)C(O)=O":                  1,
		"C[N+](C)(C)CC(=O)O.[Cl-] C[N+](C)(C)CC(=O)[O-]":           1,
		"C[S+](C)[O-] CS(C)=O":                                     1,
		"C[N-][N+]#N CN=[N+]=[N-]":                                 1,
		"CCN.CCS CCS.CC[NH3+]":                                     1,
		"CC(=O)NC CC(O)=NC":                                        2,
		"O=c1cccc[nH]1 Oc1ccccn1.Cl":                               2,
		"O=c1cc[nH]cc1 Oc1ccncc1":                                  2,
		"Cc1cc[nH]n1 Cc1ccn[nH]1":                                  2,
		"Cc1nn[nH]n1 Cc1nnn[nH]1":                                  2,
		"Oc1cccc(C)cc1=O O=c1cccc(C)cc1O":                          2,
		"Nc1nc2[nH]cnc2c(=O)[nH]1 N=c1nc(O)c2[nH]cnc2[nH]1":        2,
		"CS(=O)(=O)N CS(=O)(O)=N":                                  2,
		"CN(C)C(C)=[NH2+] C[N+](C)=C(C)N":                          2,
		`C/N=C(/C)NCC C/N=C(\C)NCC`:                                2,
		"CC(=O)CC CC(O)=CC":                                        3,
		"CC=NO CCN=O":                                              3,
		"CS(=O)(=O)NC CS(=O)(O)=NC":                                3,
		"O=C1C=CC(=NO)C=C1 Oc1ccc(N=O)cc1":                         3,
		`C/C=C/C(N)=O C/C=C\C(O)=N`:                                3,
		"C[C@H](N)CC.Cl C[C@@H](N)CC":                              3,
		"[13CH3]O CO":                                              3,
	} {
		db := openWith(t)
		loadText(t, db, "f.smi", strings.Replace(pair, " ", " a\n", 1)+" b\n", nil)
		for i, same := range levels {
			if got := len(groupsOf(t, db, same)) == 1; got != (i >= from) {
				t.Errorf("%s: the same %s is %v", pair, same, got)
			}
		}
	}
}

func TestSamenessOptions(t *testing.T) {
	ctx, db := t.Context(), openWith(t, randomRecords(1)...)
	loadText(t, db, "f.smi", "CCO a\nOCC b\nC(O)C c\n", nil)
	skipped := 0
	groups, err := db.Dedupe(ctx, &simdb.DedupeOptions{Same: simdb.SameParent, Where: "id != 'b'", Skipped: func(string, error) { skipped++ }})
	if must(t, err); fmt.Sprint(groups, skipped) != "[[a c]] 1" {
		t.Errorf("got %v, and %d skipped", groups, skipped)
	}
	for _, o := range []simdb.DedupeOptions{{Same: "salt"}, {Same: simdb.SameParent, Within: 1}} {
		if _, ok := errors.AsType[*simdb.OptionError](errorOf(db.Dedupe(ctx, &o))); !ok {
			t.Errorf("%+v is no error of options", o)
		}
	}
}

func TestParentsAreComparedAndTheWholeIsStored(t *testing.T) {
	ctx, db := t.Context(), openWith(t)
	loadText(t, db, "f.smi", "OC(=O)C=CC(=O)O.CN(C)CCOC(c1ccccc1)c1ccccc1 salt\n", &simdb.LoadOptions{Options: graphio.Options{Parent: true}})
	loadText(t, db, "f.smi", "[Cl-].C[NH+](C)CCOC(c1ccccc1)c1ccccc1 later\n", nil)
	options, err := db.ReadOptions(ctx)
	must(t, err)
	result, err := db.Search(ctx, smilesRecord(t, "Br.CN(C)CCOC(c1ccccc1)c1ccccc1", options).Graph, &simdb.SearchOptions{Within: new(0)})
	must(t, err)
	var got []string
	for _, hit := range result.Hits {
		for _, name := range []string{"formula", "weight", "components"} {
			value, _ := simdb.Field(hit.Record, name)
			got = append(got, value)
		}
	}
	if want := "[C17H22ClNO 291.816 1 C21H25NO5 371.427 1]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	_, err = db.LoadReader(ctx, strings.NewReader("C"), "f.smi", &simdb.LoadOptions{Options: graphio.Options{Standardize: true}})
	wantError(t, err, simdb.ErrLabelOptions)
}

func TestIdentityCorpus(t *testing.T) {
	dir := corpus.Unpacked(t, "data/molecules/identity.tar.gz")
	rowsOf := func(name string) (rows [][]string) {
		data, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		for line := range strings.Lines(string(data)) {
			rows = append(rows, strings.Fields(line))
		}
		return rows[1:]
	}
	// whole counts the groups that are just those of a key, and the keys of two or more.
	whole := func(groups [][]string, keys map[string]string) (right, of int) {
		sizes := make(map[string]int)
		for _, key := range keys {
			if sizes[key]++; sizes[key] == 2 {
				of++
			}
		}
		for _, ids := range groups {
			if slices.ContainsFunc(ids, func(id string) bool { return keys[id] != keys[ids[0]] }) {
				t.Errorf("%v is a false group", ids)
			} else if len(ids) == sizes[keys[ids[0]]] {
				right++
			}
		}
		return right, of
	}

	db, keys := openWith(t), make(map[string]string)
	for _, name := range []string{"spellings.smi", "spellings.sdf"} {
		_, err := db.Load(t.Context(), filepath.Join(dir, name), nil)
		must(t, err)
	}
	for _, row := range rowsOf("spellings.tsv") {
		keys[row[0]] = row[1]
	}
	if right, of := whole(groupsOf(t, db, simdb.SameMolecule), keys); right != of || of < 1900 {
		t.Errorf("%d of %d molecules have all their spellings", right, of)
	}

	for name, same := range map[string]simdb.Sameness{"salts.tsv": simdb.SameParent, "tautomers.tsv": simdb.SameTautomer} {
		db, keys := openWith(t), make(map[string]string)
		var text strings.Builder
		for _, row := range rowsOf(name) {
			fmt.Fprintf(&text, "%[2]s %[1]s-1\n%[3]s %[1]s-2\n", row[0], row[1], row[2])
			keys[row[0]+"-1"], keys[row[0]+"-2"] = row[2], row[2]
		}
		loadText(t, db, "f.smi", text.String(), nil)
		if right, of := whole(groupsOf(t, db, same), keys); right < of-1 || of < 490 {
			t.Errorf("%s: %d of %d groups are right", name, right, of)
		}
	}
}
