package simdb

import (
	"context"
	"errors"
	"slices"
)

// A Failure is an error as a plain value, for a [Searcher] whose answers travel.
// After a trip through JSON it has the same message as the error that it was made
// of, and [errors.Is] and [errors.As] find the same errors of this package in it.
type Failure struct {
	Message string
	// Kinds has the Go names of the errors that it matches, such as "ErrNotFound".
	// Beside this package's they may be ErrUnsupported, Canceled and DeadlineExceeded.
	Kinds []string `json:",omitzero"`

	NotFound *NotFoundError `json:",omitzero"`
	Conflict *ConflictError `json:",omitzero"`
	Filter   *FilterError   `json:",omitzero"`
	Pattern  *PatternError  `json:",omitzero"`
	Option   string         `json:",omitzero"` // of an [OptionError]
}

var failureKinds = []struct {
	name string
	err  error
}{
	{"ErrClosed", ErrClosed}, {"ErrNotFound", ErrNotFound}, {"ErrConflict", ErrConflict}, {"ErrNotDatabase", ErrNotDatabase},
	{"ErrNewerFormat", ErrNewerFormat}, {"ErrLocked", ErrLocked}, {"ErrReadOnly", ErrReadOnly}, {"ErrCorrupt", ErrCorrupt},
	{"ErrIO", ErrIO}, {"ErrLabelOptions", ErrLabelOptions}, {"ErrNoModel", ErrNoModel}, {"ErrTooFewPairs", ErrTooFewPairs},
	{"ErrSchema", ErrSchema}, {"ErrUnsupported", errors.ErrUnsupported}, {"Canceled", context.Canceled}, {"DeadlineExceeded", context.DeadlineExceeded},
}

// FailureOf returns err as a plain value, or nil if err is nil.
func FailureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	f := &Failure{Message: err.Error()}
	for _, kind := range failureKinds {
		if errors.Is(err, kind.err) {
			f.Kinds = append(f.Kinds, kind.name)
		}
	}
	f.NotFound, _ = errors.AsType[*NotFoundError](err)
	f.Conflict, _ = errors.AsType[*ConflictError](err)
	f.Filter, _ = errors.AsType[*FilterError](err)
	f.Pattern, _ = errors.AsType[*PatternError](err)
	if bad, ok := errors.AsType[*OptionError](err); ok {
		f.Option = bad.Option
	}
	return f
}

func (f *Failure) Error() string { return f.Message }

// Unwrap returns the errors that f stands for.
func (f *Failure) Unwrap() (causes []error) {
	for _, kind := range failureKinds {
		if slices.Contains(f.Kinds, kind.name) {
			causes = append(causes, kind.err)
		}
	}
	if f.NotFound != nil {
		causes = append(causes, f.NotFound)
	}
	if f.Conflict != nil {
		causes = append(causes, f.Conflict)
	}
	if f.Filter != nil {
		causes = append(causes, f.Filter)
	}
	if f.Pattern != nil {
		causes = append(causes, f.Pattern)
	}
	if f.Option != "" {
		causes = append(causes, &OptionError{f.Option, errors.New(f.Message)})
	}
	return causes
}
