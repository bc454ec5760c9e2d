package learn

import (
	"context"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/learn/recall"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/internal/similarity/measure"
)

// neighbours are the best that are known of a stored graph, from all the searches for it.
type neighbours struct {
	serial    uint64
	graph     *graph.Graph
	distances map[uint64]int // the least upper bound of every hit
}

// search runs one on a single core, apart from the graph itself, and notes the distances of its hits.
func (n *neighbours) search(ctx context.Context, c Collection, engine *plan.Engine, o plan.Options) (result plan.Result, err error) {
	if result, err = n.ask(ctx, c, engine, o); err != nil {
		return result, err
	}
	return result, n.note(ctx, c, result)
}

// ask is the first half of search.
func (n *neighbours) ask(ctx context.Context, c Collection, engine *plan.Engine, o plan.Options) (result plan.Result, err error) {
	if err := ctx.Err(); err != nil { // since a fast search of a few graphs ends without a look at it
		return result, err
	}
	if n.graph == nil {
		if n.graph, err = c.Graph(n.serial); err != nil {
			return result, err
		}
		n.distances = make(map[uint64]int)
	}
	o.Accept = func(serial uint64) bool { return serial != n.serial }
	return engine.Search(ctx, n.graph, o)
}

// note is the second.
func (n *neighbours) note(ctx context.Context, c Collection, result plan.Result) error {
	const budget = 5000 // for a hit that came with no bounds
	var solver measure.Solver
	for _, hit := range result.Hits {
		least, known := n.distances[hit.Serial]
		if result.Mode == plan.Refined || result.Mode == plan.Exact {
			if !known || hit.Upper < least {
				n.distances[hit.Serial] = hit.Upper
			}
		} else if !known {
			h, err := c.Graph(hit.Serial)
			if err != nil {
				return err
			}
			if solver == nil {
				solver = c.Engine().Measure.From(n.graph).NewSolver()
			}
			bounds := measure.Bounds{Upper: measure.Unknown}
			solver.Narrow(ctx, flat.Of(h), &bounds, measure.Unknown, budget)
			n.distances[hit.Serial] = bounds.Upper
		}
	}
	return ctx.Err()
}

// A Trial is how one setting did, on one query or on average.
type Trial struct {
	Recall float64
	Time   time.Duration
}

// trial judges a search for k by what is known now.
func (n *neighbours) trial(k int, r plan.Result) (t Trial) {
	var found []uint64
	for _, hit := range r.Hits {
		found = append(found, hit.Serial)
	}
	for _, stage := range r.Stages {
		t.Time += stage.Time
	}
	t.Recall = recall.At(k, found, n.distances)
	return t
}

func mean(trials []Trial) (m Trial) {
	for _, t := range trials {
		m.Recall, m.Time = m.Recall+t.Recall, m.Time+t.Time
	}
	return Trial{m.Recall / float64(len(trials)), m.Time / time.Duration(len(trials))}
}
