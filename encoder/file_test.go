package encoder_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/testing/graphtest"
)

func marshal(t testing.TB, m *encoder.Model) []byte {
	t.Helper()
	file, err := m.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// sealed returns content with a correct checksum after it.
func sealed(content []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(content), crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli)))
}

func TestFileRoundTrip(t *testing.T) {
	eachModel(t, func(t *testing.T, m *encoder.Model) {
		file := marshal(t, m)
		decoded, err := encoder.Decode(file)
		if err != nil {
			t.Fatal(err)
		}
		graphs := molecules(5)
		if !bytes.Equal(marshal(t, decoded), file) || !slices.Equal(score(decoded, graphs[0], graphs...), score(m, graphs[0], graphs...)) {
			t.Error("the decoded model differs")
		}
	})
}

// The files in testdata are models of format 1 with very narrow layers and
// random weights.
func golden(t testing.TB, name string) []byte {
	file, err := os.ReadFile("testdata/" + name + ".model")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestStoredModelsKeepTheirMeaning(t *testing.T) {
	data := encoder.Dataset{
		Graphs: []*graph.Graph{
			graphtest.Parse("C C N C C O Xe", "0-1:single 1-2:double 2-3:single 3-4:single 4-0:single 4-5:double 2-6"),
			graphtest.Parse("C C C O N", "0-1:single 1-2:single 2-0:single 2-3:single 0-4:double"),
		},
		Examples: []encoder.Example{{A: 0, B: 1}},
	}
	for name, want := range map[string]struct {
		teacher, student float64
		embedding        string // of the second graph
	}{
		"default": {0.456224, 0.462294, "\xe9\xa7\xe1\x7f\xb7\x15\xbc\xda\x65\xe5\x8d\x3c\x05\x00\x00\x00"},
		"paper":   {0.505164, 0.512871, "\x20\x01\x00\x01\x18\x10\x00\x16\x00\x81\xfa\x00\x85\xe1\xf1\x3c\x05\x00\x00\x00"},
	} {
		m, err := encoder.Decode(golden(t, name))
		if err != nil {
			t.Fatal(err)
		}
		teacher, err := m.TeacherScores(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
		stored, student := candidates(m, data.Graphs[0], data.Graphs[1:]), make([]float64, 1)
		fresh := stored[0].Embedding
		stored[0].Embedding = []byte(want.embedding)
		m.NewScorer(data.Graphs[0]).Score(stored, student)
		got := []float64{teacher[0] - want.teacher, student[0] - want.student, score(m, data.Graphs[0], data.Graphs[1])[0] - want.student}
		if math.Max(slices.Max(got), -slices.Min(got)) > 1e-4 {
			t.Errorf("%s: scores are off by %v, and the embedding is %q", name, got, fresh)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	file := golden(t, "default")
	content := file[:len(file)-4]
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{flipped, file[:i], sealed(content[:min(i, len(content)-1)])} {
			if _, err := encoder.Decode(damaged); !errors.Is(err, encoder.ErrCorrupt) {
				t.Fatalf("damage at byte %d: got %v", i, err)
			}
		}
	}
	notANumber := binary.LittleEndian.AppendUint32(slices.Clone(content[:len(content)-4]), math.Float32bits(float32(math.NaN())))
	if _, err := encoder.Decode(sealed(notANumber)); !errors.Is(err, encoder.ErrCorrupt) {
		t.Errorf("a weight that is not a number: got %v", err)
	}
	if _, err := encoder.Decode(sealed([]byte("simdb model\n\x63\x00\x00\x00anything"))); !errors.Is(err, encoder.ErrNewerFormat) {
		t.Errorf("format 99: got %v", err)
	}
}

func TestFalseLengthsAllocateLittle(t *testing.T) {
	const start = "simdb model\n\x01\x00\x00\x00\x00"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, rest := range []string{"\xdb\x7f\xff\xff\xff", "\xa0\xdd\x7f\xff\xff\xff", "\xa0\x90\x90\xdd\x7f\xff\xff\xff", "\xa0\x90\x90\x90\xc6\x7f\xff\xff\xff"} {
		if _, err := encoder.Decode(sealed([]byte(start + rest))); !errors.Is(err, encoder.ErrCorrupt) {
			t.Errorf("%q: got %v", rest, err)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("decoding took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

// FuzzDecode seals its input, so that it reaches what lies behind the checksum.
func FuzzDecode(f *testing.F) {
	for name := range architectures {
		file := golden(f, name)
		f.Add(file[:len(file)-4])
	}
	data := labelled(1, 3)
	f.Fuzz(func(t *testing.T, content []byte) {
		m, err := encoder.Decode(sealed(content))
		if err != nil {
			if !errors.Is(err, encoder.ErrCorrupt) && !errors.Is(err, encoder.ErrNewerFormat) {
				t.Fatal(err)
			}
			return
		}
		scores, err := m.TeacherScores(t.Context(), data)
		for _, s := range append(scores, score(m, data.Graphs[0], data.Graphs...)...) {
			if err != nil || !(s > 0 && s <= 1) {
				t.Fatalf("a score is %v (%v)", s, err)
			}
		}
	})
}
