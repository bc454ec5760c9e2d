package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// ErrLimit says that a request is past a stated limit.
var ErrLimit = errors.New("past a limit of the server")

// Limitf returns an [ErrLimit].
func Limitf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))
}

// The limits that can be raised, as a message names them.
const (
	MaxBody     = "--max-body (Options.MaxBody)"
	MaxUpload   = "--max-upload (Options.MaxUpload)"
	MaxHits     = "--max-hits (Options.MaxHits)"
	MaxTime     = "--max-time (Options.MaxTime)"
	MaxRequests = "--max-requests (Options.MaxRequests)"
	MaxJobs     = "--max-jobs (Options.MaxJobs)"
)

// MostItems limits those of all the lists of a request, each of which takes far more memory than text.
const MostItems = 1_000_000

// ErrManyItems says that there are more.
var ErrManyItems = Limitf("the lists of a request may have %d items in all; send fewer at a time", MostItems)

// A Reader returns the records that an [Input] stands for, given the id and the properties that
// came beside it. There is at least one.
type Reader func(in *Input, beside graph.Record) ([]graph.Record, error)

// DecodeRequest reads a request. A member that this version does not know is
// [errors.ErrUnsupported], since to pass over it would be to answer another question.
func DecodeRequest(text []byte, read Reader) (*Request, error) {
	d, r := decoder{Decoder: newTokens(bytes.NewBuffer(text)), read: read}, new(Request)
	if d.PeekKind() != '{' {
		return nil, errors.New(`a request is a JSON object, such as {"stats":true}`)
	} else if err := d.value(reflect.ValueOf(r).Elem()); err != nil {
		return nil, fmt.Errorf("the request at %q: %w", d.StackPointer(), err)
	} else if _, err := d.ReadToken(); err != io.EOF {
		return nil, errors.New("the request is followed by more text: send one at a time")
	}
	return r, nil
}

// A RowDecoder reads rows. It passes over the members that this version does not know.
type RowDecoder struct{ d decoder }

// NewRowDecoder returns a decoder of the rows in r.
func NewRowDecoder(r io.Reader) *RowDecoder { return &RowDecoder{decoder{Decoder: newTokens(r)}} }

// Next returns the next row, or [io.EOF].
func (r *RowDecoder) Next() (row Row, err error) {
	if err = r.d.value(reflect.ValueOf(&row).Elem()); err == nil && row.Result != nil {
		for i := range row.Result.Hits {
			hit := &row.Result.Hits[i]
			hit.Lower, hit.Upper = int(hit.LowerCost), int(math.Ceil(hit.UpperCost))
		}
	}
	return row, err
}

func newTokens(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // see unquote
}

type decoder struct {
	*jsontext.Decoder
	read   Reader // nil in rows
	listed int    // the items of lists so far
}

func (d *decoder) value(v reflect.Value) error {
	t := v.Type()
	switch next := d.PeekKind(); {
	case next == 'n' || next == jsontext.KindInvalid:
		return d.SkipValue()
	case t == graphType || t == costsType || t == bytesType:
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return d.value(v.Elem())
	case t == mappingType && next == '[':
		return d.mapping(v.Addr().Interface().(*[]int))
	case t.Kind() == reflect.Slice:
		return d.list(v)
	case t.Kind() == reflect.Map:
		return d.dictionary(v)
	case t.Kind() == reflect.Struct:
		more, err := d.object(v)
		if len(more) > 0 {
			return fmt.Errorf("the file holds %d graphs, and there is room for one", 1+len(more))
		}
		return err
	}
	raw, err := d.ReadValue()
	if err != nil {
		return err
	} else if raw[0] != '"' {
		return setLiteral(v, raw)
	}
	text, err := unquote(raw)
	if err != nil {
		return errors.New("the text is not UTF-8, or has half a surrogate pair")
	}
	return setText(v, text)
}

// setLiteral sets v to any JSON but a string.
func setLiteral(v reflect.Value, raw []byte) error {
	var err error
	switch t := v.Type(); {
	case t == graphType:
		g := new(graph.Graph)
		v.Set(reflect.ValueOf(g))
		return g.UnmarshalJSON(raw)
	case t == costsType:
		return v.Addr().Interface().(*similarity.Costs).UnmarshalJSON(raw)
	case t == durationType:
		var seconds float64
		if seconds, err = strconv.ParseFloat(string(raw), 64); err == nil {
			const longest = 9e9 // that a duration can hold
			v.SetInt(int64(math.Round(max(-longest, min(seconds, longest)) * float64(time.Second))))
		}
	case t.PkgPath() != "" && enumerations[t] != nil:
		return expected(t)
	case v.CanInt():
		var n int64
		n, err = strconv.ParseInt(string(raw), 10, t.Bits())
		v.SetInt(n)
	case v.CanUint():
		var n uint64
		n, err = strconv.ParseUint(string(raw), 10, t.Bits())
		v.SetUint(n)
	case v.CanFloat():
		var x float64
		x, err = strconv.ParseFloat(string(raw), t.Bits())
		v.SetFloat(x)
	case t.Kind() == reflect.Bool && (raw[0] == 't' || raw[0] == 'f'):
		v.SetBool(raw[0] == 't')
	default:
		return expected(t)
	}
	if err != nil {
		return expected(v.Type())
	}
	return nil
}

