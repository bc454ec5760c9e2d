// Package unpack undoes the compression of a stream and opens zips, within limits, and
// measures what they hold. It imports no other package of simdb.
package unpack

import (
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxWindow bounds the memory that a Zstandard frame may ask for.
const maxWindow = 512 << 20

// Decompress returns the content of a stream, to the end of its last part.
func Decompress(raw *bufio.Reader) (io.Reader, error) {
	head, _ := raw.Peek(5)
	var u unpacked
	var err error
	switch magic := string(head); {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		u.method = "gzip"
		u.content, err = gzip.NewReader(raw)
	case len(magic) == 5 && magic[:3] == "BZh" && (magic[4] == '1' || magic[4] == 0x17): // a block, or the end
		u = unpacked{"bzip2", bzip2.NewReader(raw)}
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd") || len(magic) == 5 && magic[1:4] == "\x2a\x4d\x18": // a frame, or a skippable one
		u.method = "Zstandard"
		u.content, err = zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)) // starts no goroutine
	default:
		return raw, nil
	}
	if err != nil {
		return nil, u.explain(err)
	}
	return u, nil
}

// An unpacked stream says in its errors that the compression is at fault.
type unpacked struct {
	method  string
	content io.Reader
}

func (u unpacked) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if err != nil && err != io.EOF {
		err = u.explain(err)
	}
	return n, err
}

func (u unpacked) explain(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || err == io.EOF:
		return fmt.Errorf("the %s data is truncated: %w", u.method, io.ErrUnexpectedEOF)
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("the %s window is above the limit of %d MiB: unpack the file first", u.method, maxWindow>>20)
	}
	return fmt.Errorf("the %s data is damaged: %w", u.method, err)
}

// Cancellable returns a stream that fails once ctx has ended, which stops a reader in
// the middle of a large record.
func Cancellable(ctx context.Context, r io.Reader) io.Reader { return cancellable{ctx, r} }

type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
