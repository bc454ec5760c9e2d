package where

import (
	"cmp"
	"slices"

	"example.com/simdb/internal/db/column"
	"example.com/simdb/internal/graph/fields"
)

// Columns give the stored fields of records, a page at a time.
type Columns interface {
	// Chunk returns a field of a page, which lasts until that field of another is read.
	Chunk(field string, page uint64) (column.Chunk, error)
}

// An Outcome is what the columns can tell of the rows of a page.
type Outcome struct {
	Met  column.Rows // [Expr.Match] is true of these
	Open column.Rows // it must be asked; of all others it is false, without an error
}

// A Selector evaluates a filter on columns, for one goroutine.
type Selector struct {
	Expr    *Expr
	Columns Columns
	// Serials has the serial number of each of [Expr.IDs] that is stored.
	Serials map[string]uint64

	page    uint64
	ranges  []column.Range     // scratch
	text    []byte             // scratch
	serials map[*test][]uint64 // of the ids that each test names, rising
	err     error
}

// IDs returns the texts that e compares with the field "id" for equality.
func (e *Expr) IDs() (ids []string) {
	var walk func(t *test)
	walk = func(t *test) {
		if t.kind == oneOf && t.fields[0] == fields.ID {
			ids = append(ids, t.texts...)
		}
		for _, operand := range t.operands {
			walk(operand)
		}
	}
	walk(e.test)
	return ids
}

// Select evaluates the filter on some rows of a page, which its chunks must cover.
func (s *Selector) Select(page uint64, rows *column.Rows) (Outcome, error) {
	s.page = page
	return s.find(s.Expr.test, yes, rows), s.err
}

// find finds the rows for which t gives want, which is yes or no. Negation is
// pushed down to the comparisons, so that "unknown" needs no set of its own.
func (s *Selector) find(t *test, want truth, rows *column.Rows) (out Outcome) {
	switch {
	case rows.Empty():
		return out
	case t.kind == negation:
		return s.find(t.operands[0], -want, rows)
	case t.kind != junction:
		return s.compare(t, want, rows)
	}
	left := *rows
	if want == t.decisive { // one operand is enough
		for _, operand := range t.operands {
			part := s.find(operand, want, &left)
			out.Met.Or(&part.Met)
			out.Open.Or(&part.Open)
			left.AndNot(&part.Met)
		}
		out.Open.AndNot(&out.Met)
		return out
	}
	for _, operand := range t.operands {
		part := s.find(operand, want, &left)
		out.Open.Or(&part.Open)
		left = part.Met
		left.Or(&part.Open)
	}
	out.Open.And(&left)
	out.Met = left
	out.Met.AndNot(&out.Open)
	return out
}

// compare is find for a test without operands.
func (s *Selector) compare(t *test, want truth, rows *column.Rows) (out Outcome) {
	var chunks [2]column.Chunk
	for i, field := range t.fields {
		chunk, err := s.Columns.Chunk(field, s.page)
		chunks[i], s.err = chunk, cmp.Or(s.err, err)
		opaque := chunk.Opaque()
		out.Open.Or(&opaque)
		if column.Complete(field) {
			continue
		}
		computed, stored := *rows, chunk.Present()
		computed.AndNot(&stored)
		if field == fields.ID && (t.kind == oneOf || t.kind == ordering) {
			out.Met = s.compareIDs(t, want, &computed)
		} else {
			out.Open.Or(&computed)
		}
	}
	out.Open.And(rows)

	met := *rows
	met.AndNot(&out.Open)
	const costOfATry = 16 // in values that a codeFinder passes over
	switch c := &chunks[0]; {
	case t.kind == oneOf:
		met = c.Select(s.equals(t, want, c)...)
	case t.kind == ordering:
		rel := t.rel
		if want == no {
			rel ^= less | equal | greater
		}
		met = c.Select(rel.cut(c.Numbers(), c.FindNumber(t.numbers[0])))
	case t.kind == general || met.Count()*costOfATry < c.Codes():
		tryEach(t, want, &chunks, &met)
	case t.kind == nullity && want == yes:
		filled := c.Select(s.findCodes(t, no, c)...)
		met.AndNot(&filled)
	default:
		met = c.Select(s.findCodes(t, want, c)...)
	}
	met.And(rows)
	out.Met.Or(&met)
	return out
}

