package ged

import (
	"math/bits"
	"math/rand/v2"
)

// An annealer improves a mapping by simulated annealing. It is for pairs that
// are far apart or dense, where bounds give little guidance.
type annealer struct {
	*pair
	image, source []int32
	gains         []int32 // gains[u*nodes+v] is what u and its edges would gain at v
	turned        []int32 // by node of g: what an exchange with it keeps beyond gains
	random        rand.PCG
}

const (
	firstRun        = 600          // work for each pair of nodes; each run is twice the last
	hot, warm, cold = 280, 150, 90 // a run starts hot, or warm if it is to keep most of its mapping, and ends cold
	greatestLoss    = 2            // that a node itself accepts in a move
)

// run anneals from the best mapping of the pair, at first at the given temperature,
// and with no more than the given work and memory.
func (a *annealer) run(p *pair, temperature, work, memory int64) {
	n, m := int64(p.q.nodes()), int64(p.g.nodes())
	if 4*n*m > memory || n*m > 1<<22 {
		return
	}
	a.pair = p
	a.random.Seed(0, 0)
	for run := n * m * firstRun; work > 8*n*m && !p.finished(); run *= 2 {
		if 3*run > work {
			run = work
		}
		a.cool(temperature, run)
		work -= run
	}
}

// cool runs one schedule, from the first temperature to cold, in the given work.
func (a *annealer) cool(first, work int64) {
	m := a.g.nodes()
	a.image, a.source = append(a.image[:0], a.best...), unmapped(a.source, m)
	a.gains, a.turned = resized(a.gains, len(a.image)*m), zeroed(a.turned, m)
	for u, label := range a.q.label {
		for v, other := range a.g.label {
			a.gains[u*m+v] = nodeGain(label, other)
		}
	}
	end := a.left - work
	a.spend(len(a.gains))
	for u, v := range a.image {
		a.source[v] = int32(u)
		a.addGains(int32(u), v, 1)
	}
	for cost := a.upper; a.left > end && !a.finished(); {
		temperature := int32(cold + (first-cold)*(a.left-end)/work)
		for u := 0; u < len(a.image) && !a.spent(); u++ {
			cost -= int(a.visit(int32(u), temperature))
			a.offer(a.image, cost)
		}
	}
}

// addGains adds, or with sign -1 takes away, what the neighbours of u gain by
// being next to v.
func (a *annealer) addGains(u, v, sign int32) {
	for _, e := range a.q.arcsOf(u) {
		gains := a.gains[int(e.to)*a.g.nodes():]
		for _, f := range a.g.arcsOf(v) {
			gains[f.to] += sign * edgeGain(e.label, f.label)
		}
	}
	a.spend(5 + int(a.q.degree(u))*int(2+a.g.degree(v)))
}

// visit exchanges u with the node that gains most after some noise has been
// added, and returns the gain. The temperature is in 256ths.
func (a *annealer) visit(u, temperature int32) (gain int32) {
	m, home := a.g.nodes(), a.image[u]
	a.mark(home)
	for _, e := range a.q.arcsOf(u) {
		if v := a.image[e.to]; a.edgeTo[v] != 0 {
			a.turned[v] = 2 * edgeGain(e.label+1, a.edgeTo[v])
		}
	}
	a.unmark(home)

	gains := a.gains[int(u)*m:][:m]
	now, place, best, work := gains[home], home, int32(lowest), 15+m/2+2*int(a.q.degree(u)+a.g.degree(home))
	noise := a.random.Uint64() | 1
	for v, there := range gains {
		if there+a.turned[v] < now-greatestLoss || there+a.turned[v] == 0 && now > 0 {
			continue
		}
		change := there - now + a.turned[v]
		if x := int(a.source[v]); x >= 0 {
			change += a.gains[x*m+int(home)] - a.gains[x*m+v]
		}
		// The number of leading zeros is geometric, and the bits after them
		// smooth it to nearly exponential.
		noise *= 0xd1342543de82ef95
		jitter := int32(bits.LeadingZeros64(noise)<<4 | int(noise>>32&15))
		if score := change<<12 + jitter*temperature; score > best {
			gain, place, best = change, int32(v), score
		}
		work += 4
	}
	for _, e := range a.q.arcsOf(u) {
		a.turned[a.image[e.to]] = 0
	}
	a.spend(work)
	if place == home {
		return 0
	}
	x := a.source[place]
	a.addGains(u, home, -1)
	a.addGains(u, place, 1)
	if x >= 0 {
		a.addGains(x, place, -1)
		a.addGains(x, home, 1)
		a.image[x] = home
	}
	a.source[home], a.source[place], a.image[u] = x, u, place
	return gain
}
