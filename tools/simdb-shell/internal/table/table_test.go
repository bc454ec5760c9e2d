package table

import (
	"strings"
	"testing"
)

func TestFormats(t *testing.T) {
	for style, want := range map[Style]string{
		{Format: Aligned}:            "name                    x  note\n@日本\\x1b[0m         1.23\na rather long name  -4.00  -1\n",
		{Format: Aligned, Width: 22}: "name           x  note\n@日本\\x1…   1.23\na rather…  -4.00  -1\n",
		{Format: CSV}:                "name,x,note\n'@日本\x1b[0m,1.234,\na rather long name,-4,-1\n",
		{Format: CSV, RawCSV: true}:  "name,x,note\n@日本\x1b[0m,1.234,\na rather long name,-4,-1\n",
		{Format: JSON}:               `{"name":"@日本\u001b[0m","x":1.234}` + "\n" + `{"name":"a rather long name","x":-4,"note":"-1"}` + "\n",
	} {
		var out strings.Builder
		w := NewWriter(&out, style)
		w.Row(Text("name", "@日本\x1b[0m"), Float("x", 1.234, 2), Absent("note"))
		w.Row(Text("name", "a rather long name"), Float("x", -4, 2), Text("note", "-1"))
		if err := w.Flush(); err != nil || out.String() != want {
			t.Errorf("%+v: got %v\n%s\nwant\n%s", style, err, out.String(), want)
		}
	}
}

func TestALongCellIsNeitherCutNorMatchedInAPipe(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	var out strings.Builder
	w := NewWriter(&out, Style{Format: Aligned})
	w.Row(Key("id", long), Int("n", 1), Text("note", long+" "))
	for range 1500 { // more than are held at once
		w.Row(Key("id", "abc"), Int("n", 2), Absent("note"))
	}
	want := "id   n  note\n" + long + "  1  " + long + " \n" + strings.Repeat("abc  2\n", 1500)
	if err := w.Flush(); err != nil || out.String() != want {
		t.Errorf("a table of %d bytes, want %d: %v", out.Len(), len(want), err)
	}

	out.Reset()
	err := NewWriter(&out, Style{Format: Aligned, Width: 80}).Record(Text(long, "a"), Text("id", "b"))
	if want := long + "  a\nid  b\n"; err != nil || out.String() != want {
		t.Errorf("a record of %d bytes, want %d: %v", out.Len(), len(want), err)
	}
}
