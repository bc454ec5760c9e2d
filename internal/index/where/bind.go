package where

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// Params are the values of a filter's placeholders, by name.
type Params struct {
	Text    map[string]string
	Numbers map[string]float64
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^:[\pL\pN_]+$`) })

// bind puts values in the place of placeholders. It works on tokens, so a value
// cannot be taken for syntax. Without any values, a word such as :a is text.
func (params Params) bind(filter string, tokens []token) error {
	if len(params.Text)+len(params.Numbers) == 0 {
		return nil
	}
	used := make(map[string]bool)
	for i := range tokens {
		t := &tokens[i]
		if t.kind != word || !placeholder().MatchString(t.text) {
			continue
		}
		name := t.text[1:]
		text, isText := params.Text[name]
		x, isNumber := params.Numbers[name]
		switch used[name] = true; {
		case isText && isNumber:
			return mistake(filter, t.from, "the parameter %q is given both as text and as a number", name)
		case isText:
			t.kind, t.text = boundText, text
		case !isNumber:
			return mistake(filter, t.from, "the parameter %q has no value", name)
		case math.IsNaN(x) || math.IsInf(x, 0):
			return mistake(filter, t.from, "the parameter %q is %v, not a finite number", name, x)
		default:
			t.kind, t.text = boundNumber, strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(params.Text)), slices.Sorted(maps.Keys(params.Numbers))) {
		if !used[name] {
			return &Error{Reason: fmt.Sprintf("the filter does not use the parameter %q: write :%s, without quotes, where its value goes", name, name)}
		}
	}
	return nil
}
