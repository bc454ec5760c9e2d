package store

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/cockroachdb/pebble/v2"
)

// The errors of a store, to be matched with errors.Is. Package simdb has the
// same values under the same names.
var (
	ErrNotFound    = errors.New("not found")
	ErrNotDatabase = errors.New("not a simdb database")
	ErrNewerFormat = errors.New("written by a newer version of simdb")
	ErrLocked      = errors.New("the database is locked")
	ErrReadOnly    = errors.New("the database is open for reading only")
	ErrCorrupt     = errors.New("the database is corrupt")
	ErrIO          = errors.New("disk failure")
)

// classify gives an error of Pebble or of the file system its type.
func classify(err error) error {
	switch {
	case err == nil, errors.Is(err, ErrCorrupt), errors.Is(err, ErrIO):
		return err
	case pebble.IsCorruptionError(err):
		return corrupt("%w", err)
	}
	return fmt.Errorf("%w: %w", ErrIO, err)
}

const salvageAdvice = "; salvage copies what can still be read to a new folder"

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %w%s", ErrCorrupt, fmt.Errorf(format, args...), salvageAdvice)
}

// withoutAdvice returns the text of an error for one who has taken its advice.
func withoutAdvice(err error) string { return strings.TrimSuffix(err.Error(), salvageAdvice) }

// classifyOpen is classify for an error of pebble.Open, which does not mark as
// corruption a file that is missing, short or unreadable as what it should be.
func classifyOpen(err error) error {
	var pathError *fs.PathError
	if err == nil || errors.As(err, &pathError) && !errors.Is(err, fs.ErrNotExist) {
		return classify(err)
	}
	return corrupt("%w", err)
}
