package cost

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
)

// A Table has the fields of the public similarity.Costs, which describes them, so
// that either converts to the other.
type Table struct {
	Preset string

	NodeInsert, NodeDelete, NodeRelabel *float64
	EdgeInsert, EdgeDelete, EdgeRelabel *float64
	NodeVector                          float64

	NodeInsertByLabel, NodeDeleteByLabel map[string]float64
	NodeRelabelByLabel                   map[string]map[string]float64
	EdgeInsertByLabel, EdgeDeleteByLabel map[string]float64
	EdgeRelabelByLabel                   map[string]map[string]float64
}

// Largest is the greatest cost that a table may hold.
const Largest = 1e6

// A part is the half of a table for nodes, or that for edges.
type part struct {
	name                    string
	insert, delete, relabel float64
	insertOf, deleteOf      map[string]float64
	relabelOf               map[string]map[string]float64
}

func (t Table) parts() [2]part {
	or1 := func(cost *float64) float64 {
		if cost == nil {
			return 1
		}
		return *cost
	}
	return [2]part{
		{"node", or1(t.NodeInsert), or1(t.NodeDelete), or1(t.NodeRelabel), t.NodeInsertByLabel, t.NodeDeleteByLabel, t.NodeRelabelByLabel},
		{"edge", or1(t.EdgeInsert), or1(t.EdgeDelete), or1(t.EdgeRelabel), t.EdgeInsertByLabel, t.EdgeDeleteByLabel, t.EdgeRelabelByLabel},
	}
}

type namedCost struct {
	name string
	cost float64
}

// edits returns every cost of the table but that of vectors, in a fixed order.
func (t Table) edits() (all []namedCost) {
	add := func(name string, costs map[string]float64) {
		for label, cost := range sorted(costs) {
			all = append(all, namedCost{fmt.Sprintf("%s %q", name, label), cost})
		}
	}
	for _, p := range t.parts() {
		all = append(all, namedCost{p.name + "-insert", p.insert}, namedCost{p.name + "-delete", p.delete}, namedCost{p.name + "-relabel", p.relabel})
		add(p.name+"-insert of", p.insertOf)
		add(p.name+"-delete of", p.deleteOf)
		for from, costs := range sorted(p.relabelOf) {
			others := maps.Clone(costs)
			delete(others, from)
			add(fmt.Sprintf("%s-relabel of %q to", p.name, from), others)
		}
	}
	return all
}

func sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// Validate returns an error that names the first cost which is out of range.
func (t Table) Validate() error {
	if t.Preset != "" && t.Preset != ChemName {
		return fmt.Errorf("costs: unknown preset %q; the only one is %s", t.Preset, ChemName)
	} else if t.Preset != "" && !t.Equal(Table{Preset: t.Preset}) {
		return fmt.Errorf("costs: %s sets every cost, so give either it or other keys", t.Preset)
	}
	for _, c := range append(t.edits(), namedCost{"node-vector", t.NodeVector}) {
		if !(c.cost >= 0 && c.cost <= Largest) {
			return fmt.Errorf("costs: %s is %v, but a cost must be a number from 0 to %.0f", c.name, c.cost, Largest)
		}
	}
	for _, p := range t.parts() {
		for label, costs := range sorted(p.relabelOf) {
			if costs[label] != 0 {
				return fmt.Errorf("costs: %s-relabel of %q to itself is %v, but keeping a label always costs 0", p.name, label, costs[label])
			}
		}
	}
	return nil
}

// Equal reports whether two tables are spelled alike, but for costs of 1 that are left out.
func (t Table) Equal(u Table) bool {
	equal := func(p, q part) bool {
		return p.insert == q.insert && p.delete == q.delete && p.relabel == q.relabel &&
			maps.Equal(p.insertOf, q.insertOf) && maps.Equal(p.deleteOf, q.deleteOf) && maps.EqualFunc(p.relabelOf, q.relabelOf, maps.Equal)
	}
	p, q := t.parts(), u.parts()
	return t.Preset == u.Preset && t.NodeVector == u.NodeVector && equal(p[0], q[0]) && equal(p[1], q[1])
}

