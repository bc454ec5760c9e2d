package sdf

import (
	"bytes"
	"errors"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
)

var errSecondMolecule = errors.New("a second molecule starts here: a line that is just $$$$ must come before it")

// atField reports whether the next line may be the header of a field.
func (p *parser) atField() bool { return bytes.HasPrefix(bytes.TrimLeft(p.Rest, " \t"), []byte(">")) }

// fields reads the data fields. The values of a repeated one are joined as lines.
func (p *parser) fields() (props map[string]string, err error) {
	var repeats map[string][]string
	_, name, more, err := p.value() // what comes before the first field is ignored
	for more {
		var value, next string
		if value, next, more, err = p.value(); props == nil {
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
		name = next
	}
	for name, values := range repeats {
		props[name] += "\n" + strings.Join(values, "\n")
	}
	return props, err
}

// value reads up to and including the header of the next field, if there is more.
// It does not stop at a blank line, since people put those inside values.
func (p *parser) value() (text, next string, more bool, err error) {
	p.text = p.text[:0]
	for afterBlank := false; p.More() && !more; {
		line := bytes.TrimRight(p.Next(), " \t\x1a")
		if next, more = p.fieldName(line, afterBlank || !p.inFields); more {
			p.inFields = true
		} else if startsMolecule(line) && !p.inMolField {
			return "", "", false, errSecondMolecule
		} else {
			p.text = append(append(p.text, format.Text(line)...), '\n')
		}
		afterBlank = len(line) == 0
	}
	p.inMolField = isMolField(next)
	return string(bytes.TrimSpace(p.text)), next, more, nil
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

// fieldName returns the name in a field's header, such as "> <name> (1)". A value
// may start with ">" too, so a header with no <name> counts only where expected.
func (p *parser) fieldName(line []byte, expected bool) (string, bool) {
	name, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte(">"))
	if !ok {
		return "", false
	}
	if open, end := bytes.IndexByte(name, '<'), bytes.LastIndexByte(name, '>'); open >= 0 && end > open {
		name = name[open+1 : end]
	} else if !expected {
		return "", false
	}
	name = bytes.TrimSpace(name)
	text, ok := p.names[string(name)]
	if !ok {
		if text = format.Text(name); len(p.names) < 1000 && len(name) < 100 {
			p.names[string(name)] = text
		}
	}
	return text, true
}
