package where

import (
	"cmp"
	"slices"
	"strings"

	"example.com/simdb/internal/db/column"
	"example.com/simdb/internal/graph/fields"
)

// A truth is a value of SQL's three-valued logic, ordered so that "and" is the
// minimum, "or" the maximum and "not" the negative.
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A record is what a filter is run on, under one reading of values like "1,250".
type record struct {
	lookup       func(field string) (string, bool)
	decimalComma bool
	ambiguous    []string // the fields with such a value that were read as numbers
}

// number reads the value of a field as a number.
func (r *record) number(field, value string) (float64, bool) {
	grouped, decimal, ok := fields.Readings(value)
	if grouped != decimal {
		r.ambiguous = append(r.ambiguous, field)
	}
	if r.decimalComma {
		return decimal, ok
	}
	return grouped, ok
}

// A test is a filter, or a part of one. Its function says what it means, and the
// rest lets a [Selector] reach the same verdicts without running that on each row.
type test struct {
	on   func(*record) truth
	kind testKind

	operands []*test
	decisive truth

	fields  []string // that it reads, if it has no operands
	rel     relation
	numbers []float64 // rising
	texts   []string
	find    codeFinder
}

// A testKind is a sort of test that a Selector has a short cut for.
type testKind uint8

const (
	general  testKind = iota
	negation          // of its operand
	junction          // of its operands, of which one that gives decisive decides
	oneOf             // the field equals one of the numbers or texts
	ordering          // the field is in the relation, an ordered one, to the number
	textual           // the field has a value that find finds
	nullity           // it has that, or none
)

func not(t *test) *test {
	return &test{kind: negation, operands: []*test{t}, on: func(r *record) truth { return -t.on(r) }}
}

func and(tests ...*test) *test { return join(tests, no) }

func or(tests ...*test) *test { return join(tests, yes) }

// join returns a test that stops at the first of tests to give decisive.
func join(tests []*test, decisive truth) *test {
	if len(tests) == 1 {
		return tests[0]
	}
	return &test{kind: junction, operands: tests, decisive: decisive, on: func(r *record) truth {
		result := -decisive
		for _, t := range tests {
			switch t.on(r) {
			case decisive:
				return decisive
			case unknown:
				result = unknown
			}
		}
		return result
	}}
}

// anyOf is or for comparisons of one field, which a Selector takes as one if it can.
func anyOf(tests []*test) *test {
	list := &test{kind: oneOf, fields: tests[0].fields, on: or(tests...).on}
	for _, t := range tests {
		if t.kind != oneOf {
			return or(tests...)
		}
		list.numbers, list.texts = append(list.numbers, t.numbers...), append(list.texts, t.texts...)
	}
	slices.Sort(list.numbers)
	return list
}

// A relation is the set of outcomes for which a comparison is true.
type relation uint8

const (
	less relation = 1 << iota
	equal
	greater
)

// holds takes the result of [cmp.Compare].
func (rel relation) holds(order int) truth { return truthOf(rel&(1<<(order+1)) != 0) }

// ordered reports whether rel is more than a test of equality.
func (rel relation) ordered() bool { return rel != rel.mirrored() }

// mirrored returns the relation with its two sides exchanged.
func (rel relation) mirrored() relation { return rel&equal | rel&less<<2 | rel&greater>>2 }

// cut returns those of some codes that are in an ordered relation to the equal ones.
func (rel relation) cut(codes, equals column.Range) column.Range {
	switch rel {
	case less:
		codes.To = equals.From
	case less | equal:
		codes.To = equals.To
	case greater | equal:
		codes.From = equals.From
	case greater:
		codes.From = equals.To
	}
	return codes
}

func compareNumber(field string, rel relation, y float64) *test {
	if rel == less|greater {
		return not(compareNumber(field, equal, y))
	}
	t := &test{kind: oneOf, fields: []string{field}, rel: rel, numbers: []float64{y}, on: func(r *record) truth {
		value, ok := r.lookup(field)
		if x, numeric := r.number(field, value); ok && numeric {
			return rel.holds(cmp.Compare(x, y))
		}
		return unknown
	}}
	if rel.ordered() {
		t.kind = ordering
	}
	return t
}

// compareFields compares two numbers as numbers, and other values only for
// equality.
func compareFields(left string, rel relation, right string) *test {
	return &test{fields: []string{left, right}, on: func(r *record) truth {
		a, hasA := r.lookup(left)
		b, hasB := r.lookup(right)
		x, numericA := r.number(left, a)
		y, numericB := r.number(right, b)
		switch {
		case !hasA || !hasB:
			return unknown
		case numericA && numericB:
			return rel.holds(cmp.Compare(x, y))
		case rel.ordered():
			return unknown
		}
		return rel.holds(strings.Compare(a, b))
	}}
}
