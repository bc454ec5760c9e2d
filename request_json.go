package simdb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"example.com/simdb/similarity"
)

// MarshalJSON writes the fields that are set, at any depth, under their Go names:
//
//	{"Search":{"Queries":[{"ID":"aspirin"}],"Options":{"K":3}}}
//
// So an earlier version can read every request that uses nothing new. It fails
// on what would arrive changed: a function, or text that is not UTF-8.
func (r Request) MarshalJSON() ([]byte, error) {
	if err := refuseFunctions(reflect.ValueOf(r), ""); err != nil {
		return nil, err
	}
	return appendSetFields(nil, reflect.ValueOf(r))
}

// UnmarshalJSON reads what [Request.MarshalJSON] writes. A field that this version
// does not know is [errors.ErrUnsupported], since to pass over it would be to
// answer another question.
func (r *Request) UnmarshalJSON(data []byte) error {
	type request Request // without this method
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode((*request)(r))
	if err != nil {
		if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			return fmt.Errorf("%w: the request has the field %s, which this version of simdb does not know", errors.ErrUnsupported, name)
		}
	}
	return err
}

// appendSetFields encodes a struct as if all the fields in it were tagged omitzero.
func appendSetFields(b []byte, v reflect.Value) (_ []byte, err error) {
	b = append(b, '{')
	for field, value := range v.Fields() {
		if value.IsZero() {
			continue
		}
		if field.Anonymous { // whose fields count as those of v
			var inner []byte
			inner, err = appendSetFields(nil, value)
			b = append(b, bytes.TrimSuffix(bytes.TrimPrefix(inner, []byte("{")), []byte("}"))...)
		} else {
			b, err = appendValue(fmt.Appendf(b, "%q:", field.Name), value)
		}
		if err != nil {
			return nil, err
		}
		b = append(b, ',')
	}
	return append(bytes.TrimSuffix(b, []byte(",")), '}'), nil
}

func appendValue(b []byte, v reflect.Value) (_ []byte, err error) {
	switch kind := v.Kind(); {
	case v.Type().Implements(reflect.TypeFor[json.Marshaler]()):
	case v.Type() == reflect.TypeFor[similarity.Costs](): // which have keys of their own
	case kind == reflect.Pointer && !v.IsNil():
		return appendValue(b, v.Elem())
	case kind == reflect.Struct:
		return appendSetFields(b, v)
	case kind == reflect.Slice && v.Type() != reflect.TypeFor[[]byte]():
		b = append(b, '[')
		for _, item := range v.Seq2() {
			if b, err = appendValue(b, item); err != nil {
				return nil, err
			}
			b = append(b, ',')
		}
		return append(bytes.TrimSuffix(b, []byte(",")), ']'), nil
	}
	if err := checkText(v); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(v.Interface())
	return append(b, encoded...), err
}

// checkText refuses a string, alone or in a map or struct, that package json would alter.
func checkText(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.String && !utf8.ValidString(v.String()):
		return fmt.Errorf("JSON cannot hold the text %q, which is not UTF-8", v.String())
	case v.Kind() == reflect.Struct:
		for _, value := range v.Fields() {
			if err := checkText(value); err != nil {
				return err
			}
		}
	case v.Kind() == reflect.Map:
		for key, value := range v.Seq2() {
			if err := errors.Join(checkText(key), checkText(value)); err != nil {
				return err
			}
		}
	}
	return nil
}
