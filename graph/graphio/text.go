package graphio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headSize is how much of a file is looked at to tell its format.
const headSize = 32 << 10

// An input is the text of a stream.
type input struct {
	*bufio.Reader
	head   []byte // its start, valid until the first read
	broken error  // that cut the head short
	whole  bool   // the head is all of it, so the stream is no longer needed
}

// openText undoes gzip and a byte order mark.
func openText(r io.Reader) (*input, error) {
	raw := bufio.NewReaderSize(&sticky{r: r}, headSize)
	r = raw
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		z, err := gzip.NewReader(raw)
		if err != nil {
			return nil, gzipError(err)
		}
		r = gunzipped{z}
	}
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	in := &input{Reader: bufio.NewReaderSize(r, headSize)}
	in.head, in.broken = in.Peek(headSize)
	if in.whole = in.broken == io.EOF; in.whole {
		in.broken = nil
	}
	if bytes.IndexByte(in.head, '\n') < 0 && bytes.IndexByte(in.head, '\r') >= 0 {
		in.Reader = bufio.NewReaderSize(carriageReturns{in.Reader}, headSize)
		in.head, _ = in.Peek(headSize)
	}
	return in, nil
}

// A sticky stream repeats its first error, which a Peek would otherwise use up.
type sticky struct {
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// gunzipped says in its errors that the compression is at fault.
type gunzipped struct{ *gzip.Reader }

func (z gunzipped) Read(p []byte) (int, error) {
	n, err := z.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = gzipError(err)
	}
	return n, err
}

func gzipError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || err == io.EOF {
		return fmt.Errorf("the gzip data is truncated: %w", io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("the gzip data is damaged: %w", err)
}

// carriageReturns reads text whose lines end in CR as if they ended in LF.
type carriageReturns struct{ io.Reader }

func (c carriageReturns) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for i := range p[:n] {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
