package where

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/simdb/internal/db/column"
)

// A codeFinder appends to s.ranges, in order, the codes of the values in a chunk
// for which a test on text is true.
type codeFinder func(s *Selector, c *column.Chunk)

// onText returns a test that is unknown without the field, and else is as holds says.
func onText(field string, holds func(value string) bool, find codeFinder) *test {
	return &test{kind: textual, fields: []string{field}, find: find, on: func(r *record) truth {
		if value, ok := r.lookup(field); ok {
			return truthOf(holds(value))
		}
		return unknown
	}}
}

func compareText(field string, rel relation, text string) *test {
	if rel == less|greater {
		return not(compareText(field, equal, text))
	}
	other := []byte(text)
	t := onText(field, func(value string) bool { return rel.holds(strings.Compare(value, text)) == yes }, func(s *Selector, c *column.Chunk) {
		s.ranges = c.Matching(s.ranges, c.Numbers(), nil, func(value []byte) bool { return rel.holds(bytes.Compare(value, other)) == yes })
		s.ranges = append(s.ranges, rel.cut(c.Texts(), c.FindAmongTexts(text)))
	})
	if rel == equal {
		t.kind, t.texts = oneOf, []string{text}
	}
	return t
}

func contains(field, part string) *test {
	sought := []byte(part)
	return onText(field, func(value string) bool { return strings.Contains(value, part) }, func(s *Selector, c *column.Chunk) {
		s.ranges = c.Matching(s.ranges, c.Values(), sought, func([]byte) bool { return true })
	})
}

func isNull(field string) *test {
	blank := func(value []byte) bool { return len(bytes.TrimSpace(value)) == 0 }
	return &test{kind: nullity, fields: []string{field},
		on: func(r *record) truth {
			value, ok := r.lookup(field)
			return truthOf(!ok || strings.TrimSpace(value) == "")
		},
		find: func(s *Selector, c *column.Chunk) { // no blank value starts with visible ASCII
			s.ranges = c.Matching(s.ranges, less.cut(c.Texts(), c.FindAmongTexts("!")), nil, blank)
			s.ranges = c.Matching(s.ranges, greater.cut(c.Texts(), c.FindAmongTexts("~")), nil, blank)
		},
	}
}

var wildcards = strings.NewReplacer("%", ".*", "_", ".")

// like matches by a regular expression. On columns, for an ASCII pattern, it
// looks for the pattern's longest literal first, and needs the expression only for _.
func like(field, pattern string) (*test, error) {
	re, err := regexp.Compile("(?is)^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil, err
	}
	ascii, lower := utf8.RuneCountInString(pattern) == len(pattern), bytes.ToLower([]byte(pattern))
	literals := append(bytes.FieldsFunc(lower, func(r rune) bool { return r == '%' || r == '_' }), nil)
	longest := slices.MaxFunc(literals, func(a, b []byte) int { return len(a) - len(b) })
	matches := re.Match
	if parts := bytes.Split(lower, []byte("%")); !strings.Contains(pattern, "_") {
		matches = func(value []byte) bool { return spells(value, parts) }
	}
	return onText(field, re.MatchString, func(s *Selector, c *column.Chunk) {
		if lowered, ok := c.Lowered(&s.text); ok && ascii {
			s.ranges = lowered.Matching(s.ranges, c.Values(), longest, matches)
		} else {
			s.ranges = c.Matching(s.ranges, c.Values(), nil, re.Match)
		}
	}), nil
}

// spells reports whether value is the parts in order, with any text between them.
func spells(value []byte, parts [][]byte) bool {
	value, ok := bytes.CutPrefix(value, parts[0])
	if len(parts) == 1 {
		return ok && len(value) == 0
	}
	for i := 1; ok && i < len(parts)-1; i++ {
		_, value, ok = bytes.Cut(value, parts[i])
	}
	return ok && bytes.HasSuffix(value, parts[len(parts)-1])
}
