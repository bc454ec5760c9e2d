// Package graphml reads GraphML.
package graphml

import (
	"bufio"
	"cmp"
	"errors"
	"iter"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// Read is the format.Reader of GraphML. Each graph below the root is a record,
// and the graphs nested in its nodes are part of it.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		v := visitor{options: o, yield: yield}
		r := xmlwalk.Walk(in, "graphml", &v)
		if r.Err == nil && v.graph == nil {
			r.Err = errors.New("found no <graph> element")
		}
		if r.Err != nil && r.Err != errStopped {
			yield(format.Done(r))
		}
	}
}

var errStopped = errors.New("no more records are wanted")

// maxKeys bounds the work of declaring the keys again for each graph.
const maxKeys = 10_000

type key struct{ id, name, class, fallback string }

type visitor struct {
	options  format.Options
	yield    func(format.Job) bool
	keys     []key
	graph    *network.Builder
	id       string        // of the graph
	failure  format.Result // of the graph, whose rest is then passed over
	directed []bool        // of each open graph: its edges are directed by default
}

func (v *visitor) Open(e xmlwalk.Element) error {
	switch {
	case e.Name == "key" && e.Parent == "graphml":
		v.keys = append(v.keys, key{id: e.Attr("id"), name: e.Attr("attr.name"), class: cmp.Or(e.Attr("for"), "all")})
		if len(v.keys) > maxKeys {
			return errors.New("there are more keys than the limit of 10000")
		}
	case e.Name == "graph":
		if len(v.directed) == 0 {
			v.begin(e.Attr("id"))
		}
		v.directed = append(v.directed, e.Attr("edgedefault") == "directed")
	case len(v.directed) == 0 || v.failure.Err != nil:
	case e.Name == "node":
		v.failure.Line, v.failure.Err = e.Line, v.graph.OpenNode(e)
	case e.Name == "edge":
		directed := v.directed[len(v.directed)-1]
		if text := e.Attr("directed"); text != "" {
			directed = text == "true" || text == "1"
		}
		v.failure.Line, v.failure.Err = e.Line, v.graph.OpenEdge(e, directed)
	}
	return nil
}

func (v *visitor) begin(id string) {
	v.graph, v.id, v.failure = new(network.Builder), id, format.Result{}
	if id == "G" { // what most programs call every graph
		v.id = ""
	}
	for _, k := range v.keys {
		for class, attrs := range map[string]*network.Attributes{"node": &v.graph.Nodes, "edge": &v.graph.Edges} {
			if k.class == class || k.class == "all" {
				attrs.Declare(k.id, k.name)
				attrs.Default(k.id, k.fallback)
			}
		}
	}
}

func (v *visitor) Close(e xmlwalk.Element, text string) error {
	switch {
	case e.Name == "default" && e.Parent == "key" && len(v.keys) > 0:
		v.keys[len(v.keys)-1].fallback = text
	case len(v.directed) == 0:
	case e.Name == "graph":
		if v.directed = v.directed[:len(v.directed)-1]; len(v.directed) == 0 && !v.yield(v.job()) {
			return errStopped
		}
	case v.failure.Err != nil:
	case e.Name == "node" || e.Name == "edge":
		v.graph.Close()
	case e.Name == "data" && (e.Parent == "node" || e.Parent == "edge"):
		v.graph.Set(e.Attr("key"), text)
	case e.Name == "data" && e.Parent == "graph" && len(v.directed) == 1 && text != "":
		v.graph.SetProp(v.nameOf(e.Attr("key")), text)
	case (e.Name == "NodeLabel" || e.Name == "EdgeLabel") && text != "": // of yEd
		v.graph.Set(network.OwnLabel, text)
	}
	return nil
}

// job finishes the graph that has just been read.
func (v *visitor) job() format.Job {
	if v.failure.Err != nil {
		return format.Done(v.failure)
	}
	graph, id, o := v.graph, v.id, v.options
	return func() []format.Result { return []format.Result{graph.Result(id, o)} }
}

func (v *visitor) nameOf(id string) string {
	for _, k := range v.keys {
		if k.id == id {
			return cmp.Or(k.name, id)
		}
	}
	return id
}
