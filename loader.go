package simdb

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/bitset"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/source"
)

// A loader is one load. Entries are read in order, prepared in chunks on all
// cores, and committed in order, so memory holds only a few commits' worth.
type loader struct {
	*DB
	LoadOptions
	handmade bool // the records come from the caller, who may have changed their graphs
	report   LoadReport
	own      bitset.Set        // the records that this load stored or found, which it never replaces
	renames  map[string]string // a pair follows the last record that had its id
}

// A load commits when it has this many entries, or this much weight.
const (
	commitEntries = 4096
	commitWeight  = 8 << 20
)

// A chunk is a run of entries and, once prepared, of their records.
type chunk struct {
	items   []item
	weight  int // roughly in bytes
	records []prepared
}

// An item is an entry, or the error that came in its place.
type item struct {
	graphio.Entry
	err error
}

func (it *item) isRecord() bool { return it.err == nil && it.Pair == nil }

func (l *loader) run(ctx context.Context, entries iter.Seq2[graphio.Entry, error]) error {
	var pending []chunk
	count, weight := 0, 0
	for c := range parallel.Map(l.chunks(ctx, entries), l.prepare) {
		pending, count, weight = append(pending, c), count+len(c.items), weight+c.weight
		if count < commitEntries && weight < commitWeight {
			continue
		}
		if err := l.commit(ctx, pending); err != nil {
			return err
		}
		l.keepUp(ctx)
		clear(pending)
		pending, count, weight = pending[:0], 0, 0
	}
	if err := cmp.Or(ctx.Err(), l.commit(ctx, pending)); err != nil {
		return err
	}
	if l.report.Stored >= int(l.policy.LeastRows) {
		l.maintain(ctx, true)
	}
	return nil
}

// chunks groups the entries, up to the first error that ends the load.
func (l *loader) chunks(ctx context.Context, entries iter.Seq2[graphio.Entry, error]) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		var c chunk
		for e, err := range entries {
			if err == nil && e.Pair == nil {
				if invalid := validate(e.Record); invalid != nil {
					err = &graphio.RecordError{File: e.File, Record: e.Index, Err: invalid}
				} else {
					c.weight += weigh(e.Record)
				}
			}
			if c.items == nil {
				c.items = make([]item, 0, chunkSize)
			}
			c.items = append(c.items, item{e, err})
			if l.ends(err) || ctx.Err() != nil {
				break
			}
			if len(c.items) == chunkSize || c.weight > commitWeight/8 {
				if !yield(c) {
					return
				}
				c = chunk{}
			}
		}
		yield(c)
	}
}

func weigh(r graph.Record) int {
	weight := len(r.ID) + len(r.Source) + 16*(r.Graph.NumNodes()+r.Graph.NumEdges())
	for name, value := range r.Props {
		weight += len(name) + len(value)
	}
	return weight
}

// ends reports whether err ends the load.
func (l *loader) ends(err error) bool {
	_, oneRecord := errors.AsType[*graphio.RecordError](err)
	return err != nil && (l.Strict || !oneRecord)
}

func (l *loader) prepare(c chunk) chunk {
	records := make([]graph.Record, 0, len(c.items))
	for i := range c.items {
		if it := &c.items[i]; it.isRecord() {
			if l.handmade && source.Stale(it.Source, it.Graph) {
				it.Source = nil
			}
			records = append(records, it.Record)
		}
	}
	c.records = prepare(records, l.currentModel())
	return c
}

// An outcome is what one commit did. It is made known only once it is durable.
type outcome struct {
	LoadReport
	rejected []*graphio.RecordError
	renamed  [][2]string
	end      error
}

