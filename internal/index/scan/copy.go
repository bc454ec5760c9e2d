package scan

import "example.com/simdb/internal/index/segment"

// A Copy is a row that another index has handed out for a probe. Any index reads it as one of
// its own candidates, but that it has no sketch.
type Copy struct {
	segment.Row
	Bound int // what [Probe.Bound] made of it there
}

// Candidate returns the row as one.
func (c *Copy) Candidate() Candidate { return Candidate{copy: c} }

// Elsewhere returns the index of so many rows, of which it holds none.
func Elsewhere(rows int) *Index { return &Index{rows: rows} }

// Among returns a probe that is known to select at most so many rows.
func (p Probe) Among(rows int) *Probe {
	p.selected = func() int { return rows }
	return &p
}

// Embedding returns what [Probe.WithEmbedding] was given, or nil.
func (p *Probe) Embedding() []byte {
	if p.embedding == nil {
		return nil
	}
	return p.embedding[:]
}
