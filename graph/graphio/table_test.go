package graphio_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/simdb/graph/graphio"
)

func TestExtensionsInTables(t *testing.T) {
	const want = `a [C O] 0-1:single map["id":"a" "x":"1"]`
	testSamples(t, "f.csv", []sample{
		{"commas", "id,my_smiles,x\na,CO |(0,0,;1,0,)|,1\n", want},
		{"first column", "smiles,id,x\nCO |(0,0,;1,0,)|,a,1\n", want},
		{"semicolons", "id;smiles;x\na;CO |$;R$|;1\n", want},
		{"bars", "id|smiles|x\na|CO |$;R$||1\n", want},
		{"blanks", "id smiles x\na CO |$p q;R$| 1\n", want},
		{"tab before it", "id\tsmiles\tx\na\tCO\t|$;R$|\t1\n", want},
		{"no header", "a,CO |(0,0,;1,0,)|\n", "a [C O] 0-1:single"},
		{"bars in text", "smiles,id,x\nC,p |q,r| s\n", `p |q [C] map["id":"p |q" "x":"r| s"]`},
	})
}

func TestQuotedLineBreaks(t *testing.T) {
	long := strings.Repeat("say \"x\"\n", 2000) + "end"
	testSamples(t, "f.csv", []sample{
		{"quote first", "smiles,x\nC,\"\"\"a\"\" b\nc\"\nN,d\n", `f [C] map["x":"\"a\" b\nc"]` + "\nf#1 [N]..."},
		{"quote last", "smiles,x,y\nC,\"a\n\"\"b\"\"\",\"\"\"\n\n\"\"\"\n", `f [C] map["x":"a\n\"b\"" "y":"\"\n\n\""]`},
		{"many lines", "smiles,x\nC,\"" + strings.ReplaceAll(long, `"`, `""`) + "\"\n", fmt.Sprintf(`f [C] map["x":%q]`, long)},
		{"in the header", "\"IC50\n(nM)\",smiles,\"a\nb\"\n1,C,2\n", `f [C] map["IC50\n(nM)":"1" "a\nb":"2"]`},
		{"before the first SMILES", "x,my_smiles\n\"a\nb\",C\n", `f [C] map["x":"a\nb"]`},
		{"after a stray quote", "smiles,x\nC,\"a\nN,b\nO,\"c\nd\"\n", "bad 0:2: a cell opens with a quote...\nf#1 [N]...\n" + `f#2 [O] map["x":"c\nd"]`},
	})
}

func TestChoiceOfSMILESColumn(t *testing.T) {
	const table = "id,host_smiles,guest,sold\na,O,NCCCO,N\n"
	expect(t, describe(stream(t, "f.csv", table, nil)), "a [O]...")
	expectWarnings(t, stream(t, "f.csv", table, nil), "use --smiles-field guest")
	chosen := &graphio.Options{SMILESField: "Guest", EdgeLabel: "none"}
	expect(t, describe(stream(t, "f.csv", table, chosen)), `a [N C C C O] 0-1 1-2 2-3 3-4 map["host_smiles":"O" "id":"a" "sold":"N"]`)
	expectWarnings(t, stream(t, "f.csv", table, chosen))
	expect(t, describe(stream(t, "", "id,x,guest\na,1,C\n", chosen)), "a [C]...")
	expect(t, describe(stream(t, "f.csv", table, &graphio.Options{SMILESField: "x"})),
		`fatal: f.csv: the table has no column "x" to take SMILES from; it has ["id" "host_smiles" "guest" "sold"]`)
}

func TestNamesWithBlanks(t *testing.T) {
	whole := &graphio.Options{WholeNames: true}
	for _, s := range []sample{
		{"words", "C marsh  gas\nN b\nO\n", "marsh  gas [C]\nb [N]\nf#2 [O]"},
		{"numbers", "C lot 1\nN lot 2\n", "lot 1 [C]\nlot 2 [N]"},
		{"extension and tab", "C |^1:0| marsh gas\t16\n", `marsh gas [C] map["column3":"16"]`},
		{"header of one word", "smiles\nC marsh gas\n", "marsh gas [C]"},
		{"header", "smiles name mw\nC marsh gas 16\n", `marsh gas [C] map["mw":"16" "name":"marsh gas"]`},
	} {
		t.Run(s.name, func(t *testing.T) {
			expectWarnings(t, stream(t, "f.smi", s.text, nil), "use --whole-names")
			expect(t, describe(stream(t, "f.smi", s.text, whole)), strings.Split(s.want, "\n")...)
			expectWarnings(t, stream(t, "f.smi", s.text, whole))
		})
	}
	for _, text := range []string{"C a\n", "C a 16\nN b 17\n", "C\tmarsh gas\tx\n", "smiles id class\nC a gas\n", "C |^1:0| a\n"} {
		expectWarnings(t, stream(t, "f.smi", text, nil))
	}
	if r, err := graphio.ParseSMILES("C |^1:0| marsh gas", whole); r.ID != "marsh gas" {
		t.Errorf("got %q, %v", r.ID, err)
	}
}

func TestBetterIDColumnIsSuggested(t *testing.T) {
	var late strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&late, "C,n%d,%d\n", i%999, i)
	}
	for text, want := range map[string][]string{
		"smiles,name,Lot ID\nC,a,1\nN,,2\n":   {`use --id-field "Lot ID"`},
		"smiles,name,ref\nC,a,X-1\nN,a,X-2\n": {"use --id-field ref"},
		"smiles,name,cid\n" + late.String():   {"use --id-field cid"},
		"smiles,name,cid\nC,a,1\nN,b,2\n":     nil,
		"smiles,name,cid\nC,a,1\nN,a,1\n":     nil,
		"smiles,name,logP\nC,a,1.1\nN,a,2\n":  nil,
	} {
		expectWarnings(t, stream(t, "f.csv", text, nil), want...)
		expectWarnings(t, stream(t, "f.csv", text, &graphio.Options{IDField: "name"}))
	}
}
