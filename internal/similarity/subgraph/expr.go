package subgraph

import (
	"math"
	"slices"

	"example.com/simdb/internal/graph/molecule"
)

// An Expr is a condition on an atom.
type Expr struct {
	Op        Op
	Low, High int      // the values that a property may have
	Text      string   // of Label
	Args      []*Expr  // of Not, And and Or
	Pattern   *Pattern // of Recursive
}

// An Op is an operator, or a property of an atom.
type Op uint8

// An And of nothing is always true, and an Or of nothing never.
const (
	And Op = iota
	Or
	Not
	Label
	Recursive // the first atom of a pattern can land on it
	Winding   // its ligands wind in one of the ways in Low

	Element
	Aromatic // 1 or 0
	Degree
	Hydrogens
	Connectivity // its degree and its hydrogens
	Valence
	Charge
	Isotope
	Deuterium
	Tritium
	RingBonds
	Rings    // how many of the smallest rings it lies on
	RingSize // that of the least of those, or 0
)

// Is returns the condition that a property has a value.
func Is(property Op, value int) *Expr { return &Expr{Op: property, Low: value, High: value} }

// AtLeast returns the condition that a property has a value or a greater one.
func AtLeast(property Op, value int) *Expr {
	return &Expr{Op: property, Low: value, High: math.MaxInt32}
}

// Combine returns the And or the Or of some conditions, or the Not of one.
func Combine(op Op, args ...*Expr) *Expr {
	if len(args) == 1 && op != Not {
		return args[0]
	}
	return &Expr{Op: op, Args: args}
}

// has reports whether an operator occurs in e.
func (e *Expr) has(op Op) bool {
	return e.Op == op || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.has(op) })
}

// flat returns e without its windings: each is true where that helps, and false under a Not.
func (e *Expr) flat(negated bool) *Expr {
	switch {
	case e.Op == Winding && negated:
		return Combine(Or)
	case e.Op == Winding:
		return Combine(And)
	case !e.has(Winding):
		return e
	}
	flat := &Expr{Op: e.Op}
	for _, arg := range e.Args {
		flat.Args = append(flat.Args, arg.flat(negated != (e.Op == Not)))
	}
	return flat
}

// labels returns some of which any atom that meets e has one, or nil.
func (e *Expr) labels() (labels []string) {
	switch e.Op {
	case Label:
		return []string{e.Text}
	case Element:
		if e.Low == e.High && e.Low > 0 && e.Low < molecule.NumElements {
			return []string{molecule.Element(e.Low).String()}
		}
	case Recursive:
		return e.Pattern.Atoms[0].Expr.labels()
	case And:
		for _, arg := range e.Args {
			if some := arg.labels(); some != nil && (labels == nil || len(some) < len(labels)) {
				labels = some
			}
		}
	case Or:
		for _, arg := range e.Args {
			some := arg.labels()
			if some == nil {
				return nil
			}
			labels = append(labels, some...)
		}
		slices.Sort(labels)
	}
	return slices.Compact(labels)
}
