package where

import "example.com/simdb/internal/graph/fields"

// field reads the name of a field. Without quotes it runs up to the operator,
// so it may hold spaces and parentheses.
func (p *parser) field() (string, error) {
	first := p.peek(0)
	switch {
	case first.kind == quoted, first.kind == backquoted, first.kind == bracketed:
		return p.use(p.next().text), nil
	case first.kind == boundText:
		return "", p.mistake(first, "a parameter is a value, and cannot name a field")
	case first.kind != word || first.is("and") || first.is("or"):
		return "", p.mistake(first, "expected a field, as in SOL < -7")
	}
	name, err := p.phrase(p.atOperator)
	return p.use(name.text), err
}

// atOperator reports whether an operator made of words comes next. "In" and
// "is" count only with what must follow them, so "Solubility in water" is a name.
func (p *parser) atOperator() bool {
	t, after := p.peek(0), p.peek(1)
	return t.is("not") || t.is("contains") || t.is("like") || t.is("between") ||
		t.is("in") && (after.is("(") || after.kind == bracketed) ||
		t.is("is") && (after.is("not") || after.is("null") || after.isText())
}

// value reads a number, text, or a backquoted field. Without quotes, text runs
// to the end of the condition and comes back as one word.
func (p *parser) value(inList bool) (token, error) {
	first := p.peek(0)
	switch {
	case first.isText(), first.kind == boundNumber, first.kind == backquoted:
		return p.next(), nil
	case first.kind != word && first.kind != bracketed && !first.is("("), first.is("and"), first.is("or"):
		return first, p.mistake(first, "expected a value: a number, or text in quotes")
	}
	if _, ok := first.number(); ok {
		comma, after := p.peek(1), p.peek(2)
		if !inList && comma.is(",") && after.kind == word && after.from == first.to+1 {
			return first, p.mistake(comma, "a number takes no comma: write 1500 or 1.5, or put text in quotes")
		}
		return p.next(), nil
	}
	if inner := p.peek(1); first.is("(") && p.peek(2).is(")") {
		if _, ok := fields.Number(inner.text); ok || inner.isText() {
			p.tokens = p.tokens[3:]
			return inner, nil
		}
	}
	return p.phrase(func() bool { return inList && p.peek(0).is(",") })
}

// phrase joins the next token with the words, commas and balanced parentheses
// that follow, as they were typed, until stop or the end of the condition.
func (p *parser) phrase(stop func() bool) (token, error) {
	from := p.peek(0).from
	for depth := 0; ; {
		last := p.next()
		if last.is("(") {
			depth++
		} else if last.is(")") {
			depth--
		}
		t := p.peek(0)
		joins := t.kind == word || t.kind == bracketed || t.is(",") || t.is("(") || t.is(")") && depth > 0
		switch {
		case depth > 0 && !joins:
			return t, p.mistake(t, "expected ) after %q: put text in quotes, and an odd name in backquotes", p.text[from:last.to])
		case depth == 0 && (!joins || t.is("and") || t.is("or") || stop()):
			return token{kind: word, text: p.text[from:last.to], from: from, to: last.to}, nil
		}
	}
}
