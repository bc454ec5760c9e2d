package simdb

import (
	"context"
	"errors"
	"slices"

	"example.com/simdb/graph/graphio"
)

// A Failure is an error as a plain value, for a [Searcher] whose answers travel.
// It has the same message as the error that it was made of, and [errors.Is] and
// [errors.As] find the same errors of this package in it.
type Failure struct {
	Message string
	// Kinds names the errors that it matches: "not_found" for [ErrNotFound], and so on.
	// Beside this package's they may be "unsupported", "canceled" and "deadline_exceeded".
	Kinds []string `json:",omitzero"`

	NotFound *NotFoundError `json:",omitzero"`
	Conflict *ConflictError `json:",omitzero"`
	Filter   *FilterError   `json:",omitzero"`
	Pattern  *PatternError  `json:",omitzero"`
	Option   string         `json:",omitzero"` // of an [OptionError]

	// These are the fields of a [graphio.RecordError].
	File         string `json:",omitzero"`
	Record, Line int    `json:",omitzero"`
	Reason       string `json:",omitzero"`
}

var failureKinds = []struct {
	name string
	err  error
}{
	{"closed", ErrClosed}, {"not_found", ErrNotFound}, {"conflict", ErrConflict}, {"not_database", ErrNotDatabase},
	{"newer_format", ErrNewerFormat}, {"locked", ErrLocked}, {"read_only", ErrReadOnly}, {"corrupt", ErrCorrupt},
	{"io", ErrIO}, {"label_options", ErrLabelOptions}, {"no_model", ErrNoModel}, {"too_few_pairs", ErrTooFewPairs},
	{"schema", ErrSchema}, {"unavailable", ErrUnavailable},
	{"unsupported", errors.ErrUnsupported}, {"canceled", context.Canceled}, {"deadline_exceeded", context.DeadlineExceeded},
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
	if bad, ok := errors.AsType[*graphio.RecordError](err); ok {
		f.File, f.Record, f.Line, f.Reason = bad.File, bad.Record, bad.Line, bad.Err.Error()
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
	if f.Reason != "" {
		causes = append(causes, &graphio.RecordError{File: f.File, Record: f.Record, Line: f.Line, Err: errors.New(f.Reason)})
	}
	return causes
}
