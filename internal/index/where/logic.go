package where

import (
	"cmp"
	"regexp"
	"strings"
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
	grouped, decimal, ok := readings(value)
	if grouped != decimal {
		r.ambiguous = append(r.ambiguous, field)
	}
	if r.decimalComma {
		return decimal, ok
	}
	return grouped, ok
}

// A test is a filter, or a part of one, compiled to a function.
type test func(*record) truth

func not(t test) test { return func(r *record) truth { return -t(r) } }

func and(tests ...test) test { return join(tests, no) }

func or(tests ...test) test { return join(tests, yes) }

// join returns a test that stops at the first of tests to give decisive.
func join(tests []test, decisive truth) test {
	if len(tests) == 1 {
		return tests[0]
	}
	return func(r *record) truth {
		result := -decisive
		for _, t := range tests {
			switch t(r) {
			case decisive:
				return decisive
			case unknown:
				result = unknown
			}
		}
		return result
	}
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

func compareNumber(field string, rel relation, y float64) test {
	return func(r *record) truth {
		value, ok := r.lookup(field)
		if x, numeric := r.number(field, value); ok && numeric {
			return rel.holds(cmp.Compare(x, y))
		}
		return unknown
	}
}

func compareText(field string, rel relation, text string) test {
	return onText(field, func(value string) bool { return rel.holds(strings.Compare(value, text)) == yes })
}

// compareFields compares two numbers as numbers, and other values only for
// equality.
func compareFields(left string, rel relation, right string) test {
	return func(r *record) truth {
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
	}
}

func contains(field, part string) test {
	return onText(field, func(value string) bool { return strings.Contains(value, part) })
}

var wildcards = strings.NewReplacer("%", ".*", "_", ".")

func like(field, pattern string) (test, error) {
	re, err := regexp.Compile("(?is)^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil, err
	}
	return onText(field, re.MatchString), nil
}

func isNull(field string) test {
	return func(r *record) truth {
		value, ok := r.lookup(field)
		return truthOf(!ok || strings.TrimSpace(value) == "")
	}
}

func onText(field string, holds func(value string) bool) test {
	return func(r *record) truth {
		if value, ok := r.lookup(field); ok {
			return truthOf(holds(value))
		}
		return unknown
	}
}
