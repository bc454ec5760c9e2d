package graphio

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/simdb/internal/graph/unpack"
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

// openText undoes compression and a byte order mark.
func openText(r io.Reader) (*input, error) {
	r, err := unpack.Decompress(bufio.NewReaderSize(&sticky{r: r}, headSize))
	if err != nil {
		return nil, err
	}
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	in := &input{Reader: bufio.NewReaderSize(r, headSize)}
	in.head, in.broken = in.Peek(headSize)
	if in.whole = in.broken == io.EOF; in.whole {
		in.broken = nil
	}
	for _, kind := range notText {
		if bytes.HasPrefix(in.head[min(kind.at, len(in.head)):], []byte(kind.magic)) {
			return nil, errNotText(kind.name)
		}
	}
	if bytes.IndexByte(in.head, '\n') < 0 && bytes.IndexByte(in.head, '\r') >= 0 {
		in.Reader = bufio.NewReaderSize(carriageReturns{in.Reader}, headSize)
		in.head, _ = in.Peek(headSize)
	}
	return in, nil
}

// notText are the files that hold text, but must not be read as such.
var notText = []struct {
	at          int
	magic, name string
}{
	{0, unpack.ZipMagic, "a zip archive or a workbook"},
	{0, "\xd0\xcf\x11\xe0", "a workbook"},
	{0, "\xfd7zXZ\x00", "an xz file"},
	{0, "7z\xbc\xaf", "a 7z archive"},
	{257, "ustar\x00", "a tar archive"},
	{257, "ustar  \x00", "a tar archive"},
}

func errNotText(kind string) error {
	return fmt.Errorf("unknown format: this is %s; unpack it, or save it as text, first", kind)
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
