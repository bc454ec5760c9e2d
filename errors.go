package simdb

import (
	"errors"
	"fmt"

	"example.com/simdb/db"
	"example.com/simdb/encoder"
	"example.com/simdb/query"
)

// Match these errors with [errors.Is]; they come wrapped in their details.
var (
	// ErrClosed is returned by calls made after [DB.Close].
	ErrClosed = errors.New("the database is closed")
	// ErrNotFound says that no graph has the given id.
	ErrNotFound = db.ErrNotFound
	// ErrNotDatabase says that a path holds something else, or holds nothing and
	// the options forbid creating a database.
	ErrNotDatabase = db.ErrNotDatabase
	// ErrNewerFormat says that a database or a model file needs a later version.
	ErrNewerFormat = db.ErrNewerFormat
	// ErrLocked says that the database is open elsewhere. There may be one
	// writer or any number of readers.
	ErrLocked = db.ErrLocked
	// ErrReadOnly is returned by writes to a database opened for reading.
	ErrReadOnly = db.ErrReadOnly
	// ErrCorrupt says that a database or a model file is damaged.
	ErrCorrupt = db.ErrCorrupt
	// ErrIO wraps an error of the disk, such as its being full. After a failed
	// write the database can still be read, but must be reopened to take another.
	ErrIO = db.ErrIO
	// ErrLabelOptions says that a load asks for other labels than the stored
	// graphs were read with.
	ErrLabelOptions = errors.New("the label options conflict with those of the database")
	// ErrNoModel is returned by work that needs [DB.Train] to have run.
	ErrNoModel = query.ErrNoModel
	// ErrTooFewPairs says that there is too little to train on.
	ErrTooFewPairs = encoder.ErrTooFewPairs
)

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
	errUntrained = fmt.Errorf("%w: run train first", ErrNoModel)
	errNilGraph  = errors.New("the graph is nil")
)
