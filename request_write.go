package simdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/bundle"
)

// A LoadRequest holds the arguments of [DB.LoadReader], apart from the [Request.Upload].
type LoadRequest struct {
	Name    string
	Options LoadOptions
}

// A LoadPairsRequest holds the arguments of [DB.LoadPairs]. Name is what errors call the
// [Request.Upload].
type LoadPairsRequest struct {
	Name    string
	Options PairOptions
}

// A LabelRequest holds the arguments of [DB.Label].
type LabelRequest struct {
	N       int
	Options LabelOptions
}

func (d *DB) answerWrite(ctx context.Context, r Request, send sender) error {
	switch {
	case r.Put != nil:
		return d.Put(ctx, r.Put...)
	case r.Update != nil:
		return d.Update(ctx, r.Update...)
	case r.Delete != nil:
		return d.Delete(ctx, r.Delete...)
	case r.PutPairs != nil:
		return d.PutPairs(ctx, r.PutPairs...)
	case r.ClearPairs:
		return d.ClearPairs(ctx)
	case r.Load != nil:
		return d.answerLoad(ctx, *r.Load, r.Upload, send)
	case r.LoadPairs != nil:
		return d.answerLoadPairs(ctx, *r.LoadPairs, r.Upload, send)
	case r.Label != nil:
		return d.answerLabel(ctx, *r.Label, send)
	case r.Train != nil:
		o := *r.Train
		o.Progress = send.progress
		report, err := d.Train(ctx, &o)
		return send.unless(err, Row{Train: report})
	case r.ImportModel:
		return d.ImportModel(ctx, r.Upload, &ImportOptions{Progress: send.progress})
	case r.RemoveModel:
		return d.RemoveModel(ctx, &RemoveModelOptions{Progress: send.progress})
	case r.Retire != "":
		return fmt.Errorf("%w: only a cluster has nodes to retire", errors.ErrUnsupported)
	}
	return errors.ErrUnsupported
}

func (d *DB) answerLoad(ctx context.Context, r LoadRequest, upload io.Reader, send sender) error {
	o := &r.Options
	o.Progress = send.progress
	o.Rejected = func(bad *graphio.RecordError) { _ = send(Row{Rejected: FailureOf(bad)}) }
	o.Renamed = func(from, to string) { _ = send(Row{Name: from, Renamed: to}) }
	if path, ok := bundle.Of(upload, o.Format); ok {
		return send.loaded(d.Load(ctx, path, o))
	}
	return send.loaded(d.LoadReader(ctx, upload, r.Name, o))
}

// loaded sends the report of a load, unless that failed before it read anything.
func (send sender) loaded(report *LoadReport, err error) error {
	if err != nil && report.Read == 0 {
		return err
	}
	return cmp.Or(send(Row{Load: report}), err)
}

// answerLoadPairs gives LoadPairs a copy of the upload, and its errors the name of that.
func (d *DB) answerLoadPairs(ctx context.Context, r LoadPairsRequest, upload io.Reader, send sender) error {
	name := cmp.Or(r.Name, "stdin")
	r.Options.Progress = send.progress
	r.Options.Rejected = func(bad *graphio.RecordError) {
		bad.File = name
		_ = send(Row{Rejected: FailureOf(bad)})
	}
	return inTemporaryFolder(func(dir string) error {
		f, err := os.Create(filepath.Join(dir, "pairs"))
		if err != nil {
			return err
		}
		_, err = io.Copy(f, upload)
		if err := cmp.Or(err, f.Close()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		report, err := d.LoadPairs(ctx, f.Name(), &r.Options)
		if bad, ok := errors.AsType[*graphio.RecordError](err); ok {
			bad.File = name
		} else if cause := errors.Unwrap(err); cause != nil && err.Error() == f.Name()+": "+cause.Error() {
			err = fmt.Errorf("%s: %w", name, cause)
		}
		return send.loaded(report, err)
	})
}

func (d *DB) answerLabel(ctx context.Context, r LabelRequest, send sender) error {
	r.Options.Progress = send.progress
	report, err := d.Label(ctx, r.N, &r.Options)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return cmp.Or(send(Row{Label: report}), err)
}

func inTemporaryFolder(body func(dir string) error) error {
	dir, err := os.MkdirTemp("", "simdb-")
	if err != nil {
		return fmt.Errorf("%w: %w", ErrIO, err)
	}
	defer os.RemoveAll(dir)
	return body(dir)
}
