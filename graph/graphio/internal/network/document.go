package network

import (
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// A Document follows the <graph> elements of an XML file. Each outermost one is a
// record, and those nested in it are part of it.
type Document struct {
	Options format.Options
	Yield   func(format.Job) bool

	Graph *Builder          // of the record that is open
	Props map[string]string // likewise

	id       string
	failure  format.Result // of the record, whose rest is then passed over
	directed []bool        // of each open graph: its edges are directed by default
}

// Depth returns the number of graphs that are open.
func (d *Document) Depth() int { return len(d.directed) }

// Reading reports whether a record is open, and has had no fault.
func (d *Document) Reading() bool { return d.Depth() > 0 && d.failure.Err == nil }

// Directed reports whether the edges of the innermost graph are directed by default.
func (d *Document) Directed() bool { return d.directed[d.Depth()-1] }

// OpenGraph begins a graph, and reports whether that begins a record.
func (d *Document) OpenGraph(e xmlwalk.Element, directed bool) bool {
	if d.directed = append(d.directed, directed); d.Depth() > 1 {
		return false
	}
	d.Graph, d.Props, d.id, d.failure = new(Builder), make(map[string]string), e.Attr("id"), format.Result{}
	return true
}

// Check makes err, unless it is nil, the fault of the record, at the line of e.
func (d *Document) Check(e xmlwalk.Element, err error) { d.failure.Line, d.failure.Err = e.Line, err }

// CloseGraph ends a graph, and yields the record if that ends too.
func (d *Document) CloseGraph() error {
	if d.directed = d.directed[:d.Depth()-1]; d.Depth() == 0 && !d.Yield(d.job()) {
		return xmlwalk.ErrStopped
	}
	return nil
}

func (d *Document) job() format.Job {
	if d.failure.Err != nil {
		return format.Done(d.failure)
	}
	return d.Graph.Job(d.id, d.Props, d.Options)
}
