// Package gexf reads GEXF 1.0 to 1.3, and writes GEXF 1.2.
package gexf

import (
	"bufio"
	"cmp"
	"errors"
	"iter"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// Read is the format.Reader of GEXF. A file is one record.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		var v visitor
		r := xmlwalk.Walk(in, "gexf", &v)
		if r.Err == nil && v.graphs == 0 {
			r.Err = errors.New("found no <graph> element")
		}
		if r.Err == nil {
			var err error
			r, err = v.Result(o)
			r.Err = err
		}
		yield(format.Done(r))
	}
}

type visitor struct {
	network.Builder
	graphs   int
	edgeType string              // by default
	class    *network.Attributes // that is being declared
	key      string              // of the attribute being declared
	owners   []owner             // the open nodes and edges
}

type owner struct {
	attrs  *network.Attributes
	number int
}

func (v *visitor) Open(e xmlwalk.Element) error {
	switch e.Name {
	case "graph":
		if v.graphs++; v.graphs > 1 && e.Parent == "gexf" {
			return errors.New("a second <graph> starts here: a GEXF file holds one")
		}
		v.edgeType = e.Attr("defaultedgetype")
	case "attributes":
		v.class = map[string]*network.Attributes{"": &v.Nodes, "node": &v.Nodes, "edge": &v.Edges}[e.Attr("class")]
	case "attribute":
		if v.key = e.Attr("id"); v.class != nil {
			v.class.Declare(v.key, e.Attr("title"))
		}
	case "node":
		id, ok := e.Lookup("id")
		if !ok {
			return errors.New("a <node> has no id")
		}
		number, err := v.Node(id)
		v.enter(e, owner{&v.Nodes, number})
		return err
	case "edge":
		from, okFrom := e.Lookup("source")
		to, okTo := e.Lookup("target")
		if !okFrom || !okTo {
			return errors.New("an <edge> lacks its source or its target")
		}
		number, err := v.Edge(e.Attr("id"), from, to, cmp.Or(e.Attr("type"), v.edgeType) == "directed")
		v.enter(e, owner{&v.Edges, number})
		return err
	case "attvalue":
		if len(v.owners) > 0 {
			o := v.owners[len(v.owners)-1]
			o.attrs.Set(o.number, cmp.Or(e.Attr("for"), e.Attr("id")), e.Attr("value"))
		}
	}
	return nil
}

// enter opens a node or an edge, and takes the values that stand in its tag.
func (v *visitor) enter(e xmlwalk.Element, o owner) {
	v.owners = append(v.owners, o)
	for _, key := range [...]string{network.OwnLabel, "\x00kind", "\x00weight"} {
		if text, ok := e.Lookup(key[1:]); ok {
			o.attrs.Set(o.number, key, text)
		}
	}
}

func (v *visitor) Close(e xmlwalk.Element, text string) error {
	switch {
	case e.Name == "node" || e.Name == "edge":
		v.owners = v.owners[:len(v.owners)-1]
	case e.Name == "default" && e.Parent == "attribute" && v.class != nil:
		v.class.Default(v.key, text)
	}
	return nil
}
