// Package gexf reads GEXF 1.0 to 1.3, and writes GEXF 1.2.
package gexf

import (
	"bufio"
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// Read is the format.Reader of GEXF. A file is one record.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		v := visitor{options: o}
		r := xmlwalk.Walk(in, "gexf", &v)
		if r.Err == nil && v.graphs == 0 {
			r.Err = errors.New("found no <graph> element")
		}
		if r.Err == nil {
			r = v.result()
		}
		yield(format.Done(r))
	}
}

type visitor struct {
	options  format.Options
	graph    network.Builder
	graphs   int
	edgeType string              // by default
	class    *network.Attributes // that is being declared
	key      string              // of the attribute being declared

	creator     string
	description []byte
}

func (v *visitor) result() format.Result {
	if v.creator == creator && len(v.description) > 0 {
		return restore(&v.graph, v.description, v.options)
	}
	return v.graph.Result("", v.options)
}

func (v *visitor) Open(e xmlwalk.Element) (err error) {
	switch e.Name {
	case "graph":
		if v.graphs++; v.graphs > 1 && e.Parent == "gexf" {
			return errors.New("a second <graph> starts here: a GEXF file holds one")
		}
		v.edgeType = e.Attr("defaultedgetype")
	case "attributes":
		v.class = map[string]*network.Attributes{"": &v.graph.Nodes, "node": &v.graph.Nodes, "edge": &v.graph.Edges}[e.Attr("class")]
	case "attribute":
		if v.key = e.Attr("id"); v.class != nil {
			v.class.Declare(v.key, e.Attr("title"))
		}
	case "node":
		err = v.graph.OpenNode(e)
		v.setFromTag(e)
	case "edge":
		err = v.graph.OpenEdge(e, "source", "target", v.options.IsDirected(cmp.Or(e.Attr("type"), v.edgeType)))
		v.setFromTag(e)
	case "position":
		for _, axis := range network.Axes {
			if text, ok := e.Lookup(axis); ok && e.Parent == "node" && slices.Contains(v.options.NodeVector, axis) {
				v.graph.Set(network.Own+axis, text)
			}
		}
	case "attvalue":
		v.graph.Set(cmp.Or(e.Attr("for"), e.Attr("id")), e.Attr("value"))
	}
	return err
}

// setFromTag takes the values that stand in the tag of a node or an edge.
func (v *visitor) setFromTag(e xmlwalk.Element) {
	for _, key := range [...]string{network.OwnLabel, network.Own + "kind", network.Own + "weight"} {
		if text, ok := e.Lookup(key[len(network.Own):]); ok {
			v.graph.Set(key, text)
		}
	}
}

func (v *visitor) Close(e xmlwalk.Element, text string) error {
	switch {
	case e.Name == "node" || e.Name == "edge":
		v.graph.Close()
	case e.Name == "default" && e.Parent == "attribute" && v.class != nil:
		v.class.Default(v.key, strings.TrimSpace(text))
	case e.Name == "creator" && e.Parent == "meta":
		v.creator = strings.TrimSpace(text)
	case e.Name == "description" && e.Parent == "meta":
		v.description = append(v.description, text...)
	}
	return nil
}
