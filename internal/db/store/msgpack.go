package store

import (
	"bytes"
	"errors"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"example.com/simdb/internal/base/wire"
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

// An unpacker reads what a packer wrote, and keeps the first error.
type unpacker struct {
	values wire.Msgpack
	err    error
}

var unpackers = sync.Pool{New: func() any { return new(unpacker) }}

var (
	errLength = errors.New("wrong length")
	errValue  = errors.New("a value is cut short or of the wrong type")
)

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
	*u = unpacker{values: wire.NewMsgpack(data)}
	if read(u, u.values.Array()); u.values.Failed() {
		u.keep(errValue)
	}
	if u.err != nil {
		return corrupt("malformed %s: %w", what, u.err)
	}
	return nil
}

func (u *unpacker) keep(err error) {
	if u.err == nil {
		u.err = err
	}
}

func (u *unpacker) entries() int   { return u.values.Map() }
func (u *unpacker) uint() uint64   { return u.values.Uint() }
func (u *unpacker) int() int       { return u.values.Int() }
func (u *unpacker) float() float64 { return u.values.Float() }
func (u *unpacker) bool() bool     { return u.values.Bool() }
func (u *unpacker) string() string { return u.values.Text() }
func (u *unpacker) bytes() []byte  { return u.values.Bytes() }
