package wire

import (
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// A Msgpack reads MessagePack values, each of the type that its caller expects.
// It stands in for the msgpack package's own decoder, which allocates whatever
// a damaged length asks for. Nil is an empty array, map or string.
type Msgpack struct{ r Reader }

// NewMsgpack returns a reader of the values in data.
func NewMsgpack(data []byte) Msgpack { return Msgpack{NewReader(data)} }

// Len returns the number of bytes not yet read.
func (m *Msgpack) Len() int { return m.r.Len() }

// Failed reports whether a value was missing, out of range or of another type.
func (m *Msgpack) Failed() bool { return m.r.Failed() }

// Require fails unless ok.
func (m *Msgpack) Require(ok bool) { m.r.Require(ok) }

// Uint reads an integer that is not negative.
func (m *Msgpack) Uint() uint64 {
	x, negative := m.integer()
	if m.Require(!negative); negative {
		return 0
	}
	return x
}

// Int reads an integer that fits an int.
func (m *Msgpack) Int() int {
	x, negative := m.integer()
	if m.Require(int64(int(x)) == int64(x) && negative == (int(x) < 0)); m.Failed() {
		return 0
	}
	return int(x)
}

// Float reads a number of 64 bits.
func (m *Msgpack) Float() float64 {
	m.Require(m.code() == msgpcode.Double)
	return math.Float64frombits(m.bigEndian(8))
}

// Bool reads true or false.
func (m *Msgpack) Bool() bool {
	c := m.code()
	m.Require(c == msgpcode.True || c == msgpcode.False)
	return c == msgpcode.True
}

// Bytes reads a string of text or of bytes, without a copy.
func (m *Msgpack) Bytes() []byte {
	switch c := m.code(); {
	case msgpcode.IsFixedString(c):
		return m.r.Bytes(int(c & msgpcode.FixedStrMask))
	case msgpcode.Str8 <= c && c <= msgpcode.Str32:
		return m.r.Bytes(m.length(m.bigEndian(1 << (c - msgpcode.Str8))))
	case msgpcode.Bin8 <= c && c <= msgpcode.Bin32:
		return m.r.Bytes(m.length(m.bigEndian(1 << (c - msgpcode.Bin8))))
	default:
		m.Require(c == msgpcode.Nil)
		return nil
	}
}

// Text reads a string, and copies it.
func (m *Msgpack) Text() string { return string(m.Bytes()) }

// Array reads the length of an array, whose elements follow.
func (m *Msgpack) Array() int { return m.container(msgpcode.FixedArrayLow, msgpcode.Array16) }

// Map reads the length of a map, whose keys and values follow by turns.
func (m *Msgpack) Map() int { return m.container(msgpcode.FixedMapLow, msgpcode.Map16) }

func (m *Msgpack) container(fixed, wide byte) int {
	switch c := m.code(); {
	case c&0xf0 == fixed:
		return m.length(uint64(c & 0x0f))
	case c == wide || c == wide+1:
		return m.length(m.bigEndian(2 << (c - wide)))
	default:
		m.Require(c == msgpcode.Nil)
		return 0
	}
}

// integer returns an integer of any width in two's complement.
func (m *Msgpack) integer() (x uint64, negative bool) {
	switch c := m.code(); {
	case msgpcode.IsFixedNum(c):
		return uint64(int8(c)), int8(c) < 0
	case msgpcode.Uint8 <= c && c <= msgpcode.Uint64:
		return m.bigEndian(1 << (c - msgpcode.Uint8)), false
	case msgpcode.Int8 <= c && c <= msgpcode.Int64:
		size := 1 << (c - msgpcode.Int8)
		signed := int64(m.bigEndian(size)) << (64 - 8*size) >> (64 - 8*size)
		return uint64(signed), signed < 0
	default:
		m.Require(false)
		return 0, false
	}
}

// length checks that n things of a byte or more can follow.
func (m *Msgpack) length(n uint64) int {
	if m.Require(n <= uint64(m.Len())); m.Failed() {
		return 0
	}
	return int(n)
}

func (m *Msgpack) code() byte { return byte(m.bigEndian(1)) }

func (m *Msgpack) bigEndian(size int) (x uint64) {
	for _, b := range m.r.Bytes(size) {
		x = x<<8 | uint64(b)
	}
	return x
}
