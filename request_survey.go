package simdb

import (
	"context"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// answerSurvey answers a request to join, to cluster or to pick.
func (d *DB) answerSurvey(ctx context.Context, r Request, send sender) error {
	return asDatabase(ctx, r.Other, send, func(other *DB) error {
		switch {
		case r.Join != nil:
			o := *r.Join
			o.Progress = send.progress
			return forEach(d.Join(ctx, other, &o), func(p NearPair) error { return send(Row{NearPair: &p}) })
		case r.Cluster != nil:
			o := *r.Cluster
			o.Progress = send.progress
			return forEach(d.Cluster(ctx, &o), func(m ClusterMember) error { return send(Row{ClusterMember: &m}) })
		}
		o := *r.Pick
		o.Progress = send.progress
		return forEach(d.Pick(ctx, other, &o), func(p Picked) error { return send(Row{Picked: &p}) })
	})
}

// asDatabase runs body on s if that is a database or nil, and else on a temporary copy of its records.
func asDatabase(ctx context.Context, s Searcher, send sender, body func(*DB) error) error {
	if db, ok := s.(*DB); ok || s == nil {
		return body(db)
	}
	options, err := only(ctx, s, Request{ReadOptions: true}, func(row Row) *graphio.Options { return row.ReadOptions })
	if err != nil {
		return err
	}
	records := streamed(func(keep func(graph.Record) error) error {
		return forEach(s.Do(ctx, Request{Scan: new(ScanOptions)}), func(row Row) error {
			if row.Record == nil {
				return nil
			}
			return keep(*row.Record)
		})
	})
	return inTemporaryFolder(func(dir string) error {
		db, err := Open(dir, nil)
		if err != nil {
			return err
		}
		hurry, giveUp := context.WithCancel(ctx)
		giveUp()
		defer db.Shutdown(hurry) // since nothing in it is to be kept
		if _, err := db.LoadRecords(ctx, records, &LoadOptions{Options: *options, Strict: true, Progress: send.progress}); err != nil {
			return err
		}
		return body(db)
	})
}
