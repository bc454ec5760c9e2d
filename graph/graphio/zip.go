package graphio

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/simdb/graph/graphio/internal/format"
)

const zipMagic = "PK\x03\x04"

// A zip has its index at its end, so one that is not a file of its own is held in
// memory.
const (
	maxHeldZip  = 256 << 20
	maxZipDepth = 2 // a zip, and those in it
)

// workbookParts tell the documents of Excel, OpenDocument and Numbers, which are zips.
var workbookParts = []string{"[Content_Types].xml", "xl/workbook.xml", "mimetype", "Index/Document.iwa"}

// An archive is an open zip. Its files go by paths below its own.
type archive struct {
	*zip.Reader
	path  string
	depth int
}

// zip plans the folder that a zip holds. The stream gives all the bytes of origin.
func (p planner) zip(f *file, origin, stream io.Reader) bool {
	depth := 1
	if p.archive != nil {
		depth += p.archive.depth
	}
	if depth > maxZipDepth {
		return p.fail(f, fmt.Errorf("zips are nested above the limit of %d: unpack the outer one first", maxZipDepth))
	}
	z, err := openZip(origin, stream)
	if err != nil {
		return p.fail(f, err)
	}
	p.archive = &archive{z, f.name, depth}
	return p.folder(f.name)
}

func openZip(origin, stream io.Reader) (*zip.Reader, error) {
	data, size, err := randomAccess(origin, stream)
	if err != nil {
		return nil, err
	}
	z, err := zip.NewReader(data, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to the paths
		return nil, fmt.Errorf("the zip is truncated or damaged: %w", err)
	}
	for _, member := range z.File {
		const encrypted = 1
		switch {
		case slices.Contains(workbookParts, member.Name):
			return nil, errors.New("unknown format: this is a workbook or another office document; save it as text, such as CSV, first")
		case member.Flags&encrypted != 0:
			return nil, errors.New("the zip is encrypted: unpack it first")
		}
		member.Name = format.Text([]byte(member.Name))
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

// member returns the name that a path has in the zip.
func (a *archive) member(path string) string {
	name, _ := filepath.Rel(a.path, path) // every path was joined to a.path
	return filepath.ToSlash(name)
}

func (a *archive) open(path string) (io.ReadCloser, error) {
	f, err := a.Open(a.member(path))
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, errors.New("the zip compresses this file by another method than Deflate: unpack it first")
	} else if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{unpacked{"zip", f}, f}, nil
}

func (a *archive) readDir(path string) ([]fs.DirEntry, error) { return fs.ReadDir(a, a.member(path)) }
