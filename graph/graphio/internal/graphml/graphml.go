// Package graphml reads GraphML.
package graphml

import (
	"bufio"
	"cmp"
	"errors"
	"iter"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// Read is the format.Reader of GraphML. Each graph below the root is a record,
// and the graphs nested in its nodes are part of it.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return xmlwalk.Graphs(in, "graphml", func(yield func(format.Job) bool) xmlwalk.Visitor {
		return &visitor{Document: network.Document{Options: o, Yield: yield}}
	})
}

// maxKeys bounds the work of declaring the keys again for each graph.
const maxKeys = 10_000

type key struct{ id, name, class, fallback string }

// covers reports whether k is a key of nodes, of edges or of graphs.
func (k key) covers(class string) bool { return k.class == class || k.class == "all" }

type visitor struct {
	network.Document
	keys []key
	yEd  yEdLabels
}

func (v *visitor) Open(e xmlwalk.Element) error {
	switch {
	case e.Name == "key" && e.Parent == "graphml":
		v.keys = append(v.keys, key{id: e.Attr("id"), name: e.Attr("attr.name"), class: cmp.Or(e.Attr("for"), "all")})
		if len(v.keys) > maxKeys {
			return errors.New("there are more keys than the limit of 10000")
		}
	case e.Name == "graph":
		if v.OpenGraph(e, v.Options.IsDirected(e.Attr("edgedefault"))) {
			v.applyKeys()
		}
	case !v.Reading():
	case e.Name == "node":
		v.Check(e, v.Graph.OpenNode(e))
		if types, ok := e.Lookup("labels"); ok && v.Reading() { // of Neo4j
			v.Graph.Set(network.Own+"labels", types)
		}
	case e.Name == "edge":
		directed := v.Directed()
		if text := e.Attr("directed"); text != "" {
			directed = text == "true" || text == "1"
		}
		v.Check(e, v.Graph.OpenEdge(e, "source", "target", directed))
	default:
		v.yEd.open(e)
	}
	return nil
}

// applyKeys gives a new record the attributes and the defaults of the keys so far.
func (v *visitor) applyKeys() {
	v.declare("node", &v.Graph.Nodes)
	v.declare("edge", &v.Graph.Edges)
	for _, k := range v.keys {
		if k.covers("graph") && k.fallback != "" {
			v.Props[cmp.Or(k.name, k.id)] = k.fallback
		}
	}
}

// declare makes one attribute of the keys that share a name: networkx writes a key
// for each type that the values have.
func (v *visitor) declare(class string, attrs *network.Attributes) {
	first := make(map[string]string)
	for _, k := range v.keys {
		if !k.covers(class) {
			continue
		}
		if id, ok := first[k.name]; ok && k.name != "" {
			attrs.Alias(k.id, id)
		} else {
			attrs.Declare(k.id, k.name)
			first[k.name] = k.id
		}
		if k.fallback != "" {
			attrs.Default(k.id, k.fallback)
		}
	}
}

func (v *visitor) Close(e xmlwalk.Element, text string) error {
	text = strings.TrimSpace(text)
	switch {
	case e.Name == "default" && e.Parent == "key" && len(v.keys) > 0:
		v.keys[len(v.keys)-1].fallback = text
	case v.Depth() == 0:
	case e.Name == "graph":
		return v.CloseGraph()
	case !v.Reading():
	case e.Name == "node" || e.Name == "edge":
		v.Graph.Close()
	case e.Name == "data" && (e.Parent == "node" || e.Parent == "edge"):
		v.Graph.Set(e.Attr("key"), text)
	case e.Name == "data" && e.Parent == "graph" && v.Depth() == 1:
		v.Props[v.nameOf(e.Attr("key"))] = text
	case v.yEd.close(e, text):
		v.Graph.Set(network.OwnLabel, text)
	}
	return nil
}

// nameOf returns the name of a graph's property. Nodes may have a key of the same id.
func (v *visitor) nameOf(id string) string {
	name := ""
	for _, k := range v.keys {
		if k.id == id && (name == "" || k.class == "graph") {
			name = k.name
		}
	}
	return cmp.Or(name, id)
}
