package molecule

import (
	"cmp"
	"slices"
)

// chooseSlashes marks a single bond at each end of each double bond whose geometry
// is known. Neighbouring double bonds share marks, so these may contradict one
// another round a ring, or settle a bond that is open. Then it makes none, and
// leaves all geometry to the extension.
func (w *speller) chooseSlashes() {
	if len(w.doubles) == 0 {
		return
	}
	place := func(v int32) int32 { return w.nodes[v].place }
	for i := range w.doubles {
		if d := &w.doubles[i]; place(d.ends[0]) > place(d.ends[1]) {
			d.ends, d.ligands = locus{d.ends[1], d.ends[0]}, [2][2]int32{d.ligands[1], d.ligands[0]}
		}
	}
	slices.SortFunc(w.doubles, func(a, b double) int {
		return int(cmp.Or(place(a.ends[0])-place(b.ends[0]), place(a.ends[1])-place(b.ends[1])))
	})
	open := w.openDoubles()
	marked := w.bondsToSlash(open)
	touched := func(v int32) bool {
		return slices.ContainsFunc(w.links[v], func(l link) bool { return marked[l.bond] })
	}
	if marked != nil && !slices.ContainsFunc(open, func(bond int32) bool { return touched(w.Bonds[bond].U) && touched(w.Bonds[bond].V) }) {
		w.slashes = w.orient(marked)
	}
}

// bondsToSlash picks the fewest bonds that it can, away from open double bonds. It
// returns nil if some end has no single bond.
func (w *speller) bondsToSlash(open []int32) map[int32]bool {
	avoid, marked := make(map[int32]bool), make(map[int32]bool)
	for _, bond := range open {
		avoid[w.Bonds[bond].U], avoid[w.Bonds[bond].V] = true, true
	}
	for _, d := range w.doubles {
		for _, end := range d.ends {
			single := slices.DeleteFunc(slices.Clone(w.links[end]), func(l link) bool { return w.written[l.bond] != Single && w.written[l.bond] != Aromatic })
			if len(single) == 0 {
				return nil
			}
			closesRing := func(l link) bool { return slices.Contains(w.nodes[end].rings, l) }
			marked[slices.MinFunc(single, func(a, b link) int {
				return cmp.Or(compareBools(marked[b.bond], marked[a.bond]), compareBools(avoid[a.to], avoid[b.to]),
					compareBools(closesRing(a), closesRing(b)), w.byPlace(a, b))
			}).bond] = true
		}
	}
	return marked
}

// A slash is a marked bond as one double bond sees it.
type slash struct {
	link
	from  int32
	above bool // if the first ligand of the double bond's first end is
}

// orient says which way each marked bond slopes, or returns nil if there is no way.
// Each double bond may be turned over, and is so as its neighbours demand.
func (w *speller) orient(marked map[int32]bool) map[int32]bool {
	slashes, users := make([][]slash, len(w.doubles)), make(map[int32][]int)
	for i, d := range w.doubles {
		for j, end := range d.ends {
			for _, l := range slices.SortedFunc(slices.Values(w.links[end]), w.byPlace) {
				if marked[l.bond] {
					slashes[i] = append(slashes[i], slash{l, end, (l.to == d.ligands[j][0]) == (j == 0 || d.cis)})
					users[l.bond] = append(users[l.bond], i)
				}
			}
		}
	}
	rising := func(s slash) bool { return s.above == (w.Bonds[s.bond].U == s.from) }
	rises := make(map[int32]bool)
	for _, first := range slashes {
		start := first[0]
		if _, done := rises[start.bond]; done {
			continue
		}
		// The bond that a group of marks starts from is written "/".
		rises[start.bond] = (w.Bonds[start.bond].U == start.from) == (w.nodes[start.from].place < w.nodes[start.to].place)
		for queue := []int32{start.bond}; len(queue) > 0; queue = queue[1:] {
			for _, i := range users[queue[0]] {
				known := slashes[i][slices.IndexFunc(slashes[i], func(s slash) bool { return s.bond == queue[0] })]
				turned := rising(known) != rises[known.bond]
				for _, s := range slashes[i] {
					if have, done := rises[s.bond]; !done {
						rises[s.bond], queue = rising(s) != turned, append(queue, s.bond)
					} else if have != (rising(s) != turned) {
						return nil
					}
				}
			}
		}
	}
	return rises
}
