package simdb

import (
	"errors"
	"fmt"

	"example.com/simdb/encoder"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/query"
)

// Match these errors with [errors.Is]; they come wrapped in their details.
var (
	// ErrClosed is returned by calls made after [DB.Close].
	ErrClosed = errors.New("the database is closed")
	// ErrNotFound says that no graph has the given id. See [NotFoundError].
	ErrNotFound = store.ErrNotFound
	// ErrConflict says that a record lacks the version that a write asks for.
	// See [ConflictError].
	ErrConflict = errors.New("conflict")
	// ErrNotDatabase says that a path holds something else, or holds nothing and
	// the options forbid creating a database.
	ErrNotDatabase = store.ErrNotDatabase
	// ErrNewerFormat says that a database or a model file needs a later version.
	ErrNewerFormat = store.ErrNewerFormat
	// ErrLocked says that the database is open elsewhere. There may be one
	// writer or any number of readers.
	ErrLocked = store.ErrLocked
	// ErrReadOnly is returned by writes to a database opened for reading.
	ErrReadOnly = store.ErrReadOnly
	// ErrCorrupt says that a database or a model file is damaged.
	ErrCorrupt = store.ErrCorrupt
	// ErrIO wraps an error of the disk, such as its being full. After a failed
	// write the database can still be read, but must be reopened to take another.
	ErrIO = store.ErrIO
	// ErrUnavailable says that a part of a cluster cannot serve just now, and names it. If it
	// says that a write may have been made, that can be sent again.
	ErrUnavailable = errors.New("unavailable")
	// ErrLabelOptions says that a load asks for other labels, direction or
	// vectors than the stored graphs were read with.
	ErrLabelOptions = errors.New("the load options conflict with those of the database")
	// ErrSchema says that a record, a query or a model differs from the stored
	// graphs in direction or in the length of node vectors.
	ErrSchema = errors.New("wrong kind of graph")
	// ErrNoModel is returned by work that needs [DB.Train] to have run.
	ErrNoModel = query.ErrNoModel
	// ErrTooFewPairs says that there is too little to train on.
	ErrTooFewPairs = encoder.ErrTooFewPairs
)

// A NotFoundError is an [ErrNotFound] with its id.
type NotFoundError struct{ ID string }

func (e *NotFoundError) Error() string { return fmt.Sprintf("graph %q: %v", e.ID, ErrNotFound) }

// Unwrap returns [ErrNotFound].
func (e *NotFoundError) Unwrap() error { return ErrNotFound }

// A ConflictError is an [ErrConflict] with its id and versions.
type ConflictError struct {
	ID              string
	Expected, Found Version
}

func (e *ConflictError) Error() string {
	if e.Expected == Absent {
		return fmt.Sprintf("graph %q: %v: the id is taken", e.ID, ErrConflict)
	}
	return fmt.Sprintf("graph %q: %v: its version is %s, not %q; read it again and retry", e.ID, ErrConflict, e.Found, e.Expected)
}

// Unwrap returns [ErrConflict].
func (e *ConflictError) Unwrap() error { return ErrConflict }

// A FilterError says why a filter cannot be applied. A mistake in its text has a
// Column. A field that no record has is in Field. So is one whose value cannot be
// read, and then ID names the record.
type FilterError struct {
	Where  string // the filter
	Column int    // in characters from 1, or 0
	Field  string
	ID     string
	Reason string // and what to do
}

func (e *FilterError) Error() string {
	switch {
	case e.Column > 0:
		return fmt.Sprintf("filter %q, column %d: %s", e.Where, e.Column, e.Reason)
	case e.ID != "":
		return fmt.Sprintf("filter %q, graph %q: %s", e.Where, e.ID, e.Reason)
	}
	return e.Reason
}

// An OptionError says that an option or an argument has a value that is not allowed.
type OptionError struct {
	Option string // its name in Go, such as "Effort"
	Err    error
}

func (e *OptionError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *OptionError) Unwrap() error { return e.Err }

func badOption(option, format string, args ...any) error {
	return &OptionError{option, fmt.Errorf(format, args...)}
}

// A modelError is an error of package encoder that also matches one of ours.
type modelError struct{ cause, kind error }

func (e modelError) Error() string   { return e.cause.Error() }
func (e modelError) Unwrap() []error { return []error{e.cause, e.kind} }

func decodeModel(data []byte) (*encoder.Model, error) {
	model, err := encoder.Decode(data)
	switch {
	case errors.Is(err, encoder.ErrNewerFormat):
		return nil, modelError{err, ErrNewerFormat}
	case err != nil:
		return nil, modelError{err, ErrCorrupt}
	}
	return model, nil
}

var (
	errUntrained = fmt.Errorf("%w: run train first, or for molecules `model builtin`", ErrNoModel)
	errNilGraph  = errors.New("the graph is nil")
)
