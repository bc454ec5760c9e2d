// Package dot reads the DOT language of Graphviz.
package dot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
)

// Read is the format.Reader of DOT. Each graph is a record, and its subgraphs are
// part of it. A fault of syntax ends the file.
func Read(in *bufio.Reader, o format.Options) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		s := &scanner{in: in}
		for s.next(); s.token != end; s.next() {
			p := parser{scanner: s, options: o, props: make(map[string]string), merged: make(map[edgeKey]int)}
			id := p.header()
			if p.statements(new(scope), nil, nil); s.err != nil {
				break
			}
			if s.size = 0; !yield(p.graph.Job(id, p.props, o)) {
				return
			}
		}
		if s.err != nil {
			yield(format.Done(format.Result{Err: s.err, Line: s.line, Fatal: s.broken}))
		}
	}
}

// Sniff reports whether a file that begins with head looks like DOT.
func Sniff(head []byte) bool {
	p := parser{scanner: &scanner{in: bufio.NewReader(bytes.NewReader(head))}}
	p.next()
	p.header()
	return p.token == "{"
}

// A parser reads one graph.
type parser struct {
	*scanner
	options          format.Options
	graph            network.Builder
	props            map[string]string
	strict, directed bool

	merged   map[edgeKey]int // the edges that a later statement can name again
	mentions []int           // the nodes of each statement so far
	depth    int             // of subgraphs
	work     int             // nodes and edges that subgraphs have stood for
}

type edgeKey struct {
	u, v int
	key  string
}

// A scope is a graph or a subgraph. A subgraph with a name can be opened again.
type scope struct {
	node, edge attributes // the defaults
	named      map[string]*scope
	spans      [][2]int // of the mentions within it
}

// attributes are only those that could be labels or vectors.
type attributes map[string]string

// with returns a overlaid with b, and changes neither.
func (a attributes) with(b attributes) attributes {
	if len(a) == 0 {
		return b
	}
	if len(b) > 0 {
		a = maps.Clone(a)
		maps.Copy(a, b)
	}
	return a
}

// header reads up to the opening brace, and returns the graph's name.
func (p *parser) header() (id string) {
	p.strict = p.accept("strict")
	if p.directed = p.accept("digraph"); !p.directed && !p.accept("graph") {
		p.unexpected(`"digraph" or "graph"`)
	}
	if p.token == name {
		id = p.expect(name)
	}
	return id
}

// statements reads from an opening brace to the closing one, and stays on that. It
// is given the defaults of the enclosing scopes.
func (p *parser) statements(own *scope, node, edge attributes) {
	first := len(p.mentions)
	node, edge = node.with(own.node), edge.with(own.edge)
	for p.expect("{"); p.token != "}" && p.err == nil; p.accept(";") {
		switch {
		case p.accept("graph"):
			p.list(p.setProperty)
		case p.accept("node"):
			given := p.attributes(&p.graph.Nodes)
			own.node, node = own.node.with(given), node.with(given)
		case p.accept("edge"):
			given := p.attributes(&p.graph.Edges)
			own.edge, edge = own.edge.with(given), edge.with(given)
		case p.token != ";":
			p.statement(own, node, edge)
		}
	}
	if first < len(p.mentions) {
		own.spans = append(own.spans, [2]int{first, len(p.mentions)})
	}
}

func (p *parser) setProperty(key, value string) {
	if p.depth == 0 {
		p.props[key] = value
	}
}

// An operand is one side of an edge statement: some nodes, or a subgraph.
type operand struct {
	nodes    []mention
	subgraph *scope
}

type mention struct {
	number int
	id     string
}

// statement reads a property, nodes, a subgraph, or edges between any of the last two.
func (p *parser) statement(own *scope, node, edge attributes) {
	var operands []operand
	for more := true; more; more = p.edgeMark() {
		switch p.token {
		case "subgraph", "{":
			operands = append(operands, operand{subgraph: p.subgraph(own, node, edge)})
		case name:
			id := p.expect(name)
			if operands == nil && p.accept("=") {
				p.setProperty(id, p.expect(name))
				return
			}
			nodes := []mention{p.node(id, node)}
			for p.accept(",") {
				nodes = append(nodes, p.node(p.expect(name), node))
			}
			operands = append(operands, operand{nodes: nodes})
		default:
			if operands == nil {
				p.unexpected(`a statement or "}"`)
			}
			p.unexpected("a node")
			return
		}
	}
	if len(operands) == 1 {
		given := p.attributes(&p.graph.Nodes)
		for _, n := range operands[0].nodes {
			p.setNode(n, given)
		}
		return
	}
	given := p.attributes(&p.graph.Edges)
	for i := 1; i < len(operands) && p.err == nil; i++ {
		p.join(p.members(operands[i-1]), p.members(operands[i]), edge, given)
	}
}

