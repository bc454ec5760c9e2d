package wire

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
)

func TestReader(t *testing.T) {
	data := append(binary.AppendUvarint([]byte{5, 0x80, 1}, math.MaxUint64), 2, 'o', 'k')
	read := func(r *Reader) bool {
		return r.Below(6) == 5 && r.UpTo(128) == 128 && r.Uvarint() == math.MaxUint64 && r.Text() == "ok"
	}
	if r := NewReader(data); !read(&r) || !r.Done() {
		t.Errorf("misread, with %d bytes left", r.Len())
	}
	for n := range data {
		if r := NewReader(data[:n]); read(&r) || !r.Failed() {
			t.Errorf("%d bytes of %d were enough", n, len(data))
		}
	}
}

func TestAFailureSticks(t *testing.T) {
	for name, fail := range map[string]func(*Reader){
		"at the limit":    func(r *Reader) { r.Below(3) },
		"negative limit":  func(r *Reader) { r.Below(-1) },
		"above the limit": func(r *Reader) { r.UpTo(2) },
		"too many":        func(r *Reader) { r.Count() },
		"too long":        func(r *Reader) { r.Bytes(4) },
		"negative length": func(r *Reader) { r.Bytes(-1) },
	} {
		r := NewReader([]byte{3, 1, 1})
		if fail(&r); !r.Failed() || r.Done() || r.Uvarint() != 0 || r.Len() != 0 {
			t.Errorf("%s: the reader goes on", name)
		}
	}
}

// The msgpack package writes every width of every type.
func TestMsgpackReadsWhatThePackageWrites(t *testing.T) {
	check := func(value any, read func(*Msgpack) bool) {
		t.Helper()
		var b bytes.Buffer
		e := msgpack.NewEncoder(&b)
		e.UseCompactInts(true)
		if err := e.Encode(value); err != nil {
			t.Fatal(err)
		}
		if m := NewMsgpack(b.Bytes()); !read(&m) || m.Failed() || m.Len() > 0 {
			t.Errorf("misread a %T of %d bytes", value, b.Len())
		}
		m := NewMsgpack(b.Bytes()[:b.Len()-1])
		if read(&m); !m.Failed() {
			t.Errorf("read a %T of %d bytes without its last", value, b.Len())
		}
	}
	for shift := range 64 {
		for _, x := range []int{math.MaxInt >> shift, math.MinInt >> shift} {
			check(x, func(m *Msgpack) bool { return m.Int() == x })
		}
		x := uint64(math.MaxUint64) >> shift
		check(x, func(m *Msgpack) bool { return m.Uint() == x })
	}
	for _, n := range []int{0, 15, 16, 31, 32, 255, 256, 65535, 65536} {
		text, entries := strings.Repeat("x", n), make(map[int]bool)
		for i := range n {
			entries[i] = true
		}
		check(text, func(m *Msgpack) bool { return m.Text() == text })
		check([]byte(text), func(m *Msgpack) bool { return m.Text() == text })
		check(make([]int, n), func(m *Msgpack) bool { return m.Array() == n && bytes.Equal(m.r.Bytes(n), make([]byte, n)) })
		check(entries, func(m *Msgpack) bool {
			ok := m.Map() == n
			for range n {
				ok = entries[m.Int()] && m.Bool() && ok
			}
			return ok
		})
	}
	check(-0.25, func(m *Msgpack) bool { return m.Float() == -0.25 })
	check(false, func(m *Msgpack) bool { return !m.Bool() })
	check([]string(nil), func(m *Msgpack) bool { return m.Array() == 0 })
}

func TestMsgpackRefuses(t *testing.T) {
	for data, read := range map[string]func(*Msgpack){
		"\xff":                                 func(m *Msgpack) { m.Uint() },
		"\xcf\xff\xff\xff\xff\xff\xff\xff\xff": func(m *Msgpack) { m.Int() },
		"\xdd\xff\xff\xff\xff":                 func(m *Msgpack) { m.Array() },
		"\x90":                                 func(m *Msgpack) { m.Map() },
		"\x01":                                 func(m *Msgpack) { m.Bytes() },
		"\x02":                                 func(m *Msgpack) { m.Bool() },
		"\xa0":                                 func(m *Msgpack) { m.Int() },
	} {
		m := NewMsgpack([]byte(data))
		if read(&m); !m.Failed() {
			t.Errorf("read %q", data)
		}
	}
}
