package fields_test

import (
	"testing"

	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/fields"
)

const celecoxib = "Cc1ccc(cc1)-c1cc(nn1-c1ccc(cc1)S(N)(=O)=O)C(F)(F)F"

func TestEachCheapAgreesWithGet(t *testing.T) {
	for _, smiles := range []string{celecoxib, "[Na+].[Cl-]", "C*"} {
		r, err := graphio.ParseSMILES(smiles, nil)
		if err != nil {
			t.Fatal(err)
		}
		cheap := make(map[string]string)
		fields.EachCheap(r, func(name, value string) { cheap[name] = value })
		for _, name := range fields.Computed() {
			want, has := fields.Get(r, name)
			if got, given := cheap[name]; given != (has && fields.IsCheap(name)) || given && got != want {
				t.Errorf("%s of %s is %q, want %q", name, smiles, got, want)
			}
		}
	}
}

func BenchmarkComputed(b *testing.B) {
	r, err := graphio.ParseSMILES(celecoxib, nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, name := range fields.Computed() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fields.Get(r, name)
			}
		})
	}
}
