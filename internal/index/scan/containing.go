package scan

import (
	"context"
	"iter"
	"math"
	"math/bits"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/fingerprint"
	"example.com/simdb/internal/index/segment"
)

// A Screen says which rows may contain one query of a batch.
type Screen struct {
	*fingerprint.Query
	Nodes int         // that a row must have at least
	Done  func() bool // no more rows are wanted; it may be called from any goroutine
}

// A Lead is a block in which the summaries leave a chance to some screens.
type Lead struct {
	Passed int // about how many rows come before it

	block   *segment.Block
	screens []int32
	stored  bool // its fingerprints are
}

// Work returns the number of pairs of a row and a screen in the lead.
func (l Lead) Work() int { return l.block.Rows * len(l.screens) }

// Leads yields them in the order of the index, which is that of the segments and then
// the tail. It reads ahead on all cores.
func (x *Index) Leads(ctx context.Context, screens []Screen) iter.Seq2[Lead, error] {
	all := make([]int32, len(screens))
	for i := range all {
		all[i] = int32(i)
	}
	return func(yield func(Lead, error) bool) {
		var failure error
		groups := func(yield func(groupLeads) bool) { failure = x.leadingGroups(screens, all, yield) }
		for g := range parallel.Map(groups, func(g groupLeads) groupLeads { g.err = x.findLeads(ctx, screens, &g); return g }) {
			if g.err != nil {
				yield(Lead{}, g.err)
				return
			}
			for _, lead := range g.leads {
				if !yield(lead, nil) {
					return
				}
			}
		}
		if failure != nil {
			yield(Lead{}, failure)
			return
		}
		sealed := max(x.rows-x.tail.Rows(), 0)
		for _, b := range x.tail {
			if left := admitted(screens, all, b.MaxNodes, nil); left != nil && !yield(Lead{sealed, b, left, false}, nil) {
				return
			}
		}
	}
}

// admitted returns those of some screens that graphs of up to a size may pass, with
// the features of a summary unless that is nil.
func admitted(screens []Screen, some []int32, nodes int, summary fingerprint.Summary) (left []int32) {
	for at, i := range some {
		switch s := &screens[i]; {
		case s.Nodes > nodes || summary != nil && !s.Admits(summary) || s.Done():
		case len(left) == at:
			left = some[: at+1 : at+1] // which needs no memory of its own
		default:
			left = append(left, i)
		}
	}
	return left
}

// groupLeads is the search of one group for leads.
type groupLeads struct {
	group   *segment.Group
	screens []int32
	stored  bool
	passed  int

	leads []Lead
	err   error
}

func (x *Index) leadingGroups(screens []Screen, all []int32, yield func(groupLeads) bool) error {
	passed := 0
	for _, root := range x.roots {
		d, err := x.pages.Directory(root)
		if err != nil {
			return err
		}
		summaries, err := x.pages.Summaries(root)
		if err != nil {
			return err
		}
		stored := summaries.Len() > 0
		if stored && summaries.Len() != len(d.Groups) {
			return segment.ErrMalformed
		}
		for i := range d.Groups {
			var summary fingerprint.Summary
			if stored {
				summary = summaries.At(i)
			}
			if left := admitted(screens, all, d.Groups[i].MaxNodes, summary); left != nil && !yield(groupLeads{group: &d.Groups[i], screens: left, stored: stored, passed: passed}) {
				return nil
			}
			passed += d.Groups[i].Rows
		}
	}
	return nil
}

// findLeads reads the directory of a group only if its summaries leave a block a chance.
func (x *Index) findLeads(ctx context.Context, screens []Screen, g *groupLeads) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var left [][]int32 // of each block
	if g.stored {
		summaries, err := x.pages.Summaries(g.group)
		if err != nil {
			return err
		}
		some := false
		left = make([][]int32, summaries.Len())
		for i := range left {
			left[i] = admitted(screens, g.screens, math.MaxInt, summaries.At(i))
			some = some || left[i] != nil
		}
		if !some {
			return nil
		}
	}
	d, err := x.pages.Directory(g.group)
	if err != nil {
		return err
	} else if g.stored && len(left) != len(d.Blocks) {
		return segment.ErrMalformed
	}
	for i := range d.Blocks {
		if lead := (Lead{g.passed, &d.Blocks[i], g.screens, g.stored}); !g.stored {
			g.leads = append(g.leads, lead)
		} else if lead.screens = left[i]; left[i] != nil {
			g.leads = append(g.leads, lead)
		}
	}
	return nil
}

// A Suspect is a row whose fingerprint has passed some screens.
type Suspect struct {
	Packed, Details string
	Screens         []int32 // rising

	index    *Index
	block    *segment.Block
	contents segment.Contents
	row      int
}

// ID returns that of the row, in the memory of its page.
func (s *Suspect) ID() string { return s.contents.ID(s.row) }

// Serial reads the row's serial number.
func (s *Suspect) Serial() (uint64, error) {
	keys, err := s.index.pages.Keys(s.block)
	if err != nil {
		return 0, err
	}
	return keys.Serials.At(s.row), nil
}

// A Screener finds suspects. It is the working memory of one goroutine.
type Screener struct {
	screens [segment.BlockRows][]int32
	suspect Suspect
}

// Suspects calls use with each selected row of a lead that passes one of its screens,
// in order, until that fails. The suspect lasts only for the call.
func (w *Screener) Suspects(x *Index, lead Lead, screens []Screen, only Selection, use func(*Suspect) error) error {
	b := lead.block
	rows, err := x.selected(b, only)
	if err != nil || rows == (fingerprint.Rows{}) {
		return err
	}
	slices, err := x.pages.Fingerprints(b, lead.stored)
	if err != nil {
		return err
	}
	var passed fingerprint.Rows
	for _, i := range lead.screens {
		if screens[i].Done() {
			continue
		}
		for at, word := range screens[i].Screen(slices, rows) {
			for row := range ones(at, word&^passed[at]) {
				w.screens[row] = w.screens[row][:0]
			}
			for row := range ones(at, word) {
				w.screens[row] = append(w.screens[row], i)
			}
			passed[at] |= word
		}
	}
	if passed == (fingerprint.Rows{}) {
		return nil
	}
	s := &w.suspect
	defer func() { *s = Suspect{} }()
	s.index, s.block = x, b
	if s.contents, err = x.pages.Contents(b); err != nil {
		return err
	}
	for at, word := range passed {
		for row := range ones(at, word) {
			s.Packed, s.Details = s.contents.At(row)
			s.row, s.Screens = row, w.screens[row]
			if err := use(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// ones yields the rows in one word of a set of them.
func ones(at int, word uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; word != 0 && yield(64*at+bits.TrailingZeros64(word)); word &= word - 1 {
		}
	}
}

// selected returns those rows of a block. It reads their keys only if some may not be.
func (x *Index) selected(b *segment.Block, s Selection) (rows fingerprint.Rows, _ error) {
	if len(x.deleted) == 0 && s.Only == nil && s.Accept == nil {
		for at := 0; 64*at < b.Rows; at++ {
			rows[at] = 1<<min(b.Rows-64*at, 64) - 1
		}
		return rows, nil
	}
	keys, err := x.pages.Keys(b)
	for i := 0; i < b.Rows && err == nil; i++ {
		if x.has(&s, keys.Serials.At(i)) {
			rows[i/64] |= 1 << (i % 64)
		}
	}
	return rows, err
}
