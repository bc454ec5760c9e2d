package unpack

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"testing"
)

func TestSize(t *testing.T) {
	gzipped := func(content []byte) []byte {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		w.Write(content)
		w.Close()
		return b.Bytes()
	}
	zipped := func(members ...[]byte) []byte {
		var b bytes.Buffer
		z := zip.NewWriter(&b)
		for i, content := range members {
			w, _ := z.Create(string(rune('a' + i)))
			w.Write(content)
		}
		z.Close()
		return b.Bytes()
	}
	text := bytes.Repeat([]byte("CCO\n"), 2500)
	for name, c := range map[string]struct {
		file []byte
		want int64
	}{
		"plain":  {text, 10_000},
		"gzip":   {gzipped(text), 10_000},
		"zip":    {zipped(text, gzipped(text)), 20_000},
		"nested": {zipped(text, zipped(text, text)), 30_000},
	} {
		if got := Size(t.Context(), bytes.NewReader(c.file), c.want); got != c.want {
			t.Errorf("%s: got %d bytes, want %d", name, got, c.want)
		}
		if got := Size(t.Context(), bytes.NewReader(c.file), 5000); got != 5001 {
			t.Errorf("%s: stopped at %d bytes under a limit of 5000", name, got)
		}
	}
}
