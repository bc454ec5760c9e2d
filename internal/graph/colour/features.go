package colour

import "slices"

// A feature is named by a hash of HashBits bits. One that occurs more than
// MaxCount times goes on under derived hashes, which leaves every L1 distance as it is.
const (
	HashBits = 24
	MaxCount = 31
)

// Features returns a hash for each member of a part of the histogram, in no order:
// of each node label, edge label or labelled edge for parts 0 to 2, and from then
// on of each node's colour in the next round. Parts must be asked for in order
// from 0, and the hashes last until the next call.
func (c *Colouring) Features(part int) []uint32 {
	const shift = 64 - HashBits
	switch part {
	case 1:
		c.hashes = resize(c.hashes, len(c.edges))
		for i, e := range c.edges {
			c.hashes[i] = uint32(e.label >> shift)
		}
	case 2:
		c.hashes = resize(c.hashes, len(c.edges))
		if c.directed {
			for i, e := range c.edges {
				out, in := e.ends()
				c.hashes[i] = uint32(Mix(Mix(c.Colours[e.u]+out)+Mix(c.Colours[e.v]+in)) >> shift)
			}
			break
		}
		for i, e := range c.edges {
			c.hashes[i] = uint32(Mix(Mix(c.Colours[e.u]+e.label)+Mix(c.Colours[e.v]+e.label)) >> shift)
		}
	default:
		if part > 0 {
			c.Refine()
		}
		c.hashes = resize(c.hashes, len(c.Colours))
		for v, colour := range c.Colours {
			c.hashes[v] = uint32(colour >> shift)
		}
	}
	return c.hashes
}

// Overflow returns the hash that takes over from one that has been counted MaxCount
// times. The step is odd, so a chain visits every hash before it repeats. As the step
// depends on the hash alone, the order of counting cannot matter, and a collision
// can only lower a distance.
func Overflow(hash uint32) uint32 { return (hash + 0x9e3779) & (1<<HashBits - 1) }

// Spread moves each run of MaxCount equal hashes on to the one that it would overflow into.
func Spread(hashes []uint32) {
	slices.Sort(hashes)
	for i := 0; i < len(hashes); {
		first, derived := hashes[i], hashes[i]
		for run := 1; i < len(hashes) && hashes[i] == first; i, run = i+1, run+1 {
			hashes[i] = derived
			if run%MaxCount == 0 {
				derived = Overflow(derived)
			}
		}
	}
}
