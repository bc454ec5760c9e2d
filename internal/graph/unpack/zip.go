package unpack

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	// ZipMagic is how a zip starts.
	ZipMagic = "PK\x03\x04"
	// MaxZipDepth admits a zip, and those in it.
	MaxZipDepth = 2

	// A zip has its index at its end, so one that is not a file of its own is held in memory.
	maxHeldZip = 256 << 20
)

// IsZip reports whether a stream starts as a zip does.
func IsZip(raw *bufio.Reader) bool {
	magic, _ := raw.Peek(len(ZipMagic))
	return string(magic) == ZipMagic
}

// OpenZip opens the zip in origin. The stream gives all its bytes, and is read unless origin is a file.
func OpenZip(origin, stream io.Reader) (*zip.Reader, error) {
	data, size, err := randomAccess(origin, stream)
	if err != nil {
		return nil, err
	}
	z, err := zip.NewReader(data, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to the paths
		return nil, fmt.Errorf("the zip is truncated or damaged: %w", err)
	}
	return z, nil
}

func randomAccess(origin, stream io.Reader) (io.ReaderAt, int64, error) {
	if file, ok := origin.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
	}
	data, err := io.ReadAll(io.LimitReader(stream, maxHeldZip+1))
	if len(data) > maxHeldZip {
		err = fmt.Errorf("a zip in a pipe or in another zip is above the limit of %d MiB: load it from a file of its own", maxHeldZip>>20)
	}
	return bytes.NewReader(data), int64(len(data)), err
}

// Member returns the content of a file in a zip, with errors that say if the zip is at fault.
func Member(content io.Reader) io.Reader { return unpacked{"zip", content} }
