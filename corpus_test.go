package simdb_test

import (
	"path/filepath"
	"slices"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/corpus"
)

// Every record of the real SDF files loads and, after a reopen, finds itself.
func TestRealMoleculesFindThemselves(t *testing.T) {
	for name, c := range map[string]struct {
		path           string
		records, every int
	}{
		"real": {corpus.Unpacked(t, "data/molecules/real-sdf.tar.gz"), 6345, 3},
		"100k": {corpus.Path(t, "data/molecules/molecules-100k.sdf.gz"), 100_000, 997},
	} {
		ctx, dir := t.Context(), t.TempDir()
		db := openAt(t, dir, nil)
		report, err := db.Load(ctx, c.path, nil)
		if err != nil || report.Stored+report.Unchanged != c.records || report.Rejected != 0 {
			t.Fatalf("%s: %+v, %v", name, report, err)
		}
		_, err = db.Train(ctx, &briefly)
		must(t, err)
		must(t, db.Close())

		db = openAt(t, dir, &simdb.Options{ReadOnly: true})
		var queries []graph.Record
		for e, err := range graphio.Read(ctx, c.path, nil) {
			if must(t, err); e.Index%c.every == 0 {
				queries = append(queries, e.Record)
			}
		}
		for _, mode := range allModes {
			for _, result := range collect(t, db.SearchAll(ctx, slices.Values(queries), &simdb.SearchOptions{Mode: mode, K: 1})) {
				if hit := result.Hits[0]; hit.Similarity != 1 {
					t.Fatalf("%s, %s: the best hit for %s is %s at %g", name, mode, result.Query.ID, hit.ID, hit.Similarity)
				}
			}
		}
	}
}

func TestLinuxHas89DistinctGraphs(t *testing.T) {
	dir, db := corpus.Unpacked(t, "data/ged/linux.tar.gz"), openWith(t)
	distinct := 0
	for _, part := range []string{"train", "test"} {
		report, err := db.Load(t.Context(), filepath.Join(dir, part), nil)
		must(t, err)
		distinct += report.Stored
	}
	groups, err := db.Dedupe(t.Context(), nil)
	must(t, err)
	for _, ids := range groups {
		distinct -= len(ids) - 1
	}
	if distinct != 89 {
		t.Errorf("%d distinct graphs", distinct)
	}
}
