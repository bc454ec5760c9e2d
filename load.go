package simdb

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"example.com/simdb/db"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// LoadOptions say how to read and store records.
type LoadOptions struct {
	// Options are those of the reader. A load into an empty database sets its
	// NodeLabel, EdgeLabel and AsDrawn. Other loads inherit what they leave unset,
	// and get [ErrLabelOptions] if they ask for another.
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
// nothing, so running a broken load again completes it.
func (d *DB) Load(ctx context.Context, path string, opts *LoadOptions) (*LoadReport, error) {
	return d.load(ctx, orZero(opts), func(o *graphio.Options) iter.Seq2[graphio.Entry, error] {
		return graphio.Read(ctx, path, o)
	})
}

// LoadReader is [DB.Load] for a stream. The name stands in for a file's name:
// its ending hints at the format, and the rest names records that have no id.
func (d *DB) LoadReader(ctx context.Context, r io.Reader, name string, opts *LoadOptions) (*LoadReport, error) {
	return d.load(ctx, orZero(opts), func(o *graphio.Options) iter.Seq2[graphio.Entry, error] {
		return graphio.ReadStream(ctx, r, name, o)
	})
}

// LoadRecords is [DB.Load] for records that the caller makes. It keeps each
// until it is committed, so their maps must not be reused.
func (d *DB) LoadRecords(ctx context.Context, records iter.Seq2[graph.Record, error], opts *LoadOptions) (*LoadReport, error) {
	return d.load(ctx, orZero(opts), func(*graphio.Options) iter.Seq2[graphio.Entry, error] {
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

func (d *DB) load(ctx context.Context, opts LoadOptions, read func(*graphio.Options) iter.Seq2[graphio.Entry, error]) (*LoadReport, error) {
	l := &loader{DB: d, LoadOptions: opts}
	err := d.callToWrite(ctx, func() error {
		err := d.view(func(s *state) error {
			if stored := s.Meta(); stored.Graphs > 0 {
				l.NodeLabel = cmp.Or(l.NodeLabel, stored.Settings.NodeLabel)
				l.EdgeLabel = cmp.Or(l.EdgeLabel, stored.Settings.EdgeLabel)
				l.AsDrawn = l.AsDrawn || stored.Settings.AsDrawn
			}
			_, err := l.settings(s.Meta())
			return err
		})
		if err != nil {
			return err
		}
		return l.run(ctx, read(&l.Options))
	})
	return &l.report, err
}

// settings returns those that the database will have after the load.
func (o *LoadOptions) settings(stored db.Meta) (db.Settings, error) {
	s := stored.Settings
	s.NodeLabel, s.EdgeLabel, s.AsDrawn = o.NodeLabel, o.EdgeLabel, o.AsDrawn
	if stored.Graphs > 0 && s != stored.Settings {
		return s, fmt.Errorf("%w: its graphs were read with %s, and this load has %s; leave the options out, or use another database",
			ErrLabelOptions, describe(stored.Settings), describe(s))
	}
	return s, nil
}

func describe(s db.Settings) string {
	bonds := "normalised"
	if s.AsDrawn {
		bonds = "as drawn"
	}
	return fmt.Sprintf("node label %s, edge label %s and bonds %s", cmp.Or(s.NodeLabel, "default"), cmp.Or(s.EdgeLabel, "default"), bonds)
}

// ReadOptions returns the options that the stored graphs were read with. Read
// queries with them, so that equal things get equal labels.
func (d *DB) ReadOptions(ctx context.Context) (*graphio.Options, error) {
	var o graphio.Options
	err := d.read(ctx, func(s *state) error {
		settings := s.Meta().Settings
		o.NodeLabel, o.EdgeLabel, o.AsDrawn = settings.NodeLabel, settings.EdgeLabel, settings.AsDrawn
		return nil
	})
	return &o, err
}
