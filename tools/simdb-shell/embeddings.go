package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

func (e *exporter) csv(w io.Writer) *table.Writer {
	return table.NewWriter(w, table.Style{Format: table.CSV, RawCSV: e.RawCSV})
}

// embeddingsCSV writes a row for each record: its id, and then its embedding.
func (e *exporter) embeddingsCSV(w io.Writer) error {
	out := e.csv(w)
	err := e.eachEmbedding(func(id string, vector []float32) error {
		cells := []table.Cell{table.Text("id", id)}
		for i, x := range vector {
			cells = append(cells, table.Float32("e"+strconv.Itoa(i), x))
		}
		out.Row(cells...)
		return nil
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// embeddingsNPY writes a NumPy matrix of float32, and beside it a file that
// names the graph of each row.
func (e *exporter) embeddingsNPY(path string) error {
	if path == stdinPath {
		return errors.New("a .npy matrix needs a file name, since its ids go in a file beside it")
	}
	sample, err := e.db.embed(new(graph.Graph))
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(path, ".gz")
	ids := output{strings.TrimSuffix(stem, filepath.Ext(stem)) + ".ids.csv", func(w io.Writer) error {
		out := e.csv(w)
		if err := e.each(func(r graph.Record) error { out.Row(table.Text("id", r.ID)); return nil }); err != nil {
			return err
		}
		return out.Flush()
	}}
	return e.writeFiles(ids, output{path, func(w io.Writer) error {
		rows := e.written
		e.written = 0
		// Version 1.0 of the format: a 10-byte preamble, and a header that pads it to 128.
		header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, len(sample[0]))
		if _, err := fmt.Fprintf(w, "\x93NUMPY\x01\x00\x76\x00%-117s\n", header); err != nil {
			return err
		}
		return e.eachEmbedding(func(_ string, vector []float32) error { return binary.Write(w, binary.LittleEndian, vector) })
	}})
}

// eachEmbedding calls write for every record. It asks for many embeddings at a time.
func (e *exporter) eachEmbedding(write func(id string, vector []float32) error) error {
	var ids []string
	var graphs []*graph.Graph
	flush := func() error {
		vectors, err := e.db.embed(graphs...)
		for i := 0; err == nil && i < len(vectors); i++ {
			err = write(ids[i], vectors[i])
		}
		ids, graphs = nil, nil
		return err
	}
	err := e.each(func(r graph.Record) error {
		if ids, graphs = append(ids, r.ID), append(graphs, r.Graph); len(ids) < 256 {
			return nil
		}
		return flush()
	})
	if err != nil || ids == nil {
		return err
	}
	return flush()
}
