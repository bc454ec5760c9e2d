package plan

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/index/scan"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/subgraph"
)

// MatchOptions describe a search for the graphs that contain patterns.
type MatchOptions struct {
	scan.Selection
	Limit int // on the hits of each pattern, unless it is 0

	// Depict gives the stereo of a row, or nil if it is no molecule. It may be called from any goroutine.
	Depict func(serial uint64) (*molecule.Depiction, error)
	// Found, unless it is nil, is called on the caller's goroutine with each hit.
	Found func(Match) error
	// Progress, unless it is nil, is told there about how many rows have been passed.
	Progress func(done int)
	// Serials and Mappings say whether hits need those. With Mappings they have ids too.
	Serials, Mappings bool
}

// A Match is a graph that contains one pattern of a batch.
type Match struct {
	Pattern int
	Serial  uint64
	ID      string
	Mapping []int
}

// A piece of work has leads with about so many pairs of a row and a pattern.
const pieceWork = 1 << 12

// Contain finds the graphs that contain each pattern, in one pass over the index, and
// returns their numbers. Hits come in the order of the index, however many cores look
// for them. After an error, such as that of ctx, the numbers are those of the hits so far.
func Contain(ctx context.Context, x *scan.Index, patterns []*subgraph.Pattern, o MatchOptions) (counts []int, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := &containment{index: x, patterns: patterns, options: o, screens: make([]scan.Screen, len(patterns)), done: make([]atomic.Bool, len(patterns))}
	counts, open := make([]int, len(patterns)), len(patterns)
	err = parallel.For(ctx, len(patterns), func(_, i int) error {
		c.screens[i] = scan.Screen{Query: patterns[i].Screen(), Nodes: len(patterns[i].Atoms), Done: c.done[i].Load}
		return nil
	})
	if err != nil {
		return counts, err
	}
	var failure error
	pieces := func(yield func([]scan.Lead) bool) { failure = c.pieces(ctx, yield) }
	for p := range parallel.Map(pieces, func(leads []scan.Lead) *piece { return c.decide(ctx, leads) }) {
		if o.Progress != nil {
			o.Progress(min(p.passed, x.Len()))
		}
		for at, i := range p.patterns {
			if c.done[i].Load() {
				continue
			}
			if counts[i]++; counts[i] == o.Limit {
				c.done[i].Store(true)
				open--
			}
			if o.Found != nil {
				if err = o.Found(p.hits[at]); err != nil {
					break
				}
			}
		}
		if err != nil || open == 0 || p.err != nil {
			if cancel(); open > 0 {
				err = cmp.Or(err, p.err)
			}
			return counts, err
		}
	}
	return counts, failure
}

// A containment is one call of Contain.
type containment struct {
	index    *scan.Index
	patterns []*subgraph.Pattern
	options  MatchOptions
	screens  []scan.Screen
	done     []atomic.Bool // of each pattern: it has reached the limit
}

// pieces yields the leads, a few at a time. The first pieces are small, since they may be all that a limit needs.
func (c *containment) pieces(ctx context.Context, yield func([]scan.Lead) bool) (err error) {
	var leads []scan.Lead
	work, enough := 0, 1
	for lead, failure := range c.index.Leads(ctx, c.screens) {
		if err = failure; err != nil {
			break
		}
		if leads, work = append(leads, lead), work+lead.Work(); work >= enough {
			if !yield(leads) {
				return nil
			}
			leads, work, enough = nil, 0, min(enough+work, pieceWork)
		}
	}
	if leads != nil {
		yield(leads)
	}
	return err
}

// A piece is the hits in some leads, up to any error.
type piece struct {
	patterns []int32
	hits     []Match // if they are wanted
	passed   int     // rows before them
	err      error
}

// A matchWorker is the memory with which a piece is decided.
type matchWorker struct {
	scan.Screener
	subgraph.Matcher
	counts []int // of each pattern in the piece
}

var matchWorkers = sync.Pool{New: func() any { return new(matchWorker) }}

func (c *containment) decide(ctx context.Context, leads []scan.Lead) *piece {
	w, p := matchWorkers.Get().(*matchWorker), &piece{passed: leads[0].Passed}
	defer matchWorkers.Put(w)
	w.counts = append(w.counts[:0], make([]int, len(c.patterns))...)
	var suspect *scan.Suspect
	depict := func() (*molecule.Depiction, error) {
		serial, err := suspect.Serial()
		if err != nil {
			return nil, err
		}
		return c.options.Depict(serial)
	}
	try := func(s *scan.Suspect) error {
		suspect = s
		w.Load(s.Packed, s.Details, depict)
		for _, i := range s.Screens {
			if limit := c.options.Limit; limit > 0 && (w.counts[i] == limit || c.done[i].Load()) {
				continue
			}
			found, err := w.Match(ctx, c.patterns[i])
			if found {
				w.counts[i]++
				err = c.keep(p, i, s, w)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for i := 0; i < len(leads) && p.err == nil; i++ {
		if p.err = ctx.Err(); p.err == nil {
			p.err = w.Suspects(c.index, leads[i], c.screens, c.options.Selection, try)
		}
	}
	if p.err == flat.ErrPacked || p.err == detail.ErrMalformed {
		p.err = segment.ErrMalformed
	}
	return p
}

// keep adds to a piece the match that a worker has just found.
func (c *containment) keep(p *piece, pattern int32, s *scan.Suspect, w *matchWorker) (err error) {
	if c.options.Found != nil {
		hit := Match{Pattern: int(pattern)}
		if c.options.Mappings {
			hit.ID, hit.Mapping = strings.Clone(s.ID()), w.Mapping()
		}
		if c.options.Serials {
			if hit.Serial, err = s.Serial(); err != nil {
				return err
			}
		}
		p.hits = append(p.hits, hit)
	}
	p.patterns = append(p.patterns, pattern)
	return nil
}
