package ged

// The screen's rows and tables are laid out as those of [tables] are, but in bytes
// and blocks of 32 nodes, and with the arcs of a node in the order of their colours.
const (
	byteLanes = 32
	byteBlock = byteLanes * slots
	halfLanes = byteLanes / 2 // the nodes from which one shuffle can pick
	noLane    = 0x80          // in a shuffle, picks 0
)

// byteTables are the memory of the screen's message passing.
type byteTables struct {
	cells      []byte
	blocks     int32
	multiplier int32 // row
	work       int32 // table: scratch
	shuffles   int32 // see shuffle
}

// A byteUpdate is an [update] of the screen.
type byteUpdate struct {
	in       [slots - 1]int32
	received uint32 // the number of those that are messages
	nodeGain int32
	edgeGain int32 // noMessage at a root
	out      int32
}

func (t *byteTables) row() int32 { return t.blocks * byteLanes }

// byteCell returns the place in a table of the arc of a colour from v.
func byteCell(v, colour int32) int32 { return v/byteLanes*byteBlock + colour*byteLanes + v%byteLanes }

// shuffle returns the offset of the cell that says to which node of a half of a
// block the arc of a colour from v leads, or has noLane.
func (t *byteTables) shuffle(v, colour, half int32) int32 {
	return t.shuffles + (v/byteLanes*2*t.blocks+half)*byteBlock + colour*byteLanes + v%byteLanes
}

// sweepPortable carries out the updates from the last to the first, each as
// [tables.passPortable] does, and returns the sum of their values.
func (t *byteTables) sweepPortable(updates []byteUpdate, floor int32) (sum int32) {
	for i := len(updates) - 1; i >= 0; i-- {
		u, best := &updates[i], int16(floor)
		for v := range t.row() {
			at := byteCell(v, 0)
			arcs := func(table int32) [slots]int16 {
				c := t.cells[table+at:][:3*byteLanes+1]
				return [slots]int16{int16(c[0]), int16(c[byteLanes]), int16(c[2*byteLanes]), int16(c[3*byteLanes])}
			}
			own := int16(t.cells[u.nodeGain+v] - t.cells[t.multiplier+v])
			for colour, f := range matchThree(arcs(u.in[0]), arcs(u.in[1]), arcs(u.in[2])) {
				t.cells[t.work+at+int32(colour)*byteLanes], best = byte(f+own), max(best, f+own)
			}
		}
		for v := range t.row() {
			for colour := range int32(slots) {
				at := byteCell(v, colour)
				value := int16(t.cells[u.edgeGain+at]) - best
				for half := range 2 * t.blocks {
					if lane := t.cells[t.shuffle(v, colour, half)]; lane != noLane {
						value += int16(t.cells[t.work+byteCell(half*halfLanes+int32(lane), colour)])
					}
				}
				t.cells[u.out+at] = byte(max(value, 0))
			}
		}
		sum += int32(best)
	}
	return sum
}

// matchThree returns, for each of four arcs, the most that three messages gain on the others.
func matchThree(x, y, z [slots]int16) [slots]int16 {
	p01, p02, p03 := max(x[0]+y[1], x[1]+y[0]), max(x[0]+y[2], x[2]+y[0]), max(x[0]+y[3], x[3]+y[0])
	p12, p13, p23 := max(x[1]+y[2], x[2]+y[1]), max(x[1]+y[3], x[3]+y[1]), max(x[2]+y[3], x[3]+y[2])
	return [slots]int16{
		max(p12+z[3], p13+z[2], p23+z[1]), max(p02+z[3], p03+z[2], p23+z[0]),
		max(p01+z[3], p03+z[1], p13+z[0]), max(p01+z[2], p02+z[1], p12+z[0]),
	}
}
