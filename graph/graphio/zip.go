package graphio

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/unpack"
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
	if depth > unpack.MaxZipDepth {
		return p.fail(f, fmt.Errorf("zips are nested above the limit of %d: unpack the outer one first", unpack.MaxZipDepth))
	}
	z, err := openZip(origin, stream)
	if err != nil {
		return p.fail(f, err)
	}
	p.archive = &archive{z, f.name, depth}
	return p.folder(f.name)
}

// openZip opens a zip that is a folder of text, and so neither encrypted nor a document.
func openZip(origin, stream io.Reader) (*zip.Reader, error) {
	z, err := unpack.OpenZip(origin, stream)
	if err != nil {
		return nil, err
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
	}{unpack.Member(f), f}, nil
}

func (a *archive) readDir(path string) ([]fs.DirEntry, error) { return fs.ReadDir(a, a.member(path)) }
