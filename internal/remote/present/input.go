package present

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/unpack"
	"example.com/simdb/internal/remote/wire"
)

// Decode reads a request, and the records that it gives as text under the options of s. Its files
// may unpack to so many bytes in all. Their bad records are returned, unless the request would store them.
func Decode(ctx context.Context, s simdb.Searcher, text []byte, mostBytes int64) (*wire.Request, []*simdb.Failure, error) {
	in := inputs{ctx: ctx, searcher: s, room: mostBytes}
	r, err := wire.DecodeRequest(text, in.read)
	if err == nil && in.rejected != nil && (r.Put != nil || r.Export != "") {
		err = in.rejected[0]
	}
	return r, in.rejected, err
}

type inputs struct {
	ctx      context.Context
	searcher simdb.Searcher
	options  *graphio.Options // nil until they are needed
	room     int64
	rejected []*simdb.Failure
}

func readOptions(ctx context.Context, s simdb.Searcher) (*graphio.Options, error) {
	row, err := first(ctx, s, simdb.Request{ReadOptions: true}, func(row simdb.Row) bool { return row.ReadOptions != nil })
	return row.ReadOptions, err
}

func (in *inputs) read(given *wire.Input, beside graph.Record) (records []graph.Record, err error) {
	ways := 0
	for _, set := range []bool{beside.Graph != nil, given.SMILES != "", given.Layout != nil, given.Text != "", given.Bytes != nil} {
		if set {
			ways++
		}
	}
	if ways != 1 {
		return nil, errors.New("a record needs exactly one of graph, smiles, layout, text and bytes")
	}
	if in.options == nil {
		if in.options, err = readOptions(in.ctx, in.searcher); err != nil {
			return nil, err
		}
	}
	switch o := given.Options(*in.options); {
	case given.SMILES != "":
		r, failure := graphio.ParseSMILES(given.SMILES, o)
		r.ID = cmp.Or(r.ID, strings.TrimSpace(given.SMILES))
		records, err = []graph.Record{r}, failure
	case given.Layout != nil:
		records, err = in.drawing(given.Layout, o)
	case beside.Graph != nil:
		records = []graph.Record{beside}
	default:
		records, err = in.file(append(given.Bytes, given.Text...), cmp.Or(given.Name, "query"), o)
	}
	if err != nil {
		return nil, err
	}
	for i := range records {
		r := &records[i]
		if len(records) == 1 {
			r.ID = cmp.Or(beside.ID, r.ID)
		}
		if r.Props == nil {
			r.Props = maps.Clone(beside.Props)
		} else {
			maps.Copy(r.Props, beside.Props)
		}
	}
	return records, nil
}

func (in *inputs) drawing(l *wire.Layout, o *graphio.Options) ([]graph.Record, error) {
	const name = "drawing"
	if !l.Molecule {
		g, err := graphOf(l, o)
		return []graph.Record{{ID: name, Graph: g}}, err
	}
	text, err := molfile(l)
	if err != nil {
		return nil, err
	}
	o.Format = "sdf"
	return in.file([]byte(text), name, o)
}

func (in *inputs) file(data []byte, name string, o *graphio.Options) (records []graph.Record, _ error) {
	size, err := CheckUnpacked(in.ctx, bytes.NewReader(data), in.room, wire.MaxBody)
	if in.room -= size; err != nil {
		return nil, err
	}
	var firstBad error
	for e, err := range graphio.ReadStream(in.ctx, bytes.NewReader(data), name, o) {
		if _, oneRecord := errors.AsType[*graphio.RecordError](err); oneRecord {
			if firstBad, in.rejected = cmp.Or(firstBad, err), append(in.rejected, simdb.FailureOf(err)); len(in.rejected) > mostRejected {
				return nil, wire.Limitf("more than %d records are bad, the first because of this: %v", mostRejected, in.rejected[0])
			}
		} else if err != nil {
			return nil, err
		} else if e.Graph != nil {
			if records = append(records, e.Record); len(records) > wire.MostItems {
				return nil, wire.ErrManyItems
			}
		}
	}
	if records == nil {
		return nil, cmp.Or(firstBad, errors.New(name+" holds no graph"))
	}
	return records, nil
}

const mostRejected = 10_000

// CheckUnpacked returns the size of a file once it is unpacked, or an [wire.ErrLimit] as soon as that is above most.
// The error names the limit.
func CheckUnpacked(ctx context.Context, file io.Reader, most int64, limit string) (int64, error) {
	size := unpack.Size(ctx, file, most)
	if size > most {
		return size, wire.Limitf("the file unpacks to more than %d bytes; send it in parts, or raise %s", most, limit)
	}
	return size, ctx.Err()
}

// File returns a Searcher of the records of a file, which are read under the options of s. It
// answers only what it takes to be a [simdb.Request.Other].
func File(s simdb.Searcher, data io.Reader, name string) simdb.Searcher { return file{s, data, name} }

type file struct {
	of   simdb.Searcher
	data io.Reader
	name string
}

func (f file) Do(ctx context.Context, r simdb.Request) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) {
		options, err := readOptions(ctx, f.of)
		if err == nil && !r.ReadOptions && r.Scan == nil {
			err = errors.ErrUnsupported
		}
		if err != nil || r.ReadOptions {
			yield(simdb.Row{ReadOptions: options}, err)
			return
		}
		for e, err := range graphio.ReadStream(ctx, f.data, f.name, options) {
			if e.Pair == nil && !yield(simdb.Row{Record: &e.Record}, err) || err != nil {
				return
			}
		}
	}
}
