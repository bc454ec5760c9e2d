package replica

import (
	"fmt"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/wire"
)

// A Packed record is one as a log has it. Only its id is needed to send it there.
type Packed struct {
	_msgpack struct{} `msgpack:",as_array"` //lint:ignore U1000 the encoder reads its tag
	ID       string
	// Content is its graph, its source, and the name and value of each property, each after its length.
	Content []byte
}

// Pack takes a record that has a graph.
func Pack(r graph.Record) Packed {
	g, _ := r.Graph.MarshalBinary() // never fails
	content := wire.AppendText(wire.AppendText(make([]byte, 0, len(g)+len(r.Source)+8), g), r.Source)
	for name, value := range r.Props {
		content = wire.AppendText(wire.AppendText(content, name), value)
	}
	return Packed{ID: r.ID, Content: content}
}

// PackAll packs each of some records.
func PackAll(records []graph.Record) (list []Packed) {
	for _, r := range records {
		list = append(list, Pack(r))
	}
	return list
}

// Unpack undoes Pack. The record's source is part of p.
func (p Packed) Unpack() (r graph.Record, err error) {
	in := wire.NewReader(p.Content)
	r.ID = p.ID
	r.Graph, err = graph.Decode(in.Bytes(in.Count()))
	if source := in.Bytes(in.Count()); len(source) > 0 {
		r.Source = source
	}
	for in.Len() > 0 && !in.Failed() {
		if r.Props == nil {
			r.Props = make(map[string]string)
		}
		name := in.Text()
		r.Props[name] = in.Text()
	}
	if err != nil || in.Failed() {
		return r, fmt.Errorf("%w: a node has written a record that this one cannot read", simdb.ErrNewerFormat)
	}
	return r, nil
}

// request returns the plain writes of an entry.
func (e *Entry) request() (r simdb.Request, err error) {
	r = simdb.Request{Put: make([]graph.Record, len(e.Records)), Update: e.Update, Delete: e.Delete, PutPairs: e.Pairs, ClearPairs: e.ClearPairs}
	for i := 0; i < len(e.Records) && err == nil; i++ {
		r.Put[i], err = e.Records[i].Unpack()
	}
	return r, err
}
