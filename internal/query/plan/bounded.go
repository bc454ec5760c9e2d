package plan

import (
	"context"
	"slices"
)

// screenByBound gives a second chance to rows that the sketch ranks badly, since it
// knows neither costs nor vectors. Of those that may still be hits, it screens the ones
// whose bounds are lowest. That takes a pass over the keys, so a large collection goes without.
func (t *topK) screenByBound(ctx context.Context) {
	const (
		largest = 100_000 // collection
		work    = 20_000  // the candidates times the nodes of the query
	)
	if t.Index.Len() > t.scaled(largest) || t.fail(ctx.Err()) {
		return
	}
	rows, err := t.source.lowest(ctx, t, t.scaled(work/max(t.probe.Nodes, 1)))
	t.fail(err)
	for batch := range slices.Chunk(rows, batchSize) {
		if t.fail(ctx.Err()) || batch[0].Distance > t.reach() || len(t.open) >= t.scaled(mostOpen)+2*t.K {
			return
		}
		for _, r := range batch {
			t.enterIfWithin(r.Candidate, r.Distance, 0)
		}
		t.screen(ctx)
	}
}
