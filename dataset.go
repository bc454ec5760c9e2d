package simdb

import (
	"example.com/simdb/encoder"
	"example.com/simdb/graph"
)

// A graphSet is a dataset that holds each stored graph once.
type graphSet struct {
	encoder.Dataset
	places  map[uint64]int // in Graphs, by serial number
	serials map[int]uint64 // the reverse
}

func newGraphSet(kind graph.PairKind, unstored ...*graph.Graph) *graphSet {
	return &graphSet{encoder.Dataset{Graphs: unstored, Kind: kind}, make(map[uint64]int), make(map[int]uint64)}
}

// place returns the place of a stored graph, and reads it if it has none yet.
func (set *graphSet) place(s *state, serial uint64) (int, error) {
	if place, ok := set.places[serial]; ok {
		return place, nil
	}
	g, err := s.graph(serial)
	place := len(set.Graphs)
	set.Graphs, set.places[serial], set.serials[place] = append(set.Graphs, g), place, serial
	return place, err
}
