package graphio_test

import (
	"maps"
	"testing"
)

func TestValuesThatLookLikeHeaders(t *testing.T) {
	const a, read = "a\n\n\n" + ethanolTable, "a " + ethanol + " map"
	testSamples(t, "f.sdf", []sample{
		{"first line", a + "> <Ki>\n>9 nM <n=2>\n\n$$$$\n", read + `["Ki":">9 nM <n=2>"]`},
		{"middle line", a + "> <Ki>\nx\n> 9 nM <n=2>\ny\n\n> <b>\n1\n\n", read + `["Ki":"x\n> 9 nM <n=2>\ny" "b":"1"]`},
		{"just like a header", a + "> <Ki>\nx\n> <y>\n\n> <b>\n1\n\n", read + `["Ki":"x\n> <y>" "b":"1"]`},
		{"no blank lines", a + "> <Ki>\n>9 nM <n=2>\n> <e>\n> 7 <b> (7)\n1\n\n", read + `["Ki":">9 nM <n=2>" "b":"1" "e":""]`},
		{"no blank lines, last field empty", a + "> <a>\n1\n> <e>\n\n$$$$\n", read + `["a":"1" "e":""]`},
		{"no blank lines, odd headers", a + "> x <a>\n1\n> x <b>\n2\n", read + `["a":"1" "b":"2"]`},
	})
}

func TestValuesComeBackFromSDF(t *testing.T) {
	r := parse(t, "C a")
	for _, value := range []string{"$$$$", "$$$$ x\n $$$$", "> <x>", "a\n>  <x>\nb", ">9 nM <n=2>", "a\n\n>5", "a\n\n>5 <x>", `\x`, "a\n\n\n" + ethanolTable + "x"} {
		r.Props = map[string]string{"a": value, "b": "1"}
		if back := writeAndRead(t, "sdf", r, nil); !maps.Equal(back.Props, r.Props) {
			t.Errorf("%q came back as %q", r.Props, back.Props)
		}
	}
}
