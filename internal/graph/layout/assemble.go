package layout

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
)

// A skeleton is a drawing of a connected molecule as a tree of rigid blocks.
type skeleton struct {
	at     []complex128
	limbs  []limb
	hinges []hinge
	cycles [][]int // the rings of the blocks
}

// A hinge is a double bond in no ring, with the limb that it starts. Mirroring
// the limb changes its geometry.
type hinge struct {
	CisTrans
	limb
}

// rectify mirrors the limbs whose double bonds are the wrong way round.
func (s *skeleton) rectify(at []complex128) {
	for _, h := range s.hinges {
		if h.inverted(at) {
			h.swing(at, 1, true)
		}
	}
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
	if l.bond() {
		return left
	}
	return left * cmplx.Sqrt(right/left)
}

// swing turns l about its joint, mirrored or not.
func (l limb) swing(at []complex128, by complex128, mirror bool) {
	heading := l.heading(at)
	m := carry(at[l.joint], heading, at[l.joint], heading*by, mirror)
	for _, v := range l.nodes {
		at[v] = m.of(at[v])
	}
}

// An assembler grows a skeleton outward, block by block.
type assembler struct {
	*piece
	skeleton
	blocks   [][]int // the nodes of each
	blocksAt [][]int // the blocks of each node
	weights  []int   // the number of nodes in the limb that each block starts
	order    []int   // the nodes placed so far, in which each limb is a run
}

// assemble draws a molecule with ideal angles, whether or not limbs collide.
func assemble(p *piece) skeleton {
	n := len(p.around)
	a := assembler{piece: p, blocks: p.blocks(), blocksAt: lists(n), order: make([]int, 0, n)}
	a.at, a.weights, a.limbs = make([]complex128, n), make([]int, len(a.blocks)), make([]limb, 0, len(a.blocks))
	for b, nodes := range a.blocks {
		for _, v := range nodes {
			a.blocksAt[v] = append(a.blocksAt[v], b)
		}
	}
	if n > 1 {
		tip := p.reach(0, slices.Repeat([]int{-1}, n))[n-1] // the farthest node is in one block only
		a.weigh(a.blocksAt[tip][0], tip)
		a.attach(a.blocksAt[tip][0], tip, 1, 1)
		a.rectify(a.at)
	}
	return a.skeleton
}

// attach places block b so that it leaves joint in the given direction, and
// then all beyond it. A chain will next bend to the side of zig, 1 or -1.
func (a *assembler) attach(b, joint int, direction complex128, zig float64) {
	from := len(a.order)
	if len(a.blocks[b]) > 2 {
		flanks := a.attachRings(b, joint, direction, zig)
		a.limbs = append(a.limbs, limb{joint, flanks, a.order[from:]})
		return
	}
	v := a.blocks[b][0] + a.blocks[b][1] - joint
	a.at[v], a.order = a.at[joint]+direction, append(a.order, v)
	branches := a.beyond(b, v)
	a.branch(v, branches, a.chain(v, direction, branches, zig), direction, zig)
	l := limb{joint, [2]int{v, v}, a.order[from:]}
	a.limbs = append(a.limbs, l)
	for _, d := range a.doublesAt[v] {
		if d.B == joint || d.C == joint {
			a.hinges = append(a.hinges, hinge{d, l})
		}
	}
}

// branch attaches blocks to v, in a limb that set out along ahead.
func (a *assembler) branch(v int, blocks []int, directions []complex128, ahead complex128, zig float64) {
	for k, b := range blocks {
		a.attach(b, v, directions[k], -math.Copysign(1, side(0, ahead, directions[k])+zig*tiny))
	}
}

// attachRings is attach for a ring system. It returns the flanks of the limb.
func (a *assembler) attachRings(b, joint int, direction complex128, zig float64) [2]int {
	nodes := a.blocks[b]
	block := a.part(nodes)
	var bearers []int
	for i, v := range nodes {
		if len(a.blocksAt[v]) > 1 {
			bearers = append(bearers, i)
		}
	}
	shape, rings := ringSystem(block, bearers)
	for _, ring := range rings {
		for k, i := range ring {
			ring[k] = nodes[i]
		}
	}
	a.cycles = append(a.cycles, rings...)
	opening := func(i, count int) []complex128 {
		return openings(shape, i, block.around[i], count, len(a.doublesAt[nodes[i]]) > 0)
	}
	j := slices.Index(nodes, joint)
	inward := -opening(j, 1)[0]
	carry(shape[j], inward, a.at[joint], direction, false).apply(shape)
	for i, v := range nodes {
		if v != joint {
			a.at[v], a.order = shape[i], append(a.order, v)
		}
	}
	for i, v := range nodes {
		if v != joint && len(a.blocksAt[v]) > 1 {
			branches := a.beyond(b, v)
			a.branch(v, branches, opening(i, len(branches)), direction, zig)
		}
	}
	ahead := func(i int) float64 { return real(unit(shape[i]-shape[j]) / direction) }
	around := slices.SortedFunc(slices.Values(block.around[j]), func(x, y int) int { return cmp.Compare(ahead(x), ahead(y)) })
	return [2]int{nodes[around[0]], nodes[around[1]]}
}

// beyond returns the blocks of v other than b, the heaviest first.
func (a *assembler) beyond(b, v int) []int {
	blocks := slices.DeleteFunc(slices.Clone(a.blocksAt[v]), func(other int) bool { return other == b })
	slices.SortStableFunc(blocks, func(x, y int) int { return a.weights[y] - a.weights[x] })
	return blocks
}

// weigh finds the weight of block b, which hangs from joint, and of all beyond it.
func (a *assembler) weigh(b, joint int) {
	for _, v := range a.blocks[b] {
		if v == joint {
			continue
		}
		a.weights[b]++
		for _, next := range a.blocksAt[v] {
			if next != b {
				a.weigh(next, v)
				a.weights[b] += a.weights[next]
			}
		}
	}
}

// chain returns the directions of the branches at v, which a plain bond reaches
// along ahead. The first and heaviest goes on most nearly straight.
func (a *assembler) chain(v int, ahead complex128, branches []int, zig float64) []complex128 {
	inRing := len(a.around[v]) > len(branches)+1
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
	if len(a.doublesAt[v]) > 0 {
		return false
	}
	doubles := 0
	for _, e := range a.edgesAt[v] {
		if bond := a.edges[e].Label; bond == "triple" {
			return true
		} else if bond == "double" {
			doubles++
		}
	}
	return doubles == 2 && a.labels[v] != "S"
}

// openings returns count directions from node v of a block, spread evenly over
// the least crowded of the gaps between its bonds. At an end of a double bond,
// which is planar, they take the widest gap.
func openings(shape []complex128, v int, neighbours []int, count int, planar bool) []complex128 {
	const narrow = math.Pi / 12
	angles := make([]float64, 0, 4)
	for _, w := range neighbours {
		angles = append(angles, cmplx.Phase(shape[w]-shape[v]))
	}
	slices.Sort(angles)
	angles = append(angles, angles[0]+2*math.Pi)
	var start, width float64
	least := math.Inf(1)
	for i, angle := range angles[:len(neighbours)] {
		gap := angles[i+1] - angle
		c := -gap
		if !planar && len(shape) <= maxSystem {
			c = crowding(shape[v]+turn(angle+gap/2), shape) + 1e3*max(0, narrow-gap/float64(count+1))
		}
		if c < least-tiny {
			start, width, least = angle, gap, c
		}
	}
	directions := make([]complex128, count)
	for k := range directions {
		directions[k] = turn(start + width*float64(k+1)/float64(count+1))
	}
	return directions
}
