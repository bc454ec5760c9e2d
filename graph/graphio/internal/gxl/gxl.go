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
	return xmlwalk.Graphs(in, "gxl", func(yield func(format.Job) bool) xmlwalk.Visitor { return &visitor{options: o, yield: yield} })
}

type visitor struct {
	options  format.Options
	yield    func(format.Job) bool
	graph    *network.Builder
	id       string
	props    map[string]string
	failure  format.Result // of the graph, whose rest is then passed over
	directed []bool        // of each open graph: its edges are directed by default
	attrs    int           // how many <attr> elements are open
	values   []string      // of the outermost: one, or those in a tuple or the like
}

func (v *visitor) Open(e xmlwalk.Element) error {
	switch {
	case e.Name == "graph":
		if len(v.directed) == 0 {
			v.begin(e.Attr("id"))
		}
		v.directed = append(v.directed, !strings.Contains(e.Attr("edgemode"), "undirected"))
	case len(v.directed) == 0 || v.failure.Err != nil:
	case e.Name == "node":
		v.failure.Line, v.failure.Err = e.Line, v.graph.OpenNode(e)
	case e.Name == "edge":
		directed := v.directed[len(v.directed)-1]
		if text := strings.TrimSpace(e.Attr("isdirected")); text != "" {
			directed = text == "true"
		}
		v.failure.Line, v.failure.Err = e.Line, v.graph.OpenEdge(e, "from", "to", directed)
	case e.Name == "type" && isElement(e.Parent):
		link := e.Href()
		v.graph.Set(network.Own+"type", link[strings.LastIndexByte(link, '#')+1:])
	case e.Name == "attr":
		if v.attrs++; v.attrs == 1 {
			v.values = v.values[:0]
		}
	}
	return nil
}

func isElement(name string) bool { return name == "node" || name == "edge" }

func (v *visitor) begin(id string) {
	// These are the labels of the molecules in the IAM Graph Database.
	v.graph = &network.Builder{NodeLabels: []string{"chem"}, EdgeLabels: []string{"valence"}}
	v.id, v.props, v.failure, v.attrs = id, make(map[string]string), format.Result{}, 0
}

func (v *visitor) Close(e xmlwalk.Element, text string) error {
	switch {
	case len(v.directed) == 0:
	case e.Name == "graph":
		if v.directed = v.directed[:len(v.directed)-1]; len(v.directed) == 0 && !v.yield(v.job()) {
			return xmlwalk.ErrStopped
		}
	case v.failure.Err != nil:
	case isElement(e.Name):
		v.graph.Close()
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
		v.graph.Set(name, value)
	case e.Parent != "graph" || len(v.directed) > 1 || value == `\N`:
	case kind == "node":
		v.graph.Nodes.Default(name, value)
	case kind == "edge":
		v.graph.Edges.Default(name, value)
	default:
		v.props[name] = value
	}
}

func (v *visitor) job() format.Job {
	if v.failure.Err != nil {
		return format.Done(v.failure)
	}
	return v.graph.Job(v.id, v.props, v.options)
}
