package graphio_test

import (
	"archive/zip"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/graph/graphio"
	"github.com/klauspost/compress/zstd"
)

// These are "C a\n" and "N\n". Go has no writer of bzip2.
const (
	bzippedC = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x2e\xfc\xdd\x3f\x00\x00\x01\x55\x00\x00\x10\x40\x00\x08\x00\x20\x00\x20\x00\x21\x9a\x68\x33\x4d\x17\x3c\x5d\xc9\x14\xe1\x42\x40\xbb\xf3\x74\xfc"
	bzippedN = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xfe\x1a\xdd\xec\x00\x00\x00\xc4\x00\x00\x10\x00\x01\x20\x00\x21\x00\x82\xb1\x77\x24\x53\x85\x09\x0f\xe1\xad\xde\xc0"
)

func zstandard(text string) string { return string(zstd.EncodeTo(nil, []byte(text))) }

// zipped packs files, given as names and contents.
func zipped(files ...string) string {
	var b strings.Builder
	z := zip.NewWriter(&b)
	for file := range slices.Chunk(files, 2) {
		w, _ := z.Create(file[0])
		io.WriteString(w, file[1])
	}
	z.Close()
	return b.String()
}

func TestCompression(t *testing.T) {
	const skippable = "\x50\x2a\x4d\x18\x01\x00\x00\x00x"
	for name, data := range map[string]string{
		"f.smi.bz2": bzippedC + bzippedN,
		"f.smi.zst": zstandard("C a\n") + zstandard("N\n"),
		"f.ZST":     skippable + zstandard("C a\nN\n"),
	} {
		expect(t, describe(stream(t, name, data, nil)), "a [C]", "f#1 [N]")
		if lines := describe(stream(t, name, data[:len(data)-3], nil)); !strings.Contains(lines[len(lines)-1], "data is truncated") {
			t.Errorf("%s, cut short, gave %q", name, lines)
		}
	}
	expect(t, describe(stream(t, "f.smi", "\xfd7zXZ\x00\x00", nil)), "fatal: f.smi: unknown format: this is an xz file...")
	expect(t, describe(stream(t, "f.smi", "\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00C", nil)), "fatal: f.smi: line 1: the Zstandard window is above the limit...")
}

func TestZipIsReadLikeAFolder(t *testing.T) {
	files := []string{
		"g10.smi", "C", "g9.smi.gz", gzipped("N"), "sub/x.txt", "t # 5\nv 0 a\n", "letter.txt", "Dear all",
		"README.md", "words", "__MACOSX/._g10.smi", "S", ".hidden.smi", "S", "more.zip", zipped("caf\xe9.smi", "O"),
		"tu/S_A.txt", "1,2\n", "tu/S_graph_indicator.txt.zst", zstandard("1\n1\n"),
	}
	want := []string{"g9 [N]", "g10 [C]", "bad 0:0: unknown format...", "café [O]", "5 [a]", "1 [ ] 0-1"}
	dir := folder(t, "f.zip", zipped(files...))
	expect(t, describe(graphio.Read(t.Context(), folder(t, files...), nil)), want...)
	expect(t, describe(graphio.Read(t.Context(), dir, nil)), want...)
	expect(t, describe(graphio.Read(t.Context(), filepath.Join(dir, "f.zip"), nil)), want...)
	expect(t, describe(stream(t, "", zipped(files...), nil)), want...)
	if e := collect(t, stream(t, "f.zip", zipped("a/b.smi", "C"), nil))[0]; e.File != filepath.Join("f.zip", "a", "b.smi") {
		t.Errorf("the file is %q", e.File)
	}
}

func TestBadZips(t *testing.T) {
	one := zipped("a.smi", "C")
	index := strings.Index(one, "PK\x01\x02")
	change := func(at int, to string) string { return one[:index+at] + to + one[index+at+1:] }
	testSamples(t, "f.csv", []sample{
		{"workbook", zipped("[Content_Types].xml", "", "xl/a.smi", "C"), "fatal: f.csv: unknown format: this is a workbook..."},
		{"truncated", one[:len(one)-9], "fatal: f.csv: the zip is truncated..."},
		{"encrypted", change(8, "\x09"), "fatal: f.csv: the zip is encrypted..."},
		{"other method", change(10, "\x09"), "bad 0:0: the zip compresses this file by another method..."},
		{"checksum", change(16, "\x00"), "bad 0:0: line 1: the zip data is damaged..."},
		{"nested", zipped("a.zip", zipped("b.zip", one)), "bad 0:0: zips are nested above the limit..."},
		{"long line", zipped("a.smi", strings.Repeat("C", 9<<20)), "bad 0:0: line 1 is above the limit of 8 MiB"},
	})
}
