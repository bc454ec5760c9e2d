package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

var pieces = []string{"a", "é", "\xe9", "\xf0\x9f", "🂡", "\U0001f480", "\ufffd", `"`, `\`, `\udce9`, "\n", "\x00", "<", "\u2028"}

// fill gives every member in v a value that is not zero.
func fill(t *testing.T, r *rand.Rand, v reflect.Value) {
	switch typ := v.Type(); {
	case typ == graphType:
		g, _ := graph.NewDirected([]string{"\xe9", "b"}, []graph.Edge{{U: 1, V: 0, Label: "x"}})
		v.Set(reflect.ValueOf(g))
	case typ == costsType:
		v.Set(reflect.ValueOf(similarity.Costs{NodeRelabel: new(5.5)}))
	case enumerations[typ] != nil:
		v.Set(reflect.ValueOf(1).Convert(typ))
	case typ.Kind() == reflect.Pointer:
		v.Set(reflect.New(typ.Elem()))
		fill(t, r, v.Elem())
	case typ.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(typ, 2, 2))
		fill(t, r, v.Index(0))
		fill(t, r, v.Index(1))
	case typ.Kind() == reflect.Map:
		key, value := reflect.New(typ.Key()).Elem(), reflect.New(typ.Elem()).Elem()
		fill(t, r, key)
		fill(t, r, value)
		v.Set(reflect.MakeMap(typ))
		v.SetMapIndex(key, value)
	case typ.Kind() == reflect.Struct:
		o := layoutOf(typ)
		if len(o.byName) < len(o.members) {
			t.Errorf("two members of %v have one name", typ)
		}
		for _, m := range o.members {
			fill(t, r, v.FieldByIndex(m.index))
		}
	case typ.Kind() == reflect.String:
		for range 1 + r.IntN(5) {
			v.SetString(v.String() + pieces[r.IntN(len(pieces))])
		}
	case typ.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1 + r.Int64N(1<<min(typ.Bits()-2, 45)))
	case v.CanUint():
		v.SetUint(math.MaxUint64 >> (64 - typ.Bits()))
	default:
		v.SetFloat([]float64{r.NormFloat64(), 1e-30, math.Inf(-1)}[r.IntN(3)])
	}
}

func noInputs(*Input, graph.Record) ([]graph.Record, error) { return nil, errors.New("no input") }

func TestEveryMemberArrivesUnchanged(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var request Request
		fill(t, r, reflect.ValueOf(&request).Elem())
		text, err := AppendRequest(nil, &request)
		if err != nil || !json.Valid(text) {
			t.Fatalf("%s: %v", text, err)
		}
		if got, err := DecodeRequest(text, noInputs); err != nil || !reflect.DeepEqual(got, &request) {
			t.Fatalf("a request arrives changed, or with the error %v:\n%s", err, text)
		}

		var row Row
		fill(t, r, reflect.ValueOf(&row).Elem())
		for i := range row.Result.Hits {
			hit := &row.Result.Hits[i]
			hit.LowerCost, hit.UpperCost, hit.Lower, hit.Upper = 1.5, 2.5, 1, 3
		}
		if text, err = AppendRow(nil, &row, &Show{Packed: true}); err != nil || !json.Valid(text) || bytes.Count(text, []byte("\n")) != 1 {
			t.Fatalf("%s: %v", text, err)
		}
		text = bytes.Replace(text, []byte("{"), []byte(`{"later":{"x":[1]},`), 1)
		if got, err := NewRowDecoder(bytes.NewReader(text)).Next(); err != nil || !reflect.DeepEqual(got, row) {
			t.Fatalf("a row arrives changed, or with the error %v:\n%s", err, text)
		}
	}
}

func TestMistakesAreNamedWhereTheyAre(t *testing.T) {
	for text, want := range map[string]string{
		``:                                   "a JSON object",
		`{"stats":true}{}`:                   "more text",
		`{"search":{"k":1.5}}`:               `"/search/k": expected JSON of the type integer`,
		`{"search":{"timeout":"5s"}}`:        "seconds",
		`{"search":{"colour":1}}`:            `no member "colour"`,
		`{"search":{"costs":"cheap"}}`:       `"/search/costs"`,
		`{"scan":{"smiles":"C"}}`:            `no member "smiles"`,
		`{"get":"a"}`:                        "array",
		`{"get":["\ud83d"]}`:                 "surrogate",
		"{\"get\":[\"\xe9\"]}":               "not UTF-8",
		`{"put_pairs":[{"kind":7}]}`:         "distance",
		`{"put":[{"graph":"AAAAAAAAAAAA"}]}`: `"/put/0/graph"`,
		`{"get":[` + strings.Repeat(`"",`, MostItems) + `""]}`: "past a limit",
	} {
		if _, err := DecodeRequest([]byte(text), noInputs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s has the error %v, want %s", text, err, want)
		}
	}
}

func TestTextIsThatOfPython(t *testing.T) {
	const fromPython = `"caf\udce9 \ud83d\udc80\udc80"`
	if got, err := unquote([]byte(fromPython)); got != "caf\xe9 💀\x80" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzDecodeRequest(f *testing.F) {
	f.Add(`{"search":{"queries":[{"id":"\udce9\ud83d\udc80","graph":{"nodes":["C"]}}],"within":1.5,"costs":"chem","params":{"text":{"a":"b"}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := DecodeRequest([]byte(text), noInputs); err == nil {
			again, _ := AppendRequest(nil, r)
			if _, err := DecodeRequest(again, noInputs); err != nil {
				t.Errorf("%s is read, and %s is not: %v", text, again, err)
			}
		}
	})
}
