package where

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/simdb/internal/graph/fields"
)

type kind uint8

const (
	end        kind = iota
	word            // unquoted: a keyword, a number, or a piece of a name or text
	quoted          // 'text' or "text"
	backquoted      // `field`
	bracketed       // [field]
	boundText       // the value of a placeholder
	boundNumber
	comparison
	symbol // other punctuation
)

// A token is the bytes from:to of a filter.
type token struct {
	kind     kind
	text     string // without quotes; for a symbol, its usual spelling
	rel      relation
	from, to int
}

// is reports whether t is the given keyword or symbol.
func (t token) is(keyword string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, keyword)
}

// number returns the value of t, if it is a number.
func (t token) number() (float64, bool) {
	x, ok := fields.Number(t.text)
	return x, ok && (t.kind == word || t.kind == boundNumber)
}

// isText reports whether t is text that cannot be anything else on the right of a comparison.
func (t token) isText() bool { return t.kind == quoted || t.kind == boundText }

const punctuation = "<>=!≤≥≠&|(),"

var relations = map[string]relation{
	"<": less, "<=": less | equal, "≤": less | equal,
	">": greater, ">=": greater | equal, "≥": greater | equal,
	"=": equal, "==": equal,
	"!=": less | greater, "<>": less | greater, "≠": less | greater,
}

var symbols = map[string]string{"&&": "and", "&": "and", "||": "or", "|": "or", "!": "not", "(": "(", ")": ")", ",": ","}

var quotes = map[rune]struct {
	closer string
	kind   kind
}{
	'\'': {"'", quoted}, '"': {`"`, quoted}, '‘': {"’", quoted}, '“': {"”", quoted},
	'`': {"`", backquoted}, '[': {"]", bracketed},
}

// scan splits text into tokens, the last of which is of kind end.
func scan(text string) ([]token, error) {
	var tokens []token
	for rest := text; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		from := len(text) - len(rest)
		if rest == "" {
			return append(tokens, token{from: from, to: from}), nil
		}
		t, size, err := firstToken(rest)
		if err != nil {
			return nil, mistake(text, from, "%v", err)
		}
		t.from, t.to = from, from+size
		tokens, rest = append(tokens, t), rest[size:]
	}
}

// firstToken returns the token that s starts with, and its length. A quote
// opens only at the start of a token, so 5'-end is one word.
func firstToken(s string) (token, int, error) {
	first, width := utf8.DecodeRuneInString(s)
	if q, ok := quotes[first]; ok {
		text, rest, ok := unquote(s[width:], q.closer)
		if !ok {
			return token{}, 0, fmt.Errorf("this %c is never closed: add %s", first, q.closer)
		}
		return token{kind: q.kind, text: text}, len(s) - len(rest), nil
	}
	if strings.HasPrefix(s, "=<") || strings.HasPrefix(s, "=>") {
		return token{}, 0, fmt.Errorf("write %c= for %s", s[1], s[:2])
	}
	for size := min(len(s), len("≤")); size > 0; size-- {
		if rel, ok := relations[s[:size]]; ok {
			return token{kind: comparison, text: s[:size], rel: rel}, size, nil
		}
		if text, ok := symbols[s[:size]]; ok {
			return token{kind: symbol, text: text}, size, nil
		}
	}
	size := strings.IndexFunc(s, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(punctuation, r) })
	if size < 0 {
		size = len(s)
	}
	return token{kind: word, text: s[:size]}, size, nil
}

// unquote reads s up to closer. As in SQL, a doubled closer stands for itself
// and a backslash is an ordinary character, which SMILES strings need.
func unquote(s, closer string) (text, rest string, ok bool) {
	for rest = s; ; {
		if _, rest, ok = strings.Cut(rest, closer); !ok {
			return "", "", false
		}
		var doubled bool
		if rest, doubled = strings.CutPrefix(rest, closer); !doubled {
			return strings.ReplaceAll(s[:len(s)-len(rest)-len(closer)], closer+closer, closer), rest, true
		}
	}
}

// mistake returns an error about the byte at offset in a filter.
func mistake(text string, offset int, format string, args ...any) error {
	return &Error{Column: utf8.RuneCountInString(text[:offset]) + 1, Reason: fmt.Sprintf(format, args...)}
}
