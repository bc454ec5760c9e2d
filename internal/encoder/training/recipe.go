package training

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/encoder/network"
)

// A Recipe says which two networks to train, and how.
type Recipe struct {
	Teacher, Student Stage
	Shards           int // the samples in a step
}

// A Stage is the training of one network.
type Stage struct {
	Design network.Design

	Steps       int
	Rate, Decay float64 // Adam's highest rate, and the weight decay
	Muon        bool    // orthogonalise the steps of the linear maps

	Graphs   int // in a sample
	Partners int // drawn for each anchor

	Mined int // the pairs that the network adds as it learns

	Inherit bool // the student's encoder starts as the teacher's

	// The weights of the losses beside the regression.
	Ranking                 float64 // the listwise loss, beside each regression
	Gaps                    float64 // the regression and ranking of the embeddings' L1 distance
	Decomposition           float32 // equation 6
	FirstOrder, SecondOrder float32 // equation 7
	JointFeature            float32 // the teacher's joint embedding
	Answers                 float32 // the teacher's output
}

func (s *Stage) distils() bool { return s.FirstOrder+s.SecondOrder+s.JointFeature+s.Answers > 0 }

// newRecipe returns a recipe with a shard for each core, whose stages start as
// stage, which is meant for two. More shards are each given fewer graphs, so
// that a step keeps its number of pairs.
func (s *Set) newRecipe(stage Stage) *Recipe {
	const mostNodes = 1 << 16 // in all the samples of a step, each of which has a pair at least
	shards := min(max(parallel.Workers(), 2), 16, max(mostNodes/(2*s.largest()), 1))
	stage.Graphs = max(int(float64(stage.Graphs)*math.Sqrt(2/float64(shards))), 12)
	return &Recipe{Teacher: stage, Student: stage, Shards: shards}
}

// schedule returns the number of steps, of both stages, that s deserves. It
// grows with the graphs and with the pairs, of which repeated ones count for less.
func (s *Set) schedule() float64 {
	pairs := math.Sqrt(float64(len(s.examples)) * float64(s.TrainPairs))
	steps := min(20+2*float64(len(s.graphs))+min(pairs/12, 11_000), 110_000)
	nodes, _ := s.meanSize()
	return steps / min(max(nodes/30, 1), 3) // large graphs make a step dearer
}

// Default returns the recipe of simdb's own models. It may enlarge s.
func Default(ctx context.Context, s *Set, change Ablation, budget time.Duration, random *rand.Rand) (*Recipe, error) {
	const tinyGraph = 16 // nodes
	nodes, _ := s.meanSize()
	steps, floor := min(s.schedule(), 20_000), s.respectsFloor()
	variants := s.variantPairs(steps, budget)
	varied := variants > 0 && s.solvable && change != NoVariants
	if varied {
		if err := s.enlarge(ctx, variants, deadlineIn(budget/3), random); err != nil {
			return nil, err
		}
	}

	student := network.Design{
		Widths: slices.Repeat([]int{32}, 7), Residual: true, TypicalNodes: int(math.Round(nodes)), Readout: network.Bins,
		Fusion: network.Symmetric, Hidden: 32, Joint: 32, Context: 16, Floor: floor,
	}
	// The fewer the graphs, the sooner weights must forget them.
	decay := min(max(500/float64(len(s.graphs)), 0.03), 0.5)
	stage := Stage{Rate: 4e-3, Decay: decay, Muon: true, Graphs: 48, Partners: blockSize - 1}
	// Among a few tiny graphs the solver needs no guide, and training for retrieval costs some accuracy.
	if s.Kind == graph.Distance && !(varied && s.largest() <= tinyGraph) {
		student.Binned, student.Widths = true, student.Widths[:4]
		stage.Rate, stage.Ranking, stage.Gaps = 5e-3, 0.7, 0.5
	}
	teacher := student
	teacher.KeepLevels, teacher.Hidden, teacher.Context = !student.Binned, 64, 32

	r := s.newRecipe(stage)
	r.Student.Inherit = true
	taught := 0.35 // of the steps
	if variants == 0 && s.solvable && change != NoVariants {
		// The solver has more to teach than the teacher, which only gives the mining its start.
		taught, r.Student.Mined = 0.05, int(35*steps*min(30/nodes, 1)*sparseBudget/float64(s.budget))
	} else if change != NoDistillation {
		r.Student.Answers = 0.003
	}
	r.Teacher.Design, r.Teacher.Steps = teacher, int(taught*steps)+1
	r.Student.Design, r.Student.Steps = student, int((1-taught)*steps)+1
	return r, nil
}

// Paper returns the recipe of the models of Qin et al. (NeurIPS 2021).
func Paper(s *Set, change Ablation) *Recipe {
	teacher := network.Design{Widths: []int{64, 32, 16}, NodeGate: true, Attention: true, Fusion: network.ByLevel, Gate: true, Hidden: 112, Joint: 16}
	student := teacher
	student.NodeGate, student.LinearLast, student.Fusion = false, true, network.Once

	// Steps are cheap here and Adam needs many, above all on small sets.
	steps := s.schedule() + min(float64(s.TrainPairs)/4, 15_000)
	r := s.newRecipe(Stage{Rate: 4e-3, Decay: 0.05, Graphs: 24, Partners: 1})
	r.Teacher.Design, r.Teacher.Steps = teacher, int(0.35*steps)+1
	r.Student.Design, r.Student.Steps = student, int(0.65*steps)+1
	r.Teacher.Decomposition = 0.5
	const distillation = 0.04
	r.Student.FirstOrder, r.Student.SecondOrder = distillation/2, distillation/2

	switch change {
	case NoAttention:
		r.Teacher.Design.NodeGate, r.Teacher.Design.Gate = false, false
	case GCN:
		r.Teacher.Design.GCN = true
	case SingleLevel:
		r.Teacher.Design.LastLevel = true
	case NoDistillation:
		r.Student.FirstOrder, r.Student.SecondOrder = 0, 0
	case JointFeature:
		r.Student.FirstOrder, r.Student.SecondOrder, r.Student.JointFeature = 0, 0, distillation
	case FirstOrder:
		r.Student.FirstOrder, r.Student.SecondOrder = distillation, 0
	case SecondOrder:
		r.Student.FirstOrder, r.Student.SecondOrder = 0, distillation
	case NoDecomposition:
		r.Teacher.Decomposition = 0
	}
	if change.ofTeacher() {
		r.Student.Steps = 1
	}
	return r
}
