// Package ablation lets the benchmark of the paper's Table 2 ask package encoder
// for models with one part changed, without that being public API.
// It imports no other package of simdb.
package ablation

import "context"

// A Change is one departure from the usual teacher or student.
type Change int

// The changes of Table 2 in Qin et al. (NeurIPS 2021), and one more.
const (
	None Change = iota

	// To the teacher.
	NoAttention // no gates
	GCN         // graph convolutions in place of GIN
	SingleLevel // only the last layer is pooled

	// To how the student learns.
	NoDistillation
	JointFeature    // it matches the joint embedding, not its two parts
	FirstOrder      // only the first term of equation 7
	SecondOrder     // only the second
	NoDecomposition // its teacher learned without equation 6

	// To simdb's own recipe, which also heeds NoDistillation.
	NoVariants // only the given labels
)

// OfTeacher reports whether the change is judged on the teacher, in which case
// no time is spent on the student.
func (c Change) OfTeacher() bool { return c >= NoAttention && c <= SingleLevel }

type key struct{}

// With returns a context under which training makes the change.
func With(ctx context.Context, c Change) context.Context { return context.WithValue(ctx, key{}, c) }

// From returns the change that ctx asks for.
func From(ctx context.Context) Change {
	c, _ := ctx.Value(key{}).(Change)
	return c
}
