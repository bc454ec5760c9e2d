package plan

import "example.com/simdb/graph"

// A Share makes a search one part of the search of a larger collection, whose rows were dealt out at random.
// A part may ignore it, and then finds its own K best.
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
