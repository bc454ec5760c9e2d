// Package gxl reads GXL 1.0, the Graph eXchange Language.
package gxl

import (
	"bufio"
	"cmp"
	"iter"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// Read is the format.Reader of GXL. Each graph below the root is a record, and the
// graphs nested in it are part of it.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return xmlwalk.Graphs(in, "gxl", func(yield func(format.Job) bool) xmlwalk.Visitor {
		return &visitor{Document: network.Document{Options: o, Yield: yield}}
	})
}

type visitor struct {
	network.Document
	attrs  int      // how many <attr> elements are open
	values []string // of the outermost: one, or those in a tuple or the like
}

func (v *visitor) Open(e xmlwalk.Element) error {
	switch {
	case e.Name == "graph":
		if v.OpenGraph(e, !strings.Contains(e.Attr("edgemode"), "undirected")) {
			// These are the labels of the molecules in the IAM Graph Database.
			v.Graph.NodeLabels, v.Graph.EdgeLabels, v.attrs = []string{"chem"}, []string{"valence"}, 0
		}
	case !v.Reading():
	case e.Name == "node":
		v.Check(e, v.Graph.OpenNode(e))
	case e.Name == "edge":
		directed := v.Directed()
		if text := strings.TrimSpace(e.Attr("isdirected")); text != "" {
			directed = text == "true"
		}
		v.Check(e, v.Graph.OpenEdge(e, "from", "to", directed))
	case e.Name == "type" && isElement(e.Parent):
		link := e.Href()
		v.Graph.Set(network.Own+"type", link[strings.LastIndexByte(link, '#')+1:])
	case e.Name == "attr":
		if v.attrs++; v.attrs == 1 {
			v.values = v.values[:0]
		}
	}
	return nil
}

func isElement(name string) bool { return name == "node" || name == "edge" }

func (v *visitor) Close(e xmlwalk.Element, text string) error {
	switch {
	case v.Depth() == 0:
	case e.Name == "graph":
		return v.CloseGraph()
	case !v.Reading():
	case isElement(e.Name):
		v.Graph.Close()
	case e.Name == "attr":
		if v.attrs--; v.attrs == 0 {
			v.set(e, cmp.Or(strings.Join(v.values, ","), strings.TrimSpace(text)))
		}
	case v.attrs == 1:
		if value := cmp.Or(strings.TrimSpace(text), e.Href()); value != "" {
			v.values = append(v.values, value)
		}
	}
	return nil
}

// set acts on an <attr>. Graphviz keeps defaults in those of the graph, by their kind.
func (v *visitor) set(e xmlwalk.Element, value string) {
	switch name, kind := e.Attr("name"), e.Attr("kind"); {
	case isElement(e.Parent):
		v.Graph.Set(name, value)
	case e.Parent != "graph" || v.Depth() > 1 || value == `\N`:
	case kind == "node":
		v.Graph.Nodes.Default(name, value)
	case kind == "edge":
		v.Graph.Edges.Default(name, value)
	default:
		v.Props[name] = value
	}
}
