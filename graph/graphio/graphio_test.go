package graphio_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"example.com/simdb/graph/graphio"
)

// describe gives a line for each entry or error of a stream.
func describe(entries iter.Seq2[graphio.Entry, error]) (lines []string) {
	for e, err := range entries {
		bad, isRecord := errors.AsType[*graphio.RecordError](err)
		switch {
		case isRecord:
			lines = append(lines, fmt.Sprintf("bad %d:%d: %v", bad.Record, bad.Line, bad.Err))
		case err != nil:
			lines = append(lines, "fatal: "+err.Error())
		case e.Pair != nil:
			lines = append(lines, fmt.Sprint("pair ", *e.Pair))
		case len(e.Props) > 0:
			lines = append(lines, fmt.Sprintf("%s %v %q", e.ID, e.Graph, e.Props))
		default:
			lines = append(lines, fmt.Sprintf("%s %v", e.ID, e.Graph))
		}
	}
	return lines
}

func stream(t testing.TB, name, text string, opts *graphio.Options) iter.Seq2[graphio.Entry, error] {
	return graphio.ReadStream(t.Context(), strings.NewReader(text), name, opts)
}

// collect fails the test at any error.
func collect(t testing.TB, entries iter.Seq2[graphio.Entry, error]) (all []graphio.Entry) {
	t.Helper()
	for e, err := range entries {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, e)
	}
	return all
}

// expect compares lines. A wanted line that ends in "..." need only begin its line.
func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(got, want string) bool {
		start, open := strings.CutSuffix(want, "...")
		return got == want || open && strings.HasPrefix(got, start)
	}) {
		t.Errorf("got\n\t%.2000s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// expectWarnings requires as many distinct warnings as parts, each with its part.
func expectWarnings(t *testing.T, entries iter.Seq2[graphio.Entry, error], parts ...string) {
	t.Helper()
	var got []string
	for e := range entries {
		for _, text := range e.Notes.Warnings {
			if !slices.Contains(got, text) {
				got = append(got, text)
			}
		}
	}
	if !slices.EqualFunc(got, parts, strings.Contains) {
		t.Errorf("the warnings are %q, want %q", got, parts)
	}
}

// A sample is a file, and what describe should say of it, line by line.
type sample struct{ name, text, want string }

func testSamples(t *testing.T, file string, samples []sample) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			expect(t, describe(stream(t, file, s.text, nil)), strings.FieldsFunc(s.want, func(r rune) bool { return r == '\n' })...)
		})
	}
}

