package learn

import (
	"errors"
	"math"
	"testing"
	"time"

	"example.com/simdb/internal/db/store"
)

func TestTimetableLeavesRoomToEmbedOrRefuses(t *testing.T) {
	start, huge := time.Now(), store.Meta{Graphs: 1e8, Nodes: 25e8 / 2, Edges: 27e8 / 2}
	if _, err := newTimetable(start, time.Minute, huge); !errors.As(err, new(*OptionError)) {
		t.Errorf("a minute for %d graphs gave %v", huge.Graphs, err)
	}
	for _, budget := range []time.Duration{3 * embeddingCost(huge), math.MaxInt64} {
		times, err := newTimetable(start, budget, huge)
		if err != nil || !times.labelled.After(start) || times.fitted.Add(embeddingCost(huge)).After(times.judged) || times.cutOff.Sub(start)/6 > budget/5 {
			t.Errorf("a budget of %v gave %+v, %v", budget, times, err)
		}
	}
}
