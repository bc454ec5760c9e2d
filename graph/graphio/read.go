package graphio

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/smiles"
	"example.com/simdb/internal/base/parallel"
)

// Read yields the records of a file, or of all files in and below a folder, in
// order. It parses them on all cores, a little ahead of the caller.
//
// In a folder, names are in natural order (2 before 10), hidden files and
// READMEs are passed over, and a file that cannot be read is a [*RecordError].
// A zip is read like the folder that it holds.
func Read(ctx context.Context, path string, opts *Options) iter.Seq2[Entry, error] {
	return entries(ctx, opts.orDefault(), parallel.Workers(), func(p planner) { p.path(path) })
}

// ReadStream is [Read] for a stream. The name stands for that of a file: it
// hints at the format and gives records their default id. Empty means "stdin".
func ReadStream(ctx context.Context, r io.Reader, name string, opts *Options) iter.Seq2[Entry, error] {
	return entries(ctx, opts.orDefault(), parallel.Workers(), func(p planner) { p.upload(r, name) })
}

// ParseSMILES returns the record of one molecule. Its id is the word that follows
// the SMILES, if one does.
func ParseSMILES(s string, opts *Options) (graph.Record, error) {
	o := opts.orDefault().forReader()
	words := append(smiles.Words([]string{strings.Join(strings.Fields(s), " ")}, o.WholeNames), "")
	r, _, err := smiles.Parse(words[0], o)
	r.ID = words[1]
	return r, err
}

// A file is the state of one input while its results are numbered and named.
type file struct {
	name     string
	inFolder bool
	next     int  // the number of the next record
	sawField bool // some record had the IDField, or none needs it
	failed   bool
}

// entries runs the tasks that plan yields, so many at a time, and numbers and names their results.
func entries(ctx context.Context, o Options, workers int, plan func(planner)) iter.Seq2[Entry, error] {
	type batch struct {
		file    *file
		results []format.Result
	}
	return func(yield func(Entry, error) bool) {
		if err := o.validate(); err != nil {
			yield(Entry{}, err)
			return
		}
		tasks := func(yield func(task) bool) { plan(planner{ctx: ctx, Options: o, yield: yield}) }
		for b := range parallel.MapWorkers(workers, tasks, func(t task) batch { return batch{t.file, t.job()} }) {
			f := b.file
			if err := f.checkIDField(b.results, o.IDField); err != nil {
				b.results = format.Fail(err)()
			}
			for i := 0; i < len(b.results) && !f.failed; i++ {
				if err := ctx.Err(); err != nil {
					yield(Entry{}, err)
					return
				}
				if !yield(f.entry(&b.results[i], o.IDField)) || f.failed && !f.inFolder {
					return
				}
			}
		}
	}
}

func (f *file) entry(r *format.Result, idField string) (Entry, error) {
	e := Entry{File: f.name, Index: f.next}
	f.next++
	f.failed = r.Fatal
	switch {
	case r.Fatal && !f.inFolder:
		return e, fmt.Errorf("%s: %w", f.name, r.Err)
	case r.Err != nil:
		return e, &RecordError{File: f.name, Record: e.Index, Line: r.Line, Err: r.Err}
	}
	e.Record, e.Pair, e.Notes = r.Record, r.Pair, Notes(r.Notes)
	if takeID(&e.Record, idField); e.ID == "" && e.Pair == nil {
		if e.ID, _ = splitName(f.name); e.Index > 0 {
			e.ID += "#" + strconv.Itoa(e.Index)
		}
	}
	return e, nil
}

// takeID gives a record the id in one of its properties, if it has that.
func takeID(r *graph.Record, idField string) {
	if id, _ := field(r.Props, idField); id != "" {
		r.ID = id
	}
}

// checkIDField catches a mistyped field before any record gets the wrong id: one
// of the first records of a file must have it.
func (f *file) checkIDField(results []format.Result, idField string) error {
	if idField == "" || f.sawField {
		return nil
	}
	var known map[string]string
	for _, r := range results {
		if _, f.sawField = field(r.Props, idField); f.sawField {
			return nil
		}
		if r.Graph != nil && known == nil {
			known = make(map[string]string)
		}
		maps.Copy(known, r.Props)
	}
	if known == nil {
		return nil
	}
	return fmt.Errorf("the records have no field %q to take ids from; they have %q", idField, slices.Sorted(maps.Keys(known)))
}

// field returns the property of that name, or else one that differs only in case.
func field(props map[string]string, name string) (value string, ok bool) {
	if name == "" {
		return "", false
	}
	if value, ok = props[name]; ok {
		return value, true
	}
	for _, key := range slices.Sorted(maps.Keys(props)) {
		if strings.EqualFold(key, name) {
			return props[key], true
		}
	}
	return "", false
}
