package gexf

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/jsonl"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/internal/graph/source"
)

// creator marks the files whose <description> is a description.
const creator = "simdb"

// A description is what GEXF has no place for: the format gives attributes to
// nodes and edges, but none to the graph. It is written as JSON.
type description struct {
	ID       string            `json:"id"`
	Props    map[string]string `json:"props,omitempty"`
	Vector   string            `json:"node_vector,omitempty"`
	Molecule json.RawMessage   `json:"molecule,omitempty"` // as in JSON Lines
}

// nonCharacters are all that package json leaves unescaped and XML cannot hold.
var nonCharacters = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`)

// appendMeta appends the <meta> element of r. A long description is spread over
// several elements, to stay within the limit on a text.
func appendMeta(b []byte, r graph.Record, vector []string) (_ []byte, err error) {
	if !utf8.ValidString(r.ID) {
		return nil, errText("the id", r.ID)
	}
	for name, value := range r.Props {
		if !utf8.ValidString(name) || !utf8.ValidString(value) {
			return nil, errText("the property", name)
		}
	}
	d := description{ID: r.ID, Props: r.Props, Vector: strings.Join(vector, ",")}
	if source.IsMolecule(r.Source) {
		if d.Molecule, err = jsonl.Append(nil, graph.Record{ID: r.ID, Graph: r.Graph, Source: r.Source}, nil); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(d) // which escapes <, > and &
	if err != nil {
		return nil, err
	}
	b = append(b, "  <meta>\n    <creator>"+creator+"</creator>\n"...)
	for text := nonCharacters.Replace(string(data)); text != ""; {
		end := min(len(text), format.MaxLine/2)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		b, text = fmt.Appendf(b, "    <description>%s</description>\n", text[:end]), text[end:]
	}
	return append(b, "  </meta>\n"...), nil
}

// restore returns the record that Append wrote.
func restore(b *network.Builder, data []byte, o format.Options) format.Result {
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return format.Result{Err: fmt.Errorf("the <description> is not as simdb wrote it (%w): remove it to read the graph alone", err)}
	}
	// The labels may first have come from an attribute of another name.
	if o.NodeLabel != format.None && !b.Nodes.Has(o.NodeLabel) {
		o.NodeLabel = ""
	}
	if o.EdgeLabel != format.None && !b.Edges.Has(o.EdgeLabel) {
		o.EdgeLabel = ""
	}
	r := b.Result(d.ID, o)
	if d.Vector != "" && o.NodeVector == nil {
		r.Notes.Warnings = append(r.Notes.Warnings, network.UnusedVectors(d.Vector)...)
	}
	if r.Props = d.Props; r.Err != nil || d.Molecule == nil {
		return r
	}
	if o.Directed {
		return format.Result{Err: format.ErrDirectedMolecule}
	}
	drawn := b.Result("", format.Options{})
	for job := range jsonl.Read(bufio.NewReader(bytes.NewReader(d.Molecule)), format.Options{}) {
		for _, m := range job() {
			switch {
			case m.Err != nil:
				return format.Result{Err: fmt.Errorf("the molecule in the <description>: %w", m.Err)}
			case m.Graph != nil && m.Graph.Equal(drawn.Graph):
				r.Source = m.Source
				return r
			}
		}
	}
	r.Notes.Warnings = append(r.Notes.Warnings, "the graph has been changed since it was exported, so it is read as a network, without the molecule's charges and stereo")
	return r
}
