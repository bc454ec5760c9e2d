package training

import (
	"math"

	"example.com/simdb/encoder/internal/network"
	"example.com/simdb/internal/ablation"
	"example.com/simdb/internal/parallel"
)

// A Recipe says which two networks to train, and how.
type Recipe struct {
	Teacher, Student Stage
	Shards           int // the samples in a step

	WithinBounds, Power, SizePower, Huber float64
}

// A Stage is the training of one network.
type Stage struct {
	Design network.Design

	Steps       int
	Rate, Decay float64 // Adam's highest rate, and the weight decay

	Graphs   int     // in a sample
	Partners int     // drawn for each anchor
	Nearness float64 // 1 draws partners evenly, and more favours the near ones
	Relabel  float64
	Swaps    int

	Inherit bool // the student's encoder starts as the teacher's

	// The weights of the losses beside the regression.
	Decomposition           float32 // equation 6
	FirstOrder, SecondOrder float32 // equation 7
	JointFeature            float32 // the teacher's joint embedding
	Answers                 float32 // the teacher's output
}

func (s *Stage) distils() bool { return s.FirstOrder+s.SecondOrder+s.JointFeature+s.Answers > 0 }

// Default returns the recipe of simdb's own models.
func Default(s *Set) *Recipe {
	student := network.Design{
		Widths: []int{64, 64, 64}, Residual: true, TypicalNodes: int(math.Round(s.meanNodes())), Readout: 120,
		Fusion: network.Symmetric, Hidden: 32, Joint: 32, Context: 16, Floor: s.respectsFloor(),
	}
	teacher := student
	teacher.KeepLevels, teacher.Hidden, teacher.Context = true, 64, 32
	stage := Stage{Steps: min(s.TrainPairs/16+20, 30000), Rate: 3e-3, Decay: 0.1, Graphs: 32, Partners: 7, Nearness: 1}
	r := &Recipe{Teacher: stage, Student: stage, Shards: min(max(parallel.Workers(), 2), 16), WithinBounds: 0.5, Power: 1, Huber: 1}
	r.Teacher.Design, r.Student.Design = teacher, student
	r.Student.Inherit, r.Student.Answers = true, 0.003
	return r
}

// Paper returns the recipe of the models of Qin et al. (NeurIPS 2021).
func Paper(s *Set, change ablation.Change) *Recipe {
	teacher := network.Design{Widths: []int{64, 32, 16}, NodeGate: true, Attention: true, Fusion: network.ByLevel, Gate: true, Hidden: 112, Joint: 16}
	student := teacher
	student.NodeGate, student.LinearLast, student.Fusion = false, true, network.Once
	stage := Stage{Steps: min(s.TrainPairs/16+20, 10000), Rate: 5e-3, Decay: 0.1, Graphs: 24, Partners: 1, Nearness: 1}
	r := &Recipe{Teacher: stage, Student: stage, Shards: min(max(parallel.Workers(), 2), 16), WithinBounds: 0.5, Power: 1, Huber: 1}
	r.Teacher.Design, r.Student.Design = teacher, student
	r.Teacher.Decomposition = 0.5
	const distillation = 0.04
	r.Student.FirstOrder, r.Student.SecondOrder = distillation/2, distillation/2

	switch change {
	case ablation.NoAttention:
		r.Teacher.Design.NodeGate, r.Teacher.Design.Gate = false, false
	case ablation.GCN:
		r.Teacher.Design.GCN = true
	case ablation.SingleLevel:
		r.Teacher.Design.LastLevel = true
	case ablation.NoDistillation:
		r.Student.FirstOrder, r.Student.SecondOrder = 0, 0
	case ablation.JointFeature:
		r.Student.FirstOrder, r.Student.SecondOrder, r.Student.JointFeature = 0, 0, distillation
	case ablation.FirstOrder:
		r.Student.FirstOrder, r.Student.SecondOrder = distillation, 0
	case ablation.SecondOrder:
		r.Student.FirstOrder, r.Student.SecondOrder = 0, distillation
	case ablation.NoDecomposition:
		r.Teacher.Decomposition = 0
	}
	if change.OfTeacher() {
		r.Student.Steps = 1
	}
	return r
}
