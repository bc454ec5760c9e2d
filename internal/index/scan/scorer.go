package scan

import (
	"math/bits"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/graph/flat"
	"example.com/simdb/wl"
)

// A featureTable counts the features of a query, in an open hash table for each part.
type featureTable [wl.NumParts]struct {
	hashes []uint32 // plus 1, or 0 in a free slot
	counts []int32
	total  int32
}

func newFeatureTable(g *graph.Graph) *featureTable {
	var c colour.Colouring
	c.Set(g)
	t := new(featureTable)
	for i := range t {
		features, part := c.Features(i), &t[i]
		slots := 8 << bits.Len(uint(len(features)))
		part.hashes, part.counts, part.total = make([]uint32, slots), make([]int32, slots), int32(len(features))
		for _, hash := range features {
			slot := slotOf(part.hashes, hash)
			part.hashes[slot] = hash + 1
			part.counts[slot]++
		}
	}
	return t
}

// slotOf returns the slot of a hash, or else a free one, whose count is 0. The loop is
// written so that it has no branch between a hit and a miss, which would be hard to predict.
func slotOf(hashes []uint32, hash uint32) uint32 {
	mask := uint32(len(hashes) - 1)
	slot := hash & mask
	for there := hashes[slot]; uint64(there)*uint64(there^(hash+1)) != 0; there = hashes[slot] {
		slot = (slot + 1) & mask
	}
	return slot
}

// A Scorer compares the histograms of rows with that of a query. It works them
// out from the graphs, which take a tenth of their space, in about a microsecond.
// It belongs to one goroutine.
type Scorer struct {
	index     *Index
	table     *featureTable
	left      [wl.NumParts][]int32 // of each of the query's features, how many have no partner yet
	graph     flat.Graph
	colouring colour.Colouring
}

// LeastScored is how many rows of a shortlist are scored even after the context has
// ended, so that a search which is out of time has some hits.
const LeastScored = 1024

// NewScorer returns a scorer of the rows of x.
func (x *Index) NewScorer(p *Probe) *Scorer { return &Scorer{index: x, table: p.features()} }

// Score reads and scores a candidate.
func (s *Scorer) Score(c Candidate) (scored Scored, err error) {
	scored.Candidate = c
	if scored.Row, err = s.index.Row(c); err == nil {
		err = scored.Unpack(&s.graph)
	}
	if err != nil {
		return scored, err
	}
	s.colouring.SetFlat(&s.graph)
	for i := range s.table {
		features, part := s.colouring.Features(i), &s.table[i]
		left := s.reset(i, features)
		var shared int32
		for _, hash := range features {
			count := &left[slotOf(part.hashes, hash)]
			shared -= -*count >> 31
			*count--
		}
		scored.WL[i] = part.total + int32(len(features)) - 2*shared
	}
	return scored, nil
}

// reset returns the counts of a part of the query, which are right at least for some features.
// So a huge query takes no longer for each small row.
func (s *Scorer) reset(i int, features []uint32) []int32 {
	const slotsAsDearAsALookup = 64
	part := &s.table[i]
	if s.left[i] == nil || len(part.counts) <= slotsAsDearAsALookup*len(features) {
		s.left[i] = append(s.left[i][:0], part.counts...)
		return s.left[i]
	}
	for _, hash := range features {
		slot := slotOf(part.hashes, hash)
		s.left[i][slot] = part.counts[slot]
	}
	return s.left[i]
}
