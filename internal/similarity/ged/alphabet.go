package ged

import "slices"

// An alphabet numbers the labels of the solver's own graph from 1. All other
// labels are 0, since they can match nothing.
type alphabet struct {
	names   []string // by number, less 1
	numbers map[string]int32
	slots   [64]int32 // by hash: the number of the only label with it, 0 if none, or shared

	translated []int32 // scratch
}

const shared = -1

func (a *alphabet) size() int { return len(a.names) + 1 }

func hashLabel(name string) int {
	if name == "" {
		return 0
	}
	return (int(name[0]) + 10*int(name[len(name)-1]) + len(name)) & 63
}

// learn makes an empty alphabet that of some distinct labels.
func (a *alphabet) learn(names []string) {
	a.names, a.numbers = slices.Clone(names), make(map[string]int32, len(names))
	for i, name := range names {
		a.numbers[name] = int32(i + 1)
		if slot := &a.slots[hashLabel(name)]; *slot == 0 {
			*slot = int32(i + 1)
		} else {
			*slot = shared
		}
	}
}

// translate returns the number of each name, valid until the next call. Most are
// settled by their slot, which is much quicker than the map.
func (a *alphabet) translate(names []string) []int32 {
	a.translated = resized(a.translated, len(names))
	for i, name := range names {
		number := a.slots[hashLabel(name)]
		if number == shared {
			number = a.numbers[name]
		} else if number > 0 && a.names[number-1] != name {
			number = 0
		}
		a.translated[i] = number
	}
	return a.translated
}
