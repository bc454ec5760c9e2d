package training

// An Ablation is one departure from the usual teacher or student.
type Ablation int

// The changes of Table 2 in Qin et al. (NeurIPS 2021), and one more.
const (
	NoAblation Ablation = iota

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
	NoVariants   // only the given labels
	NoSolver     // the solver adds none, as when the given labels are not of its distance
	AlwaysTaught // the matching teacher serves however many labels there are
)

// ofTeacher reports whether the change is judged on the teacher, in which case
// no time is spent on the student.
func (a Ablation) ofTeacher() bool { return a >= NoAttention && a <= SingleLevel }
