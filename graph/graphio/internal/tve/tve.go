// Package tve reads the text format of gSpan and of GED benchmarks:
//
//	t # id
//	v node label
//	e node node label
package tve

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/internal/graph/parsing"
	"example.com/simdb/internal/graph/source"
)

// Read is the format.Reader of the format.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return format.Blocks(in, o, lastTitle, Parse)
}

// Parse is its format.Parser.
func Parse(piece *parsing.Piece, o format.Options) (results []format.Result) {
	p := parser{Lines: format.LinesOf(piece), options: o, texts: make(map[string]string)}
	for p.More() {
		if r, ok := p.record(); ok {
			results = append(results, r)
		}
	}
	return results
}

// Sniff reports whether a file that begins with head looks like this format.
func Sniff(head []byte) bool {
	for lines := (format.Lines{Rest: head}); lines.More(); {
		if tag, rest := word(lines.Next()); !isComment(tag) {
			next, _ := word(lines.Peek())
			return string(tag) == "t" && (bytes.HasPrefix(rest, []byte("#")) || string(next) == "v") || string(tag) == "t#"
		}
	}
	return false
}

func isComment(tag []byte) bool { return len(tag) == 0 || tag[0] == '#' || tag[0] == '%' }

func isTitle(line []byte) bool {
	tag, _ := word(line)
	return string(tag) == "t" || bytes.HasPrefix(tag, []byte("t#"))
}

// lastTitle returns where the last complete "t" line of data starts.
func lastTitle(data []byte) int {
	for end := bytes.LastIndexByte(data, '\n'); end > 0; {
		start := bytes.LastIndexByte(data[:end], '\n') + 1
		if isTitle(data[start:end]) {
			return start
		}
		end = start - 1
	}
	return 0
}

// word splits a line after its first word. Neither part has blanks around it.
func word(line []byte) (first, rest []byte) {
	line = bytes.TrimSpace(line)
	for i, c := range line {
		if c <= ' ' {
			return line[:i], bytes.TrimSpace(line[i:])
		}
	}
	return line, nil
}

type parser struct {
	format.Lines
	options format.Options
	texts   map[string]string // the ids and labels so far, to share their memory

	ids, labels []string
	numbers     map[string]int // of nodes by id; nil while each id is its number
	edges       []source.Edge
}

// record reads up to the next "t" line, and reports whether that was a record.
func (p *parser) record() (r format.Result, ok bool) {
	p.ids, p.labels, p.edges, p.numbers = p.ids[:0], p.labels[:0], p.edges[:0], nil
	id, titled := "", isTitle(p.Peek())
	if titled {
		name, _ := word(bytes.TrimLeft(bytes.TrimSpace(p.Next())[1:], "# \t"))
		id = format.Text(name)
	}
	for p.More() {
		before := p.Lines
		tag, rest := word(p.Next())
		if len(tag) > 0 && tag[0] == 't' && isTitle(tag) {
			p.Lines = before
			break
		}
		if r.Err == nil {
			r.Err, r.Line = p.statement(tag, rest), p.Number
		}
	}
	if r.Err != nil {
		return r, true
	}
	if len(p.ids) == 0 && (!titled || id == "-1") { // "t # -1" ends a file of gSpan
		return r, false
	}
	r = network.Parts{IDs: p.ids, Labels: p.labels, Edges: p.edges}.Assemble(id, p.options)
	if !p.options.Directed && len(p.edges) > 0 {
		r.Notes.Warnings = append(r.Notes.Warnings, "this format does not say whether edges have a direction, so they are read without; if they do, --directed at the first load keeps it")
	}
	return r, true
}

func (p *parser) statement(tag, rest []byte) error {
	first, rest := word(rest)
	switch {
	case isComment(tag):
	case string(tag) == "v" && len(first) > 0:
		return p.node(first, rest)
	case string(tag) == "e" && len(rest) > 0:
		second, label := word(rest)
		u, okU := p.find(first)
		v, okV := p.find(second)
		if !okU || !okV {
			return fmt.Errorf(`the edge joins %s and %s, but no "v" line above gives one of them`, format.Excerpt(first), format.Excerpt(second))
		}
		p.edges = append(p.edges, source.Edge{U: u, V: v, Label: p.label(label, p.options.EdgeLabel), Directed: p.options.Directed})
		return format.CheckSize(0, len(p.edges))
	default:
		line := strings.TrimSpace(fmt.Sprintf("%s %s %s", tag, first, rest))
		return errors.New(`expected "t # id", "v node label" or "e node node label", but found ` + format.Excerpt(line))
	}
	return nil
}

func (p *parser) node(id, label []byte) error {
	if vector := p.options.NodeVector; vector != nil {
		return fmt.Errorf("node %s has no attribute %q: this format has only labels, so give vectors in JSON Lines, GraphML or GXL", format.Excerpt(id), vector[0])
	}
	if _, taken := p.find(id); taken {
		return errors.New("two nodes have the id " + format.Excerpt(id))
	}
	var digits [20]byte
	if p.numbers == nil && !bytes.Equal(id, strconv.AppendInt(digits[:0], int64(len(p.ids)), 10)) {
		p.numbers = make(map[string]int)
		for v, id := range p.ids {
			p.numbers[id] = v
		}
	}
	if p.numbers != nil {
		p.numbers[string(id)] = len(p.ids)
	}
	p.ids, p.labels = append(p.ids, p.text(id)), append(p.labels, p.label(label, p.options.NodeLabel))
	return format.CheckSize(len(p.ids), 0)
}

func (p *parser) find(id []byte) (int, bool) {
	if p.numbers != nil {
		v, ok := p.numbers[string(id)]
		return v, ok
	}
	v, err := strconv.Atoi(string(id))
	return v, err == nil && v >= 0 && v < len(p.ids)
}

func (p *parser) label(text []byte, option string) string {
	if option == format.None {
		return ""
	}
	return p.text(text)
}

func (p *parser) text(b []byte) string {
	text, ok := p.texts[string(b)]
	if !ok {
		if text = format.Text(b); len(p.texts) < 4096 {
			p.texts[string(b)] = text
		}
	}
	return text
}
