package simdb

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"slices"

	"example.com/simdb/graph"
)

// Do answers a request, and so makes the database a [Searcher].
func (d *DB) Do(ctx context.Context, request Request) iter.Seq2[Row, error] {
	return rows(request, func(send sender) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		return d.answer(ctx, request, func(row Row) error {
			err := send(row)
			if err != nil {
				cancel() // for the callbacks, which cannot return it
			}
			return err
		})
	})
}

func (d *DB) answer(ctx context.Context, r Request, send sender) error {
	switch {
	case r.Search != nil:
		return d.answerSearch(ctx, r.Search, send)
	case r.Match != nil:
		return d.answerMatch(ctx, r.Match, send)
	case r.Get != nil:
		return d.answerGet(ctx, r.Get, send)
	case r.Scan != nil:
		return d.scan(ctx, *r.Scan, send)
	case r.IDs != nil:
		return forEach(d.IDs(ctx, *r.IDs), func(id string) error { return send(Row{Name: id}) })
	case r.Fields:
		return d.read(ctx, func(ctx context.Context, s *state) error { return forEach(s.fields(ctx), send) })
	case r.Pairs:
		return forEach(d.Pairs(ctx), func(pair graph.Pair) error { return send(Row{Pair: &pair}) })
	case r.Embed != nil:
		return d.answerEmbed(ctx, r.Embed, send)
	case r.Dedupe != nil:
		return d.answerDedupe(ctx, *r.Dedupe, send)
	case r.Join != nil, r.Cluster != nil, r.Pick != nil:
		return d.answerSurvey(ctx, r, send)
	case r.Diff != nil, r.Common != nil:
		return compare(ctx, d, r, send)
	case r.Contrast != nil:
		return d.answerContrast(ctx, *r.Contrast, send)
	case r.Stats:
		stats, err := d.Stats(ctx)
		return send.unless(err, Row{Stats: stats})
	case r.ReadOptions:
		options, err := d.ReadOptions(ctx)
		return send.unless(err, Row{ReadOptions: options})
	case r.Eval != nil:
		report, err := d.Eval(ctx, r.Eval)
		return send.unless(err, Row{Eval: report})
	case r.Recall != nil:
		o := *r.Recall
		o.Progress = send.progress
		report, err := d.Recall(ctx, &o)
		return send.unless(err, Row{Recall: report})
	case r.Check != nil:
		o := *r.Check
		o.Progress = send.progress
		report, err := d.Check(ctx, &o)
		if err != nil && len(report.Problems) == 0 {
			return err
		}
		return cmp.Or(send(Row{Check: report}), err)
	case r.ExportModel:
		return d.ExportModel(ctx, send)
	case r.Backup:
		return d.answerBackup(ctx, send)
	}
	return d.answerWrite(ctx, r, send)
}

func (d *DB) answerSearch(ctx context.Context, r *SearchRequest, send sender) error {
	results := d.SearchAll(ctx, slices.Values(r.Queries), &r.Options)
	if len(r.Queries) == 1 { // for which handing over to other goroutines would only add delay
		results = func(yield func(*Result, error) bool) { yield(d.searchOne(ctx, r.Queries[0], r.Options)) }
	}
	for result, err := range results {
		if missing, ok := errors.AsType[*NotFoundError](err); ok {
			err = send(skipped(missing.ID, err))
		} else if result != nil { // also the incomplete one that comes with the context's error
			err = cmp.Or(send(Row{Result: result}), err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *DB) answerGet(ctx context.Context, ids []string, send sender) error {
	for _, id := range ids {
		record, err := d.Get(ctx, id)
		if err == nil {
			err = send(Row{Record: &record})
		} else if errors.Is(err, ErrNotFound) {
			err = send(skipped(id, err))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *DB) answerEmbed(ctx context.Context, graphs []*graph.Graph, send sender) error {
	for _, g := range graphs {
		vector, err := d.Embed(ctx, g)
		if err := send.unless(err, Row{Embedding: vector}); err != nil {
			return err
		}
	}
	return nil
}

func (d *DB) answerBackup(ctx context.Context, send sender) error {
	return inTemporaryFolder(func(dir string) error {
		if err := d.Backup(ctx, dir); err != nil {
			return err
		}
		archive := tar.NewWriter(send)
		if err := archive.AddFS(os.DirFS(dir)); err != nil {
			return err
		}
		return archive.Close()
	})
}

// answerDedupe runs Dedupe on a goroutine of its own, because its callbacks come
// from others, and rows must be sent from the caller's.
func (d *DB) answerDedupe(ctx context.Context, o DedupeOptions, send sender) error {
	stats, err := d.Stats(ctx)
	if err != nil {
		return err
	}
	judged := stats.Graphs
	if o.Where != "" {
		judged = 0
		o.Filter = func(string, map[string]string) bool { judged++; return true }
	}
	remarks := make(chan Row)
	o.Skipped = func(id string, reason error) { judged--; remarks <- skipped(id, reason) }
	o.Progress = func(p Progress) {
		select {
		case remarks <- Row{Progress: &p}:
		default: // a slow reader gets fewer
		}
	}

	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for range remarks { // until Dedupe has returned
		}
	}()
	var groups [][]string
	go func() {
		defer close(remarks)
		groups, err = d.Dedupe(ctx, &o)
	}()
	for row := range remarks {
		if err := send(row); err != nil {
			return err
		}
	}
	for _, group := range groups { // also those that come with the context's error
		if err := send(Row{Group: group}); err != nil {
			return err
		}
	}
	return send.unless(err, Row{Count: &judged})
}
