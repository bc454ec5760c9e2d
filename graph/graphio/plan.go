package graphio

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/tu"
	"example.com/simdb/internal/graph/parsing"
	"example.com/simdb/internal/graph/unpack"
)

// A task is a job and the file that it is a part of.
type task struct {
	file *file
	job  format.Job
}

// A planner cuts inputs into tasks. Its methods report whether more are wanted.
type planner struct {
	ctx context.Context
	Options
	yield   func(task) bool
	archive *archive // in which paths lie; nil for the disk

	delegate parsing.Delegate // or nil
}

func (p planner) open(path string) (io.ReadCloser, error) {
	if p.archive != nil {
		return p.archive.open(path)
	}
	return os.Open(path)
}

func (p planner) readDir(path string) ([]fs.DirEntry, error) {
	if p.archive != nil {
		return p.archive.readDir(path)
	}
	return os.ReadDir(path)
}

func (p planner) fail(f *file, err error) bool { return p.yield(task{f, format.Fail(err)}) }

func (p planner) all(f *file, jobs iter.Seq[format.Job]) bool {
	for job := range jobs {
		if !p.yield(task{f, job}) {
			return false
		}
	}
	return true
}

// path plans a file, a TU set or a folder.
func (p planner) path(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		p.folder(path)
	} else if set, ok := tu.SetOf(path); ok && p.Format == "" {
		p.set(&file{name: path}, set)
	} else {
		p.file(&file{name: path})
	}
}

func (p planner) upload(r io.Reader, name string) { p.stream(&file{name: cmp.Or(name, "stdin")}, r) }

func (p planner) file(f *file) bool {
	r, err := p.open(f.name)
	if err != nil {
		return p.fail(f, cmp.Or(errors.Unwrap(err), err)) // without the path, which the caller adds
	}
	defer r.Close()
	return p.stream(f, r)
}

func (p planner) stream(f *file, r io.Reader) bool {
	raw := bufio.NewReader(&sticky{r: unpack.Cancellable(p.ctx, r)})
	if unpack.IsZip(raw) {
		return p.zip(f, r, raw)
	}
	in, err := openText(raw)
	if err != nil {
		return p.fail(f, err)
	}
	if in.whole && len(bytes.TrimSpace(in.head)) == 0 {
		return true
	}
	s, err := chooseSyntax(p.Options, f.name, in.head)
	if err != nil {
		return p.fail(f, cmp.Or(in.broken, err))
	}
	f.sawField = s.names[0] == "jsonl" // an export loads under any options
	o := p.forReader()
	if p.delegate != nil && !in.whole {
		o.Delegate = p.delegateOf(f, s)
	}
	jobs := s.read(in.Reader, o)
	if !in.whole {
		return p.all(f, jobs)
	}
	// A small file is one task, so that a folder of them uses all cores.
	return p.yield(task{f, func() (results []format.Result) {
		for job := range jobs {
			results = append(results, job()...)
		}
		return results
	}})
}

// set plans the TU data set whose files' paths start with path.
func (p planner) set(f *file, path string) bool {
	var opened []io.Closer
	defer func() {
		for _, r := range opened {
			r.Close()
		}
	}()
	open := func(path string) (io.Reader, error) {
		r, err := p.open(path)
		for _, ending := range format.CompressedEndings {
			if errors.Is(err, fs.ErrNotExist) {
				r, err = p.open(path + ending)
			}
		}
		if err != nil {
			return nil, err
		}
		opened = append(opened, r)
		return openText(unpack.Cancellable(p.ctx, r))
	}
	return p.all(f, tu.Read(path, open, p.forReader()))
}
