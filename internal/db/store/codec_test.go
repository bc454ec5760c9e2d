package store

import (
	"bytes"
	"errors"
	"maps"
	"runtime"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

var sampleRecord = graph.Record{Graph: graphtest.Parse("C", ""), Props: map[string]string{"b": "", "a": "1"}, Source: []byte{9}}

func TestStoredBytes(t *testing.T) {
	for name, c := range map[string]struct{ got, want []byte }{
		"record": {NewContent(sampleRecord).encode("id"), []byte("\x93\xa2id\xc4\x07\x01\x01C\x01\x00\x00\x00\x82\xa1a\xa11\xa1b\xa0")},
		"id":     {(&Ref{300, 2, 1, 5}).encode(), []byte("\x94\xcd\x01\x2c\x02\x01\x05")},
		"pair":   {(&Pair{Lower: 0, Upper: 2, Computed: true}).encode(), []byte("\x94\x00\xcb\x00\x00\x00\x00\x00\x00\x00\x00\xcb\x40\x00\x00\x00\x00\x00\x00\x00\xc3")},
		"header": {(&Meta{1, 2, 3, 4, 5, 6, true, Settings{WLFormat: 8, NodeLabel: "n", Parent: true}, false}).encode(), []byte("\x98\x01\x02\x03\x04\x05\x06\xc3\x83\xa9wl format\x08\xaanode label\xa1n\xa6parent\xc3")},
		"mark":   {mark{1, 2, 3, 4}.encode()[:32], []byte("\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00\x00\x00\x00\x00\x04")},
		"key":    {key(pairFamily, 1, 258), []byte("p\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x01\x02")},
	} {
		if !bytes.Equal(c.got, c.want) {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}

// Any bytes decode to an error or to a value that survives another round, and
// never ask for much more memory than they take.
func FuzzDecoders(f *testing.F) {
	f.Add(NewContent(sampleRecord).encode("id"))
	f.Add(new(Meta).encode())
	f.Add(new(Pair).encode())
	f.Add([]byte("\x93\xdb\xff\xff\xff\xff"))
	f.Add([]byte("\x93\xa0\xc4\x03\x00\x00\x00\xdf\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, recordErr := decodeRecord(data, AllFields)
		errs := []error{recordErr, new(Meta).decode(data), new(Ref).decode(data), new(Pair).decode(data)}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20+100*uint64(len(data)) {
			t.Fatalf("%d bytes asked for %d", len(data), used)
		}
		for _, err := range errs {
			if err != nil && !errors.Is(err, ErrCorrupt) && !errors.Is(err, ErrNewerFormat) {
				t.Fatalf("untyped error: %v", err)
			}
		}
		if recordErr != nil {
			return
		}
		again, err := decodeRecord(NewContent(r).encode(r.ID), AllFields)
		if err != nil || again.ID != r.ID || !again.Graph.Equal(r.Graph) || !maps.Equal(again.Props, r.Props) {
			t.Fatalf("%v came back as %v, %v", r, again, err)
		}
	})
}
