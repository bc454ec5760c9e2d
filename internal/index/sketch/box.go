package sketch

import "example.com/simdb/internal/base/vec"

// A Box has the least and the greatest value of each counter among some sketches.
type Box struct{ Low, High Sketch }

// Box returns that of a list which is not empty.
func (l List) Box() Box {
	b := Box{*l.At(0), *l.At(0)}
	vec.Extremes(&b.Low, &b.High, l)
	return b
}

// Boxes is a list of boxes: the low corner of each, and then its high one.
type Boxes List

// Append returns the list with b at its end.
func (l Boxes) Append(b Box) Boxes { return append(append(l, b.Low[:]...), b.High[:]...) }

// Union returns the least box that holds all of a list which is not empty.
func (l Boxes) Union() Box { return List(l).Box() }

// Distance returns a lower bound on that of s from any sketch in the i-th box. In
// each counter, the way from one side to the other by way of s is the width of
// the box, and twice what s lies outside it.
func (l Boxes) Distance(i int, s *Sketch, w *Weights) uint32 {
	var sides [2]uint32
	corners := List(l[2*i*Size:][:2*Size])
	corners.Distances(s, w, sides[:])
	return (sides[0] + sides[1] - Distance(corners.At(0), corners.At(1), w)) / 2
}
