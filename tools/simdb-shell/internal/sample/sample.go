// Package sample holds the data of the demo.
package sample

import _ "embed"

// Drugs is a table of about 200 well-known drugs, tab-separated, with the
// header "name", "smiles", "formula", "use". The structures have no stereo.
//
// A language model wrote it from memory, and it was compared with no database.
// A test checks each structure, hydrogens included, against its formula, which
// was recalled rather than derived from it, and that no two are the same graph.
// That catches a lost or a spare atom, but not a wrong isomer or a wrong use:
// the table is for trying simdb, and is no reference.
//
//go:embed drugs.tsv
var Drugs string
