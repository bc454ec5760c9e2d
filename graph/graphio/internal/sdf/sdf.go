// Package sdf reads and writes SDF and MOL files, V2000 and V3000.
package sdf

import (
	"bufio"
	"bytes"
	"errors"
	"iter"
	"strconv"
	"strings"
	"sync"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/molecule"
	"example.com/simdb/graph/graphio/internal/source"
)

const terminator = "$$$$"

// Read is the format.Reader of SDF and MOL files.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return format.Blocks(in, wholeRecords, func(block format.Lines) []format.Result {
		p := parsers.Get().(*parser)
		defer parsers.Put(p)
		results := make([]format.Result, 0, bytes.Count(block.Rest, []byte(terminator))+1)
		for block.More() {
			start, end := findTerminator(block.Rest)
			p.Lines = format.Lines{Rest: block.Rest[:start], Number: block.Number}
			if len(bytes.Trim(p.Rest, " \t\r\n\x1a")) > 0 {
				results = append(results, p.record(o))
			}
			block.Number += bytes.Count(block.Rest[:end], []byte{'\n'})
			block.Rest = block.Rest[end:]
		}
		return results
	})
}

// Sniff reports whether a file that begins with head looks like SDF.
func Sniff(head []byte) bool {
	for lines := (format.Lines{Rest: head}); lines.More(); {
		line := bytes.TrimSpace(lines.Next())
		if string(line) == terminator || string(line) == "M  END" || hasVersion(line) && isCounts(line) {
			return true
		}
	}
	return false
}

// findTerminator returns where the first $$$$ line of data starts and ends. The
// end of data serves if there is none.
func findTerminator(data []byte) (start, end int) {
	for {
		i := bytes.IndexByte(data[end:], '$')
		if i < 0 {
			return len(data), len(data)
		}
		start = bytes.LastIndexByte(data[:end+i], '\n') + 1
		lines := format.Lines{Rest: data[start:]}
		line := lines.Next()
		end = len(data) - len(lines.Rest)
		if string(bytes.TrimSpace(line)) == terminator {
			return start, end
		}
	}
}

// wholeRecords returns the length of data up to its last complete $$$$ line.
func wholeRecords(data []byte) int {
	for end := bytes.LastIndexByte(data, '\n') + 1; end > 0; {
		start := bytes.LastIndexByte(data[:end-1], '\n') + 1
		if string(bytes.TrimSpace(data[start:end])) == terminator {
			return end
		}
		end = start
	}
	return 0
}

// A parser reads one record at a time from its Lines.
type parser struct {
	format.Lines
	mol      molecule.Molecule
	valences []valence         // that the record states
	names    map[string]string // of data fields, which records share
	value    []byte
}

type valence struct{ atom, total int }

var parsers = sync.Pool{New: func() any { return &parser{names: make(map[string]string)} }}

func (p *parser) record(o format.Options) (r format.Result) {
	p.mol.Reset()
	p.valences = p.valences[:0]
	title, counts, err := p.header()
	if err == nil {
		err = p.table(counts)
	}
	if err == nil {
		p.countHydrogens()
		r.Record, err = source.MoleculeRecord(&p.mol, o)
	}
	if err == nil {
		r.ID = strings.Trim(format.Text(title), " \t\uFEFF")
		r.Props, err = p.fields()
	}
	if err != nil {
		return format.Result{Err: err, Line: p.Number}
	}
	return r
}

func (p *parser) table(counts []byte) error {
	if bytes.Contains(counts, []byte("V3000")) || bytes.HasPrefix(p.Peek(), []byte(v30)) {
		return p.v3000()
	}
	return p.v2000(counts)
}

