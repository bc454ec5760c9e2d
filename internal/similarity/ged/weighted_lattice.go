package ged

// A lattice lets a relaxation round its gain down by more than the unit of cost.
//
// The gains of edges often have a common divisor, the stride, that those of nodes lack.
// So each label's remainder is taken out of the gain of keeping that label, and is
// granted for as many nodes as could keep it. That loses nothing for the mappings that
// keep all the labels they can, as the best do when labels are dear.
type lattice struct {
	stride     int   // in cells; it divides every mapping's gain in the tables
	remainders []int // by label of q: the cells that have been taken out
}

func modulo(x, m int) int { return (x%m + m) % m }

// chooseStride takes the remainders out if the best mapping so far loses nothing by
// that, and otherwise leaves them in.
func (r *weightedRelaxation) chooseStride() {
	r.shiftRemainders(1)
	r.stride, r.remainders = 1, r.remainders[:0]
	stride := 0
	for _, at := range r.gains {
		if at != 0 {
			for _, gain := range r.tableAt(at) {
				stride = gcd(stride, int(gain))
			}
		}
	}
	if r.spend(4 * r.q.nodes() * r.g.nodes()); stride <= r.scale.times || r.scale.shift > 0 {
		return
	}
	remainders, lost := zeroed(r.remainders, len(r.q.labelCount)), 0
	for u, label := range r.q.label {
		for v, gain := range r.gainsOf(int32(u)) {
			switch remainder := modulo(int(gain), stride); {
			case gain == forbidden:
			case r.g.label[v] == label && (remainders[label] == 0 || remainders[label] == remainder+stride):
				remainders[label] = remainder + stride // which marks it as seen
			case r.g.label[v] == label || remainder != 0:
				return
			}
		}
	}
	for label, count := range r.q.labelCount {
		remainders[label] %= stride
		lost += remainders[label] * int(min(count, r.g.count(int32(label))))
	}
	for u, v := range r.best {
		if label := r.q.label[u]; label == r.g.label[v] {
			lost -= remainders[label]
		}
	}
	if lost == 0 {
		r.stride, r.remainders = stride, remainders
		r.shiftRemainders(-1)
	}
}

// shiftRemainders takes them out of the tables if sign is -1, and puts them back if it is 1.
func (r *weightedRelaxation) shiftRemainders(sign int) {
	if len(r.remainders) == 0 {
		return
	}
	for label, remainder := range r.remainders {
		r.top += sign * remainder * int(min(r.q.labelCount[label], r.g.count(int32(label))))
	}
	for u, label := range r.q.label {
		gains := r.gainsOf(int32(u))
		for v, gain := range gains {
			if r.g.label[v] == label && gain != forbidden {
				gains[v] += int16(sign * r.remainders[label])
			}
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
