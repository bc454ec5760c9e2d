package ged

// A spanningForest reaches every node of a graph. The edges outside it are its chords.
type spanningForest struct {
	order  []int32 // the nodes, parents first, tree by tree
	up     []int32 // by node: the arc to its parent, or -1
	down   []int32 // the other arcs, node by node
	downOf []extent
	chords []int32 // one arc of each chord
	chord  []bool  // by arc
}

type extent struct{ from, to int32 }

// downFrom returns the arcs of u but for the one to its parent.
func (f *spanningForest) downFrom(u int32) []int32 { return f.down[f.downOf[u].from:f.downOf[u].to] }

// span makes f a breadth-first forest of q. Its first root is a node that is
// easy to place: a fork with a rare label.
func (f *spanningForest) span(q *side) {
	const unseen = -2
	up, chord, downOf := resized(f.up, q.nodes()), zeroed(f.chord, len(q.arcs)), resized(f.downOf, q.nodes())
	order, down, chords := f.order[:0], f.down[:0], f.chords[:0]
	first, rank := int32(0), int32(lowest)
	for u := range int32(q.nodes()) {
		up[u] = unseen
		if r := q.degree(u)%slots*64 - q.labelCount[q.label[u]]; r > rank {
			first, rank = u, r
		}
	}
	for root, next := first, int32(0); len(order) < q.nodes(); root, next = next, next+1 {
		if up[root] != unseen {
			continue
		}
		up[root], order = -1, append(order, root)
		for k := len(order) - 1; k < len(order); k++ {
			u, from := order[k], int32(len(down))
			for i := q.start[u]; i < q.start[u+1]; i++ {
				if i == up[u] {
					continue
				}
				down = append(down, i)
				if a := q.arcs[i]; up[a.to] == unseen {
					up[a.to], order = a.back, append(order, a.to)
				} else if !chord[i] {
					chord[i], chord[a.back], chords = true, true, append(chords, i)
				}
			}
			downOf[u] = extent{from, int32(len(down))}
		}
	}
	*f = spanningForest{order, up, down, downOf, chords, chord}
}
