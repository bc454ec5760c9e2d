package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/simdb"
	"example.com/simdb/graph"
)

// AppendRequest appends r without its zero fields, so that an earlier version can read every
// request that uses nothing new. It fails if r holds a function.
func AppendRequest(b []byte, r *Request) ([]byte, error) {
	e := encoder{b: b, request: true, show: &Show{Packed: true}}
	e.value(reflect.ValueOf(r))
	return e.b, e.err
}

// AppendRow appends a row as a line. It leaves out what is nil, and the zeros of fields that are
// tagged so. Records have what show asks for.
func AppendRow(b []byte, row *Row, show *Show) ([]byte, error) {
	e := encoder{b: b, show: show, shown: row.Shown}
	if e.value(reflect.ValueOf(row)); e.err != nil {
		return b, e.err
	}
	return append(e.b, '\n'), nil
}

type encoder struct {
	b       []byte
	err     error
	request bool
	show    *Show
	shown   map[*graph.Record]*Shown
}

func (e *encoder) value(v reflect.Value) {
	switch t := v.Type(); t.Kind() {
	case reflect.Bool:
		e.b = strconv.AppendBool(e.b, v.Bool())
	case reflect.String:
		e.b = appendText(e.b, v.String())
	case reflect.Float32, reflect.Float64:
		e.float(v.Float(), t.Bits())
	case reflect.Pointer:
		if v.IsNil() {
			e.b = append(e.b, "null"...)
		} else if t == graphType {
			e.graph(v.Interface().(*graph.Graph))
		} else {
			e.value(v.Elem())
		}
	case reflect.Slice:
		e.list(v)
	case reflect.Map:
		e.dictionary(v, nil)
	case reflect.Struct:
		if t == costsType {
			e.marshalled(json.Marshal(v.Interface()))
			return
		}
		e.b = append(e.b, '{')
		e.members(v)
		e.close('}')
	default:
		e.integer(v)
	}
}

func (e *encoder) integer(v reflect.Value) {
	t := v.Type()
	switch {
	case t == durationType:
		e.float(time.Duration(v.Int()).Seconds(), 64)
	case t.PkgPath() != "" && enumerations[t] != nil:
		e.b = appendText(e.b, fmt.Sprint(v))
	case v.CanInt():
		e.b = strconv.AppendInt(e.b, v.Int(), 10)
	default:
		e.b = strconv.AppendUint(e.b, v.Uint(), 10)
	}
}

// float writes what JSON has no number for as "NaN", "+Inf" or "-Inf".
func (e *encoder) float(x float64, bits int) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		e.b = appendText(e.b, fmt.Sprint(x))
	} else {
		e.b = jsontext.AppendFloat(e.b, x, bits)
	}
}

func (e *encoder) bytes(data []byte) {
	e.b = append(base64.StdEncoding.AppendEncode(append(e.b, '"'), data), '"')
}

func (e *encoder) graph(g *graph.Graph) {
	if e.show.Packed {
		data, _ := g.MarshalBinary() // never fails
		e.bytes(data)
	} else {
		e.marshalled(g.MarshalJSON())
	}
}

func (e *encoder) marshalled(text []byte, err error) {
	if e.b = append(e.b, text...); err != nil {
		e.err = err
	}
}

func (e *encoder) list(v reflect.Value) {
	if v.Type() == bytesType {
		e.bytes(v.Bytes())
		return
	}
	e.b = append(e.b, '[')
	isMapping := v.Type() == mappingType
	for i := range v.Len() {
		if isMapping {
			e.b = strconv.AppendInt(e.b, v.Index(i).Int(), 10)
		} else {
			e.value(v.Index(i))
		}
		e.b = append(e.b, ',')
	}
	e.close(']')
}

// dictionary writes the entries of a map in order: those that keep names, unless it is nil.
func (e *encoder) dictionary(v reflect.Value, keep []string) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	e.b = append(e.b, '{')
	for _, key := range keys {
		if keep == nil || slices.Contains(keep, key.String()) {
			e.b = append(appendText(e.b, key.String()), ':')
			e.value(v.MapIndex(key))
			e.b = append(e.b, ',')
		}
	}
	e.close('}')
}

func (e *encoder) members(v reflect.Value) {
	o := layoutOf(v.Type())
	for _, index := range o.callback {
		if name := v.Type().FieldByIndex(index).Name; !v.FieldByIndex(index).IsNil() {
			e.err = &simdb.OptionError{Option: name, Err: fmt.Errorf("a request cannot hold the function %s: leave it nil", name)}
		}
	}
	isRecord := o.record != nil
	for i := range o.members {
		m := &o.members[i]
		field := v.FieldByIndex(m.index)
		if e.request && m.whole != nil && field.IsZero() {
			field = v.FieldByIndex(m.whole)
		}
		hidden := isRecord && (m.name == "graph" || m.name == "source") && !e.show.Graph && !e.show.Packed
		if hidden || (e.request || m.optional()) && field.IsZero() {
			continue
		}
		e.b = append(append(append(e.b, '"'), m.name...), `":`...)
		if isRecord && m.name == "props" {
			e.dictionary(field, e.show.Props)
		} else {
			e.value(field)
		}
		e.b = append(e.b, ',')
	}
	if isRecord && e.shown != nil {
		if shown := e.shown[recordIn(v, o)]; shown != nil {
			e.members(reflect.ValueOf(shown).Elem())
		}
	}
}

// optional reports whether a row may lack the member.
func (m *member) optional() bool {
	kind := m.typ.Kind()
	return m.omitZero || kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map
}

// recordIn returns the record that a struct is or embeds.
func recordIn(v reflect.Value, o *object) *graph.Record {
	return v.FieldByIndex(o.record).Addr().Interface().(*graph.Record)
}

// close ends an object or an array, in place of the comma after its last item.
func (e *encoder) close(bracket byte) { e.b = append(bytes.TrimSuffix(e.b, []byte(",")), bracket) }
