package sdf

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
)

var errSecondMolecule = errors.New("a second molecule starts here: a line that is just $$$$ must come before it")

// atField reports whether the next line may be the header of a field.
func (p *parser) atField() bool { return bytes.HasPrefix(bytes.TrimLeft(p.Rest, " \t"), []byte(">")) }

// A fieldReader reads the data fields of one record. By the format, a value runs
// to a blank line. But people put blank lines inside values, and some programs
// write none between fields, so a value runs to whatever is taken for a header.
type fieldReader struct {
	*parser
	all format.Lines // from before the first field

	header []byte // of the field being read; nil before the first
	name   string

	strict, judged bool // see endsValuesWithBlanks
}

// fields reads the data fields of a record. The values of a repeated one are
// joined as lines.
func (p *parser) fields() (props map[string]string, err error) {
	f := fieldReader{parser: p, all: p.Lines}
	var repeats map[string][]string
	_, more, err := f.value() // what comes before the first field is ignored
	for more {
		name, value := f.name, ""
		if value, more, err = f.value(); props == nil {
			props = make(map[string]string)
		}
		if props[name] == "" {
			props[name] = value
		} else if value != "" {
			if repeats == nil {
				repeats = make(map[string][]string)
			}
			repeats[name] = append(repeats[name], value)
		}
	}
	for name, values := range repeats {
		props[name] += "\n" + strings.Join(values, "\n")
	}
	return props, err
}

// value reads up to and including the header of the next field, if there is more.
func (f *fieldReader) value() (text string, more bool, err error) {
	f.text = f.text[:0]
	mayHoldMolecule := f.header != nil && (f.own || isMolField(f.name))
	for afterBlank := false; f.More() && !more; {
		line := bytes.TrimRight(f.Next(), " \t\x1a")
		switch trimmed := bytes.TrimSpace(line); {
		case len(trimmed) > 0 && trimmed[0] == '>' && f.isHeader(trimmed, afterBlank):
			f.header, f.name, more = trimmed, f.fieldName(trimmed), true
		case !mayHoldMolecule && startsMolecule(line):
			return "", false, errSecondMolecule
		case f.own:
			f.text = append(append(f.text, unguard(format.Text(line))...), '\n')
		default:
			f.text = append(append(f.text, format.Text(line)...), '\n')
		}
		afterBlank = len(line) == 0
	}
	return string(bytes.TrimSpace(f.text)), more, nil
}

// usualHeader matches a header that has only what the format allows before the
// name: a field's number, and registry numbers.
var usualHeader = regexp.MustCompile(`^>(\s*(DT\d+|\([^)]*\))|\s+\d+)*\s*<.*>`)

func isUsualHeader(line []byte) bool {
	plain := bytes.HasPrefix(line, []byte(">  <")) || bytes.HasPrefix(line, []byte("> <"))
	return plain && bytes.LastIndexByte(line, '>') > 0 || usualHeader.Match(line)
}

// isHeader tells a header from a line of a value, such as ">50 uM <two runs>".
func (f *fieldReader) isHeader(line []byte, afterBlank bool) bool {
	switch _, named := cutName(line); {
	case f.header == nil:
		return true
	case f.own:
		return isUsualHeader(line)
	case afterBlank:
		return true
	case !named || !isUsualHeader(line) && isUsualHeader(f.header):
		return false
	}
	return !f.endsValuesWithBlanks()
}

// endsValuesWithBlanks reports whether the record keeps to the format: some value
// has a blank line after it, and no field that has a value lacks one before it.
func (f *fieldReader) endsValuesWithBlanks() bool {
	if f.judged {
		return f.strict
	}
	f.judged = true
	var above []byte
	for lines, inFields := f.all, false; lines.More(); {
		line := bytes.TrimSpace(lines.Next())
		switch {
		case !inFields:
			inFields = bytes.HasPrefix(line, []byte(">"))
		case len(line) == 0:
			f.strict = f.strict || len(above) > 0 && !looksLikeHeader(above)
		case len(above) > 0 && looksLikeHeader(line) && len(bytes.TrimSpace(lines.Peek())) > 0:
			f.strict = false
			return false
		}
		above = line
	}
	return f.strict
}

func looksLikeHeader(line []byte) bool {
	_, named := cutName(line)
	return named && line[0] == '>'
}

// cutName returns the name in a header such as "> <name> (1)", or failing that all
// that follows its ">".
func cutName(header []byte) (name []byte, named bool) {
	name = header[1:]
	open, end := bytes.IndexByte(name, '<'), bytes.LastIndexByte(name, '>')
	if named = open >= 0 && end > open; named {
		name = name[open+1 : end]
	}
	return bytes.TrimSpace(name), named
}

func (p *parser) fieldName(header []byte) string {
	name, _ := cutName(header)
	text, ok := p.names[string(name)]
	if !ok {
		if text = format.Text(name); len(p.names) < 1000 && len(name) < 100 {
			p.names[string(name)] = text
		}
	}
	return text
}

// isMolField reports whether a field is one whose value may be a whole MOL file.
func isMolField(name string) bool {
	for _, usual := range [...]string{"mol", "molfile", "molblock", "ctab", "structure"} {
		if len(name) == len(usual) && strings.EqualFold(name, usual) {
			return true
		}
	}
	return false
}

// unguard takes away the backslash that guard put before a line.
func unguard(line string) string {
	if rest, ok := strings.CutPrefix(line, `\`); ok {
		if text := strings.TrimSpace(strings.TrimLeft(rest, `\`)); strings.HasPrefix(text, terminator) || strings.HasPrefix(text, ">") && strings.Contains(text, "<") {
			return rest
		}
	}
	return line
}
