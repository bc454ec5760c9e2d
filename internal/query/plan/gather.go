package plan

import (
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
)

// Shards are the parts of a collection, whose rows were dealt out at random.
//
// A refined search of them is that of one index. The shards only scan, and it gathers their
// candidates and solves those itself. So there is one k-th best, one rule for stopping and one
// student, and the solver's work does not grow with the number of shards.
type Shards struct {
	Rows     int   // in all
	Selected []int // at most so many of the rows of each
	// Ask returns what [Engine.Supply] makes of the demand on each shard, or nil for one that is passed over.
	Ask func(ctx context.Context, demands []*Demand) ([][]byte, error)
}

// Locate returns the shard of a hit, and the serial number that it has there.
func (s *Shards) Locate(serial uint64) (shard int, own uint64) {
	n := uint64(len(s.Selected))
	return int(serial % n), serial / n
}

// IsLarge reports whether each candidate of a query takes the solver long.
func IsLarge(query *graph.Graph) bool { return query.NumNodes() > smallGraph }

const (
	// A shard's blocks are coarser than those of the whole would be, so it scans more
	// than its fraction of a depth: these powers of that.
	nearestPower = 0.6
	aroundPower  = 0.9

	// A round costs a call to every shard, and a scan from the start. So the first takes so many
	// rows, and a later one so many times those before it. A scan may fall so far short of its depth.
	firstRound  = 1280
	roundGrowth = 3
	depthSlack  = 2.5
)

// A gatherer is the source of a search of shards.
type gatherer struct {
	*search
	selected   int
	isomorphs  []scan.Near            // the rows that may be; nil until the first round
	neighbours map[uint64][]scan.Near // of some of the best
}

// gather makes the shards the source.
func (s *search) gather() {
	g := &gatherer{search: s, neighbours: make(map[uint64][]scan.Near)}
	for _, n := range s.Shards.Selected {
		g.selected += n
	}
	s.source, s.probe = g, s.probe.Among(g.selected)
}

// fraction returns that of the selected rows which a shard has.
func (g *gatherer) fraction(shard int) float64 {
	return float64(max(g.Shards.Selected[shard], 1)) / float64(max(g.selected, 1))
}

// part returns that of a scan which falls to a shard with a fraction of the rows.
func (s Scan) part(fraction float64) Scan {
	rows, power := float64(s.Rows)*fraction, aroundPower
	if s.Around == "" { // where rows to spare cost little, a standard deviation more
		rows, power = rows+math.Sqrt(rows*(1-fraction)), nearestPower
	}
	if rows < float64(s.Rows) {
		s.Rows = int(math.Ceil(rows))
	}
	s.Depth = int(float64(s.Depth) * math.Pow(fraction, power))
	return s
}

// round has each shard do its part of a demand, and returns the rows of each scan, the nearest first.
func (g *gatherer) round(ctx context.Context, whole Demand) ([][]scan.Near, error) {
	demands := make([]*Demand, len(g.Shards.Selected))
	for shard := range demands {
		demands[shard] = &Demand{Embeddings: whole.Embeddings}
		for _, s := range whole.Scans {
			demands[shard].Scans = append(demands[shard].Scans, s.part(g.fraction(shard)))
		}
	}
	for _, serial := range whole.Skip {
		shard, own := g.Shards.Locate(serial)
		demands[shard].Skip = append(demands[shard].Skip, own)
	}
	supplies, err := g.Shards.Ask(ctx, demands)
	if err != nil {
		return nil, err
	}
	lists := make([][]scan.Near, len(whole.Scans))
	for shard, supply := range supplies {
		parts, err := readSupply(supply)
		if err != nil {
			return nil, err
		}
		deeper := math.Pow(g.fraction(shard), -nearestPower)
		for i, part := range parts[:min(len(parts), len(lists))] {
			if lists[i] == nil { // the other shards have about as many
				lists[i] = make([]scan.Near, 0, len(part)*len(supplies))
			}
			for at := range part {
				row := &part[at]
				row.Serial = row.Serial*uint64(len(supplies)) + uint64(shard)
				lists[i] = append(lists[i], scan.Near{Candidate: row.Candidate(), Distance: row.distance, Depth: int(float64(row.depth) * deeper)})
			}
		}
	}
	for i := range lists {
		lists[i] = nearestFirst(lists[i])
	}
	return lists, nil
}

