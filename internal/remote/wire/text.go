package wire

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A byte that is no part of a character in UTF-8 travels as the lone surrogate \udc80 to \udcff,
// as in Python's PEP 383. The JSON of Python and that of browsers both give it back unchanged.

func appendText(b []byte, s string) []byte {
	if quoted, err := jsontext.AppendQuote(b, s); err == nil {
		return quoted
	}
	var quoted []byte
	b = append(b, '"')
	for s != "" {
		c, size := utf8.DecodeRuneInString(s)
		if c == utf8.RuneError && size == 1 {
			b = fmt.Appendf(b, `\udc%02x`, s[0])
		} else {
			quoted, _ = jsontext.AppendQuote(quoted[:0], s[:size])
			b = append(b, quoted[1:len(quoted)-1]...)
		}
		s = s[size:]
	}
	return append(b, '"')
}

// unquote undoes appendText for a string of JSON. Any other lone surrogate is an error.
func unquote(quoted []byte) (string, error) {
	inner := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(inner, '\\') < 0 && utf8.Valid(inner) {
		return string(inner), nil
	}
	var text []byte
	var err error
	start := 0 // of what is not yet in text
	flush := func(end int) {
		if err == nil {
			text, err = jsontext.AppendUnquote(text, `"`+string(inner[start:end])+`"`)
		}
	}
	for i := 0; i < len(inner); i++ {
		if inner[i] != '\\' {
			continue
		} else if i++; inner[i] != 'u' {
			continue
		}
		switch code, _ := strconv.ParseUint(string(inner[i+1:min(i+5, len(inner))]), 16, 16); {
		case code >= 0xd800 && code < 0xdc00:
			i += len(`d800\ud`) // into its second half
		case code >= 0xdc80 && code <= 0xdcff:
			flush(i - 1)
			text, start = append(text, byte(code)), i+5
		}
	}
	flush(len(inner))
	return string(text), err
}
