package format

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"example.com/simdb/internal/graph/parsing"
)

// blockSize is the input of one job: enough to hide the cost of handing it
// over, and little enough to stay in a core's cache.
const blockSize = 256 << 10

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// Blocks cuts a line-based stream into jobs of whole records. The function cut
// returns the length of the records that are known to be complete at the start
// of its argument. The function parse must keep no reference to its text.
func Blocks(in io.Reader, o Options, cut func([]byte) int, parse Parser) iter.Seq[Job] {
	return func(yield func(Job) bool) {
		var carried []byte
		for line := 0; ; {
			pooled := blocks.Get().(*[blockSize]byte)
			data, end, err := readRecords(in, append(pooled[:0], carried...), cut)
			carried = append(carried[:0], data[end:]...)
			job := o.JobOf(&parsing.Piece{Text: data[:end], Lines: line}, parse)
			line += bytes.Count(data[:end], []byte{'\n'})
			more := yield(func() []Result {
				defer blocks.Put(pooled)
				return job()
			})
			if !more || err == io.EOF {
				return
			}
			if err != nil {
				yield(Fail(fmt.Errorf("line %d: %w", line+1, err)))
				return
			}
		}
	}
}

// readRecords extends data until data[:end] holds a record or reading fails.
func readRecords(in io.Reader, data []byte, cut func([]byte) int) (_ []byte, end int, err error) {
	for end == 0 && err == nil {
		if len(data) >= MaxRecord {
			return nil, 0, fmt.Errorf("the record is above the limit of %d MiB", MaxRecord>>20)
		}
		if len(data) == cap(data) {
			data = slices.Grow(data, len(data))
		}
		for room := min(cap(data), MaxRecord); len(data) < room && err == nil; {
			var n int
			n, err = in.Read(data[len(data):room])
			data = data[:len(data)+n]
		}
		if err == io.EOF {
			return data, len(data), err
		}
		end = cut(data)
	}
	return data, end, err
}

// Lines steps through the lines of a block.
type Lines struct {
	Rest   []byte // what has not been read
	Number int    // in the file, of the line last read, from 1
}

// LinesOf returns those of a block.
func LinesOf(piece *parsing.Piece) Lines { return Lines{Rest: piece.Text, Number: piece.Lines} }

// More reports whether a line is left.
func (l *Lines) More() bool { return len(l.Rest) > 0 }

// Next returns the next line without its end, and nothing after the last.
func (l *Lines) Next() []byte {
	line := l.Rest
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line, l.Rest = line[:i], line[i+1:]
	} else if l.Rest = nil; len(line) == 0 {
		return nil
	}
	l.Number++
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line
}

// Peek returns what Next would.
func (l Lines) Peek() []byte { return l.Next() }
