package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"example.com/simdb"
	"example.com/simdb/internal/remote/wire"
)

// A server refuses a request with these errors, beside those of package simdb. Match them with [errors.Is].
var (
	// ErrDenied says that the token is wrong, or that the request is from a host or a site
	// that may not send it.
	ErrDenied = errors.New("denied")
	// ErrLimit says that a request is past one of the limits of [Options].
	ErrLimit = wire.ErrLimit
	// ErrBusy says that the server has no room for a request just now, and has done none of it.
	ErrBusy = errors.New("the server is busy")
)

var (
	errNoToken  = fmt.Errorf("%w: the server needs its token; set SIMDB_TOKEN, or send it as a bearer token", ErrDenied)
	errNoJob    = fmt.Errorf("the job is %w: it may have ended long ago", simdb.ErrNotFound)
	errStopping = fmt.Errorf("%w: the server is stopping", simdb.ErrClosed)
)

// statuses has that of each kind of error; the first that fits counts. Any other error is the
// request's fault. Those with a name are the kinds that the wire adds to a [simdb.Failure].
var statuses = []struct {
	err    error
	status int
	name   string
}{
	{errNoToken, http.StatusUnauthorized, ""},
	{ErrDenied, http.StatusForbidden, "denied"},
	{ErrLimit, http.StatusRequestEntityTooLarge, "limit"},
	{ErrBusy, http.StatusTooManyRequests, "busy"},
	{simdb.ErrReadOnly, http.StatusForbidden, ""},
	{simdb.ErrNotFound, http.StatusNotFound, ""},
	{simdb.ErrConflict, http.StatusConflict, ""},
	{simdb.ErrLabelOptions, http.StatusConflict, ""},
	{simdb.ErrSchema, http.StatusConflict, ""},
	{simdb.ErrNoModel, http.StatusConflict, ""},
	{simdb.ErrTooFewPairs, http.StatusConflict, ""},
	{simdb.ErrIO, http.StatusInternalServerError, ""},
	{simdb.ErrCorrupt, http.StatusInternalServerError, ""},
	{simdb.ErrUnavailable, http.StatusServiceUnavailable, ""},
	{simdb.ErrClosed, http.StatusServiceUnavailable, ""},
	{context.DeadlineExceeded, http.StatusGatewayTimeout, ""},
	{context.Canceled, statusCanceled, ""},
}

const statusCanceled = 499 // as nginx has it

func errorOf(err error) *wire.Error {
	e := &wire.Error{Failure: *simdb.FailureOf(err), Status: http.StatusBadRequest}
	for _, s := range slices.Backward(statuses) {
		if errors.Is(err, s.err) {
			if e.Status = s.status; s.name != "" {
				e.Kinds = append(e.Kinds, s.name)
			}
		}
	}
	return e
}

// A refusal is an error that has come over the wire.
type refusal struct{ *simdb.Failure }

func (r refusal) Unwrap() []error {
	causes := []error{r.Failure}
	for _, s := range statuses {
		if slices.Contains(r.Kinds, s.name) {
			causes = append(causes, s.err)
		}
	}
	return causes
}
