package ged

// A packedStar is a [star] with a byte for each class, so that one operation on a
// word treats them all. No count that is compared may exceed maxPacked.
type packedStar uint64

const (
	maxPacked            = 127
	eachClass packedStar = 0x0101010101010101
)

// packedLabel returns 1 in the class of a label.
func packedLabel(label int32) packedStar { return 1 << (8 * class(label) & 63) }

// packedEdge returns the star of one edge.
func packedEdge(label int32) packedStar { return packedLabel(label) | 1<<(8*anyEdge) }

// above returns 1 in each class where s is greater than t.
func (s packedStar) above(t packedStar) packedStar {
	return (s + (maxPacked*eachClass - t)) >> 7 & eachClass
}

func (s packedStar) min(t packedStar) packedStar { return s ^ (s^t)&(s.above(t)*0xff) }

func (s packedStar) halved() packedStar { return s >> 1 & (0x7f * eachClass) }

// sum returns the total of all classes, which must fit in a byte.
func (s packedStar) sum() int { return int(s * eachClass >> 56) }

func (s packedStar) at(class uint8) uint8 { return uint8(s >> (8 * class & 63)) }

// A census counts, class by class, the nodes with each feature: in row k those
// with more than k edges of the class, and in labelRow those with a label of it.
type census [slots + 1]packedStar

const labelRow = slots

// censusOf returns the census of one node.
func censusOf(label, edges packedStar) census {
	return census{edges.above(0), edges.above(eachClass), edges.above(2 * eachClass), edges.above(3 * eachClass), label}
}

// commonGain is [pair.countedGain].
func (c *census) commonGain(d *census) int {
	ends := c[0].min(d[0]) + c[1].min(d[1]) + c[2].min(d[2]) + c[3].min(d[3])
	return ends.halved().sum() + c[labelRow].min(d[labelRow]).sum()
}
