package graphio_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

func ExampleRead() {
	for entry, err := range graphio.Read(context.Background(), "testdata/solvents.csv", nil) {
		if bad, ok := errors.AsType[*graphio.RecordError](err); ok {
			fmt.Printf("line %d: %v\n", bad.Line, bad.Err)
			continue
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.ID, entry.Graph.Labels(), entry.Props["bp"])
	}
	// Output:
	// ethanol [C C O] 78
	// line 3: SMILES "CC(C=O": a "(" is not closed
	// pyridine [C C C N C C] 115
}

func ExampleReadStream() {
	const text = "t # loop\nv 0 if\nv 1 call\ne 0 1 true\ne 1 0 true\n"
	for entry, err := range graphio.ReadStream(context.Background(), strings.NewReader(text), "stdin", nil) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.ID, entry.Graph, "merged:", entry.Notes.Parallel)
	}
	// Output: loop [if call] 0-1:true merged: 1
}

func ExampleOptions() {
	read := func(text string, opts graphio.Options) {
		for entry, err := range graphio.ReadStream(context.Background(), strings.NewReader(text), "", &opts) {
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(entry.ID, entry.Graph.Labels())
		}
	}
	read("id,solvent,solute\nrun 1,O,NCCO\n", graphio.Options{SMILESField: "solute"})
	read("CC(=O)O acetic acid\n", graphio.Options{WholeNames: true})
	read("t # job\nv 0 work\nv 1 end\ne 0 1\ne 0 0 retry\n", graphio.Options{SelfLoops: true})
	// Output:
	// run 1 [N C C O]
	// acetic acid [C C O O]
	// job [work↻[retry] end]
}

func ExampleParseSMILES() {
	aromatic, _ := graphio.ParseSMILES("c1ccoc1", nil)
	kekule, _ := graphio.ParseSMILES("[H]C1=CC=CO1", nil)
	fmt.Println(aromatic.Graph)
	fmt.Println(kekule.Graph)
	// Output:
	// [C C C O C] 0-1:aromatic 0-4:aromatic 1-2:aromatic 2-3:aromatic 3-4:aromatic
	// [C C C C O] 0-1:aromatic 0-4:aromatic 1-2:aromatic 2-3:aromatic 3-4:aromatic
}

func ExampleReadPairs() {
	for row, err := range graphio.ReadPairs("testdata/pairs.csv") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row.A, row.B, row.Kind, row.Upper)
	}
	// Output: ethanol pyridine similarity 0.15
}

func ExampleReadIDs() {
	fmt.Println(graphio.ReadIDs("testdata/solvents.csv"))
	// Output: [ethanol acetone pyridine] <nil>
}

func ExampleWriter() {
	methoxide, _ := graphio.ParseSMILES("C[O-] methoxide", nil)
	w, err := graphio.NewWriter(os.Stdout, "jsonl")
	if err != nil {
		log.Fatal(err)
	}
	pair := graph.Pair{A: "methoxide", B: "ethanol", Lower: 2, Upper: 2}
	if err := errors.Join(w.Write(methoxide), w.WritePair(pair), w.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"id":"methoxide","nodes":["C","O"],"edges":[[0,1,"single"]],"atoms":["C",{"element":"O","charge":-1,"hydrogens":0}],"bonds":[[0,1]],"stereo":{}}
	// {"a":"methoxide","b":"ethanol","ged":2}
}

func ExampleReadSMARTS() {
	fmt.Println(graphio.ReadSMARTS("testdata/alerts.smarts"))
	// Output: [{2 cN=Nc azo} {3 [CX3H1]=O aldehyde}] <nil>
}
