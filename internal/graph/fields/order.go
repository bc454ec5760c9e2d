package fields

import (
	"cmp"

	"example.com/simdb/graph"
)

// An Order sorts records by a field: numbers, then other text, and last those that lack
// it. Descending reverses the first two. Under the zero Order all records tie.
type Order struct {
	Field      string
	Descending bool
}

// A Key is a value as an [Order] sees it. The zero Key is that of a record without the field.
type Key struct {
	Present, IsNumber bool
	Number            float64
	Text              string // unless it is a number
}

// KeyOf returns the key of r.
func (o Order) KeyOf(r graph.Record) Key {
	value, ok := Get(r, o.Field)
	if !ok || o.Field == "" {
		return Key{}
	} else if x, _, ok := Readings(value); ok { // "1,250" counts as 1250
		return Key{Present: true, IsNumber: true, Number: x}
	}
	return Key{Present: true, Text: value}
}

// Compare returns a negative number if a comes before b, and 0 if they tie.
func (o Order) Compare(a, b Key) int {
	if a.Present != b.Present {
		return trueFirst(a.Present)
	} else if o.Descending {
		a, b = b, a
	}
	switch {
	case a.IsNumber != b.IsNumber:
		return trueFirst(a.IsNumber)
	case a.IsNumber:
		return cmp.Compare(a.Number, b.Number)
	}
	return cmp.Compare(a.Text, b.Text)
}

// trueFirst compares two truth values that differ, given the first.
func trueFirst(first bool) int {
	if first {
		return -1
	}
	return 1
}
