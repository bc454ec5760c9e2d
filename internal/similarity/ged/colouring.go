package ged

// An edgeColouring gives each edge of a graph one of four colours, so that no two
// at a node have the same. It holds, by node and colour, that arc or -1.
type edgeColouring [][slots]int32

// colourEdges returns a colouring of s, whose degrees are at most four, or nil if
// it finds none. Only an odd cycle through nodes of high degree can stop it.
func colourEdges(s *side) edgeColouring {
	c := make(edgeColouring, s.nodes())
	for v := range c {
		c[v] = [slots]int32{-1, -1, -1, -1}
	}
	for u := range int32(s.nodes()) {
		for i := s.start[u]; i < s.start[u+1]; i++ {
			if s.arcs[i].to > u && !c.add(s, u, i) {
				return nil
			}
		}
	}
	return c
}

// add colours the arc i from u and its reverse. It takes a colour that is free at
// u, and frees it at the other end by swapping it with another along their Kempe chain.
func (c edgeColouring) add(s *side, u, i int32) bool {
	v := s.arcs[i].to
	for x := range slots {
		for y := range slots {
			if c[u][x] >= 0 || c[v][y] >= 0 {
				continue
			}
			if c[v][x] >= 0 {
				c.swapChain(s, v, x, y)
			}
			if c[u][x] < 0 { // unless the chain has ended at u
				c[u][x], c[v][x] = i, s.arcs[i].back
				return true
			}
			c.swapChain(s, v, y, x)
		}
	}
	return false
}

// swapChain exchanges the colours x and y on the path that leaves v by x. There is no y at v.
func (c edgeColouring) swapChain(s *side, v int32, x, y int) {
	for ; ; x, y = y, x {
		i := c[v][x]
		if c[v][x], c[v][y] = c[v][y], i; i < 0 {
			return
		}
		v = s.arcs[i].to
	}
}
