package align

import "math"

// shortCycles gives each link the length of the shortest cycle through it, or 0 if
// there is none nearby. Refinement cannot see cycles, and in a regular graph there
// is nothing else to see. It returns nil if the budget ends first.
//
// A search from each node notes by which of its links it reached each other, until
// all of those have met another, or it has gone as far as they would in a random graph.
func shortCycles(g *union, lengths []uint8, b *budget) []uint8 {
	const deepest = 12
	type visit struct{ root, link, depth int32 }
	reach := int32(min(64+12*math.Sqrt(float64(g.nodes())), 2000)) // in links
	lengths = filled(lengths, int32(len(g.links)), 0)
	visits, queue := filled([]visit(nil), g.nodes(), visit{root: -1}), []int32(nil)
	for root := range g.nodes() {
		queue, visits[root] = queue[:0], visit{root: root}
		open, work, ahead := g.degree(root), g.degree(root), int32(0)
		for i := g.start[root]; i < g.start[root+1]; i++ {
			v := g.links[i].to
			queue, visits[v], ahead = append(queue, v), visit{root, i, 1}, ahead+g.degree(v)
		}
		for depth, done := int32(1), 0; g.degree(root) > 1 && open > 0 && depth <= deepest && work+ahead <= reach; depth++ {
			layer := queue[done:]
			done, work, ahead = len(queue), work+ahead, 0
			for _, u := range layer {
				here := visits[u]
				for _, l := range g.linksOf(u) {
					there := visits[l.to]
					if there.root != root {
						queue, visits[l.to], ahead = append(queue, l.to), visit{root, here.link, depth + 1}, ahead+g.degree(l.to)
					} else if l.to != root && there.link != here.link {
						length := uint8(depth + there.depth + 1)
						for _, i := range [...]int32{here.link, there.link} {
							if lengths[i] == 0 {
								lengths[i], open = length, open-1
							}
							lengths[i] = min(lengths[i], length)
						}
					}
				}
			}
		}
		if b.spend(10 + 5*int(work)); b.spent() {
			return nil
		}
	}
	return lengths
}
