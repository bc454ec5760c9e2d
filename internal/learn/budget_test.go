package learn

import (
	"context"
	"math"
	"testing"
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/internal/db/store"
)

func TestTimetableLeavesRoomToEmbedOrDoesWithout(t *testing.T) {
	start, huge := time.Now(), store.Meta{Graphs: 1e8, Nodes: 25e8 / 2, Edges: 27e8 / 2}
	if times := newTimetable(start, time.Minute, huge); !times.unembedded || times.fitted.Sub(start) < time.Minute/2 {
		t.Errorf("a minute for %d graphs gave %+v", huge.Graphs, times)
	}
	for _, budget := range []time.Duration{3 * embeddingCost(huge), math.MaxInt64} {
		times := newTimetable(start, budget, huge)
		if times.unembedded || !times.labelled.After(start) || times.fitted.Add(embeddingCost(huge)).After(times.judged) ||
			times.embedded.Before(times.judged) || max(times.embedded.Sub(start), times.cutOff.Sub(start))/6 > budget/5 {
			t.Errorf("a budget of %v gave %+v", budget, times)
		}
	}
}

// slowDatabase never finishes embedding.
type slowDatabase struct {
	Database
	live bool
}

func (d *slowDatabase) Install(ctx context.Context, _ *encoder.Model, _ []uint64, _ Reporter) error {
	<-ctx.Done()
	return ctx.Err()
}

func (d *slowDatabase) InstallUnembedded(context.Context, *encoder.Model, []uint64) error {
	d.live = true
	return nil
}

func TestAModelGoesLiveIfTimeRunsOutButNotIfTheCallerLeaves(t *testing.T) {
	left, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	for ctx, want := range map[context.Context]bool{t.Context(): true, left: false} {
		db := new(slowDatabase)
		run := &training{db: db, times: timetable{embedded: time.Now()}}
		if err := run.install(ctx, nil, nil); (err == nil) != want || db.live != want || run.report.Unembedded != want {
			t.Errorf("with the caller's %v: %v, and live is %v", ctx.Err(), err, db.live)
		}
	}
}
