// Package builtin holds the model for molecules that ships with simdb. It is a package
// of its own, so that only a program which imports it carries the model.
//
// The model estimates the edit distance under unit costs between molecules as package
// graphio reads them. It learned from the solver's distances among 213,437 public
// structures: those of MUV (Rohrer and Baumann, 2009) and of the AIDS antiviral screen of the
// NCI's Developmental Therapeutics Program, both as DeepChem distributes them, and RDKit's
// sample of PubChem. It holds none of them.
package builtin

import (
	_ "embed"
	"io"
	"strings"
)

//go:generate go run ../tools/train-builtin molecules.model

//go:embed molecules.model
var molecules string

// Model returns the model's file, for simdb.DB.ImportModel or as the upload of a request.
func Model() io.Reader { return strings.NewReader(molecules) }
