package segment

import (
	"bytes"
	"sync"

	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/fingerprint"
	"example.com/simdb/internal/graph/flat"
)

// The pages of a substructure search.
type (
	details      struct{ texts[string] }
	fingerprints struct{ fingerprint.Slices }

	// Summaries are those of the features of the members of a group.
	Summaries struct {
		data []byte
		each int
	}
)

func (details) overhead() int      { return 512 }
func (fingerprints) overhead() int { return 256 }
func (Summaries) overhead() int    { return 256 }

// Len returns the number of members, or 0 for the root of a segment that stores no fingerprints.
func (s *Summaries) Len() int { return len(s.data) / s.each }

// At returns the summary of the i-th member.
func (s *Summaries) At(i int) fingerprint.Summary { return s.data[i*s.each:][:s.each] }

// Summaries returns those of a root, or of a group whose root has any.
func (r Reader) Summaries(g *Group) (*Summaries, error) {
	return load(r, &g.summaries, g.at, summariesPage, func(page []byte) (*Summaries, bool) {
		if g.at.group == rootGroup {
			return &Summaries{bytes.Clone(page), fingerprint.WideBytes}, len(page)%fingerprint.WideBytes == 0
		}
		return &Summaries{bytes.Clone(page), fingerprint.NarrowBytes}, len(page) > 0 && len(page)%fingerprint.NarrowBytes == 0
	})
}

// Fingerprints returns those of a block. Unless they are stored, it makes them from the graphs.
func (r Reader) Fingerprints(b *Block, stored bool) (fingerprint.Slices, error) {
	if f := b.fingerprints.get(); f != nil {
		return f.Slices, nil
	}
	if !stored {
		c, err := r.Contents(b)
		if err != nil {
			return nil, err
		}
		slices, _, err := fingerprintsOf(b.Rows, c.At)
		if f := (&fingerprints{slices}); err == nil && r.Cache != nil && b.fingerprints.page.CompareAndSwap(nil, f) {
			r.Cache.admit(&b.fingerprints, len(slices)+f.overhead())
		}
		return slices, err
	}
	f, err := load(r, &b.fingerprints, b.at, fingerprintsPage, func(page []byte) (*fingerprints, bool) {
		return &fingerprints{bytes.Clone(page)}, len(page) == fingerprint.SlicesBytes(b.Rows)
	})
	if err != nil {
		return nil, err
	}
	return f.Slices, nil
}

// Contents are the graphs of a block, with their details.
type Contents struct {
	graphs  *graphs
	details *details
}

// Contents returns those of a block.
func (r Reader) Contents(b *Block) (c Contents, err error) {
	if c.graphs, err = load(r, &b.graphs, b.at, graphsPage, b.decodeGraphs); err == nil {
		c.details, err = load(r, &b.details, b.at, detailsPage, b.decodeDetails)
	}
	return c, err
}

// ID returns that of the i-th row.
func (c Contents) ID(i int) string { return c.graphs.ids.at(i) }

// At returns the packed graph and the details of the i-th row.
func (c Contents) At(i int) (packed, details string) { return c.graphs.packed.at(i), c.details.at(i) }

func (b *Block) decodeDetails(page []byte) (*details, bool) {
	r := wire.NewReader(page)
	return &details{readTexts(&r, b.Rows, func(text []byte) string { return string(text) })}, r.Done()
}

type fingerprinter struct {
	fingerprint.Builder
	graph flat.Graph
}

var fingerprinters = sync.Pool{New: func() any { return new(fingerprinter) }}

// fingerprintsOf gives each row the features of its graph, and of its normal form if that differs.
func fingerprintsOf(rows int, at func(int) (packed, details string)) (fingerprint.Slices, fingerprint.Summary, error) {
	f := fingerprinters.Get().(*fingerprinter)
	for i := range rows {
		packed, details := at(i)
		for _, form := range [...]string{packed, detail.Normal(details)} {
			if form == "" {
				continue
			}
			if f.graph.Unpack(form) != nil {
				return nil, nil, ErrMalformed
			}
			f.Add(i, &f.graph)
		}
	}
	defer fingerprinters.Put(f)
	slices, summary := f.Finish(rows)
	return slices, summary, nil
}

// fingerprint makes that page, before the draft is encoded.
func (e *draft) fingerprint() (err error) {
	e.pages[fingerprintsPage], e.features, err = fingerprintsOf(len(e.order), func(i int) (string, string) {
		r := &e.rows[e.order[i]]
		return r.Packed, r.Details
	})
	return err
}

// appendSummary appends a wide summary, folded to a length.
func appendSummary(page []byte, wide fingerprint.Summary, length int) []byte {
	page = append(page, make([]byte, length)...)
	fingerprint.Summary(page[len(page)-length:]).Add(wide)
	return page
}

// verifyScreen returns [ErrMalformed] unless the fingerprints and summaries that a
// segment stores are those of its graphs.
func (r Reader) verifyScreen(root *Group) error {
	stored, err := r.Summaries(root)
	if err != nil || stored.Len() == 0 {
		return err
	}
	top, err := r.Directory(root)
	var found []byte
	for i := 0; err == nil && i < len(top.Groups); i++ {
		found = append(found, make([]byte, fingerprint.WideBytes)...)
		err = r.verifyGroupScreen(&top.Groups[i], found[i*fingerprint.WideBytes:])
	}
	if err == nil && !bytes.Equal(found, stored.data) {
		return ErrMalformed
	}
	return err
}

// verifyGroupScreen also adds the features of the group to a summary.
func (r Reader) verifyGroupScreen(g *Group, whole fingerprint.Summary) error {
	d, err := r.Directory(g)
	if err != nil {
		return err
	}
	var found []byte
	for i := range d.Blocks {
		b := &d.Blocks[i]
		c, err := r.Contents(b)
		if err != nil {
			return err
		}
		stored, err := r.Fingerprints(b, true)
		if err != nil {
			return err
		}
		slices, summary, err := fingerprintsOf(b.Rows, c.At)
		if err != nil || !bytes.Equal(slices, stored) {
			return ErrMalformed
		}
		whole.Add(summary)
		found = appendSummary(found, summary, fingerprint.NarrowBytes)
	}
	stored, err := r.Summaries(g)
	if err == nil && !bytes.Equal(found, stored.data) {
		return ErrMalformed
	}
	return err
}
