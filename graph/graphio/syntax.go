package graphio

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/dot"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/gexf"
	"example.com/simdb/graph/graphio/internal/graphml"
	"example.com/simdb/graph/graphio/internal/gxl"
	"example.com/simdb/graph/graphio/internal/jsonl"
	"example.com/simdb/graph/graphio/internal/sdf"
	"example.com/simdb/graph/graphio/internal/smiles"
	"example.com/simdb/graph/graphio/internal/tve"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// A syntax is a format that can be read.
type syntax struct {
	names []string // its own, and then its endings
	sniff func(head []byte) bool
	read  format.Reader
	parse format.Parser // nil if a file has no pieces
}

// syntaxes are in the order in which they are tried on a file's content.
var syntaxes = []syntax{
	{[]string{"gexf"}, func(head []byte) bool { return xmlwalk.Root(head) == "gexf" }, gexf.Read, nil},
	{[]string{"graphml"}, func(head []byte) bool { return xmlwalk.Root(head) == "graphml" }, graphml.Read, nil},
	{[]string{"gxl"}, func(head []byte) bool { return xmlwalk.Root(head) == "gxl" }, gxl.Read, nil},
	{[]string{"dot", "gv"}, dot.Sniff, dot.Read, nil},
	{[]string{"jsonl", "ndjson"}, jsonl.Sniff, jsonl.Read, jsonl.Parse},
	{[]string{"tve"}, tve.Sniff, tve.Read, tve.Parse},
	{[]string{"sdf", "sd", "mol", "mdl"}, sdf.Sniff, sdf.Read, sdf.Parse},
	{[]string{"csv", "tsv"}, smiles.Sniff, smiles.ReadTable, smiles.ParseRows},
	{[]string{"smiles", "smi", "ism", "can", "cxsmiles"}, smiles.Sniff, smiles.ReadList, smiles.ParseRows},
}

var errUnknownFormat = errors.New("unknown format: expected SDF, MOL, SMILES, a table with a SMILES column, GEXF, GraphML, GXL, DOT, \"t # v e\" text, JSON Lines or a TU folder")

func syntaxNamed(name string) *syntax {
	for i, s := range syntaxes {
		if slices.Contains(s.names, strings.ToLower(name)) {
			return &syntaxes[i]
		}
	}
	return nil
}

// chooseSyntax goes by the format that was asked for, the ending, or the content.
func chooseSyntax(o Options, file string, head []byte) (*syntax, error) {
	if asked := o.Format; asked != "" {
		if s := syntaxNamed(asked); s != nil {
			return s, nil
		}
		return nil, fmt.Errorf("unknown format %q: use sdf, smiles, csv, gexf, graphml, gxl, dot, tve or jsonl", asked)
	}
	if _, ending := splitName(file); syntaxNamed(ending) != nil {
		return syntaxNamed(ending), nil
	}
	for i, s := range syntaxes {
		if s.sniff(head) {
			return &syntaxes[i], nil
		}
	}
	if o.SMILESField != "" {
		return syntaxNamed("csv"), nil
	}
	return nil, errUnknownFormat
}

// splitName turns "dir/drugs.v2.sdf.gz" into "drugs.v2" and "sdf".
func splitName(file string) (stem, ending string) {
	stem = format.Uncompressed(filepath.Base(file))
	ending = filepath.Ext(stem)
	if ending == stem {
		return stem, ""
	}
	return strings.TrimSuffix(stem, ending), strings.TrimPrefix(ending, ".")
}
