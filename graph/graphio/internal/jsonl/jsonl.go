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
	"strconv"
	"unicode/utf8"

	"example.com/simdb/graph/graphio/internal/format"
)

// A line has the fields of either a graph or a pair.
type line struct {
	ID      text            `json:"id,omitzero"`
	Nodes   []text          `json:"nodes,omitzero"`
	Edges   []edge          `json:"edges,omitzero"`
	Props   map[string]text `json:"props,omitempty"`
	NodeIDs []text          `json:"node_ids,omitzero"`
	SMILES  string          `json:"smiles,omitzero"` // only read
	Atoms   []atom          `json:"atoms,omitzero"`
	Bonds   []edge          `json:"bonds,omitzero"`

	A          text     `json:"a,omitzero"`
	B          text     `json:"b,omitzero"`
	GED        *float64 `json:"ged,omitzero"`
	Similarity *float64 `json:"similarity,omitzero"`
	Lower      *float64 `json:"lower,omitzero"`
	Computed   bool     `json:"computed,omitzero"`
}

// A text is a string that may be written as a number or a boolean.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '"' && bytes.IndexByte(data, '\\') < 0:
		*t = text(data[1 : len(data)-1])
	case data[0] == '"':
		return json.Unmarshal(data, (*string)(t))
	case data[0] == '[' || data[0] == '{':
		return errors.New("expected a string or a number, but found " + format.Excerpt(data))
	case data[0] != 'n':
		*t = text(data)
	}
	return nil
}

var errNotUTF8 = errors.New("JSON cannot hold text that is not UTF-8")

func (t text) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(t)) {
		return nil, errNotUTF8
	}
	return []byte(t), nil
}

// An edge is [u, v], [u, v, label] or [u, v, label, "directed"].
type edge struct {
	u, v     int
	label    text
	directed bool
}

func (e *edge) UnmarshalJSON(data []byte) error {
	parts := make([]text, 0, 4)
	if json.Unmarshal(data, &parts) == nil && len(parts) >= 2 && len(parts) <= 4 {
		u, errU := strconv.Atoi(string(parts[0]))
		v, errV := strconv.Atoi(string(parts[1]))
		given := len(parts)
		parts = append(parts, "", "")
		*e = edge{u, v, parts[2], parts[3] == "directed"}
		if errU == nil && errV == nil && (given < 4 || e.directed) {
			return nil
		}
	}
	return errors.New(`expected an edge such as [0, 1] or [0, 1, "label"], with nodes numbered from 0, but found ` + format.Excerpt(data))
}

func (e edge) MarshalJSON() ([]byte, error) {
	b := strconv.AppendInt([]byte{'['}, int64(e.u), 10)
	b = strconv.AppendInt(append(b, ','), int64(e.v), 10)
	if e.label != "" || e.directed {
		label, err := json.Marshal(e.label)
		if err != nil {
			return nil, err
		}
		b = append(append(b, ','), label...)
	}
	if e.directed {
		b = append(b, `,"directed"`...)
	}
	return append(b, ']'), nil
}

// An atom is its element, or an object if there is more to say.
type atom struct {
	Element   string     `json:"element"`
	Symbol    string     `json:"symbol,omitzero"`
	Charge    int8       `json:"charge,omitzero"`
	Hydrogens *uint8     `json:"hydrogens,omitzero"`
	Isotope   uint16     `json:"isotope,omitzero"`
	Radical   uint8      `json:"radical,omitzero"`
	XYZ       [3]float64 `json:"xyz,omitzero"`
}

// atomObject is an atom without its methods.
type atomObject atom

func (a *atom) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return (*text)(&a.Element).UnmarshalJSON(data)
	}
	return decodeStrictly(data, (*atomObject)(a))
}

func (a atom) MarshalJSON() ([]byte, error) {
	if a == (atom{Element: a.Element}) {
		return []byte(`"` + a.Element + `"`), nil
	}
	return json.Marshal(atomObject(a))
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
