package main

import (
	"context"
	"os"
	"path/filepath"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// A source is a set of graphs in an archive of the corpus.
type source struct {
	archive, path, nodeLabel, edgeLabel, nodeVector string
	directed                                        bool
}

var (
	aidsScreen = source{archive: "molecules/aids-full", path: "aids.txt"}
	proteins   = source{archive: "tu/DD", path: "DD"}
	aids700    = source{archive: "ged/aids700nef", nodeLabel: "type", edgeLabel: "none"}
	linux      = source{archive: "ged/linux", nodeLabel: "none", edgeLabel: "none"}
	imdb       = source{archive: "ged/imdbmulti", nodeLabel: "none", edgeLabel: "none"}
)

func (s source) at(path string) source {
	s.path = path
	return s
}

// unpack returns the path of a source, after unpacking its archive if need be.
func (b *bench) unpack(s source) (string, error) {
	dir, err := b.Unpacked(s.archive + ".tar.gz")
	return filepath.Join(dir, s.path), err
}

func (b *bench) read(ctx context.Context, sources ...source) ([]graph.Record, error) {
	var records []graph.Record
	for _, s := range sources {
		path, err := b.unpack(s)
		if err != nil {
			return nil, err
		}
		for entry, err := range graphio.Read(ctx, path, &graphio.Options{NodeLabel: s.nodeLabel, EdgeLabel: s.edgeLabel, NodeVector: s.nodeVector, Directed: s.directed}) {
			if err != nil {
				return nil, err
			}
			records = append(records, graph.Record{ID: entry.ID, Graph: entry.Graph})
		}
	}
	return records, nil
}

// store returns a new database of the records, after a first search.
func (b *bench) store(ctx context.Context, records []graph.Record) (*simdb.DB, error) {
	dir, err := os.MkdirTemp(b.Scratch, "db")
	if err != nil {
		return nil, err
	}
	db, err := simdb.Open(dir, nil)
	if err != nil {
		return nil, err
	}
	if err = db.Put(ctx, records...); err == nil {
		_, err = db.Search(ctx, records[0].Graph, &simdb.SearchOptions{Mode: simdb.WL})
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// distances holds published distances, by the ids of two graphs.
type distances map[string]map[string]int

// A split is a data set of the papers, with the distances of test from train.
type split struct {
	train, test []graph.Record
	truth       distances
}

func (b *bench) readSplit(ctx context.Context, s source) (set split, err error) {
	if set.train, err = b.read(ctx, s.at("train")); err != nil {
		return set, err
	}
	if set.test, err = b.read(ctx, s.at("test")); err != nil {
		return set, err
	}
	path, err := b.unpack(s.at("ged.csv"))
	if err != nil {
		return set, err
	}
	set.truth = distances{}
	for row, err := range graphio.ReadPairs(path) {
		if err != nil {
			return set, err
		}
		set.truth.add(row.A, row.B, int(row.Upper))
	}
	return set, nil
}

func (d distances) add(a, b string, distance int) {
	if d[a] == nil {
		d[a] = map[string]int{}
	}
	d[a][b] = distance
}
