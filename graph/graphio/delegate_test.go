package graphio

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/internal/graph/parsing"
)

func TestADelegateChangesNoEntry(t *testing.T) {
	repeat := func(n int, records ...string) (text string) {
		var b strings.Builder
		for i := range n {
			b.WriteString(strings.ReplaceAll(records[i%len(records)], "@", fmt.Sprint(i)))
		}
		return b.String()
	}
	const atom = "\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n    0.0000    0.0000    0.0000 C   0  0\nM  END\n> <code>\nc@\n\n$$$$\n"
	for name, c := range map[string]struct {
		text    string
		options Options
	}{
		"a.smi":   {text: repeat(10_000, "CO m@\n", "C(\n", "N\n", "\n")},
		"a.csv":   {"smiles,id,code\n" + repeat(10_000, "CO,m@,c@\n", "C(,m@,\n", "N,,\n", "O,m@,\"two\nlines\"\n") + "C,\"open,\nC,last,\n", Options{IDField: "code"}},
		"a.sdf":   {repeat(12_000, "m@"+atom, atom, "no\nmolecule\n$$$$\n"), Options{IDField: "code"}},
		"a.jsonl": {text: repeat(20_000, `{"id":"m@","smiles":"CO"}`+"\n", "{bad\n", `{"smiles":"N"}`+"\n")},
		"a.tve":   {text: repeat(20_000, "t # @\nv 0 a\nv 1 b\ne 0 1 c\n", "t # @\ne 5 6 c\n")},
	} {
		lines := func(entries iter.Seq2[Entry, error]) (list []string) {
			for e, err := range entries {
				list = append(list, fmt.Sprint(e.ID, e.Index, e.Props, e.Source, e.Notes, e.Graph != nil, err))
			}
			return list
		}
		pieces := 0
		got := lines(delegation{}.ReadStream(t.Context(), strings.NewReader(c.text), name, c.options, 1, func(piece *parsing.Piece) func() []parsing.Result {
			pieces++
			return func() []parsing.Result { return delegation{}.Parse(piece, c.options) }
		}))
		if want := lines(ReadStream(t.Context(), strings.NewReader(c.text), name, &c.options)); pieces == 0 || len(want) < 5000 || !slices.Equal(got, want) {
			t.Errorf("%s: %d pieces gave %d entries, which should be the %d of a plain read", name, pieces, len(got), len(want))
		}
	}
}