// header reads up to the counts line. That should be the fourth, but blank lines
// get added before a record or trimmed from its start.
func (p *parser) header() (title, counts []byte, err error) {
	start := p.Lines
	title = p.Next()
	p.Next()
	p.Next()
	fourth := p.Lines
	counts = p.Next()
	if hasVersion(counts) && isCounts(counts) {
		return title, counts, nil
	}
	for _, versioned := range []bool{true, false} {
		if !versioned && isCounts(counts) {
			p.Lines = fourth
			return title, p.Next(), nil
		}
		var above [][]byte
		for p.Lines = start; p.More(); {
			line := p.Next()
			if isCounts(line) && (hasVersion(line) || !versioned && len(above) >= 3) {
				return titleOf(above), line, nil
			}
			if len(above) > 0 || len(bytes.TrimSpace(line)) > 0 || p.Number > start.Number+maxBlankLines {
				if above = append(above, line); len(above) > maxHeaderLines {
					break
				}
			}
		}
	}
	p.Lines = fourth
	if p.Next(); counts == nil {
		return nil, nil, errors.New("the record ends before its counts line, the fourth")
	}
	return nil, nil, errors.New("expected the counts line, with the numbers of atoms and bonds, but found " + format.Excerpt(counts))
}

const (
	maxBlankLines  = 1000
	maxHeaderLines = 8
)

// titleOf picks the title from the lines of a header, less its leading blank ones.
func titleOf(header [][]byte) []byte {
	if len(header) < 3 {
		return nil
	}
	return header[0]
}

func hasVersion(line []byte) bool {
	line = bytes.TrimRight(line, " \t")
	return bytes.HasSuffix(line, []byte("V2000")) || bytes.HasSuffix(line, []byte("V3000"))
}

func isCounts(line []byte) bool {
	_, _, ok := twoNumbers(line)
	return ok
}

// countHydrogens turns the valences that the record states into hydrogen counts.
func (p *parser) countHydrogens() {
	if len(p.valences) == 0 {
		return
	}
	total, hydrogens := p.mol.Valence()
	for _, v := range p.valences {
		a := &p.mol.Atoms[v.atom]
		a.Counted, a.Hydrogens = true, uint8(max(v.total-total[v.atom]+hydrogens[v.atom], 0))
	}
	atoms, bonds := p.mol.Atoms, p.mol.Bonds
	p.mol.Reset()
	p.mol.Atoms, p.mol.Bonds = atoms, bonds
}

// fields reads the data fields. A value runs to the next field, so it may hold
// blank lines; the values of a repeated field are joined as lines.
func (p *parser) fields() (props map[string]string, err error) {
	name, named := "", false
	value := p.value[:0]
	flush := func() {
		if !named {
			return
		}
		if props == nil {
			props = make(map[string]string)
		}
		text := string(bytes.TrimSpace(value))
		if before := props[name]; before != "" && len(before) < format.MaxLine {
			text = strings.TrimSpace(before + "\n" + text)
		}
		props[name], value = text, value[:0]
	}
	for afterBlank := true; p.More(); {
		line := bytes.TrimRight(p.Next(), " \t")
		if next, ok := p.fieldName(line, afterBlank || !named); ok {
			flush()
			name, named = next, true
		} else if hasVersion(line) && isCounts(line) && !named || string(line) == "M  END" && !named && false {
			return nil, errors.New("a second molecule starts here: a $$$$ line is missing before it")
		} else if named {
			value = append(append(value, format.Text(line)...), '\n')
		}
		afterBlank = len(line) == 0
	}
	flush()
	p.value = value
	return props, nil
}

// fieldName returns the name in a field's header, such as "> <name> (1)". A value
// may start with ">" too, so a header with no <name> counts only where expected.
func (p *parser) fieldName(line []byte, expected bool) (string, bool) {
	line = bytes.TrimLeft(line, " \t")
	if len(line) == 0 || line[0] != '>' {
		return "", false
	}
	name := bytes.TrimSpace(line[1:])
	if open, end := bytes.IndexByte(name, '<'), bytes.LastIndexByte(name, '>'); open >= 0 && end > open {
		name = bytes.TrimSpace(name[open+1 : end])
	} else if !expected {
		return "", false
	}
	text, ok := p.names[string(name)]
	if !ok {
		if text = format.Text(name); len(p.names) < 1000 && len(name) < 100 {
			p.names[string(name)] = text
		}
	}
	return text, true
}

// number reads a whole number with blanks around it. All blank is 0.
func number(field []byte) (int, bool) {
	field = bytes.TrimSpace(field)
	if len(field) == 0 {
		return 0, true
	}
	n, err := strconv.Atoi(string(field))
	return n, err == nil
}
