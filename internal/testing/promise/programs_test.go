package promise

import (
	"strings"
	"testing"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// Programs write these structs without the names of their fields, so they may not gain any.
// A conversion compiles only while the fields are just these.
var (
	_ = graph.Edge(struct {
		U, V  int
		Label string
	}{})
	_ = graph.Record(struct {
		ID     string
		Graph  *graph.Graph
		Props  map[string]string
		Source []byte
	}{})
	_ = encoder.Example(struct {
		A, B         int
		Lower, Upper float64
	}{})
)

// The first release passed over the extension of a SMILES, so no fault in one may cost the record.
func TestAMisnumberedExtensionLoadsAsIfItWereAbsent(t *testing.T) {
	for _, text := range []string{"CO |^1:0,2|", "C[C@H](N)O |&1:1,40|", "N[Pd]Br |C:0.0,0.1|", "CC=CC |c:1,3|", "C[C@H](N)O |w:1,4|"} {
		smiles, _, _ := strings.Cut(text, " ")
		want, err := graphio.ParseSMILES(smiles, nil)
		must(t, err)
		read := 0
		for e, err := range graphio.ReadStream(t.Context(), strings.NewReader(text+" name\n"), "f.smi", nil) {
			must(t, err)
			if read++; !e.Graph.Equal(want.Graph) || string(e.Source) != string(want.Source) {
				t.Errorf("%s is not read as %s", text, smiles)
			}
			if warnings := e.Notes.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "not there") {
				t.Errorf("%s has the warnings %q", text, warnings)
			}
		}
		if read != 1 {
			t.Errorf("%s gave %d records", text, read)
		}
	}
}
