package layout

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
)

// A skeleton is a drawing of a connected molecule as a tree of rigid blocks.
type skeleton struct {
	at    []complex128
	limbs []limb
}

// A limb is a block with all that lies beyond it. It can swing about its joint.
type limb struct {
	joint  int
	flanks [2]int // the joint's outermost neighbours in the block; for a bond, its end twice
	nodes  []int  // all but the joint
}

// bond reports whether l starts with a plain bond.
func (l limb) bond() bool { return l.flanks[0] == l.flanks[1] }

// heading returns the direction of the line that halves l at its joint.
func (l limb) heading(at []complex128) complex128 {
	left, right := unit(at[l.flanks[0]]-at[l.joint]), unit(at[l.flanks[1]]-at[l.joint])
	return left * cmplx.Sqrt(right/left)
}

// An assembler grows a skeleton outward, block by block.
type assembler struct {
	*piece
	skeleton
	blocks   [][]int // the nodes of each
	blocksAt [][]int // the blocks of each node
	order    []int   // the nodes placed so far, in which each limb is a run
}

// assemble draws a molecule with ideal angles, whether or not limbs collide.
func assemble(p *piece) skeleton {
	n := p.NumNodes()
	a := assembler{piece: p, blocks: p.blocks(), blocksAt: make([][]int, n), order: make([]int, 0, n)}
	a.at = make([]complex128, n)
	for b, nodes := range a.blocks {
		for _, v := range nodes {
			a.blocksAt[v] = append(a.blocksAt[v], b)
		}
	}
	if n > 1 {
		tip := p.reach(0)[n-1] // the farthest node is in one block only
		a.attach(a.blocksAt[tip][0], tip, 1, 1)
	}
	return a.skeleton
}

// attach places block b so that it leaves joint in the given direction, and
// then all beyond it. A chain will next bend to the side of zig, 1 or -1.
func (a *assembler) attach(b, joint int, direction complex128, zig float64) {
	nodes := a.blocks[b]
	block := a.part(nodes)
	var bearers []int
	for i, v := range nodes {
		if len(a.blocksAt[v]) > 1 {
			bearers = append(bearers, i)
		}
	}
	shape, j := ringSystem(block, bearers), slices.Index(nodes, joint)
	inward := -openings(shape, j, block.around[j], 1)[0]
	carry(shape[j], inward, a.at[joint], direction, false).apply(shape)

	from := len(a.order)
	for i, v := range nodes {
		if v != joint {
			a.at[v], a.order = shape[i], append(a.order, v)
		}
	}
	for i, v := range nodes {
		branches := a.beyond(b, v)
		if v == joint || len(branches) == 0 {
			continue
		}
		slices.SortStableFunc(branches, func(x, y int) int { return a.weight(y, v) - a.weight(x, v) })
		directions := openings(shape, i, block.around[i], len(branches))
		if len(nodes) == 2 {
			directions = a.chain(v, direction, branches, zig)
		}
		for k, next := range branches {
			a.attach(next, v, directions[k], -math.Copysign(1, imag(directions[k]/direction)+zig*tiny))
		}
	}
	ahead := func(i int) float64 { return real(unit(shape[i]-shape[j]) / direction) }
	around := slices.SortedFunc(slices.Values(block.around[j]), func(x, y int) int { return cmp.Compare(ahead(x), ahead(y)) })
	flanks := [2]int{nodes[around[0]], nodes[around[min(1, len(around)-1)]]}
	a.limbs = append(a.limbs, limb{joint, flanks, a.order[from:]})
}

// beyond returns the blocks of v other than b.
func (a *assembler) beyond(b, v int) []int {
	return slices.DeleteFunc(slices.Clone(a.blocksAt[v]), func(other int) bool { return other == b })
}

// weight returns the number of nodes in the limb that block b starts at joint.
func (a *assembler) weight(b, joint int) int {
	sum := 0
	for _, v := range a.blocks[b] {
		if v != joint {
			sum++
			for _, next := range a.beyond(b, v) {
				sum += a.weight(next, v)
			}
		}
	}
	return sum
}

// chain returns the directions of the branches at v, which a plain bond reaches
// along ahead. The first and heaviest goes on most nearly straight.
func (a *assembler) chain(v int, ahead complex128, branches []int, zig float64) []complex128 {
	inRing := a.Degree(v) > len(branches)+1
	switch {
	case len(branches) == 1 && (inRing || a.linear(v)):
		return []complex128{ahead}
	case len(branches) == 1:
		return []complex128{ahead * turn(zig*math.Pi/3)}
	case len(branches) == 2 && inRing: // the two bonds stand astride the ring's axis
		ring, bond := ahead*turn(zig*math.Pi*2/9), ahead*turn(-zig*math.Pi*5/9)
		if len(a.blocks[branches[0]]) == 2 {
			return []complex128{bond, ring}
		}
		return []complex128{ring, bond}
	}
	angles := make([]float64, len(branches))
	for k := range angles {
		angles[k] = 2*math.Pi*float64(k+1)/float64(len(branches)+1) - math.Pi
	}
	slices.SortFunc(angles, func(x, y float64) int { return cmp.Compare(math.Abs(x-tiny), math.Abs(y-tiny)) })
	directions := make([]complex128, len(branches))
	for k, angle := range angles {
		directions[k] = ahead * turn(zig*angle)
	}
	return directions
}

// linear reports whether the two bonds of v lie in line, as at a triple bond or
// in an allene.
func (a *assembler) linear(v int) bool {
	doubles := 0
	for _, bond := range a.Neighbors(v) {
		if bond == "triple" {
			return true
		} else if bond == "double" {
			doubles++
		}
	}
	return doubles == 2 && a.Label(v) != "S"
}

// openings returns count directions from node v of a block, spread evenly over
// the least crowded of the gaps between its bonds.
func openings(shape []complex128, v int, neighbours []int, count int) []complex128 {
	var angles []float64
	for _, w := range neighbours {
		angles = append(angles, cmplx.Phase(shape[w]-shape[v]))
	}
	slices.Sort(angles)
	angles = append(angles, angles[0]+2*math.Pi)
	var start, width float64
	least := math.Inf(1)
	for i, angle := range angles[:len(neighbours)] {
		gap := angles[i+1] - angle
		if c := crowding(shape[v]+turn(angle+gap/2), shape); c < least-tiny {
			start, width, least = angle, gap, c
		}
	}
	directions := make([]complex128, count)
	for k := range directions {
		directions[k] = turn(start + width*float64(k+1)/float64(count+1))
	}
	return directions
}
