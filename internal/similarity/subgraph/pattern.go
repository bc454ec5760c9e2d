// Package subgraph decides whether a graph contains a pattern: subgraph monomorphism,
// with conditions on the nodes and edges. It may import the graph layer.
//
// A [Matcher] backtracks along a fixed order of the pattern's atoms, which starts
// at the rarest and closes rings as early as it can (Bonnici and others, 2013).
// Graphs that are no molecules have atoms and bonds all the same: see package detail.
package subgraph

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"example.com/simdb/internal/graph/fingerprint"
)

// A Spec describes a pattern.
type Spec struct {
	Atoms   []Atom
	Bonds   []Bond
	Doubles []Double

	// Nodes has the atom that stands for each node of the query as it was given, or Hydrogen.
	Nodes []int

	Directed bool
	Normal   bool // it speaks of a molecule's normal form, whatever graph is stored
	Stereo   bool // windings and Doubles count
	Memo     int  // of a recursive pattern: a number that no other in the query has, from 1
}

// Hydrogen stands in place of an atom for a hydrogen, which is no node of a graph.
const Hydrogen = -1

// An Atom is a node of a pattern.
type Atom struct {
	Expr *Expr
	// Atoms of one Part must land in one component, and those of different parts in
	// different ones. Part 0 is free.
	Part int
	// Ligands are in the order that a Winding speaks of. One may be Unnamed.
	Ligands []int
}

// A Bond is an edge of a pattern, or Count parallel ones.
type Bond struct {
	U, V        int
	Chain, Ring Orders // that it may have off a ring, and on one
	Label       *string
	Count       int
}

// Orders is a set of labels of edges.
type Orders uint16

// The members of Orders. An arc that runs against its edge has its member shifted by backwards.
const (
	SingleBond Orders = 1 << iota
	DoubleBond
	TripleBond
	AromaticBond
	OtherBond

	AnyBond   = 1<<backwards - 1
	backwards = 5
)

var (
	orderLabels = [...]string{"single", "double", "triple", "aromatic"}
	orderShares = [backwards]float64{.5, .07, .003, .43, 1e-3}
)

func orderOf(label string) Orders {
	switch label {
	case "single":
		return SingleBond
	case "double":
		return DoubleBond
	case "triple":
		return TripleBond
	case "aromatic":
		return AromaticBond
	}
	return OtherBond
}

// A Pattern is a query that is ready to be matched. It is safe for concurrent use.
type Pattern struct {
	Spec
	allowed []traits // of each atom
	rest    []*Expr  // what else it must meet before its winding is known, or nil
	rarity  []float64
	bondsOf [][]int
	memos   int // the greatest Memo in it

	// start is the atom that is rarest in molecules, or -1 if the labels are of other
	// graphs, so that each target must be asked.
	start  int
	orders []atomic.Pointer[[]step] // from each atom
}

// A step places one atom.
type step struct {
	atom      int
	forbidden traits
	rest      *Expr
	part      int
	links     []link // to atoms that are placed by now; the first gives the candidates unless loose
	loose     bool
}

// A link is a bond as seen from its other end.
type link struct {
	from   int
	orders Orders
	rest   *Bond // if those do not say it all
}

// Compile returns the pattern of a spec that has atoms. It takes over its memory.
func Compile(s Spec) *Pattern {
	n := len(s.Atoms)
	p := &Pattern{Spec: s, memos: s.Memo, allowed: make([]traits, n), rest: make([]*Expr, n), rarity: make([]float64, n), bondsOf: make([][]int, n), orders: make([]atomic.Pointer[[]step], n)}
	for v, a := range s.Atoms {
		flat, exact := a.Expr.flat(false), false
		if p.allowed[v], exact = flat.traits(); !exact {
			p.rest[v] = flat
		}
		p.countMemos(flat)
	}
	for i := range s.Bonds {
		b := &s.Bonds[i]
		if p.bondsOf[b.U] = append(p.bondsOf[b.U], i); b.U != b.V {
			p.bondsOf[b.V] = append(p.bondsOf[b.V], i)
		}
		if p.allowed[b.U]&kinds&^aliphatic == 0 || p.allowed[b.V]&kinds&^aliphatic == 0 {
			b.Chain, b.Ring = b.Chain&^AromaticBond, b.Ring&^AromaticBond
		} else if b.Chain|b.Ring == AromaticBond {
			p.allowed[b.U] &^= aliphatic
			p.allowed[b.V] &^= aliphatic
		}
	}
	for v, bonds := range p.bondsOf {
		degree, _ := AtLeast(Degree, len(bonds)).traits()
		p.allowed[v] &= degree
		rarest := 1.0
		for _, i := range bonds {
			rarest = min(rarest, s.Bonds[i].share())
		}
		p.rarity[v] = p.allowed[v].share() * math.Sqrt(rarest)
	}
	if p.start = slices.Index(p.rarity, slices.Min(p.rarity)); !s.Normal && !slices.ContainsFunc(p.allowed, func(t traits) bool { return t&rareKinds == 0 }) {
		p.start = -1
	}
	return p
}

