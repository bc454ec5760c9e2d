// Package where parses and evaluates filters on the properties of records, a
// record or a page of columns at a time. It may import the columns and the fields.
//
// A filter is made of these tests, joined by and, or, not and parentheses:
//
//	SOL < -7                  also <=, >, >=, = or ==, != or <>
//	-7 < SOL <= -3
//	SOL between -7 and -3
//	class = 'low'             also "low", or low
//	class in ('low', 'high')
//	name contains 'ol'        minds case
//	name like '%ol'           ignores case; % is any text, _ any one character
//	name is null              the field is absent or blank
//	donors < `acceptors`      a field on the right needs backquotes
//	name = :name              a placeholder for one of the Params
//
// A field is written as it is, such as IC50 (nM), or else in backquotes, quotes
// or square brackets. A comparison with a number is numeric. If the record
// lacks the field, or a number is needed and its value is none, the test is
// neither true nor false, as in SQL: it fails, and so does its negation.
//
// A stored number may have a decimal comma or groups of three digits, as in 7,50
// or 1.250,00 or 2 400 000. A value such as 1,250 is tried both ways, and is an
// error if the outcome depends on which is meant.
//
// The parser is written here because the well-kept expression libraries read
// programming languages. The nearest, expr-lang/expr, rejects =, <>, AND and
// names with spaces, takes backquotes for text, and reads the CAS number 50-78-2
// as a subtraction. Translating into its syntax would take this same parser.
package where

import (
	"fmt"
	"slices"

	"example.com/simdb/internal/graph/fields"
)

// An Expr is a parsed filter. It is safe for concurrent use.
type Expr struct {
	test   *test
	fields []string
}

// An Error is the error of this package. It gives a mistake and its cure.
type Error struct {
	Column int    // in the filter, in characters from 1, or 0
	Field  string // whose value is at fault, if one is
	Reason string
}

func (e *Error) Error() string {
	if e.Column == 0 {
		return e.Reason
	}
	return fmt.Sprintf("column %d: %s", e.Column, e.Reason)
}

// Parse parses a filter.
func Parse(text string, params Params) (*Expr, error) {
	tokens, err := scan(text)
	if err == nil {
		err = params.bind(text, tokens)
	}
	if err != nil {
		return nil, err
	}
	p := parser{text: text, tokens: tokens}
	t, err := p.filter()
	if err != nil {
		return nil, err
	}
	return &Expr{t, p.fields}, nil
}

// Fields returns the fields that e reads, each once, in order of appearance.
func (e *Expr) Fields() []string { return slices.Clone(e.fields) }

// Match reports whether e is true of the record whose fields lookup gives.
func (e *Expr) Match(lookup func(field string) (value string, ok bool)) (bool, error) {
	r := record{lookup: lookup}
	met := e.test.on(&r) == yes
	if r.decimalComma = true; r.ambiguous == nil || met == (e.test.on(&r) == yes) {
		return met, nil
	}
	field := r.ambiguous[len(r.ambiguous)-1]
	value, _ := lookup(field)
	grouped, decimal, _ := fields.Readings(value)
	return false, &Error{Field: field, Reason: fmt.Sprintf(
		"its %s is %q, which may mean %g or %g, and the filter depends on which: update it to one of them", field, value, grouped, decimal)}
}