func (l *loader) commit(ctx context.Context, chunks []chunk) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	out := outcome{LoadReport: l.report}
	err := l.write(ctx, func(t *transaction) error {
		for _, c := range chunks {
			if err := l.store(t, c, &out); err != nil || out.end != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	l.report = out.LoadReport
	for _, bad := range out.rejected {
		if l.Rejected != nil {
			l.Rejected(bad)
		}
	}
	for _, ids := range out.renamed {
		if l.Renamed != nil {
			l.Renamed(ids[0], ids[1])
		}
	}
	reporter(l.Progress).step("load", l.report.Read, 0)
	return out.end
}

func (l *loader) store(t *transaction, c chunk, out *outcome) error {
	if len(c.records) > 0 {
		if l.handmade { // the first record may have set the schema
			l.inherit(t.Meta())
		}
		settings, err := l.settings(t.Meta())
		if err != nil {
			return err
		}
		t.SetSettings(settings)
	}
	for i := range c.items {
		it := &c.items[i]
		if it.isRecord() {
			if err := l.fit(t, it.Graph); err != nil {
				it.err, c.records = &graphio.RecordError{File: it.File, Record: it.Index, Err: err}, c.records[1:]
			}
		}
		if it.isRecord() {
			out.note(it.Notes)
			if err := l.storeRecord(t, it.Record, &c.records[0], out); err != nil {
				return err
			}
			c.records = c.records[1:]
			continue
		}
		if it.err == nil {
			l.storePair(t, it, out)
		}
		if bad, ok := errors.AsType[*graphio.RecordError](it.err); ok {
			out.Read++
			out.Rejected++
			if !l.Strict {
				out.rejected = append(out.rejected, bad)
			}
		}
		if l.ends(it.err) {
			out.end = it.err
			break
		}
	}
	return nil
}

// fit returns an error unless g has the shape that the database or the options have set.
func (l *loader) fit(t *transaction, g *graph.Graph) error {
	if m := t.Meta(); m.Graphs > 0 || l.Directed || l.NodeVector != "" {
		return checkShape(m.Settings.Shape(), g, "the graph")
	}
	return nil
}

func (l *loader) storeRecord(t *transaction, r graph.Record, p *prepared, out *outcome) (err error) {
	out.Read++
	id, found := l.place(t, r, p)
	if id != r.ID {
		if l.renames == nil {
			l.renames = make(map[string]string)
		}
		l.renames[r.ID] = id
	} else {
		delete(l.renames, r.ID)
	}
	switch {
	case found == same:
		out.Unchanged++
	case found == sameButStereo:
		if t.Amend(id, p.content); source.SaysMoreThanFormat1(r.Source) {
			out.Stored++
			out.Completed++
		} else {
			out.Unchanged++
		}
	case found == different:
		out.Stored++
		err = t.replace(r, p)
	default:
		if out.Stored++; id != r.ID {
			p.id = id
			out.Renamed++
			out.renamed = append(out.renamed, [2]string{r.ID, id})
		}
		_, err = t.put(p)
	}
	l.own.Add(t.Find(id).Serial)
	return err
}

func (l *loader) storePair(t *transaction, it *item, out *outcome) {
	pair := *it.Pair
	pair.A, pair.B = cmp.Or(l.renames[pair.A], pair.A), cmp.Or(l.renames[pair.B], pair.B)
	if _, err := t.putPair(pair); err != nil {
		it.err = &graphio.RecordError{File: it.File, Record: it.Index, Err: err}
	} else {
		out.Pairs++
	}
}

// note adds the notes on one record to the report's.
func (r *LoadReport) note(n graphio.Notes) {
	const most = 100
	union := func(a, b []string) []string {
		for _, name := range b {
			if len(a) < most && !slices.Contains(a, name) {
				a = append(a, name)
			}
		}
		return a
	}
	sum := &r.Notes
	sum.Directed += n.Directed
	sum.Parallel += n.Parallel
	sum.SelfLoops += n.SelfLoops
	sum.NodeLabel, sum.EdgeLabel = cmp.Or(sum.NodeLabel, n.NodeLabel), cmp.Or(sum.EdgeLabel, n.EdgeLabel)
	sum.NodeAttrs, sum.EdgeAttrs = union(sum.NodeAttrs, n.NodeAttrs), union(sum.EdgeAttrs, n.EdgeAttrs)
	sum.Warnings = union(sum.Warnings, n.Warnings)
}