// compareIDs is compare for rows whose ids have no cell, and so are no numbers.
func (s *Selector) compareIDs(t *test, want truth, rows *column.Rows) (met column.Rows) {
	if t.kind == ordering || want == no && len(t.numbers) > 0 {
		return met
	}
	serials, known := s.serials[t]
	if !known {
		for _, id := range t.texts {
			if serial, stored := s.Serials[id]; stored {
				serials = append(serials, serial)
			}
		}
		if slices.Sort(serials); s.serials == nil {
			s.serials = make(map[*test][]uint64)
		}
		s.serials[t] = serials
	}
	i, _ := slices.BinarySearch(serials, s.page*column.PageRows)
	for ; i < len(serials) && serials[i]/column.PageRows == s.page; i++ {
		met.Add(int(serials[i] % column.PageRows))
	}
	if want == no {
		named := met
		met = *rows
		met.AndNot(&named)
	}
	met.And(rows)
	return met
}

// equals returns the codes for which a test of kind oneOf gives want.
func (s *Selector) equals(t *test, want truth, c *column.Chunk) []column.Range {
	found := s.ranges[:0]
	add := func(r column.Range) {
		if r.From < r.To {
			found = append(found, r)
		}
	}
	for _, text := range t.texts {
		add(c.FindText(text))
	}
	if all := c.Numbers(); all.From < all.To && len(t.numbers) > 0 {
		i, _ := slices.BinarySearch(t.numbers, c.Number(all.From))
		for greatest := c.Number(all.To - 1); i < len(t.numbers) && t.numbers[i] <= greatest; i++ {
			add(c.FindNumber(t.numbers[i]))
		}
	}
	if s.ranges = found; want == yes {
		return found
	}

	slices.SortFunc(found, func(a, b column.Range) int { return a.From - b.From })
	if len(t.numbers) > 0 { // text is neither equal nor unequal to a number
		return s.complement(c.Numbers())
	}
	return s.complement(c.Values())
}

// findCodes returns the codes of the values for which a test on text gives want.
func (s *Selector) findCodes(t *test, want truth, c *column.Chunk) []column.Range {
	s.ranges = s.ranges[:0]
	if t.find(s, c); want == no {
		return s.complement(c.Values())
	}
	return s.ranges
}

// complement replaces s.ranges, which must be in order, by the rest of some codes.
func (s *Selector) complement(rest column.Range) []column.Range {
	for i, r := range s.ranges {
		s.ranges[i] = column.Range{From: rest.From, To: min(r.From, rest.To)}
		rest.From = max(rest.From, r.To)
	}
	s.ranges = append(s.ranges, rest)
	return s.ranges
}

// tryEach keeps the rows for which t gives want on their cells. It runs t once for
// each value, or for each pair of values if those are few.
func tryEach(t *test, want truth, chunks *[2]column.Chunk, rows *column.Rows) {
	var row int
	r := record{lookup: func(field string) (string, bool) {
		c := &chunks[slices.Index(t.fields, field)]
		if code := c.Code(row); code >= column.FirstValue {
			return c.Value(code), true
		}
		return "", false
	}}
	var gives [4 * column.PageRows]truth // yes if t gives want, and unknown until it is tried
	few := chunks[0].Codes()*chunks[1].Codes() <= len(gives)
	for row = range rows.All() {
		given := &gives[(chunks[0].Code(row)*chunks[1].Codes()+chunks[1].Code(row))%len(gives)]
		if *given == unknown || !few {
			*given = truthOf(t.on(&r) == want)
		}
		if *given == no {
			rows.Remove(row)
		}
	}
}
