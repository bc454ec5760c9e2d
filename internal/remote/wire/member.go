package wire

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// A member is a field of a struct as JSON has it.
type member struct {
	name     string
	index    []int
	typ      reflect.Type
	omitZero bool
	effect   string // of a kind of request
	whole    []int  // the index of a field that has the same value without its fraction, or nil
}

// An object is the members of a struct.
type object struct {
	members  []member
	byName   map[string]*member
	record   []int // the index of the graph.Record that it is or embeds, or nil
	callback [][]int
}

var objects sync.Map // of *object, by reflect.Type

// layoutOf returns the members of a struct. They are named in snake case, unless a tag names
// them. The fields of an embedded struct, or of one named Options, count as the outer one's.
// Of two fields such as Within and WithinCost there is one member, "within", with the fraction.
func layoutOf(t reflect.Type) *object {
	if known, ok := objects.Load(t); ok {
		return known.(*object)
	}
	o := &object{byName: make(map[string]*member)}
	o.add(t, []int{})
	for i := range o.members {
		o.byName[o.members[i].name] = &o.members[i]
	}
	objects.Store(t, o)
	return o
}

func (o *object) add(t reflect.Type, path []int) {
	if t == recordType {
		o.record = path
	}
	for f := range t.Fields() {
		index := slices.Concat(path, f.Index)
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		m := member{name: cmp.Or(name, snakeCase(f.Name)), index: index, typ: f.Type, omitZero: options != "", effect: f.Tag.Get("effect")}
		_, hasFraction := t.FieldByName(f.Name + "Cost")
		switch kind := f.Type.Kind(); {
		case !f.IsExported() || name == "-" || kind == reflect.Interface || hasFraction:
		case kind == reflect.Func:
			o.callback = append(o.callback, index)
		case kind == reflect.Struct && (f.Anonymous || f.Name == "Options"):
			o.add(f.Type, index)
		default:
			if whole, ok := t.FieldByName(strings.TrimSuffix(f.Name, "Cost")); ok && whole.Name != f.Name {
				m.name, m.whole = snakeCase(whole.Name), slices.Concat(path, whole.Index)
			}
			o.members = append(o.members, m)
		}
	}
}

// snakeCase turns the names SMILESField, IDs and PrecisionAt10 into smiles_field, ids and precision_at10.
func snakeCase(name string) string {
	var b strings.Builder
	name = strings.ReplaceAll(name, "IDs", "Ids")
	lowerAt := func(i int) bool { return i < len(name) && unicode.IsLower(rune(name[i])) }
	for i, c := range name {
		if i > 0 && unicode.IsUpper(c) && (lowerAt(i-1) || lowerAt(i+1)) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(c))
	}
	return b.String()
}

// These types have a form of their own.
var (
	recordType   = reflect.TypeFor[graph.Record]()
	graphType    = reflect.TypeFor[*graph.Graph]()     // its own JSON, or the base64 of its binary form
	costsType    = reflect.TypeFor[similarity.Costs]() // its own JSON, or a text such as "chem"
	durationType = reflect.TypeFor[time.Duration]()    // in seconds
	bytesType    = reflect.TypeFor[[]byte]()           // in base64
)

// enumerations are the numbers that travel by name, each with the names of its values from 0.
var enumerations = map[reflect.Type][]string{
	reflect.TypeFor[graph.PairKind](): namesUpTo(graph.Similarity),
	reflect.TypeFor[similarity.Op]():  namesUpTo(similarity.MoveNode),
}

func namesUpTo[E ~int | ~uint8](last E) (names []string) {
	for e := range int(last) + 1 {
		names = append(names, fmt.Sprint(E(e)))
	}
	return names
}
