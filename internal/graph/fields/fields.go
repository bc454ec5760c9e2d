// Package fields gives the fields of a record by name: its properties, and those
// that are computed from the rest of it.
package fields

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/molecule"
	"example.com/simdb/internal/graph/source"
)

// Parts are those of a record, beside its id and properties, that a field needs.
type Parts uint8

// The parts of a record.
const (
	Graph Parts = 1 << iota
	Source
)

type field struct {
	needs Parts
	value func(graph.Record) (string, bool)
}

// ID is the name of the field that is a record's id.
const ID = "id"

var computed = map[string]field{
	ID:           {0, func(r graph.Record) (string, bool) { return r.ID, true }},
	"nodes":      count((*graph.Graph).NumNodes),
	"edges":      count((*graph.Graph).NumEdges),
	"rings":      count(rings),
	"components": count(components),

	"formula": ofMolecule(func(m *molecule.Molecule) (string, bool) { return m.Formula(), true }),
	"smiles": ofMolecule(func(m *molecule.Molecule) (string, bool) {
		text, err := m.SMILES()
		return text, err == nil
	}),
	"weight": ofMolecule(func(m *molecule.Molecule) (string, bool) {
		if weight, known := m.Weight(); known {
			return strconv.FormatFloat(weight, 'f', 3, 64), true
		}
		return "", false
	}),
}

// Get returns the property of that name, or else the computed field, and
// whether the record has either.
func Get(r graph.Record, name string) (string, bool) {
	if value, ok := r.Props[name]; ok {
		return value, true
	}
	if f, ok := computed[name]; ok {
		return f.value(r)
	}
	return "", false
}

// Computed returns the names of the computed fields, sorted.
func Computed() []string { return slices.Sorted(maps.Keys(computed)) }

// IsComputed reports whether name is that of a computed field.
func IsComputed(name string) bool { _, ok := computed[name]; return ok }

// IsCheap reports whether [EachCheap] gives the field of that name.
func IsCheap(name string) bool { return computed[name].needs == Graph || name == "weight" }

// EachCheap calls use with those computed fields of r that cost little beside
// reading it from a file, whether or not a property hides them. They are stored in
// the columns, so a change to their values needs a step of the disk format.
func EachCheap(r graph.Record, use func(name, value string)) {
	if g := r.Graph; g != nil {
		parts := components(g)
		use("nodes", strconv.Itoa(g.NumNodes()))
		use("edges", strconv.Itoa(g.NumEdges()))
		use("rings", strconv.Itoa(g.NumEdges()-g.NumNodes()+parts))
		use("components", strconv.Itoa(parts))
	}
	if weight, ok := computed["weight"].value(r); ok {
		use("weight", weight)
	}
}

// Unknown says that no record has a field, and lists those that there are.
func Unknown(name string, properties []string) string {
	stored := slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(properties), ID))))
	others := slices.DeleteFunc(Computed(), func(name string) bool { return slices.Contains(stored, name) })
	return fmt.Sprintf("no graph has the field %q; the fields are %q, and the computed %q", name, stored, others)
}

// Needs returns the parts of a record that Get may read for these names.
func Needs(names ...string) (parts Parts) {
	for _, name := range names {
		parts |= computed[name].needs
	}
	return parts
}

func count(of func(*graph.Graph) int) field {
	return field{Graph, func(r graph.Record) (string, bool) {
		if r.Graph == nil {
			return "", false
		}
		return strconv.Itoa(of(r.Graph)), true
	}}
}

// molecules keep their scratch memory, so that a load need not allocate it for each weight.
var molecules = sync.Pool{New: func() any { return new(molecule.Molecule) }}

func ofMolecule(value func(*molecule.Molecule) (string, bool)) field {
	return field{Source, func(r graph.Record) (string, bool) {
		if !source.IsMolecule(r.Source) {
			return "", false
		}
		m := molecules.Get().(*molecule.Molecule)
		defer molecules.Put(m)
		if source.DecodeMoleculeInto(m, r.Source) != nil {
			return "", false
		}
		return value(m)
	}}
}

// rings returns the cyclomatic number.
func rings(g *graph.Graph) int { return g.NumEdges() - g.NumNodes() + components(g) }

// growsConnected reports whether each node but the first has an earlier neighbour,
// as in most connected graphs that were written in the order of a search.
func growsConnected(g *graph.Graph) bool {
	for v := 1; v < g.NumNodes(); v++ {
		least := v
		for least = range g.Neighbors(v) {
			break
		}
		if least >= v {
			return false
		}
	}
	return true
}

// components counts the connected components by union-find with path halving.
func components(g *graph.Graph) int {
	n := g.NumNodes()
	if growsConnected(g) {
		return min(n, 1)
	}
	parent := make([]int, 0, 128) // on the stack, for most graphs
	for v := range n {
		parent = append(parent, v)
	}
	root := func(v int) int {
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	for e := range g.Edges() {
		if u, v := root(e.U), root(e.V); u != v {
			parent[v] = u
			n--
		}
	}
	return n
}
