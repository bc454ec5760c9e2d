package learn

import (
	"example.com/simdb/encoder"
	"example.com/simdb/graph"
)

// A dataset holds each stored graph that its examples name, once.
type dataset struct {
	encoder.Dataset
	places map[uint64]int // in Graphs, by serial number
}

func newDataset(kind graph.PairKind, unstored ...*graph.Graph) *dataset {
	return &dataset{encoder.Dataset{Graphs: unstored, Kind: kind}, make(map[uint64]int)}
}

// place returns the place of a stored graph, and reads it if it has none yet.
func (set *dataset) place(c Collection, serial uint64) (int, error) {
	if place, ok := set.places[serial]; ok {
		return place, nil
	}
	g, err := c.Graph(serial)
	place := len(set.Graphs)
	set.Graphs, set.places[serial] = append(set.Graphs, g), place
	return place, err
}