// folder writes files, given as names and contents, and returns where.
func folder(t testing.TB, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(file[1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func gzipped(text string) string {
	var b bytes.Buffer
	z, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	io.WriteString(z, text)
	z.Close()
	return b.String()
}

// clean has a small file of each format, each with an accent.
var clean = map[string]string{
	"f.sdf":     "éthanol\n\n\n" + ethanolTable + "> <note>\ncafé\n\n$$$$\nagain\n\n\n" + ethanol3000 + "$$$$\n",
	"f.smi":     "CCO éthanol\nc1ccccc1 benzene\n",
	"f.csv":     "name,smiles,note\néthanol,CCO,\"a, b\"\nbenzene,c1ccccc1,\n",
	"f.txt":     "t # é\nv 0 C\nv 1 O\ne 0 1 2\nt # 2\nv 0 N\n",
	"f.jsonl":   `{"id":"é","nodes":["a","b"],"edges":[[0,1]]}` + "\n" + `{"a":"x","b":"y","ged":2}` + "\n",
	"f.gexf":    `<?xml version="1.0"?>` + "\n" + gexfOf(`<node id="a" label="é"/><node id="b" label="x"/>`, `<edge source="a" target="b"/>`),
	"f.dot":     "// made by hand\ndigraph {\n  a [label=\"é\"]\n  a -> b [label=\"x\"]\n}\n",
	"f.gxl":     "<gxl>\n<graph>\n<node id='a'><attr name='symbol'><string>é</string></attr></node>\n</graph>\n</gxl>\n",
	"f.graphml": "<graphml>\n<key id='d' for='node' attr.name='label'/>\n<graph><node id='a'><data key='d'>é</data></node></graph>\n</graphml>\n",
}

func TestWaysOfSavingAFile(t *testing.T) {
	lineEnds := func(end string) func(string) string {
		return func(s string) string { return strings.ReplaceAll(s, "\n", end) }
	}
	ways := map[string]func(string) string{
		"CRLF":            lineEnds("\r\n"),
		"CRCRLF":          lineEnds("\r\r\n"),
		"CR":              lineEnds("\r"),
		"trailing blanks": lineEnds("  \n"),
		"BOM":             func(s string) string { return "\uFEFF" + s },
		"no last newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"blank lines":     func(s string) string { return "\n\n" + s + "\n \n" },
		"gzip":            gzipped,
		"two gzips":       func(s string) string { return gzipped(s[:20]) + gzipped(s[20:]) },
		"Latin-1": func(s string) string {
			if s[0] == '{' || s[0] == '<' { // these have an encoding of their own
				return s
			}
			return strings.ReplaceAll(s, "é", "\xe9")
		},
		"UTF-16": func(s string) string {
			var b []byte
			for _, unit := range utf16.Encode([]rune("\uFEFF" + s)) {
				b = append(b, byte(unit), byte(unit>>8))
			}
			return string(b)
		},
	}
	for name, text := range clean {
		want := describe(stream(t, name, text, nil))
		if !strings.Contains(want[0], "é") || len(collect(t, stream(t, name, text, nil))) == 0 {
			t.Fatalf("%s gave %q", name, want)
		}
		for way, save := range ways {
			t.Run(name+"/"+way, func(t *testing.T) {
				expect(t, describe(stream(t, name, save(text), nil)), want...)
				pipe := iotest.OneByteReader(strings.NewReader(save(text))) // and no ending to go by
				expect(t, describe(graphio.ReadStream(t.Context(), pipe, "f", nil)), want...)
			})
		}
	}
}

// Parsers reuse their memory, and nothing of one record may show in the next.
func TestSameInputSameBytes(t *testing.T) {
	first := make(map[string][]graphio.Entry)
	for range 20 {
		for name, text := range clean {
			got := collect(t, stream(t, name, text, nil))
			if first[name] == nil {
				first[name] = got
			} else if !reflect.DeepEqual(got, first[name]) {
				t.Fatalf("%s gave %v, and then %v", name, first[name], got)
			}
			describe(stream(t, name, strings.NewReplacer("C", "N", "1", "2").Replace(text), nil))
		}
	}
}

func TestFormatIsNamedOrUnknown(t *testing.T) {
	expect(t, describe(stream(t, "f.sdf", "CO x", &graphio.Options{Format: "smiles"})), "x [C O] 0-1:single")
	expect(t, describe(stream(t, "f.sdf", "CO x", &graphio.Options{Format: "pdb"})), `fatal: f.sdf: unknown format "pdb"...`)
	expect(t, describe(stream(t, "notes.txt", "Dear all,\nI hope\nthis finds you well\n", nil)), "fatal: notes.txt: unknown format...")
	expect(t, describe(stream(t, "f.tar", strings.Repeat("\x00", 257)+"ustar\x00"+clean["f.sdf"], nil)), "fatal: f.tar: unknown format: this is a tar archive...")
	expect(t, describe(stream(t, "f.sdf", " \n", nil)))
	var errs []error
	for _, err := range graphio.Read(t.Context(), filepath.Join(t.TempDir(), "absent.sdf"), nil) {
		errs = append(errs, err)
	}
	if len(errs) != 1 || !errors.Is(errs[0], fs.ErrNotExist) || !strings.Contains(errs[0].Error(), "absent.sdf") {
		t.Errorf("a missing file gave %v", errs)
	}
}

// many repeats a record often enough to fill several jobs.
var many = map[string]func(i int) string{
	"f.sdf": func(i int) string { return fmt.Sprintf("m%d\n\n\n%s$$$$\n", i, ethanolTable) },
	"f.smi": func(i int) string { return fmt.Sprintf("CCO m%d\n", i) },
	"f.txt": func(i int) string {
		return fmt.Sprintf("t # m%d\nv 0 C\nv 1 C\nv 2 O\ne 0 1 single\ne 1 2 single\n", i)
	},
	"f.jsonl": func(i int) string { return fmt.Sprintf(`{"id":"m%d","smiles":"CCO"}`+"\n", i) },
}

func TestOrderAndLinesAcrossJobs(t *testing.T) {
	const records, spoilt = 12_000, 11_000
	for name, record := range many {
		var text strings.Builder
		for i := range records {
			if i == spoilt {
				text.WriteString(strings.NewReplacer("CCO", "C(C", "e 1 2", "e 1 9", "  2  3  1", "  2  9  1").Replace(record(i)))
			} else {
				text.WriteString(record(i))
			}
		}
		lines, size := describe(stream(t, name, text.String(), nil)), strings.Count(record(0), "\n")
		want := make([]string, records)
		for i := range want {
			want[i] = fmt.Sprintf("m%d %s", i, ethanol)
		}
		want[spoilt] = fmt.Sprintf("bad %d:%d: ...", spoilt, spoilt*size+map[string]int{"f.sdf": 9, "f.txt": 6, "f.smi": 1, "f.jsonl": 1}[name])
		expect(t, lines, want...)
	}
}

func TestTruncatedGzipGivesOnlyWholeRecords(t *testing.T) {
	for name, record := range many {
		var text strings.Builder
		for i := range 3000 {
			text.WriteString(record(i))
		}
		whole := gzipped(text.String())
		for _, size := range []int{5, 15, 200, len(whole) / 2, len(whole) - 3} {
			lines := describe(stream(t, name+".gz", whole[:size], nil))
			last := len(lines) - 1
			if !strings.HasPrefix(lines[last], "fatal") || !strings.Contains(lines[last], "gzip data is truncated") {
				t.Errorf("%s cut at %d ends in %q", name, size, lines[last])
			}
			for i, line := range lines[:last] {
				if line != fmt.Sprintf("m%d %s", i, ethanol) {
					t.Fatalf("%s cut at %d gave %q", name, size, line)
				}
			}
		}
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	if len(e.text) < 4096 {
		e.text = strings.Repeat(e.text, 4096)
	}
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ name, start, repeated, want string }{
		{"f.sdf", "x\n", "y", "the record is above the limit of 128 MiB"},
		{"f.smi", "C\n", "C", "line 2 is above the limit of 8 MiB"},
		{"f.gexf", `<gexf a="`, "y", "a tag or text is above the limit"},
		{"f.gexf", `<gexf>`, "y<!---->", "a tag or text is above the limit"},
		{"f.graphml", "<graphml>", "<graph><node id='a'>", "nested above the limit"},
	} {
		if testing.Short() && c.name == "f.sdf" {
			continue
		}
		in := io.MultiReader(strings.NewReader(c.start), &endless{text: c.repeated})
		if lines := describe(graphio.ReadStream(t.Context(), in, c.name, nil)); !strings.Contains(lines[len(lines)-1], c.want) {
			t.Errorf("%s, repeating %q, gave %.200q", c.name, c.repeated, lines)
		}
	}
	expect(t, describe(stream(t, "f.smi", strings.Repeat("C(", 2000), nil)), "bad 0:1: ...")
	expect(t, describe(stream(t, "f.jsonl", `{"nodes":[0`+strings.Repeat(",0", 2_000_000)+`]}`, nil)), "bad 0:1: the graph is above the limit of 2000000 nodes")
	expect(t, describe(stream(t, "f.mol", "\n\n\n  0  0 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS 999999999 0\n", nil)),
		"bad 0:6: the graph is above the limit of 2000000 nodes")
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for e, err := range graphio.ReadStream(ctx, &endless{text: "CCO\n"}, "f.smi", nil) {
		if last = err; e.Index == 1000 {
			cancel()
		}
	}
	if last != context.Canceled {
		t.Errorf("the stream ended in %v", last)
	}
	in := io.MultiReader(strings.NewReader("<gexf>"), &endless{text: "<a/>"})
	expect(t, describe(graphio.ReadStream(ctx, in, "f.gexf", nil)), "fatal: context canceled")
}

func TestIDs(t *testing.T) {
	expect(t, describe(stream(t, "in/my.set.SMI.gz", "C\nN own\nO\n", nil)), "my.set [C]", "own [N]", "my.set#2 [O]")
	expect(t, describe(stream(t, "", "C\n", nil)), "stdin [C]")
	const table = "smiles,name,CAS\nC,methane,74-82-8\nN,ammonia,\n"
	expect(t, describe(stream(t, "f.csv", table, &graphio.Options{IDField: "cas"})), "74-82-8 [C] ...", "ammonia [N] ...")
	expect(t, describe(stream(t, "f.csv", table, &graphio.Options{IDField: "CID"})),
		`fatal: f.csv: the records have no field "CID" to take ids from; they have ["CAS" "name"]`)
}

func TestFolder(t *testing.T) {
	dir := folder(t,
		"g10.smi", "C", "g9.smi.gz", gzipped("N"), "g09b.smi", "O", "sub/x.txt", "t # 5\nv 0 a\n",
		"README.md", "words", ".hidden.smi", "S", ".git/a.smi", "S",
		"cut.sdf.gz", gzipped(clean["f.sdf"])[:30], "letter.txt", "Dear all",
	)
	expect(t, describe(graphio.Read(t.Context(), dir, nil)),
		"bad 0:0: line 1: the gzip data is truncated...", "g9 [N]", "g09b [O]", "g10 [C]", "bad 0:0: unknown format...", "5 [a]")
}