// nearestFirst returns some rows in that order, and ties as they came. The result is not nil.
func nearestFirst(rows []scan.Near) []scan.Near {
	keys, placeBits := make([]uint64, len(rows)), bits.Len(uint(len(rows)))
	for place, row := range rows {
		keys[place] = min(uint64(row.Distance), math.MaxUint64>>placeBits)<<placeBits | uint64(place)
	}
	slices.Sort(keys)
	sorted := make([]scan.Near, len(rows))
	for i, key := range keys {
		sorted[i] = rows[key&(1<<placeBits-1)]
	}
	return sorted
}

// A mergedCursor hands out the nearest rows of all the shards.
type mergedCursor struct {
	*scan.Cursor // of the empty index, for its depths
	*gatherer
	ctx       context.Context
	embedding []byte

	gathered []uint64    // by serial number
	waiting  []scan.Near // those of them that have not been taken
	depth    int
	ended    bool
}

func (g *gatherer) nearest(ctx context.Context, p *scan.Probe) cursor {
	return &mergedCursor{Cursor: g.Index.Nearest(p), gatherer: g, ctx: ctx, embedding: p.Embedding()}
}

// Take makes do with half of the rows, if that spares a round.
func (c *mergedCursor) Take(n, depth int) ([]scan.Near, error) {
	if !c.ended && (2*len(c.waiting) < n || float64(depth) > depthSlack*float64(c.depth)) {
		if err := c.refill(n, depth); err != nil {
			return nil, err
		}
	}
	n = min(n, len(c.waiting))
	window := c.waiting[:n:n]
	c.waiting = c.waiting[n:]
	return window, nil
}

func (c *mergedCursor) refill(n, depth int) error {
	most, _ := c.screeningLimits()
	taken := len(c.gathered) - len(c.waiting)
	wanted := max(n, min(max(c.scaled(firstRound), roundGrowth*taken), most-taken))
	c.depth = max(c.depth, depth)
	scans := []Scan{{Rows: max(wanted-len(c.waiting), n/2), Depth: c.depth, Embedding: c.embedding}}
	if c.isomorphs == nil {
		scans = append(scans, Scan{Rows: math.MaxInt, Within: new(0)})
	}
	lists, err := c.round(c.ctx, Demand{Scans: scans, Skip: c.gathered, Embeddings: c.helpful()})
	if err != nil {
		return err
	} else if c.isomorphs == nil {
		c.isomorphs = lists[1]
	}
	for _, near := range lists[0] {
		c.gathered = append(c.gathered, near.Serial())
	}
	if c.ended = len(lists[0]) == 0; len(c.waiting) > 0 {
		lists[0] = nearestFirst(append(c.waiting, lists[0]...))
	}
	c.waiting = lists[0]
	return nil
}

// around asks for all the centres in one round.
func (g *gatherer) around(ctx context.Context, t *topK, centres []*candidate, n, depth int) ([]scan.Near, error) {
	first := centres[0].Serial
	if g.neighbours[first] != nil {
		return g.neighbours[first], nil
	}
	centres = slices.DeleteFunc(centres, func(c *candidate) bool { return g.neighbours[c.Serial] != nil })
	demand := Demand{Skip: slices.Collect(maps.Keys(t.screened))}
	for _, c := range centres {
		demand.Scans = append(demand.Scans, Scan{Rows: n, Depth: depth, Around: c.Packed})
	}
	lists, err := g.round(ctx, demand)
	for i, list := range lists {
		g.neighbours[centres[i].Serial] = list
	}
	return g.neighbours[first], err
}

func (g *gatherer) lowest(ctx context.Context, t *topK, n int) ([]scan.Near, error) {
	lists, err := g.round(ctx, Demand{Scans: []Scan{{Rows: n, Within: new(t.reach())}}, Skip: slices.Collect(maps.Keys(t.screened))})
	if err != nil {
		return nil, err
	}
	return lists[0][:min(n, len(lists[0]))], nil
}

func (g *gatherer) screenIsomorphs(ctx context.Context, t *topK) {
	t.screenAll(ctx, g.isomorphs, func() bool { return !t.fail(ctx.Err()) })
}
