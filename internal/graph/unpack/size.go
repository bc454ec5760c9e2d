package unpack

import (
	"bufio"
	"context"
	"io"
)

// Size returns the number of bytes in r once compression is undone and zips are opened. It stops
// as soon as that is above limit, so a server can refuse a file before it reads any record.
// What is damaged counts as far as it can be read.
func Size(ctx context.Context, r io.Reader, limit int64) int64 {
	return sizeAtDepth(ctx, r, limit, 1)
}

func sizeAtDepth(ctx context.Context, r io.Reader, limit int64, depth int) (size int64) {
	raw := bufio.NewReader(cancellable{ctx, r})
	if !IsZip(raw) {
		if text, err := Decompress(raw); err == nil {
			size, _ = io.CopyN(io.Discard, cancellable{ctx, text}, max(limit, limit+1))
		}
		return size
	} else if depth > MaxZipDepth {
		return 0
	}
	held := &io.LimitedReader{R: raw, N: max(limit, limit+1)} // unless it is a file of its own
	if z, err := OpenZip(r, held); err == nil {
		for i := 0; i < len(z.File) && size <= limit && ctx.Err() == nil; i++ {
			if member, err := z.File[i].Open(); err == nil {
				size += sizeAtDepth(ctx, member, limit-size, depth+1)
				member.Close()
			}
		}
	}
	return max(size, max(limit, limit+1)-held.N)
}
