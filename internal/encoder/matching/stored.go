package matching

import (
	"errors"
	"slices"

	"example.com/simdb/internal/encoder/network"
	"example.com/simdb/similarity"
)

// Numbers returns the stored form of m: its starts, its scale and its weights.
func (m *Teacher) Numbers() []float32 {
	return append([]float32{float32(m.starts), m.scale}, m.weights...)
}

// TeacherOf is the inverse of [Teacher.Numbers], given the costs and the vocabulary
// that the teacher was trained with. It keeps numbers.
func TeacherOf(numbers []float32, costs similarity.Costs, vocabulary *network.Vocabulary) (*Teacher, error) {
	m, err := newTeacher(costs, vocabulary)
	if err != nil {
		return nil, err
	}
	finite := !slices.ContainsFunc(numbers, func(x float32) bool { return x-x != 0 })
	if !finite || len(numbers) != 2+m.layout.Size() || numbers[0] < 1 || numbers[0] > maxStarts || numbers[1] <= 0 {
		return nil, errors.New("the numbers are not those of a matching teacher")
	}
	m.starts, m.scale, m.weights = int(numbers[0]), numbers[1], numbers[2:]
	return m, nil
}
