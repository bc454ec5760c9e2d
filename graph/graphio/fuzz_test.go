package graphio_test

import (
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// fuzzFormat requires that whatever is read can be exported without loss, and that
// a molecule can be read back from SDF.
func fuzzFormat(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		directed := &graphio.Options{Format: format, Directed: true}
		for e, err := range stream(t, "f", text, directed) {
			if err == nil && e.Pair == nil {
				checkSame(t, "jsonl", writeAndRead(t, "jsonl", e.Record, &graphio.Options{Directed: true}), e.Record)
			}
		}
		directed.NodeVector = "x,y"
		for e, err := range stream(t, "f", text, directed) {
			if err == nil && e.Pair == nil && e.Graph.NumNodes() > 0 && e.Graph.Dim() != 2 {
				t.Errorf("%v lacks its vectors", e.Graph)
			}
		}
		for e, err := range stream(t, "f", text, &graphio.Options{Format: format}) {
			if err != nil || e.Pair != nil {
				continue
			}
			checkLossless(t, e.Record)
			analyse(t, e.Record)
			if format != "sdf" && format != "smiles" {
				continue
			}
			if back := writeAndRead(t, "sdf", e.Record, nil).Graph; back.NumNodes() != e.Graph.NumNodes() || back.NumEdges() != e.Graph.NumEdges() {
				t.Errorf("SDF turned %v into %v", e.Graph, back)
			}
		}
	})
}

// analyse requires that any molecule has a parent, a standard form and a picture, or
// an error, and that its SMILES can be read.
func analyse(t *testing.T, r graph.Record) {
	m, err := source.DecodeMolecule(r.Source)
	if err != nil || len(m.Atoms) == 0 {
		return
	}
	m.TautomerKey()
	m.Graph(molecule.GraphOptions{Parent: true, Standardize: true})
	m.Depict(r.Graph)
	m.CouldHaveStereo()
	if text, err := m.SMILES(); err == nil {
		if _, err := graphio.ParseSMILES(text, nil); err != nil {
			t.Errorf("its own SMILES: %v", err)
		}
	}
}

func FuzzSDF(f *testing.F) {
	fuzzFormat(f, "sdf", clean["f.sdf"], haptic,
		drawing([]string{"C 0 0 0", "Br 0 1 0", "N 1 -1 0", "F -1 -1 0", "C 2 0 0"}, [4]int{1, 2, 1, 1}, [4]int{1, 3, 1}, [4]int{1, 4, 1}, [4]int{3, 5, 2, 3}),
		molFile("a", "C C N C N R#", 1, 2, 4, 2, 3, 4, 3, 4, 4, 4, 5, 4, 5, 1, 4),
		strings.Replace("\n\n\n"+ethanolTable, "M  END", "M  CHG  1   3  -1\nM  RAD  1   1   2", 1))
}

func FuzzSMILESFile(f *testing.F) {
	fuzzFormat(f, "smiles", append(strings.Split(strings.Join(stereoisomers, " or "), " or "), "c1*cBBB1", clean["f.smi"], clean["f.csv"])...)
}

func FuzzGEXF(f *testing.F)    { fuzzFormat(f, "gexf", clean["f.gexf"], attributed) }
func FuzzGraphML(f *testing.F) { fuzzFormat(f, "graphml", clean["f.graphml"]) }
func FuzzTVE(f *testing.F)     { fuzzFormat(f, "tve", clean["f.txt"]) }

func FuzzJSONLines(f *testing.F) {
	fuzzFormat(f, "jsonl", clean["f.jsonl"], `{"nodes":["a","b"],"node_ids":["x","y"],"edges":[[1,0,"l","directed"]]}`,
		`{"atoms":["C",{"element":"O","charge":-1,"hydrogens":0,"xyz":[1,2,3]}],"bonds":[[0,1,"double"]],"props":{"k":1}}`)
}

func FuzzSMILES(f *testing.F) {
	for _, m := range molecules {
		for smiles := range strings.FieldsSeq(m.spellings) {
			f.Add(smiles)
		}
	}
	for _, entry := range stereoisomers {
		for smiles := range strings.SplitSeq(entry, " or ") {
			f.Add(smiles)
		}
	}
	f.Fuzz(func(t *testing.T, smiles string) {
		r, err := graphio.ParseSMILES(smiles, nil)
		drawn, errDrawn := graphio.ParseSMILES(smiles, &graphio.Options{AsDrawn: true})
		if err == nil && (errDrawn != nil || drawn.Graph.NumEdges() != r.Graph.NumEdges() || string(drawn.Source) != string(r.Source)) {
			t.Errorf("as drawn, %v is %v, %v", r, drawn, errDrawn)
		}
	})
}
