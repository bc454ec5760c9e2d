// Package jsonl reads and writes simdb's own JSON Lines, which carry all that a
// database stores. A line is a graph or a labelled pair:
//
//	{"id":"ethanol","nodes":["C","C","O"],"edges":[[0,1,"single"],[1,2,"single"]],"props":{"bp":"78"}}
//	{"a":"ethanol","b":"methanol","ged":2}
package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"strconv"

	"example.com/simdb/graph/graphio/internal/format"
)

// A line has the fields of either a graph or a pair.
type line struct {
	ID      text            `json:"id"`
	Nodes   []text          `json:"nodes"`
	Edges   []edge          `json:"edges"`
	Props   map[string]text `json:"props"`
	NodeIDs []text          `json:"node_ids"`
	SMILES  string          `json:"smiles"`
	Atoms   []atom          `json:"atoms"`
	Bonds   []edge          `json:"bonds"`
	Stereo  *stereo         `json:"stereo"`

	Directed    *bool    `json:"directed"`
	Vectors     [][]text `json:"vectors"`
	VectorNames []string `json:"vector_names"`

	A          text     `json:"a"`
	B          text     `json:"b"`
	GED        *float64 `json:"ged"`
	Similarity *float64 `json:"similarity"`
	Lower      *float64 `json:"lower"`
	Computed   bool     `json:"computed"`
	Costs      text     `json:"costs"`
}

// A text is a string that may be written as a number or a boolean.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '"' && bytes.IndexByte(data, '\\') < 0:
		*t = text(data[1 : len(data)-1])
	case data[0] == '"':
		var unescaped string
		err := json.Unmarshal(data, &unescaped)
		*t = text(unescaped)
		return err
	case data[0] == '[' || data[0] == '{':
		return errors.New("expected a string or a number, but found " + format.Excerpt(data))
	case data[0] != 'n':
		*t = text(data)
	}
	return nil
}

// An edge is [u, v], [u, v, label] or [u, v, label, "directed"].
type edge struct {
	u, v     int
	label    text
	directed bool
}

func (e *edge) UnmarshalJSON(data []byte) error {
	var parts [4]text
	n, ok := 0, true
	for item := range items(data) {
		ok = ok && n < len(parts) && parts[n].UnmarshalJSON(item) == nil
		n++
	}
	u, errU := strconv.Atoi(string(parts[0]))
	v, errV := strconv.Atoi(string(parts[1]))
	*e = edge{u, v, parts[2], parts[3] == "directed"}
	if !ok || errU != nil || errV != nil || n == len(parts) && !e.directed {
		return errors.New(`expected an edge such as [0, 1] or [0, 1, "label"], with nodes numbered from 0, but found ` + format.Excerpt(data))
	}
	return nil
}

// items yields the items of valid JSON, if it is a list. Package json would take
// several times as long over the many short lists of a graph.
func items(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start, depth, quoted := 1, 0, false
		for i := 1; i < len(data) && data[0] == '['; i++ {
			switch c := data[i]; {
			case c == '\\':
				i++
			case c == '"':
				quoted = !quoted
			case quoted:
			case depth == 0 && (c == ',' || c == ']'):
				if item := bytes.TrimSpace(data[start:i]); len(item) == 0 || !yield(item) {
					return
				}
				start = i + 1
			case c == '[' || c == '{':
				depth++
			case c == ']' || c == '}':
				depth--
			}
		}
	}
}

// An atom is its element, or an object if there is more to say.
type atom struct {
	Element   string     `json:"element"`
	Symbol    string     `json:"symbol"`
	Charge    int8       `json:"charge"`
	Hydrogens *uint8     `json:"hydrogens"`
	Isotope   uint16     `json:"isotope"`
	Radical   uint8      `json:"radical"`
	XYZ       [3]float64 `json:"xyz"`
}

// atomObject is an atom without its methods.
type atomObject atom

func (a *atom) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return (*text)(&a.Element).UnmarshalJSON(data)
	}
	return decodeStrictly(data, (*atomObject)(a))
}

// decodeStrictly refuses unknown fields, and anything after the value.
func decodeStrictly[T any](data []byte, value *T) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(value); err != nil {
		return err
	}
	if rest := bytes.Trim(data[d.InputOffset():], " ,"); len(rest) > 0 {
		return errors.New("expected one object on the line, but found also " + format.Excerpt(rest))
	}
	return nil
}
