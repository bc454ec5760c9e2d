package graphio

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/smiles"
	"example.com/simdb/graph/graphio/internal/tu"
	"example.com/simdb/internal/parallel"
)

// Read yields the records of a file, or of all files in and below a folder, in
// order. It parses them on all cores, a little ahead of the caller.
//
// In a folder, names are in natural order (2 before 10), hidden files and
// READMEs are passed over, and a file that cannot be read is a [*RecordError].
func Read(ctx context.Context, path string, opts *Options) iter.Seq2[Entry, error] {
	o := opts.orDefault()
	return entries(ctx, o, func(yield func(task) bool) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folderTasks(path, o, yield)
		} else if set, ok := tu.SetOf(path); ok && o.Format == "" {
			setTasks(&file{name: path}, set, o, yield)
		} else {
			fileTasks(&file{name: path}, o, yield)
		}
	})
}

// ReadStream is [Read] for a stream. The name stands for that of a file: it
// hints at the format and gives records their default id. Empty means "stdin".
func ReadStream(ctx context.Context, r io.Reader, name string, opts *Options) iter.Seq2[Entry, error] {
	o := opts.orDefault()
	if name == "" {
		name = "stdin"
	}
	return entries(ctx, o, func(yield func(task) bool) { streamTasks(&file{name: name}, r, o, yield) })
}

// ParseSMILES returns the record of one molecule. Its id is the word that follows
// the SMILES, if one does.
func ParseSMILES(s string, opts *Options) (graph.Record, error) {
	words := append(strings.Fields(s), "", "")
	r, err := smiles.Parse(words[0], opts.orDefault().forReader())
	r.ID = words[1]
	return r, err
}

// A file is the state of one input while its results are numbered and named.
type file struct {
	name     string
	inFolder bool
	next     int  // the number of the next record
	sawField bool // some record had the IDField
	failed   bool
}

// A task is a job and the file that it is a part of.
type task struct {
	file *file
	job  format.Job
}

func fileTasks(f *file, o Options, yield func(task) bool) bool {
	r, err := os.Open(f.name)
	if err != nil {
		return yield(task{f, format.Fail(err.(*os.PathError).Err)})
	}
	defer r.Close()
	return streamTasks(f, r, o, yield)
}

func streamTasks(f *file, r io.Reader, o Options, yield func(task) bool) bool {
	in, err := openText(r)
	if err != nil {
		return yield(task{f, format.Fail(err)})
	}
	if in.whole && len(bytes.TrimSpace(in.head)) == 0 {
		return true
	}
	s, err := chooseSyntax(o.Format, f.name, in.head)
	if err != nil {
		return yield(task{f, format.Fail(err)})
	}
	jobs := s.read(in.Reader, o.forReader())
	if in.whole { // a small file is one job, so that a folder of them uses all cores
		return yield(task{f, func() (results []format.Result) {
			for job := range jobs {
				results = append(results, job()...)
			}
			return results
		}})
	}
	return f.yieldAll(jobs, yield)
}

func (f *file) yieldAll(jobs iter.Seq[format.Job], yield func(task) bool) bool {
	for job := range jobs {
		if !yield(task{f, job}) {
			return false
		}
	}
	return true
}

// entries runs the tasks, and numbers and names their results.
func entries(ctx context.Context, o Options, tasks iter.Seq[task]) iter.Seq2[Entry, error] {
	type batch struct {
		file    *file
		results []format.Result
	}
	return func(yield func(Entry, error) bool) {
		for b := range parallel.Map(tasks, func(t task) batch { return batch{t.file, t.job()} }) {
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
	if id, _ := field(e.Props, idField); id != "" {
		e.ID = id
	}
	if e.ID == "" && e.Pair == nil {
		if e.ID, _ = splitName(f.name); e.Index > 0 {
			e.ID += "#" + strconv.Itoa(e.Index)
		}
	}
	return e, nil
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
