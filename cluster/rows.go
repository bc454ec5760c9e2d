package cluster

import (
	"encoding/binary"
	"io"

	"example.com/simdb/internal/remote/wire"
)

// In the answer to a call, a row is two lengths, its JSON without the Bytes, and then those as they
// are. They are most of what nodes send each other, and base64 would cost more than the bus.
const rowHeader = 2 * 4

type rowWriter struct {
	answer io.Writer
	head   []byte
}

func (w *rowWriter) write(row wire.Row) (err error) {
	var raw []byte
	if len(row.Bytes) > 0 {
		raw, row.Bytes = row.Bytes, nil
	}
	if w.head, err = wire.AppendRow(append(w.head[:0], make([]byte, rowHeader)...), &row, &wire.Show{Packed: true}); err != nil {
		return err
	}
	binary.BigEndian.PutUint32(w.head, uint32(len(w.head)-rowHeader))
	binary.BigEndian.PutUint32(w.head[4:], uint32(len(raw)))
	if _, err = w.answer.Write(w.head); err == nil && raw != nil {
		_, err = w.answer.Write(raw)
	}
	return err
}

type rowReader struct {
	answer  io.Reader
	text    io.LimitedReader // the JSON of the current row
	decoder *wire.RowDecoder
}

func newRowReader(answer io.Reader) *rowReader {
	r := &rowReader{answer: answer, text: io.LimitedReader{R: answer}}
	r.decoder = wire.NewRowDecoder(&r.text)
	return r
}

func (r *rowReader) read() (row wire.Row, err error) {
	var header [rowHeader]byte
	if _, err = io.ReadFull(r.answer, header[:]); err != nil {
		return row, err
	}
	r.text.N = int64(binary.BigEndian.Uint32(header[:]))
	if row, err = r.decoder.Next(); err == nil && r.text.N > 0 { // the end of the line
		_, err = io.Copy(io.Discard, &r.text)
	}
	if n := binary.BigEndian.Uint32(header[4:]); err == nil && n > 0 {
		row.Bytes = make([]byte, n)
		_, err = io.ReadFull(r.answer, row.Bytes)
	}
	return row, err
}