// edgeMark moves past the mark of an edge, if one comes next.
func (p *parser) edgeMark() bool {
	switch {
	case p.token == "->" && !p.directed:
		p.fail(errors.New(`the edges of a graph are written "--": "->" needs a digraph`))
	case p.token == "--" && p.directed:
		p.fail(errors.New(`the edges of a digraph are written "->", not "--"`))
	}
	return p.accept("->") || p.accept("--")
}

func (p *parser) subgraph(parent *scope, node, edge attributes) *scope {
	own := new(scope)
	if p.accept("subgraph") && p.token == name {
		if parent.named == nil {
			parent.named = make(map[string]*scope)
		}
		if id := p.expect(name); parent.named[id] == nil {
			parent.named[id] = own
		} else {
			own = parent.named[id]
		}
	}
	if p.depth++; p.depth > format.MaxDepth {
		p.fail(fmt.Errorf("subgraphs are nested above the limit of %d", format.MaxDepth))
	}
	p.statements(own, node, edge)
	p.depth--
	p.next()
	return own
}

// node moves past the port of a node that has just been named. A new node gets the
// defaults, and its name for a label, as it does in a drawing.
func (p *parser) node(id string, defaults attributes) mention {
	known, _ := p.graph.Size()
	n := mention{p.graph.Node(id), id}
	if n.number == known {
		p.graph.Nodes.Set(n.number, "label", id)
		p.setNode(n, defaults)
		p.check(format.CheckSize(known+1, 0))
	}
	for p.accept(":") {
		p.expect(name)
	}
	if p.depth > 0 {
		p.mentions = append(p.mentions, n.number)
	}
	return n
}

func (p *parser) setNode(n mention, given attributes) {
	for key, value := range given {
		switch {
		case key == "label" && strings.Contains(value, `\N`):
			if p.spend(strings.Count(value, `\N`) * len(n.id)); p.err == nil {
				value = strings.NewReplacer(`\\`, `\\`, `\N`, n.id).Replace(value)
			}
		case key == "pos":
			for i, text := range strings.SplitN(strings.TrimSuffix(value, "!"), ",", len(network.Axes)) {
				if axis := network.Axes[i]; slices.Contains(p.options.NodeVector, axis) {
					p.graph.Nodes.Set(n.number, network.Own+axis, text)
				}
			}
		}
		p.graph.Nodes.Set(n.number, key, value)
	}
}

func (p *parser) check(err error) {
	if err != nil {
		p.fail(err)
	}
}

// spend keeps a short file from standing for an endless graph.
func (p *parser) spend(work int) {
	if p.work += work; p.work > 3*format.MaxEdges {
		p.fail(errors.New("the graph's subgraphs and names expand above the limit"))
	}
}

// members returns the nodes of an operand, those of a subgraph once each.
func (p *parser) members(o operand) (nodes []int) {
	for _, n := range o.nodes {
		nodes = append(nodes, n.number)
	}
	if o.subgraph == nil {
		return nodes
	}
	for _, span := range o.subgraph.spans {
		nodes = append(nodes, p.mentions[span[0]:span[1]]...)
	}
	p.spend(len(nodes))
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// join adds an edge from each of some nodes to each of others. In a strict graph, or
// under the key of an earlier edge, it only gives that edge the attributes.
func (p *parser) join(from, to []int, defaults, given attributes) {
	_, edges := p.graph.Size()
	pairs := int(min(int64(len(from))*int64(len(to)), format.MaxEdges+1))
	p.check(format.CheckSize(0, edges+pairs))
	if p.spend(pairs); p.err != nil {
		return
	}
	all := defaults.with(given)
	for _, u := range from {
		for _, v := range to {
			k := edgeKey{u, v, given["key"]}
			if !p.directed {
				k.u, k.v = min(u, v), max(u, v)
			}
			if p.strict {
				k.key = ""
			}
			set := given
			e, known := p.merged[k]
			if !known {
				e, set = p.graph.Edge("", u, v, p.directed), all
				if p.strict || k.key != "" {
					p.merged[k] = e
				}
			}
			for key, value := range set {
				p.graph.Edges.Set(e, key, value)
			}
		}
	}
}

// attributes reads any lists of them, and declares all in class.
func (p *parser) attributes(class *network.Attributes) (given attributes) {
	p.list(func(key, value string) {
		class.Declare(key, "")
		if key == "key" || key == "pos" && p.options.NodeVector != nil || network.Needed(key, p.options) {
			if given == nil {
				given = make(attributes)
			}
			given[key] = value
		}
	})
	return given
}

func (p *parser) list(set func(key, value string)) {
	for p.accept("[") {
		for !p.accept("]") && p.err == nil {
			if p.token != name {
				p.unexpected(`an attribute or "]"`)
			}
			key := p.expect(name)
			p.expect("=")
			set(key, p.expect(name))
			_ = p.accept(",") || p.accept(";")
		}
	}
}
