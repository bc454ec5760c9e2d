package graphio

import (
	"bufio"
	"context"
	"io"
)

// UnpackedSize returns the number of bytes that [ReadStream] would find in r once it has undone
// compression and opened zips. It stops as soon as that is above limit, so a program can refuse a
// file before it reads any record. What is damaged counts as far as it can be read.
func UnpackedSize(ctx context.Context, r io.Reader, limit int64) int64 {
	return unpackedSize(ctx, r, limit, 1)
}

func unpackedSize(ctx context.Context, r io.Reader, limit int64, depth int) (size int64) {
	raw := bufio.NewReader(cancellable{ctx, r})
	if magic, _ := raw.Peek(len(zipMagic)); string(magic) != zipMagic {
		if text, err := decompress(raw); err == nil {
			size, _ = io.CopyN(io.Discard, cancellable{ctx, text}, max(limit, limit+1))
		}
		return size
	} else if depth > maxZipDepth {
		return 0
	}
	held := &io.LimitedReader{R: raw, N: max(limit, limit+1)} // unless it is a file of its own
	if z, err := openZip(r, held); err == nil {
		for i := 0; i < len(z.File) && size <= limit && ctx.Err() == nil; i++ {
			if member, err := z.File[i].Open(); err == nil {
				size += unpackedSize(ctx, member, limit-size, depth+1)
				member.Close()
			}
		}
	}
	return max(size, max(limit, limit+1)-held.N)
}
