// Package sdf reads and writes SDF and MOL files, V2000 and V3000.
package sdf

import (
	"bufio"
	"bytes"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/parsing"
)

const terminator = "$$$$"

// Read is the format.Reader of SDF and MOL files.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return format.Blocks(in, o, wholeRecords, Parse)
}

// Parse is its format.Parser.
func Parse(piece *parsing.Piece, o format.Options) []format.Result {
	block := format.LinesOf(piece)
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
}

// Sniff reports whether a file that begins with head looks like SDF.
func Sniff(head []byte) bool {
	for lines := (format.Lines{Rest: head}); lines.More(); {
		line := bytes.TrimSpace(lines.Next())
		if string(line) == terminator || string(line) == "M  END" || startsMolecule(line) {
			return true
		}
	}
	return false
}

// findTerminator returns where the first terminator of data starts and ends. The
// end of data serves if there is none.
func findTerminator(data []byte) (start, end int) {
	for {
		i := bytes.IndexByte(data[end:], '$')
		if i < 0 {
			return len(data), len(data)
		}
		start = bytes.LastIndexByte(data[:end+i], '\n') + 1
		var ok bool
		if end, ok = terminatorAt(data, start); ok {
			return start, end
		}
	}
}

// wholeRecords returns the length of data up to its last complete terminator.
func wholeRecords(data []byte) int {
	for start := bytes.LastIndexByte(data, '\n') + 1; start > 0; {
		start = bytes.LastIndexByte(data[:start-1], '\n') + 1
		if end, ok := terminatorAt(data, start); ok {
			return end
		}
	}
	return 0
}

// terminatorAt reports whether the line at start ends a record, and where what
// follows begins. Outside a value, more may follow $$$$ on its line: a remark, or
// the next title, where a file with no last newline had another joined to it.
func terminatorAt(data []byte, start int) (end int, ok bool) {
	lines := format.Lines{Rest: data[start:]}
	line := lines.Next()
	end = len(data) - len(lines.Rest)
	rest, ok := bytes.CutPrefix(bytes.Trim(line, " \t\x1a"), []byte(terminator))
	if !ok || len(rest) == 0 {
		return end, ok
	}
	above := data[:max(start-1, 0)]
	above = bytes.TrimSpace(above[bytes.LastIndexByte(above, '\n')+1:])
	if start == 0 || line[0] != '$' || rest[0] == '$' || len(above) > 0 && string(above) != "M  END" {
		return end, false
	}
	if rest[0] != ' ' && rest[0] != '\t' {
		end = start + len(terminator)
	}
	return end, true
}

// A parser reads one record at a time from its Lines.
type parser struct {
	format.Lines
	mol      molecule.Molecule
	own      bool      // Append wrote the record, and guarded its text
	ignored  bool      // the record says something that a molecule cannot hold
	valences []valence // that the record states
	parities []parity
	names    map[string]string // of data fields, which records share
	text     []byte            // of the value being read
}

type valence struct{ atom, total int }

var parsers = sync.Pool{New: func() any { return &parser{names: make(map[string]string)} }}

func (p *parser) record(o format.Options) (r format.Result) {
	p.mol.Reset()
	p.valences, p.parities, p.ignored = p.valences[:0], p.parities[:0], false
	p.own = isOwn(p.Lines)
	title, counts, err := p.header()
	if err == nil {
		err = p.table(counts)
	}
	if err == nil {
		p.countHydrogens()
		p.settleParities()
		if len(p.mol.Attachments) > 0 && (!o.Standardize || slices.ContainsFunc(p.mol.Attachments, func(a molecule.Attachment) bool { return a.Any })) {
			r.Notes.Warnings = []string{endPointsWarning}
		}
		if p.ignored {
			r.Notes.Warnings = append(r.Notes.Warnings, ignoredWarning)
		}
		r.Record, err = format.MoleculeRecord(&p.mol, o)
	}
	if err == nil {
		r.ID = strings.Trim(format.Text(title), " \t\uFEFF")
		if r.Props, err = p.fields(); p.own {
			r.ID = unguard(r.ID)
		}
	}
	if err != nil {
		return format.Result{Err: err, Line: p.Number}
	}
	return r
}

// isOwn reports whether the record at the start of some lines names simdb as its program.
func isOwn(lines format.Lines) bool {
	lines.Next()
	return bytes.HasPrefix(bytes.TrimLeft(lines.Next(), " "), []byte("simdb "))
}

const ignoredWarning = "some molecules have what simdb does not store: S-groups, aliases, atom maps, R-group tables or query features"

const endPointsWarning = "a bond with ENDPTS is stored, but scored as a bond to its dummy atom; --standardize joins it to the listed atoms, if it has ATTACH=ALL"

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
	counts = p.Next()
	if startsMolecule(counts) {
		return title, counts, nil
	}
	if t, c, ok := p.findCounts(start, true); ok {
		return t, c, nil
	}
	if isCounts(counts) {
		return title, counts, nil
	}
	if t, c, ok := p.findCounts(start, false); ok {
		return t, c, nil
	}
	if counts == nil {
		return nil, nil, errors.New("the record ends before its counts line, the fourth")
	}
	return nil, nil, errors.New("expected the counts line, with the numbers of atoms and bonds, but found " + format.Excerpt(counts))
}

// findCounts looks for a counts line that is out of place, and if it finds one,
// goes on from there. The title is the first line that is not blank, if it has
// room for the two other lines of a header below it.
func (p *parser) findCounts(lines format.Lines, versioned bool) (title, counts []byte, ok bool) {
	const longestHeader = 8
	for above := 0; lines.More() && above < longestHeader; {
		line := lines.Next()
		if isCounts(line) && (hasVersion(line) || !versioned && above >= 3) {
			if p.Lines = lines; above < 3 {
				title = nil
			}
			return title, line, true
		}
		if above == 0 {
			title = line
		}
		if above > 0 || len(bytes.TrimSpace(line)) > 0 {
			above++
		}
	}
	return nil, nil, false
}

// startsMolecule reports whether a line is beyond doubt a counts line.
func startsMolecule(line []byte) bool { return hasVersion(line) && isCounts(line) }

func hasVersion(line []byte) bool {
	line = bytes.TrimRight(line, " \t")
	return bytes.HasSuffix(line, []byte("V2000")) || bytes.HasSuffix(line, []byte("V3000"))
}

func isCounts(line []byte) bool {
	_, _, ok := twoNumbers(line)
	return ok
}

// countHydrogens turns the valences that the record states into hydrogen counts.
// A valence counts the dative bonds to its atom, as in RDKit, unless it is too low to.
func (p *parser) countHydrogens() {
	if len(p.valences) == 0 {
		return
	}
	total, hydrogens := p.mol.Valence()
	accepted := p.mol.Accepted()
	for _, v := range p.valences {
		a, rest := &p.mol.Atoms[v.atom], max(v.total-total[v.atom]+hydrogens[v.atom], 0)
		if rest >= accepted[v.atom] {
			rest -= accepted[v.atom]
		}
		a.Counted, a.Hydrogens = true, uint8(rest)
	}
	p.mol.Changed()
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
