package cluster

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/engine"
)

// snapshot copies a replica of a group to a new folder.
func (v *view) snapshot(ctx context.Context, group int, path string) error {
	if err := os.Mkdir(path, 0o755); err != nil {
		return fmt.Errorf("%w: %w", simdb.ErrIO, err)
	}
	defer syncFolder(path)
	return v.eachFileOf(ctx, group, func(file *tar.Header, content io.Reader) error {
		return writeFile(filepath.Join(path, file.Name), content)
	})
}

func (v *view) eachFileOf(ctx context.Context, group int, use func(*tar.Header, io.Reader) error) error {
	return eachFile(func(w io.Writer) error {
		return v.request(ctx, group, simdb.Request{Backup: true}, func(row simdb.Row) error { _, err := w.Write(row.Bytes); return err })
	}, use)
}

// withCopy runs body on a temporary copy of a group.
func (v *view) withCopy(ctx context.Context, group int, body func(*simdb.DB) error) error {
	return v.folder.inScratch(func(path string) error {
		if err := v.snapshot(ctx, group, path); err != nil {
			return err
		}
		return withDatabase(path, &simdb.Options{MustExist: true}, body)
	})
}

// inScratchDatabase runs body on a temporary one that is empty.
func (n *Node) inScratchDatabase(body func(*simdb.DB) error) error {
	return n.folder.inScratch(func(path string) error { return withDatabase(path, nil, body) })
}

// withDatabase runs body on one of which nothing is to be kept.
func withDatabase(path string, options *simdb.Options, body func(*simdb.DB) error) error {
	db, err := simdb.Open(path, options)
	if err != nil {
		return err
	}
	now, cancel := context.WithCancel(context.Background())
	cancel()
	defer db.Shutdown(now)
	return body(db)
}

// mostCopied limits the graphs of a cluster that one node copies, for work that is not spread.
const mostCopied = 5_000_000

// onCopy answers a request on a temporary database of the records that pass its filter. It brings
// the request's parameters and timeout up to date for that.
func (v *view) onCopy(ctx context.Context, r simdb.Request, where string, params *simdb.Params, timeout *time.Duration, send sender) error {
	limited, cancel, err := withTimeout(ctx, *timeout)
	defer cancel()
	var counts []int
	if err == nil {
		counts, *params, err = v.count(limited, where, *params)
	}
	if err != nil {
		return err
	} else if total := sum(counts); total > mostCopied {
		return fmt.Errorf("%w: one node does this on a copy of up to %d records, and there are %d: choose some with a filter", errors.ErrUnsupported, mostCopied, total)
	}
	chosen := scanning(v.merged(), simdb.ScanOptions{Where: where, Params: *params})
	return engine.Coordinator.AsDatabase(limited, chosen, send, func(db *simdb.DB) error {
		if deadline, _ := limited.Deadline(); *timeout > 0 {
			*timeout = max(time.Until(deadline), 1)
		}
		return relay(ctx, db, r, send)
	})
}

// scanning returns s with other options for its scans.
func scanning(s simdb.Searcher, o simdb.ScanOptions) searcher {
	return func(ctx context.Context, r simdb.Request, send sender) error {
		if r.Scan != nil {
			r.Scan = &o
		}
		return relay(ctx, s, r, send)
	}
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
