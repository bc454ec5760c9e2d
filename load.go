package simdb

import (
	"context"
	"fmt"
	"io"
	"iter"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/db/store"
)

// LoadOptions say how to read and store records.
type LoadOptions struct {
	// Options are those of the reader. A load into an empty database sets its
	// NodeLabel, EdgeLabel, AsDrawn, Parent, Standardize, SelfLoops, Directed and
	// NodeVector. Other loads inherit what they leave unset, and get
	// [ErrLabelOptions] if they ask for another.
	graphio.Options

	// Replace lets a record overwrite a different one that had its id before the
	// load. Otherwise it is stored under its id, "~" and a hash of its content.
	Replace bool
	// Strict ends the load at the first bad record, and returns its error.
	Strict bool

	// Rejected is told of each bad record, and Renamed of each change of id.
	Rejected func(*graphio.RecordError)
	Renamed  func(from, to string)
	Progress func(Progress)
}

// A LoadReport counts what became of the records, or pairs, that were read:
// each was either stored, unchanged or rejected.
type LoadReport struct {
	Read, Stored, Unchanged, Rejected int
	Renamed                           int // of those stored
	Completed                         int // of those stored: molecules that were there without their stereo, and got it in place
	Pairs                             int // labelled pairs among the records; only rejected ones count as read

	// Notes sum up what scoring ignores in the records, and which attributes
	// gave their labels.
	Notes graphio.Notes
}

// Load stores the records of a file or a folder, in any format that package
// graphio reads. A bad record is counted and the rest are loaded.
//
// Records are committed some thousands at a time, and the report counts those
// that were, also beside an error. A record that is stored already changes
// nothing, so running a broken load again completes it. A molecule that disk
// format 1 stored gets its stereo, and keeps its id and its labelled pairs.
func (d *DB) Load(ctx context.Context, path string, opts *LoadOptions) (*LoadReport, error) {
	return d.load(ctx, &loader{LoadOptions: orZero(opts)}, func(o *graphio.Options) iter.Seq2[graphio.Entry, error] {
		return graphio.Read(ctx, path, o)
	})
}

// LoadReader is [DB.Load] for a stream. The name stands in for a file's name:
// its ending hints at the format, and the rest names records that have no id.
func (d *DB) LoadReader(ctx context.Context, r io.Reader, name string, opts *LoadOptions) (*LoadReport, error) {
	return d.load(ctx, &loader{LoadOptions: orZero(opts)}, func(o *graphio.Options) iter.Seq2[graphio.Entry, error] {
		return graphio.ReadStream(ctx, r, name, o)
	})
}

// LoadRecords is [DB.Load] for records that the caller makes. It keeps each
// until it is committed, so their maps must not be reused. As in [DB.Put], a Source
// that describes another graph than its record's is dropped.
//
// A record whose direction or length of vectors is not the database's is a bad one,
// with an [ErrSchema]. In an empty database the options set those, or else the first record.
func (d *DB) LoadRecords(ctx context.Context, records iter.Seq2[graph.Record, error], opts *LoadOptions) (*LoadReport, error) {
	return d.load(ctx, &loader{LoadOptions: orZero(opts), handmade: true}, func(*graphio.Options) iter.Seq2[graphio.Entry, error] {
		return func(yield func(graphio.Entry, error) bool) {
			i := 0
			for r, err := range records {
				if !yield(graphio.Entry{Record: r, File: "records", Index: i}, err) {
					return
				}
				i++
			}
		}
	})
}

func (d *DB) load(ctx context.Context, l *loader, read func(*graphio.Options) iter.Seq2[graphio.Entry, error]) (*LoadReport, error) {
	l.DB = d
	err := d.callToWrite(ctx, func(ctx context.Context) error {
		err := d.view(func(s *state) error { _, err := l.agree(s.Meta()); return err })
		if err != nil {
			return err
		}
		return l.run(ctx, read(&l.Options))
	})
	return &l.report, err
}

// agree has o inherit from the stored graphs, and returns the settings that it asks for, unless they conflict.
func (o *LoadOptions) agree(stored store.Meta) (store.Settings, error) {
	if o.inherit(stored); stored.Graphs > 0 && o.Directed && !stored.Settings.Directed {
		return stored.Settings, &OptionError{"Options", optionConflict(true, "the database's graphs are undirected, and this load counts direction; leave that option out, or use another database")}
	}
	return o.settings(stored)
}

// optionConflict returns an [ErrLabelOptions], which if it is one of direction says so,
// and is an [ErrSchema] too.
func optionConflict(direction bool, format string, args ...any) error {
	if !direction {
		return fmt.Errorf("%w: %s", ErrLabelOptions, fmt.Sprintf(format, args...))
	}
	return modelError{fmt.Errorf("%w: the options conflict in direction: %s", ErrSchema, fmt.Sprintf(format, args...)), ErrLabelOptions}
}

// ReadOptions returns the options that the stored graphs were read with. Read
// queries with them, so that equal things get equal labels.
func (d *DB) ReadOptions(ctx context.Context) (*graphio.Options, error) {
	var o graphio.Options
	err := d.read(ctx, func(ctx context.Context, s *state) error {
		o = optionsOf(s.Meta().Settings)
		return nil
	})
	return &o, err
}

func optionsOf(s store.Settings) graphio.Options {
	return graphio.Options{
		NodeLabel: s.NodeLabel, EdgeLabel: s.EdgeLabel, AsDrawn: s.AsDrawn, Parent: s.Parent, Standardize: s.Standardize,
		SelfLoops: s.SelfLoops, Directed: s.Directed, NodeVector: s.NodeVector,
	}
}