// Clone returns a table that shares no memory with t.
func (t Table) Clone() Table {
	pairs := func(m map[string]map[string]float64) map[string]map[string]float64 {
		m = maps.Clone(m)
		for from, costs := range m {
			m[from] = maps.Clone(costs)
		}
		return m
	}
	p := t.parts()
	n, e := &p[0], &p[1]
	return Table{
		t.Preset, &n.insert, &n.delete, &n.relabel, &e.insert, &e.delete, &e.relabel, t.NodeVector,
		maps.Clone(n.insertOf), maps.Clone(n.deleteOf), pairs(n.relabelOf), maps.Clone(e.insertOf), maps.Clone(e.deleteOf), pairs(e.relabelOf),
	}
}

// IsUnit reports whether every edit costs 1 and vectors cost nothing.
func (t Table) IsUnit() bool {
	return t.Preset == "" && t.NodeVector == 0 && !slices.ContainsFunc(t.edits(), func(c namedCost) bool { return c.cost != 1 })
}

// Model returns the model of a valid table. Costs are rounded to eight decimals, or
// to as many as [Dearest] allows, which is six or more. Without vectors the unit is
// their greatest common divisor, to which a solver can round its bounds up.
func (t Table) Model() (*Model, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	} else if t.Preset == ChemName {
		return ChemPreset().Model(), nil
	}
	edits, unit := t.edits(), Unit{Steps: 1, PerOne: 1e8}
	for _, c := range edits {
		for c.cost*unit.PerOne > Dearest {
			unit.PerOne /= 10
		}
	}
	if t.NodeVector == 0 {
		divisor := int64(0)
		for _, c := range edits {
			for rest := int64(math.Round(c.cost * unit.PerOne)); rest != 0; {
				divisor, rest = rest, divisor%rest
			}
		}
		unit.Steps = float64(max(divisor, 1))
	}
	parts := t.parts()
	return &Model{Nodes: parts[0].prices(unit), Edges: parts[1].prices(unit), Vector: t.NodeVector * unit.PerOne, Unit: unit}, nil
}

// labelPrices are [Prices] that depend on labels alone.
type labelPrices struct {
	insert, delete, relabel int
	leastInsert             int
	own                     map[string]*ownPrices // of every label that is named
}

type ownPrices struct {
	insert, delete, leastRelabel int
	relabel                      map[string]int
}

func (p part) prices(unit Unit) *labelPrices {
	price := func(cost float64) int { return int(math.Round(cost*unit.PerOne) / unit.Steps) }
	l := &labelPrices{price(p.insert), price(p.delete), price(p.relabel), price(p.insert), map[string]*ownPrices{}}
	own := func(label string) *ownPrices {
		if l.own[label] == nil {
			l.own[label] = &ownPrices{l.insert, l.delete, l.relabel, map[string]int{}}
		}
		return l.own[label]
	}
	for label, cost := range p.insertOf {
		own(label).insert, l.leastInsert = price(cost), min(l.leastInsert, price(cost))
	}
	for label, cost := range p.deleteOf {
		own(label).delete = price(cost)
	}
	for from, costs := range p.relabelOf {
		for to, cost := range costs {
			if o := own(from); own(to) != o {
				o.relabel[to], o.leastRelabel = price(cost), min(o.leastRelabel, price(cost))
			}
		}
	}
	return l
}

func (l *labelPrices) of(k Kind) ownPrices {
	if own := l.own[k.Label]; own != nil {
		return *own
	}
	return ownPrices{insert: l.insert, delete: l.delete, leastRelabel: l.relabel}
}

func (l *labelPrices) Delete(k Kind) int       { return l.of(k).delete }
func (l *labelPrices) Insert(k Kind) int       { return l.of(k).insert }
func (l *labelPrices) LeastRelabel(k Kind) int { return l.of(k).leastRelabel }
func (l *labelPrices) LeastInsert() int        { return l.leastInsert }
func (l *labelPrices) Labels() []string        { return slices.Sorted(maps.Keys(l.own)) }
func (l *labelPrices) Contexts() int           { return 1 }

func (l *labelPrices) Substitute(from, to Kind) int {
	if from.Label == to.Label {
		return 0
	}
	if price, ok := l.of(from).relabel[to.Label]; ok {
		return price
	}
	return l.relabel
}
