package table

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Cell is a named value. The zero value of all but its name is an absent
// one, which JSON leaves out.
type Cell struct {
	name     string
	text     string // for a table
	plain    string // for CSV
	json     string
	numeric  bool
	key      bool     // it is cut to fit only when nothing else is left to cut
	formats  []Format // in which the cell appears, or nil for all
	optional bool
}

// Absent returns a cell with no value.
func Absent(name string) Cell { return Cell{name: name} }

// Text returns a cell of text, which may be a user's.
func Text(name, s string) Cell { return Cell{name: name, text: s, plain: s, json: quote(s)} }

// Key returns a cell of text that names something, and so is of little use cut short.
func Key(name, s string) Cell { c := Text(name, s); c.key = true; return c }

// Int returns a cell with a whole number.
func Int(name string, n int) Cell { return literal(name, strconv.Itoa(n)) }

// Bool returns a cell that is true or false.
func Bool(name string, b bool) Cell {
	c := literal(name, strconv.FormatBool(b))
	c.numeric = false
	return c
}

// Float returns a cell with a finite number, which a table rounds to the given
// number of decimals.
func Float(name string, x float64, decimals int) Cell {
	form := byte('g')
	if x == float64(int64(x)) {
		form = 'f'
	}
	return literal(name, strconv.FormatFloat(x, form, -1, 64)).Shown(strconv.FormatFloat(x, 'f', decimals, 64))
}

// Float32 returns a cell with no more digits than x has.
func Float32(name string, x float32) Cell {
	return literal(name, strconv.FormatFloat(float64(x), 'g', -1, 32))
}

func literal(name, s string) Cell { return Cell{name: name, text: s, plain: s, json: s, numeric: true} }

// List returns a cell of several texts.
func List(name string, list []string) Cell {
	quoted := make([]string, len(list))
	for i, s := range list {
		quoted[i] = quote(s)
	}
	return structure(name, strings.Join(list, ", "), "[", quoted, "]")
}

// Ints returns a cell of several whole numbers.
func Ints(name string, list []int) Cell {
	texts := make([]string, len(list))
	for i, n := range list {
		texts[i] = strconv.Itoa(n)
	}
	return structure(name, strings.Join(texts, " "), "[", texts, "]")
}

// Map returns a cell of named texts.
func Map(name string, m map[string]string) Cell {
	var shown, members []string
	for _, key := range slices.Sorted(maps.Keys(m)) {
		shown, members = append(shown, key+"="+m[key]), append(members, quote(key)+":"+quote(m[key]))
	}
	return structure(name, strings.Join(shown, "  "), "{", members, "}")
}

// Rows returns a cell of nested rows, which only JSON shows.
func Rows(name string, rows [][]Cell) Cell {
	objects := make([]string, len(rows))
	for i, row := range rows {
		objects[i] = string(appendObject(nil, row))
	}
	return structure(name, "", "[", objects, "]").In(JSON)
}

func structure(name, text, opening string, parts []string, closing string) Cell {
	encoded := opening + strings.Join(parts, ",") + closing
	return Cell{name: name, text: text, plain: encoded, json: encoded}
}

// Shown returns c with another text for tables.
func (c Cell) Shown(text string) Cell { c.text = text; return c }

// In returns c limited to some formats.
func (c Cell) In(formats ...Format) Cell { c.formats = formats; return c }

// Optional returns c such that, if it ends its row and the first rows of a table
// all have it so, the column has no heading.
func (c Cell) Optional() Cell { c.optional = true; return c }

func (c Cell) in(f Format) bool { return c.formats == nil || slices.Contains(c.formats, f) }

func appendObject(b []byte, row []Cell) []byte {
	b = append(b, '{')
	for _, c := range row {
		if c.json == "" || !c.in(JSON) {
			continue
		}
		if b[len(b)-1] != '{' {
			b = append(b, ',')
		}
		b = append(append(append(append(b, '"'), c.name...), `":`...), c.json...)
	}
	return append(b, '}')
}

// quote returns s as a JSON string with no control character in it.
func quote(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return escape(strings.TrimSuffix(b.String(), "\n"), func(char string) string { return fmt.Sprintf(`\u%04x`, []rune(char)[0]) })
}

// Printable returns s with each character that could steer a terminal, and each
// byte that is not UTF-8, spelled out.
func Printable(s string) string {
	return escape(s, func(char string) string { return strings.Trim(strconv.QuoteToASCII(char), `"`) })
}

func escape(s string, spell func(char string) string) string {
	steers := func(r rune) bool { return unicode.IsControl(r) || r > 0xff && unicode.Is(unicode.Bidi_Control, r) }
	if utf8.ValidString(s) && !strings.ContainsFunc(s, steers) {
		return s
	}
	var b strings.Builder
	for char := range strings.SplitSeq(s, "") {
		if !utf8.ValidString(char) || strings.ContainsFunc(char, steers) {
			char = spell(char)
		}
		b.WriteString(char)
	}
	return b.String()
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(s string) string {
	if start := strings.TrimLeft(s, " \n"); start == "" || !strings.ContainsRune("=+-@\t\r", rune(start[0])) {
		return s
	}
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		return s
	}
	return "'" + s
}
