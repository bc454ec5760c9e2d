package wire

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"example.com/simdb"
	networks "example.com/simdb/encoder"
	"example.com/simdb/graph"
)

// A Schema is one of JSON Schema 2020-12, as OpenAPI 3.1 has them.
type Schema struct {
	Ref         string             `json:"$ref,omitzero"`
	Type        string             `json:"type,omitzero"`
	Description string             `json:"description,omitzero"`
	Encoding    string             `json:"contentEncoding,omitzero"`
	Enum        []string           `json:"enum,omitzero"`
	AnyOf       []*Schema          `json:"anyOf,omitzero"`
	Items       *Schema            `json:"items,omitzero"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitzero"`
	Values      *Schema            `json:"additionalProperties,omitzero"`
}

// Schemas returns those of [Row] and [Request], and of all the types in them, by name. A type that
// is in both has a second schema for requests, whose name ends in Input.
func Schemas() map[string]*Schema {
	edge := &Schema{Type: "array", Items: &Schema{AnyOf: []*Schema{{Type: "integer"}, {Type: "string"}}}, Description: "[u, v] or [u, v, label]"}
	all := map[string]*Schema{"Graph": {Type: "object", Required: []string{"nodes"}, Properties: map[string]*Schema{
		"nodes": listOf(&Schema{Type: "string"}), "edges": listOf(edge), "directed": {Type: "boolean"}, "vectors": listOf(listOf(&Schema{Type: "number"})),
	}}}
	(&deriver{all, make(map[reflect.Type]string), false}).schema(reflect.TypeFor[Row]())
	(&deriver{all, make(map[reflect.Type]string), true}).schema(reflect.TypeFor[Request]())
	return all
}

func listOf(item *Schema) *Schema { return &Schema{Type: "array", Items: item} }

// Refer returns a reference to one of the [Schemas].
func Refer(name string) *Schema { return &Schema{Ref: "#/components/schemas/" + name} }

type deriver struct {
	all     map[string]*Schema
	names   map[reflect.Type]string
	request bool
}

// choices are the values of the types of text that have only a few.
var choices = map[reflect.Type][]string{
	reflect.TypeFor[simdb.Mode]():            {string(simdb.WL), string(simdb.Fast), string(simdb.Refined), string(simdb.Exact)},
	reflect.TypeFor[simdb.Sameness]():        {string(simdb.SameGraph), string(simdb.SameMolecule), string(simdb.SameParent), string(simdb.SameTautomer)},
	reflect.TypeFor[networks.Architecture](): {string(networks.Default), string(networks.Paper)},
}

func (d *deriver) schema(t reflect.Type) *Schema {
	switch kind := t.Kind(); {
	case t == graphType:
		return &Schema{AnyOf: []*Schema{Refer("Graph"), d.schema(bytesType)}}
	case t == reflect.SliceOf(graphType) && d.request:
		return listOf(&Schema{AnyOf: append(d.schema(graphType).AnyOf, d.schema(reflect.TypeFor[graph.Record]()))})
	case t == costsType:
		return &Schema{AnyOf: []*Schema{d.object(t), {Type: "string", Description: "unit, chem, or a list such as node-relabel=5.5,edge-delete=0.825"}}}
	case t == bytesType:
		return &Schema{Type: "string", Encoding: "base64"}
	case t == durationType:
		return &Schema{Type: "number", Description: "seconds"}
	case enumerations[t] != nil:
		unnamed := func(name string) bool { return strings.HasSuffix(name, "(0)") }
		return &Schema{Type: "string", Enum: slices.DeleteFunc(slices.Clone(enumerations[t]), unnamed)}
	case kind == reflect.Pointer:
		return d.schema(t.Elem())
	case kind == reflect.Slice:
		return listOf(d.schema(t.Elem()))
	case kind == reflect.Map:
		return &Schema{Type: "object", Values: d.schema(t.Elem())}
	case kind == reflect.Struct:
		return d.object(t)
	}
	return &Schema{Type: jsonType(t.Kind()), Enum: choices[t]}
}

func (d *deriver) object(t reflect.Type) *Schema {
	if name, ok := d.names[t]; ok {
		return Refer(name)
	}
	name := t.Name()
	if home := path.Base(t.PkgPath()); !slices.Contains([]string{"simdb", "wire", "graph", "similarity"}, home) {
		name = strings.ToUpper(home[:1]) + home[1:] + name
	}
	for d.all[name] != nil {
		name += "Input"
	}
	s := &Schema{Type: "object", Properties: make(map[string]*Schema)}
	d.names[t], d.all[name] = name, s
	o := layoutOf(t)
	members := o.members
	if o.record != nil && d.request {
		members = slices.Concat(members, layoutOf(inputType).members)
	} else if o.record != nil {
		members = slices.Concat(members, layoutOf(reflect.TypeFor[Shown]()).members)
	}
	for _, m := range members {
		if s.Properties[m.name] = d.schema(m.typ); !d.request && !m.optional() {
			s.Required = append(s.Required, m.name)
		}
	}
	return Refer(name)
}

func jsonType(kind reflect.Kind) string {
	switch kind {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Float32, reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	case reflect.Map, reflect.Struct:
		return "object"
	}
	return "integer"
}
