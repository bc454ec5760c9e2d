package plan

import (
	"cmp"
	"math"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/internal/index/segment"
	"example.com/simdb/internal/similarity/measure"
)

// A Share makes a search one part of the search of a larger collection, whose rows were dealt out at random.
type Share struct {
	// Fraction is that of the collection's rows which the index has, and Seen that which it and the
	// parts before it have. With 0, the search takes as many candidates as if it were alone.
	Fraction, Seen float64
	// Rivals are the best hits of other parts. A refined search returns only those of its own that
	// are among the K best beside them, and searches around them as it does around its own.
	Rivals []Rival
}

// A Rival is a hit of another part.
type Rival struct {
	ID       string
	Graph    *graph.Graph
	Distance float64
}

// A part takes more than its fraction of the candidates: these powers of that.
const (
	nearPower = 0.75    // of those that it takes in any case
	farPower  = 1.0 / 3 // of the limits, and of those around the best, since its own neighbours lie farther out
)

// alone reports whether the search is of a whole collection.
func (s *search) alone() bool { return s.Rivals == nil && (s.Fraction == 0 || s.Fraction == 1) }

// part returns a power of the fraction.
func (s *search) part(power float64) float64 { return math.Pow(cmp.Or(s.Fraction, 1), power) }

// few returns a number of candidates, scaled by the effort and to the part.
func (s *search) few(n int) int { return s.scaled(int(float64(n) * s.part(nearPower))) }

// lasting returns those of the best that may well outlast the later parts. Only they are a reason to look further.
func (t *topK) lasting() []*candidate {
	const power = 0.6
	if len(t.best) < t.K {
		return t.best
	}
	return t.best[:min(t.K, int(math.Ceil(float64(t.K)*math.Pow(cmp.Or(t.Seen, 1), power))))]
}

// rivalSerials are the serial numbers from this on, which no row has.
const rivalSerials = math.MaxUint64 / 2

// admitRivals makes them the best so far. Their bounds meet, so they get no work.
func (t *topK) admitRivals() {
	for i, r := range t.Rivals {
		cost := t.Measure.Cost(r.Distance)
		row := segment.Row{Serial: rivalSerials + uint64(i), ID: r.ID, Nodes: r.Graph.NumNodes(), Edges: r.Graph.NumEdges(), Packed: string(flat.Of(r.Graph).Pack(nil))}
		t.best = append(t.best, &candidate{Row: row, Bounds: measure.Bounds{Lower: cost, Upper: cost}, isBest: true})
	}
	t.rank()
}

func (t *topK) dropRivals() {
	t.best = slices.DeleteFunc(t.best, func(c *candidate) bool { return c.Serial >= rivalSerials })
}
