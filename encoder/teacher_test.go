package encoder_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"example.com/simdb/encoder"
	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/internal/testing/graphtest"
	"example.com/simdb/similarity"
)

// ownDistances returns three labels for each of n graphs, under costs that a training is not told.
func ownDistances(t *testing.T, n int) (data encoder.Dataset) {
	costs, err := similarity.ParseCosts("edge-insert=2,edge-delete=2,edge-relabel=2")
	if err != nil {
		t.Fatal(err)
	}
	random := graphtest.Rand(1)
	for range n {
		data.Graphs = append(data.Graphs, graphtest.Random(random, 5+random.IntN(3)))
	}
	for i := range 3 * n {
		a, b := i%n, (i+1+i/n)%n
		d := similarity.Distance(t.Context(), data.Graphs[a], data.Graphs[b], &similarity.Options{Costs: &costs})
		data.Examples = append(data.Examples, encoder.Example{A: a, B: b, Lower: d.LowerCost, Upper: d.UpperCost})
	}
	return data
}

func TestTheMatchingTeacherIsTheOneReportedAndStored(t *testing.T) {
	needsAccuracy(t)
	data := ownDistances(t, 60)
	trained, report := train(t, data, nil)
	file, err := trained.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	m, err := encoder.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	parts := *(*network.Handle)(m).Model()
	if parts.Matching == nil {
		t.Fatal("a few labels of another distance brought no matching teacher")
	}

	// The teacher may match a pair otherwise in its other order, so either is allowed.
	least, most, pairs := 0.0, 0.0, 0.0
	for _, e := range data.Examples {
		if !slices.Contains(report.ValidationGraphs, e.A) && !slices.Contains(report.ValidationGraphs, e.B) {
			continue
		}
		scores, err := m.TeacherScores(t.Context(), encoder.Dataset{Graphs: data.Graphs, Examples: []encoder.Example{e, {A: e.B, B: e.A}}})
		if err != nil {
			t.Fatal(err)
		}
		truth := similarity.Score(e.Upper, data.Graphs[e.A].NumNodes(), data.Graphs[e.B].NumNodes())
		forth, back := math.Pow(scores[0]-truth, 2), math.Pow(scores[1]-truth, 2)
		least, most, pairs = least+min(forth, back), most+max(forth, back), pairs+1
	}
	if got := report.Teacher.MSE * pairs; got < 0.999*least || got > 1.001*most || report.Teacher.MSE >= report.Student.MSE {
		t.Errorf("the teacher's mse is reported as %v and the student's as %v; its scores give %v to %v", report.Teacher.MSE, report.Student.MSE, least/pairs, most/pairs)
	}

	for name, numbers := range map[string][]float32{"too few": parts.Matching[:9], "not finite": append([]float32{1, float32(math.NaN())}, parts.Matching[2:]...)} {
		parts.Matching = numbers
		file, _ := parts.MarshalBinary()
		if _, err := encoder.Decode(file); !errors.Is(err, encoder.ErrCorrupt) {
			t.Errorf("a teacher whose numbers are %s gave %v", name, err)
		}
	}
}
