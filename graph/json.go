package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MarshalJSON writes g as simdb's JSON Lines do, with no label on an edge whose
// label is empty:
//
//	{"nodes":["C","C","O"],"edges":[[0,1],[1,2,"double"]]}
//
// A directed graph also has "directed":true, and one with vectors has a list of
// them, as in "vectors":[[0,1.5],[2,0],[1,1]].
//
// It fails if a label is not UTF-8, which JSON cannot hold.
func (g Graph) MarshalJSON() ([]byte, error) {
	quoted := make([][]byte, len(g.names))
	for i, name := range g.names {
		if !utf8.ValidString(name) {
			return nil, fmt.Errorf("JSON cannot hold the label %q, which is not UTF-8", name)
		}
		quoted[i], _ = json.Marshal(name) // never fails
	}
	b := []byte(`{"nodes":[`)
	for _, label := range g.nodes {
		b = append(append(b, quoted[label]...), ',')
	}
	b = append(bytes.TrimSuffix(b, []byte(",")), `],"edges":[`...)
	for e := range g.Edges() {
		if b = fmt.Appendf(b, "[%d,%d", e.U, e.V); e.Label != "" {
			label, _ := slices.BinarySearch(g.names, e.Label)
			b = append(append(b, ','), quoted[label]...)
		}
		b = append(b, "],"...)
	}
	b = append(bytes.TrimSuffix(b, []byte(",")), ']')
	if g.Directed() {
		b = append(b, `,"directed":true`...)
	}
	if g.Dim() > 0 {
		vectors, _ := json.Marshal(slices.Collect(slices.Chunk(g.extra.vectors, g.Dim()))) // never fails, as they are finite
		b = append(append(b, `,"vectors":`...), vectors...)
	}
	return append(b, '}'), nil
}

// UnmarshalJSON sets a Graph that is not yet in use to what [Graph.MarshalJSON]
// wrote. A self-loop or a parallel edge is an error unless the graph is
// directed. Other fields are ignored.
func (g *Graph) UnmarshalJSON(data []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return errShape
	} else if fields == nil { // null, which by convention changes nothing
		return nil
	}
	labels, edges, err := parseJSON(fields)
	if err != nil {
		return err
	}
	var directed bool
	if text := fields["directed"]; text != nil && json.Unmarshal(text, &directed) != nil {
		return errors.New(`"directed" is neither true nor false`)
	}
	vectors, err := parseVectors(fields["vectors"])
	if err != nil {
		return err
	}
	build := New
	if directed {
		build = NewDirected
	}
	decoded, err := build(labels, edges)
	if err != nil {
		return err
	}
	if decoded.NumEdges() < len(edges) {
		e := Dropped(edges)[0]
		return fmt.Errorf("the edge [%d,%d] is a self-loop or a parallel edge, which only a directed graph can hold", e.U, e.V)
	}
	if decoded, err = decoded.WithVectors(vectors); err != nil {
		return err
	}
	*g = *decoded
	return nil
}

var errShape = errors.New(`expected a graph such as {"nodes":["C","O"],"edges":[[0,1,"single"]]}`)

func parseJSON(fields map[string]json.RawMessage) (labels []string, edges []Edge, err error) {
	var nodes []json.RawMessage
	var links [][]json.RawMessage
	if len(fields) > 0 && json.Unmarshal(fields["nodes"], &nodes) != nil ||
		fields["edges"] != nil && json.Unmarshal(fields["edges"], &links) != nil {
		return nil, nil, errShape
	}
	labels, edges = make([]string, len(nodes)), make([]Edge, len(links))
	for v, node := range nodes {
		if !parseLabel(node, &labels[v]) {
			return nil, nil, fmt.Errorf("the label of node %d is not a string of Unicode text", v)
		}
	}
	for i, parts := range links {
		e := &edges[i]
		if len(parts) < 2 || len(parts) > 3 || !parseValue(parts[0], &e.U) || !parseValue(parts[1], &e.V) ||
			len(parts) == 3 && !parseLabel(parts[2], &e.Label) {
			return nil, nil, fmt.Errorf(`edge %d is not of the form [0,1] or [0,1,"label"]`, i)
		}
	}
	return labels, edges, nil
}

func parseVectors(data []byte) (vectors [][]float64, err error) {
	if data != nil && string(data) != "null" && (json.Unmarshal(data, &vectors) != nil || bytes.Contains(data, []byte("null"))) {
		return nil, errors.New(`"vectors" is not a list of numbers for each node, such as [[0,1.5],[2,0]]`)
	}
	return vectors, nil
}

// parseValue refuses null, which package json would pass over.
func parseValue[T int | string](data []byte, value *T) bool {
	return string(data) != "null" && json.Unmarshal(data, value) == nil
}

// parseLabel refuses a string in which package json has put U+FFFD for bytes that
// are not UTF-8, or for half a surrogate pair.
func parseLabel(data []byte, label *string) bool {
	if !parseValue(data, label) || !utf8.Valid(data) {
		return false
	}
	replaced := strings.Count(*label, "\uFFFD")
	return replaced == 0 || replaced <= bytes.Count(data, []byte("\uFFFD"))+bytes.Count(bytes.ToLower(data), []byte(`\ufffd`))
}
