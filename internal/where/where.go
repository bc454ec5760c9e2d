// Package where parses and evaluates filters on the properties of records. It
// imports no other package of simdb.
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
//
// A field is written as it is, such as IC50 (nM), or else in backquotes, quotes
// or square brackets. A comparison with a number is numeric. If the record
// lacks the field, or a number is needed and its value is none, the test is
// neither true nor false, as in SQL: it fails, and so does its negation.
//
// The parser is written here because the well-kept expression libraries read
// programming languages. The nearest, expr-lang/expr, rejects =, <>, AND and
// names with spaces, takes backquotes for text, and reads the CAS number 50-78-2
// as a subtraction. Translating into its syntax would take this same parser.
package where

import "slices"

// An Expr is a parsed filter. It is safe for concurrent use.
type Expr struct {
	test   test
	fields []string
}

// Parse parses a filter. An error gives the column of the mistake and its cure.
func Parse(text string) (*Expr, error) {
	tokens, err := scan(text)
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
func (e *Expr) Match(lookup func(field string) (value string, ok bool)) bool {
	return e.test(lookup) == yes
}