func setText(v reflect.Value, text string) error {
	switch t := v.Type(); {
	case t.Kind() == reflect.String:
		v.SetString(text)
	case t == costsType:
		costs, err := similarity.ParseCosts(text)
		v.Set(reflect.ValueOf(costs))
		return err
	case t == bytesType || t == graphType:
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return expected(t)
		} else if t == bytesType {
			v.SetBytes(data)
			return nil
		}
		g, err := graph.Decode(data)
		v.Set(reflect.ValueOf(g))
		return err
	case v.CanFloat() && slices.Contains([]string{"NaN", "+Inf", "-Inf"}, text):
		return setLiteral(v, []byte(text))
	case slices.Contains(enumerations[t], text):
		v.Set(reflect.ValueOf(slices.Index(enumerations[t], text)).Convert(t))
	default:
		return expected(t)
	}
	return nil
}

func expected(t reflect.Type) error {
	switch {
	case t == graphType:
		return errors.New(`expected a graph such as {"nodes":["C","O"],"edges":[[0,1,"single"]]}`)
	case t == bytesType:
		return errors.New("expected bytes in base64")
	case t == durationType:
		return errors.New("expected a number of seconds")
	case enumerations[t] != nil:
		return fmt.Errorf("expected one of %q", enumerations[t])
	}
	return fmt.Errorf("expected JSON of the type %s", jsonType(t.Kind()))
}

// items calls read for each item of the array, or each name of the object, that v is to hold.
func (d *decoder) items(v reflect.Value, open, close jsontext.Kind, read func() error) error {
	if token, err := d.ReadToken(); err != nil {
		return err
	} else if token.Kind() != open {
		return expected(v.Type())
	}
	for d.PeekKind() != close {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (d *decoder) list(v reflect.Value) error {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	grow := func() reflect.Value {
		d.listed++
		v.Grow(1)
		v.SetLen(v.Len() + 1)
		return v.Index(v.Len() - 1)
	}
	return d.items(v, '[', ']', func() error {
		item := grow()
		if d.read != nil && d.listed > MostItems {
			return ErrManyItems
		} else if d.read != nil && item.Type() == graphType && d.PeekKind() == '{' {
			graphs, err := d.graphs()
			for i, g := range graphs {
				if i > 0 {
					item = grow()
				}
				item.Set(reflect.ValueOf(g))
			}
			return err
		} else if item.Kind() != reflect.Struct {
			return d.value(item)
		}
		more, err := d.object(item)
		for _, r := range more {
			*recordIn(grow(), layoutOf(item.Type())) = r
		}
		return err
	})
}

// graphs reads an object in a request's list of graphs. That is a graph, which has nodes, or
// else a record, which may be a file of several.
func (d *decoder) graphs() (graphs []*graph.Graph, _ error) {
	raw, err := d.ReadValue()
	if err != nil {
		return nil, err
	}
	var members struct{ Nodes json.RawMessage }
	if json.Unmarshal(raw, &members) != nil || members.Nodes != nil {
		g := new(graph.Graph)
		return []*graph.Graph{g}, g.UnmarshalJSON(raw)
	}
	var first graph.Record
	inner := decoder{Decoder: newTokens(bytes.NewReader(raw)), read: d.read, listed: d.listed}
	more, err := inner.object(reflect.ValueOf(&first).Elem())
	if d.listed = inner.listed; err != nil {
		return nil, err
	} else if first.Graph == nil {
		return nil, errors.New(`expected a graph, or a record that has one, such as {"smiles":"CCO"}; for a stored record, get it and show its embedding`)
	}
	for _, r := range slices.Insert(more, 0, first) {
		graphs = append(graphs, r.Graph)
	}
	return graphs, nil
}

// mapping is list for the numbers that are most of a result, in a fraction of the time.
func (d *decoder) mapping(list *[]int) error {
	raw, err := d.ReadValue()
	if err != nil {
		return err
	}
	*list = make([]int, 0, 1+bytes.Count(raw, []byte(",")))
	for word := range bytes.FieldsFuncSeq(raw[1:len(raw)-1], func(c rune) bool { return c == ',' || c <= ' ' }) {
		n, err := strconv.Atoi(string(word))
		if err != nil {
			return expected(mappingType.Elem())
		}
		*list = append(*list, n)
	}
	return nil
}

func (d *decoder) dictionary(v reflect.Value) error {
	v.Set(reflect.MakeMap(v.Type()))
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	return d.items(v, '{', '}', func() error {
		if err := d.value(key); err != nil {
			return err
		}
		value.SetZero()
		err := d.value(value)
		v.SetMapIndex(key, value)
		return err
	})
}

// object reads a struct. If that is a record which is given as a file, it becomes the first of
// the file, and the others are returned.
func (d *decoder) object(v reflect.Value) (more []graph.Record, _ error) {
	o := layoutOf(v.Type())
	var in *Input
	err := d.items(v, '{', '}', func() error {
		quoted, err := d.ReadValue()
		if err != nil {
			return err
		}
		name := quoted[1 : len(quoted)-1]
		if m := o.byName[string(name)]; m != nil {
			return d.value(v.FieldByIndex(m.index))
		} else if d.read == nil {
			return d.SkipValue()
		}
		m := layoutOf(inputType).byName[string(name)]
		if m == nil || o.record == nil {
			return fmt.Errorf("%w: this version of simdb knows no member %s here", errors.ErrUnsupported, quoted)
		} else if in == nil {
			in = new(Input)
		}
		return d.value(reflect.ValueOf(in).Elem().FieldByIndex(m.index))
	})
	if err != nil || in == nil {
		return nil, err
	}
	record := recordIn(v, o)
	records, err := d.read(in, *record)
	if err != nil {
		return nil, err
	}
	*record = records[0]
	return records[1:], nil
}

var inputType, mappingType = reflect.TypeFor[Input](), reflect.TypeFor[[]int]()
