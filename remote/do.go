package remote

import (
	"context"
	"fmt"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/remote/present"
	"example.com/simdb/internal/remote/wire"
)

// do answers a request of package wire.
func (x *exchange) do() error {
	select {
	case x.slots <- struct{}{}:
		x.out.beforeEnd = func() { <-x.slots } // so that a client who has its answer finds room for the next
	default:
		return fmt.Errorf("%w with %d requests; try again, or raise %s", ErrBusy, cap(x.slots), wire.MaxRequests)
	}
	limited, cancel := context.WithTimeoutCause(x.ctx, x.options.MaxTime, timeLimit(x.options.MaxTime))
	defer cancel()

	in, err := x.openBody(limited)
	if err != nil {
		return causeOf(limited, err)
	}
	r, rejected, err := present.Decode(limited, x.searcher, in.request, x.options.MaxBody)
	if err != nil {
		return causeOf(limited, err)
	}
	kind, effect := r.Kind()
	if kind != "" {
		x.kind = kind
	}
	if err := x.options.allow(r); err != nil {
		return err
	} else if effect == "job" {
		return x.runJob(r, in)
	}
	discard, err := x.attachUpload(limited, r, in)
	defer discard()
	if err == nil {
		x.out.expireWith(limited)
		err = x.answer(limited, r, rejected)
	}
	return causeOf(limited, err)
}

// timeLimit is the error of a request that has run for so long.
type timeLimit time.Duration

func (t timeLimit) Error() string {
	return wire.Limitf("a request may take %v; give it a timeout, ask for less, or raise %s", time.Duration(t), wire.MaxTime).Error()
}

func (timeLimit) Unwrap() error { return ErrLimit }

func (x *exchange) answer(ctx context.Context, r *wire.Request, rejected []*simdb.Failure) error {
	if name, err := present.FileName(r); err != nil {
		return err
	} else if name != "" {
		return present.Export(ctx, x.searcher, r, x.out.download(name))
	}
	for _, bad := range rejected {
		if err := x.out.row(&wire.Row{Row: simdb.Row{Rejected: bad}}, &r.Show); err != nil {
			return err
		}
	}
	var pace pacer
	return present.Answer(ctx, x.searcher, r, func(row *wire.Row) error {
		if row.Result != nil && len(row.Result.Hits) > x.options.MaxHits {
			return wire.Limitf("a query has %d hits, and may have %d; give k and ask for pages, or raise %s", len(row.Result.Hits), x.options.MaxHits, wire.MaxHits)
		} else if !pace.wants(row) {
			return nil
		}
		return x.out.row(row, &r.Show)
	})
}

// A pacer thins out the rows of progress.
type pacer struct {
	last simdb.Progress
	at   time.Time
}

// wants is true of any other row, of the start and the end of a stage, of each validation, and
// of five more a second.
func (p *pacer) wants(row *wire.Row) bool {
	now := row.Progress
	if now == nil {
		return true
	}
	if now.Stage == p.last.Stage && now.ValidationLoss == p.last.ValidationLoss && now.Done != now.Total && time.Since(p.at) < 200*time.Millisecond {
		return false
	}
	p.last, p.at = *now, time.Now()
	return true
}