func (p *Pattern) countMemos(e *Expr) {
	if e.Pattern != nil {
		p.memos = max(p.memos, e.Pattern.memos)
	}
	for _, arg := range e.Args {
		p.countMemos(arg)
	}
}

func (b *Bond) share() (sum float64) {
	for rest := uint16(b.Chain | b.Ring); rest != 0; rest &= rest - 1 {
		sum += orderShares[bits.TrailingZeros16(rest)]
	}
	return sum
}

// order returns the steps that start at an atom. Each places the atom with the most
// bonds to those before it, and of several the rarest.
func (p *Pattern) order(start int) []step {
	if steps := p.orders[start].Load(); steps != nil {
		return *steps
	}
	steps, placed, ties := make([]step, 0, len(p.Atoms)), make([]bool, len(p.Atoms)), make([]int, len(p.Atoms))
	links := make([]link, 0, len(p.Bonds))
	for v := start; v >= 0; {
		first := len(links)
		var loops []link
		for _, i := range p.bondsOf[v] {
			b := &p.Bonds[i]
			other := b.U + b.V - v
			if ties[other]++; other == v {
				loops = append(loops, p.link(b, v))
			} else if placed[other] {
				links = append(links, p.link(b, other))
			}
		}
		loose := len(links) == first
		links = append(links, loops...)
		steps, placed[v] = append(steps, step{v, ^p.allowed[v], p.rest[v], p.Atoms[v].Part, links[first:], loose}), true
		v = -1
		for w := range placed {
			if !placed[w] && (v < 0 || ties[w] > ties[v] || ties[w] == ties[v] && p.rarity[w] < p.rarity[v]) {
				v = w
			}
		}
	}
	p.orders[start].Store(&steps)
	return steps
}

func (p *Pattern) link(b *Bond, from int) link {
	l := link{from: from, orders: b.Chain | b.Ring}
	if p.Directed && from != b.U {
		l.orders <<= backwards
	}
	if b.Chain != b.Ring || b.Label != nil || b.Count > 1 {
		l.rest = b
	}
	return l
}

// Screen returns the features that a graph must have to contain the pattern.
func (p *Pattern) Screen() *fingerprint.Query {
	nodes, edges := make([][]string, len(p.Atoms)), make([]fingerprint.Edge, len(p.Bonds))
	for v, a := range p.Atoms {
		nodes[v] = a.Expr.labels()
	}
	for i, b := range p.Bonds {
		edges[i] = fingerprint.Edge{U: b.U, V: b.V}
		if b.Label != nil {
			edges[i].Labels = []string{*b.Label}
		}
		for place, label := range orderLabels {
			if orders := b.Chain | b.Ring; orders>>place&1 != 0 && orders&OtherBond == 0 {
				edges[i].Labels = append(edges[i].Labels, label)
			}
		}
	}
	q := fingerprint.NewQuery(nodes, edges, p.Directed)
	for _, a := range p.Atoms {
		a.Expr.require(q)
	}
	return q
}

// require makes q ask for the features of the recursive patterns that e needs.
func (e *Expr) require(q *fingerprint.Query) {
	switch {
	case e.Op == Recursive:
		q.Require(e.Pattern.Screen())
	case e.Op == And:
		for _, arg := range e.Args {
			arg.require(q)
		}
	case e.Op == Or && e.has(Recursive):
		others := make([]*fingerprint.Query, len(e.Args))
		for i, arg := range e.Args {
			others[i] = new(fingerprint.Query)
			arg.require(others[i])
		}
		q.Require(others...)
	}
}
