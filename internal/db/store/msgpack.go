package store

import (
	"bytes"
	"errors"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
)

// A packer writes msgpack values to memory, where writing cannot fail.
type packer struct {
	buffer  bytes.Buffer
	encoder *msgpack.Encoder
}

var packers = sync.Pool{New: func() any {
	p := new(packer)
	p.encoder = msgpack.NewEncoder(&p.buffer)
	return p
}}

// pack returns what write writes.
func pack(write func(*packer)) []byte {
	p := packers.Get().(*packer)
	defer packers.Put(p)
	p.buffer.Reset()
	write(p)
	return bytes.Clone(p.buffer.Bytes())
}

func (p *packer) array(n int)     { _ = p.encoder.EncodeArrayLen(n) }
func (p *packer) entries(n int)   { _ = p.encoder.EncodeMapLen(n) }
func (p *packer) uint(n uint64)   { _ = p.encoder.EncodeUint(n) }
func (p *packer) int(n int)       { _ = p.encoder.EncodeInt(int64(n)) }
func (p *packer) float(x float64) { _ = p.encoder.EncodeFloat64(x) }
func (p *packer) bool(b bool)     { _ = p.encoder.EncodeBool(b) }
func (p *packer) string(s string) { _ = p.encoder.EncodeString(s) }
func (p *packer) bytes(b []byte)  { _ = p.encoder.EncodeBytes(b) }

// An unpacker reads msgpack values, and keeps the first error. It checks every
// length against the input itself, because msgpack allocates whatever a corrupt
// length asks for.
type unpacker struct {
	data    []byte
	reader  bytes.Reader
	decoder *msgpack.Decoder
	err     error
}

var unpackers = sync.Pool{New: func() any {
	u := new(unpacker)
	u.decoder = msgpack.NewDecoder(&u.reader)
	return u
}}

var errLength = errors.New("wrong length")

// unpack lets read take apart an array of the given number of fields.
func unpack(what string, data []byte, fields int, read func(*unpacker)) error {
	return unpackArray(what, data, func(u *unpacker, n int) {
		if n == fields {
			read(u)
		} else {
			u.keep(errLength)
		}
	})
}

// unpackArray lets read take apart an array of any length.
func unpackArray(what string, data []byte, read func(u *unpacker, fields int)) error {
	u := unpackers.Get().(*unpacker)
	defer unpackers.Put(u)
	u.data, u.err = data, nil
	u.reader.Reset(data)
	if read(u, u.length(u.decoder.DecodeArrayLen())); u.err != nil {
		return corrupt("malformed %s: %w", what, u.err)
	}
	return nil
}

func (u *unpacker) keep(err error) {
	if u.err == nil {
		u.err = err
	}
}

func (u *unpacker) length(n int, err error) int {
	if u.keep(err); n < 0 || n > u.reader.Len() {
		u.keep(errLength)
	}
	if u.err != nil {
		return 0
	}
	return n
}

func (u *unpacker) entries() int   { return u.length(u.decoder.DecodeMapLen()) }
func (u *unpacker) uint() uint64   { n, err := u.decoder.DecodeUint64(); u.keep(err); return n }
func (u *unpacker) int() int       { n, err := u.decoder.DecodeInt(); u.keep(err); return n }
func (u *unpacker) float() float64 { x, err := u.decoder.DecodeFloat64(); u.keep(err); return x }
func (u *unpacker) bool() bool     { b, err := u.decoder.DecodeBool(); u.keep(err); return b }
func (u *unpacker) string() string { return string(u.bytes()) }

// bytes returns a part of the input, without a copy.
func (u *unpacker) bytes() []byte {
	n := u.length(u.decoder.DecodeBytesLen())
	rest := u.data[len(u.data)-u.reader.Len():]
	u.reader.Reset(rest[n:])
	return rest[:n]
}
