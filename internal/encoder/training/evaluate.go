package training

import (
	"context"
	"math"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
	"example.com/simdb/similarity"
)

// An encoded is a network with its embeddings of some graphs of a set.
type encoded struct {
	network.Trained
	embeddings vec.Matrix // a row for every graph of the set
}

// encode sets the embeddings of graphs.
func (e *encoded) encode(ctx context.Context, s *Set, graphs []int32, shards []shard) error {
	if width := e.EmbeddingWidth(); e.embeddings.Data == nil {
		e.embeddings = vec.Dense(len(s.inputs), width, make([]float32, len(s.inputs)*width))
	}
	const mostNodes = 512 // in a chunk, before its last graph
	var chunks [][]int32
	for first, nodes, i := 0, 0, 0; i < len(graphs); i++ {
		if nodes += len(s.inputs[graphs[i]].Labels) + 1; nodes >= mostNodes || i == len(graphs)-1 {
			chunks, first, nodes = append(chunks, graphs[first:i+1]), i+1, 0
		}
	}
	return parallel.ForWorkers(ctx, len(shards), len(chunks), func(worker, i int) error {
		h := &shards[worker]
		h.reset(s)
		for _, g := range chunks[i] {
			h.add(s, g)
		}
		h.tape.Reset(e.Weights, nil)
		embeddings := e.Encode(&h.tape, h.inputs)
		for row, g := range h.graphs {
			copy(e.embeddings.Row(int(g)), embeddings.Row(row))
		}
		return nil
	})
}

// fuse resets t and fuses pairs, whose A and B are places in graphs.
func (e *encoded) fuse(t *nn.Tape, graphs []int32, pairs []network.Pair) (joint, outputs *nn.Tensor) {
	t.Reset(e.Weights, nil)
	return e.Fuse(t, t.Sum(t.Lookup(graphs, 1), t.Wrap(e.embeddings), nil), pairs)
}

// validate returns the mean loss on the validation pairs, and their rankings.
func (r *run) validate(ctx context.Context) (float64, []similarity.Ranking, error) {
	r.calibrate()
	if err := r.current.encode(ctx, r.set, r.validationGraphs, r.shards); err != nil {
		return 0, nil, err
	}
	rankings, losses := make([]similarity.Ranking, len(r.set.queries)), make([]float64, len(r.set.queries))
	err := parallel.ForWorkers(ctx, len(r.shards), len(rankings), func(worker, q int) error {
		rankings[q], losses[q] = r.rank(&r.shards[worker], r.set.queries[q])
		return nil
	})
	var sum float64
	for _, loss := range losses {
		sum += loss
	}
	return sum / float64(r.set.ValidationPairs), rankings, err
}

// rank scores the pairs of one validation graph, and sums their loss.
func (r *run) rank(h *shard, examples []example) (ranking similarity.Ranking, sum float64) {
	const chunk = 256
	for ; len(examples) > 0; examples = examples[len(h.pairs):] {
		h.reset(r.set)
		h.pairs = h.pairs[:0]
		for _, e := range examples[:min(chunk, len(examples))] {
			e.A, e.B = h.add(r.set, e.A), h.add(r.set, e.B)
			h.pairs = append(h.pairs, e.Pair)
		}
		_, outputs := r.current.fuse(&h.tape, h.graphs, h.pairs)
		for i, output := range outputs.Data {
			e := &examples[i]
			exponent, _ := r.net.Exponent(&e.Pair, output)
			if e.A == e.B && r.net.Fusion == network.Symmetric {
				exponent = 0
			}
			value, _ := loss(e, exponent)
			sum += value
			r.set.addToRanking(&ranking, e, exponent)
		}
	}
	return ranking, sum
}

// addToRanking adds an example, with the exponent that was predicted for it.
func (s *Set) addToRanking(r *similarity.Ranking, e *example, exponent float64) {
	truth := float64(e.target)
	r.Predicted, r.True = append(r.Predicted, math.Exp(-exponent)), append(r.True, math.Exp(-truth))
	if s.Kind == graph.Distance {
		// Rounding restores the ties that single precision broke.
		r.Distance = append(r.Distance, math.Round(64*truth*e.MeanNodes())/64)
	}
}

// calibrate measures the statistics of the batch normalisation, if there is
// one, on training graphs that are spread over the whole set.
func (r *run) calibrate() {
	if r.net.Residual {
		return
	}
	const graphs = 1024
	h, anchors := &r.shards[0], r.set.anchors
	h.reset(r.set)
	for i := 0; i < graphs && h.nodes < 4*maxSampleNodes; i++ {
		g := anchors[r.random.IntN(len(anchors))]
		h.inputs, h.nodes = append(h.inputs, &r.set.inputs[g]), h.nodes+len(r.set.inputs[g].Labels)
	}
	if h.nodes > 0 {
		var t nn.Tape
		t.Reset(r.weights, nil)
		t.Calibrate()
		r.net.Encode(&t, h.inputs)
	}
}

// graphsOf returns the distinct graphs of the examples in lists.
func graphsOf(s *Set, lists ...[]example) []int32 {
	var all sample
	all.reset(s)
	for _, examples := range lists {
		for i := range examples {
			all.add(s, examples[i].A)
			all.add(s, examples[i].B)
		}
	}
	return all.graphs
}
