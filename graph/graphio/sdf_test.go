package graphio_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	ethanol = "[C C O] 0-1:single 1-2:single"

	ethanolTable = `  3  2  0  0  0  0  0  0  0  0999 V2000
    0.0000    0.0000    0.0000 C   0  0  0  0  0  0  0  0  0  0  0  0
    1.2990   -0.7500    0.0000 C   0  0  0  0  0  0  0  0  0  0  0  0
    2.5981    0.0000    0.0000 O   0  0  0  0  0  0  0  0  0  0  0  0
  1  2  1  0
  2  3  1  0
M  END
`
	ethanol3000 = `  0  0  0  0  0  0  0  0  0  0999 V3000
M  V30 BEGIN CTAB
M  V30 COUNTS 4 3 0 0 0
M  V30 BEGIN ATOM
M  V30 40 C 0 0 0 0
M  V30 7 C 1.299 -0.75 0 0 MA-
M  V30 SS=13
M  V30 1200 O 2.5981 0 0 0
M  V30 2 H 3 0 0 0
M  V30 END ATOM
M  V30 BEGIN BOND
M  V30 1 1 40 7
M  V30 2 1 7 1200
M  V30 3 1 1200 2
M  V30 END BOND
M  V30 END CTAB
M  END
`
)

// molFile writes atoms such as "C N" and bonds such as 1, 2, 4 in V2000, with
// lines as short as they may be.
func molFile(title, atoms string, bonds ...int) string {
	symbols := strings.Fields(atoms)
	text := fmt.Sprintf("%s\n\n\n%3d%3d\n", title, len(symbols), len(bonds)/3)
	for _, symbol := range symbols {
		text += "    0.0000    0.0000    0.0000 " + symbol + "\n"
	}
	for i := 0; i < len(bonds); i += 3 {
		text += fmt.Sprintf("%3d%3d%3d\n", bonds[i], bonds[i+1], bonds[i+2])
	}
	return text + "M  END\n"
}

func TestSDF(t *testing.T) {
	const a, end = "a\n\n\n" + ethanolTable, "$$$$\n"
	change := func(text, old, new string) string { return strings.Replace(text, old, new, 1) }
	rGroup := "M  V30 BEGIN RGROUP 1\nM  V30 BEGIN CTAB\nM  V30 COUNTS 1 0\nM  V30 BEGIN ATOM\nM  V30 1 N 0 0 0 0\nM  V30 END ATOM\nM  V30 END CTAB\nM  V30 END RGROUP\nM  END"
	testSamples(t, "f.sdf", []sample{
		{"both versions", a + end + "b\n\n\n" + ethanol3000, "a " + ethanol + "\nb " + ethanol},
		{"blank headers", "\n\n\n" + ethanolTable + end + "\n\n\n" + ethanolTable + end, "f " + ethanol + "\nf#1 " + ethanol},
		{"blank line between records", a + end + "\n" + a + end + "\n\n", "a " + ethanol + "\na " + ethanol},
		{"joined files", a + "$$$$" + a + "> <price>\n$$$$ dear\n\n$$$$  remark\n" + a, "a " + ethanol + "\na " + ethanol + ` map["price":"$$$$ dear"]` + "\na " + ethanol},
		{"header trimmed away", "  prog\n\n" + ethanolTable, "f " + ethanol},
		{"title like a counts line", "  1  2\n\n\n" + ethanolTable, "1  2 " + ethanol},
		{"no M END", change(a, "M  END\n", "> <x>\n1\n") + end, "a " + ethanol + ` map["x":"1"]`},
		{"indented", strings.ReplaceAll(a+"> <x>\n1\n\n"+end, "\n", "\n "), "a " + ethanol + ` map["x":"1"]`},
		{"double spaced", strings.ReplaceAll(a+"> <x>\n1\n\n"+end, "\n", "\n\n"), "a " + ethanol + ` map["x":"1"]`},
		{"short lines", molFile("a", "C C O", 1, 2, 1, 2, 3, 1), "a " + ethanol},
		{"columns lost", "a\n\n\n2 1\n0 0 0 C 0 0\n1,5 0 0 O\n1 2 2\nM  END\n", "a [C O] 0-1:double"},
		{"columns touch", molFile("a", strings.Repeat("H ", 99)+"C N", 100, 101, 3), "a [C N] 0-1:triple"},
		{"no atoms", molFile("a", "") + end + molFile("b", "Na CL"), "a []\nb [Na Cl]"},
		{"hydrogens", molFile("a", "D O T H", 1, 2, 1, 2, 3, 1), "a [O]"},
		{"pseudo-atoms", molFile("a", "R# C A", 1, 2, 1, 2, 3, 8), "a [* C *] 0-1:single 1-2:single"},
		{"alias", change(a, "M  END", "A    1\n> 5\nM  END"), "a " + ethanol},
		{"R-group table", "a\n\n\n" + change(ethanol3000, "M  END", rGroup), "a " + ethanol},
		{"atom list", "a\n\n\n" + change(ethanol3000, "1200 O", "1200 NOT [N,O]"), "a [C C *] 0-1:single 1-2:single"},
		{
			"fields",
			a + ">  <two lines>  (1)\nx\ny\n\n> <empty>\n\n> 25 <IC50>\n>100\n> <gap>\np\n\nq\n\n> <IC50>\n$5\n\n> DT7\nz\n" + end,
			"a " + ethanol + ` map["DT7":"z" "IC50":">100\n$5" "empty":"" "gap":"p\n\nq" "two lines":"x\ny"]`,
		},
		{
			"late accents",
			a + "> <x>\n" + strings.Repeat("y", 80_000) + "é\n\xe9\n" + end,
			"a " + ethanol + ` map["x":"` + strings.Repeat("y", 80_000) + `é\né"]`,
		},
		{"too few atoms", change(a, "  3  2", "  4  2") + end + a, "bad 0:8: expected atom 4 of 4...\na " + ethanol},
		{"too many atoms", change(a, "  3  2", "  2  1"), "bad 0:7: expected bond 1 of 1..."},
		{"too many bonds", change(a, "  3  2", "  3  1"), "bad 0:8: there are more than the 1 bonds..."},
		{"cut short", a[:strings.Index(a, "  2  3")], "bad 0:8: the record ends before bond 2 of 2"},
		{"unknown bond", change(a, "  2  3  1", "  2  3 77"), "bad 0:9: unknown bond type 77"},
		{"charge on no atom", change(a, "M  END", "M  CHG  1   9   1"), "bad 0:10: expected atom numbers and values..."},
		{"V3000 cut short", "a\n\n\n" + ethanol3000[:strings.Index(ethanol3000, "M  V30 3 1")], "bad 0:16: the table ends after 4 of 4 atoms and 2 of 3 bonds"},
		{"lost terminator", a + "> <x>\n1\n\n" + a + end, "bad 0:17: a second molecule starts here..."},
		{"lost M END too", change(a, "M  END\n", "") + a, "bad 0:13: a second molecule starts here..."},
		{"not SDF", "one\ntwo\nthree\nfour\n", "bad 0:4: expected the counts line..."},
	})
}
