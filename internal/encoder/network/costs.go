package network

import (
	"encoding/binary"
	"math"

	"github.com/vmihailenco/msgpack/v5"

	"example.com/simdb/internal/base/wire"
)

// Costs relate a distance under some costs to what a network learns of it, which
// is symmetric and counts typical edits. The zero value is for unit costs.
//
// Every edit path deletes as many more nodes than it inserts as the first graph has
// more than the second, and likewise edges. So where deleting costs more than
// inserting, half of the excess for each is a known part of the distance:
//
//	distance = Scale·learned + NodeSkew·(n₁ − n₂) + EdgeSkew·(m₁ − m₂)
//
// The rest is symmetric, unless single labels have skews of their own.
type Costs struct {
	Text                      string // canonical
	Scale, NodeSkew, EdgeSkew float64
}

func (c Costs) skew(a, b Size) float64 {
	return c.NodeSkew*float64(a.Nodes-b.Nodes) + c.EdgeSkew*float64(a.Edges-b.Edges)
}

// Learned returns what a network is to learn of the distance from a graph of size a to one of size b.
func (c Costs) Learned(distance float64, a, b Size) float64 {
	if c.Text == "" {
		return distance
	}
	return max(distance-c.skew(a, b), 0) / c.Scale
}

// Exponent turns a network's exponent for a pair into that of the distance.
func (c Costs) Exponent(learned float64, p *Pair) float64 {
	if c.Text == "" {
		return learned
	}
	return min(max(c.Scale*learned+c.skew(p.SizeA, p.SizeB)/p.MeanNodes(), 0), MaxExponent)
}

func (c Costs) write(e *msgpack.Encoder) error {
	numbers, _ := binary.Append(nil, binary.LittleEndian, [...]float64{c.Scale, c.NodeSkew, c.EdgeSkew}) // never fails
	return e.EncodeMulti(c.Text, numbers)
}

func readCosts(r *wire.Msgpack) Costs {
	text, packed := r.Text(), r.Bytes()
	var x [3]float64
	n, err := binary.Decode(packed, binary.LittleEndian, &x)
	r.Require(err == nil && n == len(packed) && (text == "" || x[0] > 0) && math.Abs(x[0])+math.Abs(x[1])+math.Abs(x[2]) <= math.MaxFloat64)
	return Costs{text, x[0], x[1], x[2]}
}
