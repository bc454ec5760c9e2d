package present

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/remote/wire"
)

var exportNames = map[string]string{"jsonl": "simdb.jsonl", "sdf": "simdb.sdf", "smiles": "simdb.smi", "csv": "simdb.csv", "gexf": "simdb-gexf.zip"}

// FileName returns a name for the file that r asks for, or "" if it asks for rows.
func FileName(r *wire.Request) (string, error) {
	switch name := exportNames[r.Export]; {
	case r.Export == "":
		return "", nil
	case r.Backup && r.Export == "file":
		return "simdb-backup.tar", nil
	case r.ExportModel && r.Export == "file":
		return "simdb.model", nil
	case name != "" && !r.Backup && !r.ExportModel:
		return name, nil
	}
	return "", fmt.Errorf("cannot export this as %q: records go as jsonl, sdf, smiles, csv or gexf, and a backup or a model as file", r.Export)
}

// Export writes the file that r asks for. Each record has, as properties, what its row says of it.
func Export(ctx context.Context, s simdb.Searcher, r *wire.Request, w io.Writer) error {
	a := &answer{ctx: ctx, searcher: s, Request: r}
	if err := a.validate(); err != nil {
		return err
	}
	if r.Read == nil && r.Other == nil { // all its records are stored, and a late error has no message
		if err := a.requireFields(a.storedFields()); err != nil {
			return err
		}
	}
	out, err := a.newRecordWriter(w)
	if err != nil {
		return err
	}
	for row, err := range a.rows() {
		switch {
		case err != nil:
			return err
		case row.Skipped != nil && r.Dedupe == nil:
			return row.Skipped
		case row.Tally != nil && row.Tally.Incomplete:
			return fmt.Errorf("the file would lack some matches: %w", context.DeadlineExceeded)
		case row.Bytes != nil:
			_, err = w.Write(row.Bytes)
		}
		for i, record := range foundIn(row) {
			err = cmp.Or(err, out.write(*record, findings(row, i)))
		}
		if err != nil {
			return err
		}
	}
	return out.close()
}

// A finding is what a row says of one of its records.
type finding struct{ name, value string }

// findings returns those of the i-th record that was found in a row.
func findings(row *wire.Row, i int) []finding {
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', 7, 64) }
	switch {
	case row.Result != nil:
		r, hit := row.Result, row.Result.Hits[i]
		list := []finding{{"query", r.Query.ID}, {"rank", strconv.Itoa(r.Offset + i + 1)}, {"similarity", number(hit.Similarity)}}
		if r.HasDistance {
			list = append(list, finding{"distance", number(hit.Distance)}, finding{"exact", strconv.FormatBool(hit.Exact)})
		}
		return append(list, finding{"incomplete", strconv.FormatBool(r.Incomplete)})
	case row.NearPair != nil:
		p := row.NearPair
		return []finding{{"a", p.A.ID}, {"b", p.B.ID}, {"distance", number(p.Distance)}, {"exact", strconv.FormatBool(p.Exact)}}
	case row.ClusterMember != nil:
		return []finding{{"cluster", strconv.Itoa(row.ClusterMember.Cluster)}, {"centre", strconv.FormatBool(row.ClusterMember.Centre)}}
	case row.Group != nil:
		return []finding{{"group", row.Group[0]}}
	}
	return nil
}

type recordWriter struct {
	write func(graph.Record, []finding) error
	close func() error
}

func (a *answer) newRecordWriter(w io.Writer) (recordWriter, error) {
	options, err := readOptions(a.ctx, a.searcher)
	if err != nil {
		return recordWriter{}, err
	}
	graphs := func(w io.Writer) *graphio.Writer {
		out, _ := graphio.NewWriter(w, a.Export) // see FileName
		out.NodeVector = options.NodeVector
		return out
	}
	switch a.Export {
	case "file":
		return recordWriter{close: func() error { return nil }}, nil
	case "csv":
		return a.newTable(w)
	case "gexf": // of which a file holds one graph
		archive, written := zip.NewWriter(w), 0
		return recordWriter{func(r graph.Record, found []finding) error {
			written++
			name := url.QueryEscape(r.ID)
			member, err := archive.Create(fmt.Sprintf("%d-%.100s.gexf", written, name))
			if err != nil {
				return err
			}
			out := graphs(member)
			return cmp.Or(out.Write(a.annotated(r, found)), out.Close())
		}, archive.Close}, nil
	}
	out := graphs(w)
	return recordWriter{func(r graph.Record, found []finding) error { return out.Write(a.annotated(r, found)) }, out.Close}, nil
}

// annotated returns r with the properties and fields that are to be shown, and with its findings.
func (a *answer) annotated(r graph.Record, found []finding) graph.Record {
	props := make(map[string]string)
	maps.Copy(props, r.Props)
	maps.DeleteFunc(props, func(name, _ string) bool { return a.Show.Props != nil && !slices.Contains(a.Show.Props, name) })
	for _, name := range a.Show.Fields {
		if value, ok := simdb.Field(r, name); ok {
			props[name] = value
		}
	}
	for _, f := range found {
		props[freeName(f.name, func(name string) bool { _, taken := props[name]; return taken })] = f.value
	}
	r.Props = props
	return r
}

// freeName sets the name of a finding apart from those of stored properties.
func freeName(name string, taken func(string) bool) string {
	for taken(name) {
		name = "hit_" + name
	}
	return name
}

// newTable has a column for the id, for each finding, for the fields to show or else the SMILES,
// and for the properties.
func (a *answer) newTable(w io.Writer) (recordWriter, error) {
	columns := slices.Concat(a.Show.Fields, a.Show.Props)
	if a.Show.Fields == nil {
		columns = slices.Insert(columns, 0, "smiles")
	}
	if a.Show.Props == nil {
		for row, err := range a.searcher.Do(a.ctx, simdb.Request{Fields: true}) {
			if err != nil {
				return recordWriter{}, err
			} else if row.Name != "" && row.Name != fields.ID && !slices.Contains(columns, row.Name) {
				columns = append(columns, row.Name)
			}
		}
	}
	out, begun := csv.NewWriter(w), false
	line := func(cells []string) error {
		for i, cell := range cells {
			if _, isNumber := fields.Number(cell); !isNumber && strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@\t\r") == 0 {
				cells[i] = "'" + cell // so that a spreadsheet takes it for no formula
			}
		}
		return out.Write(cells)
	}
	header := func(found []finding) error {
		if begun {
			return nil
		}
		names := []string{fields.ID}
		for _, f := range found {
			names = append(names, freeName(f.name, func(name string) bool { return slices.Contains(columns, name) }))
		}
		begun = true
		return line(append(names, columns...))
	}
	write := func(r graph.Record, found []finding) error {
		cells := []string{r.ID}
		for _, f := range found {
			cells = append(cells, f.value)
		}
		for _, name := range columns {
			value, _ := simdb.Field(r, name)
			cells = append(cells, value)
		}
		return cmp.Or(header(found), line(cells))
	}
	return recordWriter{write, func() error {
		err := header(nil)
		out.Flush()
		return cmp.Or(err, out.Error())
	}}, nil
}
