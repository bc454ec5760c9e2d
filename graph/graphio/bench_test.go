package graphio_test

import (
	"io"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/corpus"
	"example.com/simdb/internal/testing/cputime"
)

// BenchmarkRead gives the CPU time of one record, gunzip and normal form included.
func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"molecules-100k.sdf.gz", "molecules-1m.smi.gz"} {
		b.Run(name, func(b *testing.B) {
			path := corpus.Path(b, "data/molecules/"+name)
			b.ReportAllocs()
			start, records := cputime.Now(), 0
			for b.Loop() {
				for e, err := range graphio.Read(b.Context(), path, nil) {
					if err != nil {
						b.Fatal(err)
					}
					if records++; e.Index == 100_000-1 {
						break
					}
				}
			}
			b.ReportMetric((cputime.Now()-start).Seconds()*1e6/float64(records), "cpu-µs/record")
		})
	}
}

func BenchmarkWriteSMILES(b *testing.B) {
	var records []graph.Record
	for e, err := range graphio.Read(b.Context(), corpus.Path(b, "data/molecules/molecules-1m.smi.gz"), nil) {
		if err == nil {
			records = append(records, e.Record)
		}
		if len(records) == 10_000 {
			break
		}
	}
	w, _ := graphio.NewWriter(io.Discard, "smiles")
	for i := 0; b.Loop(); i++ {
		if err := w.Write(records[i%len(records)]); err != nil {
			b.Fatal(err)
		}
	}
}
