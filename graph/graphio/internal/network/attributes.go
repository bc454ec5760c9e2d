package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
)

// Attributes holds the values that the nodes, or the edges, have under each key.
type Attributes struct{ byKey map[string]*attribute }

type attribute struct {
	name     string
	fallback string
	values   []value
	inVector bool
}

type value struct {
	owner int
	text  string
}

// Own starts the key of a value that a format gives outside its declared
// attributes, such as OwnLabel. No key in an XML file can start so.
const (
	Own      = "\x00"
	OwnLabel = Own + "label"
)

func (as *Attributes) at(key string) *attribute {
	a := as.byKey[key]
	if a == nil {
		if as.byKey == nil {
			as.byKey = make(map[string]*attribute)
		}
		a = &attribute{name: strings.TrimPrefix(key, Own)}
		as.byKey[key] = a
	}
	return a
}

// Declare names an attribute. One that has no name goes by its key.
func (as *Attributes) Declare(key, name string) {
	if a := as.at(key); name != "" {
		a.name = name
	}
}

// Alias makes key another for the attribute of first.
func (as *Attributes) Alias(key, first string) {
	a := as.at(first)
	as.byKey[key] = a
}

// Has reports whether an attribute has that name, in any case.
func (as *Attributes) Has(name string) bool {
	for _, a := range as.byKey {
		if strings.EqualFold(a.name, name) {
			return true
		}
	}
	return false
}

// Default sets the value of those that have none of their own.
func (as *Attributes) Default(key, text string) { as.at(key).fallback = text }

// Set gives a value to the node or edge of that number. Of several, the last counts.
func (as *Attributes) Set(owner int, key, text string) {
	a := as.at(key)
	a.values = append(a.values, value{owner, text})
}

// find returns an attribute that is no part of a vector and meets a condition, or nil.
func (as *Attributes) find(meets func(*attribute) bool) (found *attribute) {
	var greatest string // so that Own keys come last
	for key, a := range as.byKey {
		if (found == nil || key > greatest) && !a.inVector && meets(a) {
			found, greatest = a, key
		}
	}
	return found
}

// named returns the attribute of that name, or else one that differs only in case.
func (as *Attributes) named(name string) *attribute {
	return cmp.Or(
		as.find(func(a *attribute) bool { return a.name == name }),
		as.find(func(a *attribute) bool { return strings.EqualFold(a.name, name) }))
}

// names lists those of the attributes that meet a condition, in order.
func (as *Attributes) names(meets func(*attribute) bool) (names []string) {
	for _, a := range as.byKey {
		if meets(a) {
			names = append(names, a.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

type choice struct {
	name   string
	others []string
	labels []string
}

// choose returns the labels that the attribute wanted gives to the owners of ids.
func (as *Attributes) choose(owners, wanted string, usual, ids []string) (choice, error) {
	c := choice{labels: make([]string, len(ids))}
	var chosen *attribute
	found := true
	switch {
	case wanted == format.None || len(ids) == 0:
	case wanted == "":
		for i := 0; i < len(usual) && chosen == nil; i++ {
			chosen = as.find(func(a *attribute) bool { return strings.EqualFold(a.name, usual[i]) && a.informs(ids) })
		}
	default:
		chosen = as.named(wanted)
		found = chosen != nil
	}
	if chosen != nil {
		c.name = chosen.name
		chosen.fill(c.labels)
	}
	c.others = as.names(func(a *attribute) bool {
		return a.name != c.name && !a.inVector && (a.name != "label" || a.informs(ids))
	})
	if !found {
		return c, fmt.Errorf("the %ss have no attribute %q: choose from %q", owners, wanted, append(c.others, format.None))
	}
	return c, nil
}

// suggest returns a warning if the choice passed over one of the attributes in
// which graph databases, such as Neo4j and TinkerPop, keep types.
func (c choice) suggest(owner string, names ...string) []string {
	for _, name := range names {
		if slices.Contains(c.others, name) {
			return []string{fmt.Sprintf("the types of the %ss seem to be in the attribute %q, which is not compared: use --%[1]s-label %[2]s", owner, name)}
		}
	}
	return nil
}

// informs reports whether a has values, and is not a "label" that repeats the ids.
func (a *attribute) informs(ids []string) bool {
	isLabel := strings.EqualFold(a.name, "label")
	return a.fallback != "" || slices.ContainsFunc(a.values, func(v value) bool {
		return v.text != "" && !(isLabel && v.text == ids[v.owner])
	})
}

func (a *attribute) fill(labels []string) {
	for i := range labels {
		labels[i] = a.fallback
	}
	for _, v := range a.values {
		labels[v.owner] = v.text
	}
}
