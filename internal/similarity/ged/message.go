package ged

import "math"

// Message passing works on many nodes of g at once. A row holds one value
// for each node of g, and a table one for each arc. Both come in blocks of 16
// nodes; a block of a table holds their first arcs, then their second arcs, and
// so on to the fourth, with 0 where there is none. The arcs of a hub, a node of
// higher degree, follow the last block.
const (
	lanes = 16
	slots = 4
	block = lanes * slots
)

// lowest is below every value in a cell.
const lowest = math.MinInt16

// The tables are the memory of message passing. Rows and tables are known by
// their offsets in cells.
type tables struct {
	cells      []int16
	edges      []edgeCells // one for each edge of g
	blocks     int32
	table      int32 // the length of a table, a multiple of lanes
	multiplier int32 // row: the multiplier of each node of g
	work       int32 // table: scratch
	hubScratch []int32
}

// A layout hands out offsets. It is the number of cells that have been taken.
type layout int32

func (l *layout) take(cells int32) int32 {
	*l += layout(cells)
	return int32(*l) - cells
}

// An edgeCells holds the places in a table of the two arcs of an edge.
type edgeCells struct{ there, back int32 }

// An update sends a message from a node u of q along one of its arcs.
type update struct {
	in       [slots - 1]int32 // tables: the messages that u has from its other arcs
	reply    int32            // table: the message that u has from this arc
	nodeGain int32            // row: what u gains at each node of g
	edgeGain int32            // table: what this arc gains on each arc of g
	total    int32            // row, written: the most that u and all four messages gain
	out      int32            // table, written: the message
}

// passPortable carries out an update. It finds for each node v of g the most that u
// can gain there, when the messages in are matched with distinct arcs of v, and
// returns the greatest such value or floor. The message says, for each arc into
// a node v, how much better than that u can do by arriving along it.
//
// The caller has put the values of the arcs of hubs in the work table.
func (t *tables) passPortable(s *update, floor int32) int32 {
	best := floor
	for k := range t.blocks {
		table := func(at int32) *[block]int16 { return (*[block]int16)(t.cells[at+k*block:]) }
		row := func(at int32) *[lanes]int16 { return (*[lanes]int16)(t.cells[at+k*lanes:]) }
		x, y, z, reply, work := table(s.in[0]), table(s.in[1]), table(s.in[2]), table(s.reply), table(t.work)
		gain, multiplier, total := row(s.nodeGain), row(t.multiplier), row(s.total)
		for v := range lanes {
			const s1, s2, s3 = lanes, 2 * lanes, 3 * lanes
			x0, x1, x2, x3 := x[v], x[v+s1], x[v+s2], x[v+s3]
			var f0, f1, f2, f3 int16 // the best matching that leaves each arc free
			if s.in[1] == noMessage {
				low, high := max(x0, x1), max(x2, x3)
				f0, f1, f2, f3 = max(x1, high), max(x0, high), max(low, x3), max(low, x2)
			} else {
				y0, y1, y2, y3 := y[v], y[v+s1], y[v+s2], y[v+s3]
				z0, z1, z2, z3 := z[v], z[v+s1], z[v+s2], z[v+s3]
				p01, p02, p03 := max(x0+y1, x1+y0), max(x0+y2, x2+y0), max(x0+y3, x3+y0)
				p12, p13, p23 := max(x1+y2, x2+y1), max(x1+y3, x3+y1), max(x2+y3, x3+y2)
				f0, f1 = max(p12+z3, p13+z2, p23+z1), max(p02+z3, p03+z2, p23+z0)
				f2, f3 = max(p01+z3, p03+z1, p13+z0), max(p01+z2, p02+z1, p12+z0)
			}
			own := gain[v] - multiplier[v]
			f0, f1, f2, f3 = f0+own, f1+own, f2+own, f3+own
			work[v], work[v+s1], work[v+s2], work[v+s3] = f0, f1, f2, f3
			total[v] = max(f0+reply[v], f1+reply[v+s1], f2+reply[v+s2], f3+reply[v+s3])
			best = max(best, int32(max(f0, f1, f2, f3)))
		}
	}
	t.send(s, best)
	return best
}

// noMessage is the offset of a table of zeros.
const noMessage = 0

// send writes the message of an update from the work table.
func (t *tables) send(s *update, best int32) {
	work, gain, out := t.cells[t.work:], t.cells[s.edgeGain:], t.cells[s.out:]
	for _, f := range t.edges {
		out[f.there] = int16(max(0, int32(work[f.back])+int32(gain[f.back])-best))
		out[f.back] = int16(max(0, int32(work[f.there])+int32(gain[f.there])-best))
	}
}

// passHub does for one node v of g, of any degree, what passPortable does for
// a block, and for any number of messages. In place of the best matching it
// takes the lesser of two limits on it: each arc takes its best message; or each
// message takes its second-best arc, and each arc the most that one would add.
func (t *tables) passHub(s *update, in []int32, v int32, places []int32) (best, total int32) {
	var few [2][maxDegree]int32
	top, regret := few[0][:], few[1][:]
	if len(places) > maxDegree {
		t.hubScratch = zeroed(t.hubScratch, 2*len(places))
		top, regret = t.hubScratch[:len(places)], t.hubScratch[len(places):]
	}
	byMessage := int32(0)
	for _, at := range in {
		message := t.cells[at:]
		var first, second, choice int32
		for j, place := range places {
			x := int32(message[place])
			top[j] = max(top[j], x)
			if x > first {
				choice = int32(j)
			}
			first, second = max(first, x), max(second, min(first, x))
		}
		byMessage += second
		regret[choice] = max(regret[choice], first-second)
	}
	byArc := int32(0)
	for j := range places {
		byArc, byMessage = byArc+top[j], byMessage+regret[j]
	}
	own := int32(t.cells[s.nodeGain+v] - t.cells[t.multiplier+v])
	best = own + min(byArc, byMessage)
	total = best
	for j, place := range places {
		f := own + min(byArc-top[j], byMessage-regret[j])
		t.cells[t.work+place] = int16(f)
		total = max(total, f+int32(t.cells[s.reply+place]))
	}
	return best, total
}
