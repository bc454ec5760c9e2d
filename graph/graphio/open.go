package graphio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/gexf"
	"example.com/simdb/graph/graphio/internal/graphml"
	"example.com/simdb/graph/graphio/internal/jsonl"
	"example.com/simdb/graph/graphio/internal/sdf"
	"example.com/simdb/graph/graphio/internal/smiles"
	"example.com/simdb/graph/graphio/internal/tve"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A syntax is a format that can be read.
type syntax struct {
	names []string // its own, and then its endings
	sniff func(head []byte) bool
	read  format.Reader
}

// syntaxes are in the order in which they are tried on a file's content.
var syntaxes = []syntax{
	{[]string{"gexf"}, func(head []byte) bool { return xmlwalk.Root(head) == "gexf" }, gexf.Read},
	{[]string{"graphml"}, func(head []byte) bool { return xmlwalk.Root(head) == "graphml" }, graphml.Read},
	{[]string{"jsonl", "ndjson"}, jsonl.Sniff, jsonl.Read},
	{[]string{"tve"}, tve.Sniff, tve.Read},
	{[]string{"sdf", "sd", "mol", "mdl"}, sdf.Sniff, sdf.Read},
	{[]string{"smiles", "smi", "ism", "can", "cxsmiles", "csv", "tsv"}, smiles.Sniff, smiles.Read},
}

var errUnknownFormat = errors.New("unknown format: expected SDF, MOL, SMILES, a table with a SMILES column, GEXF, GraphML, \"t # v e\" text, JSON Lines or a TU folder")

func syntaxNamed(name string) *syntax {
	for i, s := range syntaxes {
		if slices.Contains(s.names, strings.ToLower(name)) {
			return &syntaxes[i]
		}
	}
	return nil
}

// chooseSyntax goes by the format that was asked for, the ending, or the content.
func chooseSyntax(asked, file string, head []byte) (*syntax, error) {
	if asked != "" {
		if s := syntaxNamed(asked); s != nil {
			return s, nil
		}
		return nil, fmt.Errorf("unknown format %q: use sdf, smiles, gexf, graphml, tve or jsonl", asked)
	}
	if _, ending := splitName(file); syntaxNamed(ending) != nil {
		return syntaxNamed(ending), nil
	}
	for i, s := range syntaxes {
		if s.sniff(head) {
			return &syntaxes[i], nil
		}
	}
	return nil, errUnknownFormat
}

// splitName turns "dir/drugs.v2.sdf.gz" into "drugs.v2" and "sdf".
func splitName(file string) (stem, ending string) {
	stem = filepath.Base(file)
	if strings.EqualFold(filepath.Ext(stem), ".gz") {
		stem = stem[:len(stem)-len(".gz")]
	}
	ending = filepath.Ext(stem)
	if ending == stem {
		return stem, ""
	}
	return strings.TrimSuffix(stem, ending), strings.TrimPrefix(ending, ".")
}

// headSize is how much of a file is looked at to tell its format.
const headSize = 32 << 10

// An input is the text of a stream.
type input struct {
	*bufio.Reader
	head  []byte // its start, valid until the first read
	whole bool   // the head is all of it, so the stream is no longer needed
}

// openText undoes gzip and a byte order mark.
func openText(r io.Reader) (*input, error) {
	raw := bufio.NewReaderSize(r, headSize)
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
	var err error
	in.head, err = in.Peek(headSize)
	if in.whole = err == io.EOF; err != nil && len(in.head) == 0 && !in.whole {
		return nil, err
	}
	if bytes.IndexByte(in.head, '\n') < 0 && bytes.IndexByte(in.head, '\r') >= 0 {
		in.Reader = bufio.NewReaderSize(carriageReturns{in.Reader}, headSize)
		in.head, _ = in.Peek(headSize)
	}
	return in, nil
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
