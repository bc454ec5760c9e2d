package training

import (
	"math/rand/v2"

	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/encoder/nn"
)

// A shard is one core's part of a step: a sample and the gradient on it. Shards
// share nothing that they write and are summed in order, so a seed repeats a run.
type shard struct {
	sample
	random      *rand.Rand
	pairs       []network.Pair
	tape, tutor nn.Tape
	grads       []float32
	ranking     ranking
	scratch     []float64
	regression  float64 // the loss of equation 5, summed over the examples
}

// differentiate sets the gradient of the stage's whole loss, summed over the
// examples of the sample, and returns that loss.
func (h *shard) differentiate(r *run) float64 {
	clear(h.grads)
	if h.regression = 0; len(h.examples) == 0 {
		return 0
	}
	t, stage := &h.tape, r.stage
	t.Reset(r.weights, h.grads)
	h.pairs = h.pairs[:0]
	for i := range h.examples {
		h.pairs = append(h.pairs, h.examples[i].Pair)
	}
	decomposing := stage.Decomposition+stage.FirstOrder+stage.SecondOrder > 0
	if decomposing {
		for i, in := range h.inputs {
			h.pairs = append(h.pairs, network.Pair{A: int32(i), B: int32(i), SizeA: in.Size(), SizeB: in.Size()})
		}
	}
	embeddings := r.net.Encode(t, h.inputs)
	joint, outputs := r.net.Fuse(t, embeddings, h.pairs)
	var loss float64
	h.regression, loss = h.regress(outputs, 1, stage.Ranking, r.net.Exponent)
	if stage.Gaps > 0 {
		_, more := h.regress(r.net.Gaps(t, embeddings, h.pairs), stage.Gaps, stage.Ranking, gapExponent)
		loss += more
	}
	if weight := float64(stage.Decomposition); weight > 0 {
		// Equation 6: the two parts must still tell the similarity.
		a, b := decompose(t, joint, h.examples)
		_, more := h.regress(r.decomposed.Apply(t, t.Concat(a, b)), weight, 0, sigmoidExponent)
		loss += more
	}
	if r.tutor != nil {
		loss += h.distil(r, joint, outputs)
	}
	t.Backward()
	return loss
}

// distil adds the gradient of the losses that hold the student to its teacher.
func (h *shard) distil(r *run, joint, outputs *nn.Tensor) (loss float64) {
	t, stage, n := &h.tape, r.stage, len(h.examples)
	taught, answers := r.tutor.fuse(&h.tutor, h.graphs, h.pairs)
	if stage.FirstOrder > 0 {
		a, b := decompose(t, joint, h.examples)
		taughtA, taughtB := decompose(&h.tutor, taught, h.examples)
		loss += match(t, a, taughtA, n, stage.FirstOrder/2) + match(t, b, taughtB, n, stage.FirstOrder/2)
	}
	if stage.SecondOrder > 0 {
		loss += relate(t, joint, t.Wrap(taught.Matrix), h.examples, stage.SecondOrder)
	}
	if stage.JointFeature > 0 {
		loss += match(t, joint, taught, n, stage.JointFeature)
	}
	if stage.Answers > 0 {
		loss += match(t, outputs, answers, n, stage.Answers)
	}
	return loss
}
