package where

import (
	"slices"

	"example.com/simdb/internal/graph/fields"
)

// A parser compiles tokens by recursive descent:
//
//	filter      = conjunction {"or" conjunction}
//	conjunction = factor {"and" factor}
//	factor      = "not" factor | "(" filter ")" | condition
//	condition   = field comparison value
//	            | number comparison field [comparison value]
//	            | field ["not"] ("contains" | "like") value
//	            | field ["not"] "between" value "and" value
//	            | field ["not"] "in" "(" value {"," value} ")"
//	            | field "is" ["not"] "null"
type parser struct {
	text   string
	tokens []token // those not yet read; the last, of kind end, never is
	depth  int
	fields []string
}

const maxDepth = 200

// peek returns the token that is i ahead.
func (p *parser) peek(i int) token { return p.tokens[min(i, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.tokens[0]
	if t.kind != end {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(keyword string) bool {
	found := p.peek(0).is(keyword)
	if found {
		p.next()
	}
	return found
}

func (p *parser) mistake(at token, format string, args ...any) error {
	return mistake(p.text, at.from, format, args...)
}

func (p *parser) filter() (*test, error) {
	t, err := p.disjunction()
	switch rest := p.peek(0); {
	case err != nil || rest.kind == end:
		return t, err
	case rest.is(")"):
		return nil, p.mistake(rest, "this ) closes nothing: remove it, or add ( before it")
	}
	return nil, p.leftOver()
}

// leftOver complains of a token that follows a whole condition.
func (p *parser) leftOver() error {
	t := p.peek(0)
	return p.mistake(t, `unexpected %q: join conditions with "and" or "or", and put text in quotes`, p.text[t.from:t.to])
}

func (p *parser) disjunction() (*test, error) {
	tests, err := p.series("or", p.conjunction)
	return or(tests...), err
}

func (p *parser) conjunction() (*test, error) {
	tests, err := p.series("and", p.factor)
	return and(tests...), err
}

// series reads one or more items with a separator between them.
func (p *parser) series(separator string, item func() (*test, error)) ([]*test, error) {
	var tests []*test
	for more := true; more; more = p.accept(separator) {
		t, err := item()
		if err != nil {
			return nil, err
		}
		tests = append(tests, t)
	}
	return tests, nil
}

func (p *parser) factor() (*test, error) {
	first := p.peek(0)
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxDepth:
		return nil, p.mistake(first, "nested more than %d deep: remove some parentheses", maxDepth)
	case p.accept("not"):
		t, err := p.factor()
		return not(t), err
	case p.accept("("):
		t, err := p.disjunction()
		if err != nil {
			return nil, err
		}
		return t, p.closing(first)
	}
	return p.condition()
}

// closing reads the parenthesis that matches open.
func (p *parser) closing(open token) error {
	switch {
	case p.accept(")"):
		return nil
	case p.peek(0).kind == end:
		return p.mistake(open, "this ( is never closed: add )")
	}
	return p.leftOver()
}

func (p *parser) condition() (*test, error) {
	if x, ok := p.peek(0).number(); ok && p.peek(1).kind == comparison {
		return p.numberFirst(x)
	}
	field, err := p.field()
	if err != nil {
		return nil, err
	}
	if p.peek(0).kind == comparison {
		return p.compare(field, p.next().rel, false)
	}
	is := p.accept("is")
	negated := p.accept("not")
	var t *test
	switch keyword := p.next(); {
	case is && keyword.is("null"):
		t = isNull(field)
	case is:
		err = p.mistake(keyword, `"is" goes only with null or not null: compare with = or !=`)
	case keyword.is("contains"), keyword.is("like"):
		t, err = p.search(field, keyword)
	case keyword.is("between"):
		t, err = p.between(field)
	case keyword.is("in"):
		t, err = p.list(field)
	default:
		err = p.mistake(keyword, "expected a comparison after the field %q: <, <=, =, !=, >=, >, contains, like, between, in (…) or is null", field)
	}
	if negated {
		t = not(t)
	}
	return t, err
}

// numberFirst reads -7 > SOL, or the range -7 < SOL < -3.
func (p *parser) numberFirst(x float64) (*test, error) {
	first, rel := p.next(), p.next().rel
	if _, ok := p.peek(0).number(); ok {
		return nil, p.mistake(first, "this compares two numbers: if one names a field, put it in backquotes")
	}
	field, err := p.field()
	if err != nil {
		return nil, err
	}
	t := compareNumber(field, rel.mirrored(), x)
	if p.peek(0).kind != comparison {
		return t, nil
	}
	second, err := p.compare(field, p.next().rel, false)
	return and(t, second), err
}

// compare reads the right side of a comparison.
func (p *parser) compare(field string, rel relation, inList bool) (*test, error) {
	v, err := p.value(inList)
	x, numeric := fields.Number(v.text)
	switch {
	case err != nil:
		return nil, err
	case v.kind == backquoted:
		return compareFields(field, rel, p.use(v.text)), nil
	case numeric && (!v.isText() || rel.ordered()): // nobody wants '10' < '9'
		return compareNumber(field, rel, x), nil
	case v.is("null"):
		return nil, p.mistake(v, `nothing compares with null: write "is null" or "is not null"`)
	case v.kind == word && rel.ordered():
		return nil, p.mistake(v, "%q is not a number such as -7.5 or 1e3: put text in quotes, and a field in backquotes", v.text)
	}
	return compareText(field, rel, v.text), nil
}

// search reads what follows "contains" or "like".
func (p *parser) search(field string, keyword token) (*test, error) {
	v, err := p.value(false)
	switch {
	case err != nil:
		return nil, err
	case v.kind == backquoted:
		return nil, p.mistake(v, "%s takes text, and backquotes name a field: use quotes", keyword.text)
	case keyword.is("contains"):
		return contains(field, v.text), nil
	}
	t, err := like(field, v.text)
	if err != nil {
		return nil, p.mistake(v, "this pattern is too long or not UTF-8: use contains")
	}
	return t, nil
}

func (p *parser) between(field string) (*test, error) {
	low, err := p.compare(field, greater|equal, false)
	if err != nil {
		return nil, err
	}
	if !p.accept("and") {
		return nil, p.mistake(p.peek(0), `expected "and", as in SOL between -7 and -3`)
	}
	high, err := p.compare(field, less|equal, false)
	return and(low, high), err
}

func (p *parser) list(field string) (*test, error) {
	open := p.next()
	if !open.is("(") {
		return nil, p.mistake(open, "expected a list in parentheses, as in class in ('low', 'high')")
	}
	tests, err := p.series(",", func() (*test, error) { return p.compare(field, equal, true) })
	if err != nil {
		return nil, err
	}
	return anyOf(tests), p.closing(open)
}

// use notes that the filter reads field, and returns it.
func (p *parser) use(field string) string {
	if !slices.Contains(p.fields, field) {
		p.fields = append(p.fields, field)
	}
	return field
}
