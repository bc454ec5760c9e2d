package learn

import (
	"time"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
)

// A dataset holds each stored graph that its examples name, once.
type dataset struct {
	encoder.Dataset
	places map[uint64]int // in Graphs, by serial number
	cost   time.Duration  // of making it ready to train on
}

func newDataset(kind graph.PairKind, unstored ...*graph.Graph) *dataset {
	return &dataset{encoder.Dataset{Graphs: unstored, Kind: kind}, make(map[uint64]int), 0}
}

// place returns the place of a stored graph for one more example, and reads it if it has none yet.
func (set *dataset) place(c Collection, serial uint64) (int, error) {
	place, known := set.places[serial]
	if !known {
		g, err := c.Graph(serial)
		if err != nil {
			return 0, err
		}
		place = len(set.Graphs)
		set.Graphs, set.places[serial] = append(set.Graphs, g), place
	}
	once, each := readingCost(set.Graphs[place].NumNodes(), set.Graphs[place].NumEdges())
	if set.cost += each; !known {
		set.cost += once
	}
	return place, nil
}
