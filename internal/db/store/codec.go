package store

import (
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/simdb/graph"
)

// Content is a record without its id, ready to be stored. Making it is most of
// the work of a put, and needs no store.
type Content struct {
	body, source []byte
	nodes, edges int
	digest       uint64
}

// NewContent encodes all of r but its id.
func NewContent(r graph.Record) Content {
	encoded, _ := r.Graph.MarshalBinary() // never fails
	c := Content{source: r.Source, nodes: r.Graph.NumNodes(), edges: r.Graph.NumEdges()}
	whole := pack(func(p *packer) {
		p.bytes(encoded)
		p.entries(len(r.Props))
		names := slices.AppendSeq(make([]string, 0, 8), maps.Keys(r.Props))
		slices.Sort(names)
		for _, name := range names {
			p.string(name)
			p.string(r.Props[name])
		}
		p.buffer.Write(r.Source)
	})
	c.body, c.digest = whole[:len(whole)-len(r.Source)], xxh3.Hash(whole)
	return c
}

// Digest returns a hash of the graph, the properties and the source.
func (c Content) Digest() uint64 { return c.digest }

func (c Content) encode(id string) []byte {
	return pack(func(p *packer) {
		p.array(3)
		p.string(id)
		p.buffer.Write(c.body)
	})
}

// Fields choose the parts of a record to read, beside its id.
type Fields uint8

// The parts of a record.
const (
	GraphField Fields = 1 << iota
	PropsField
	SourceField

	AllFields = GraphField | PropsField | SourceField
)

func decodeRecord(data []byte, fields Fields) (r graph.Record, err error) {
	err = unpack("record", data, 3, func(u *unpacker) {
		r.ID = u.string()
		if encoded := u.bytes(); fields&GraphField != 0 {
			g, err := graph.Decode(encoded)
			r.Graph = g
			u.keep(err)
		}
		if fields&PropsField == 0 {
			return
		}
		for range u.entries() {
			if r.Props == nil {
				r.Props = make(map[string]string)
			}
			name := u.string()
			r.Props[name] = u.string()
		}
	})
	return r, err
}

// A Ref is what a store keeps under an id.
type Ref struct {
	Serial       uint64 // 0 if the id is free
	Nodes, Edges int
	Digest       uint64
}

func (r *Ref) encode() []byte {
	return pack(func(p *packer) {
		p.array(4)
		p.uint(r.Serial)
		p.int(r.Nodes)
		p.int(r.Edges)
		p.uint(r.Digest)
	})
}

func (r *Ref) decode(data []byte) error {
	return unpack("id entry", data, 4, func(u *unpacker) { *r = Ref{u.uint(), u.int(), u.int(), u.uint()} })
}

// A Pair is a [graph.Pair] whose graphs are named by serial number.
type Pair struct {
	A, B         uint64
	Kind         graph.PairKind
	Lower, Upper float64
	Computed     bool
}

func (pair *Pair) encode() []byte {
	return pack(func(p *packer) {
		p.array(4)
		p.int(int(pair.Kind))
		p.float(pair.Lower)
		p.float(pair.Upper)
		p.bool(pair.Computed)
	})
}

// decode sets all of pair but its graphs.
func (pair *Pair) decode(data []byte) error {
	return unpack("pair", data, 4, func(u *unpacker) {
		pair.Kind, pair.Lower, pair.Upper, pair.Computed = graph.PairKind(u.int()), u.float(), u.float(), u.bool()
	})
}
