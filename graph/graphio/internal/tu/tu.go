// Package tu reads the data sets of the TU Dortmund collection. A set NAME is
// several files that have one line for each edge, node or graph: NAME_A.txt,
// NAME_graph_indicator.txt and, if they exist, NAME_node_labels.txt,
// NAME_node_attributes.txt, NAME_edge_labels.txt, NAME_graph_labels.txt and
// NAME_graph_attributes.txt.
package tu

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/internal/graph/source"
)

// SetOf returns the path of a set, if path is that of its NAME_A.txt.
func SetOf(path string) (set string, ok bool) {
	return strings.CutSuffix(format.Uncompressed(path), "_A.txt")
}

// Owns reports whether a file belongs to one of the sets in its folder.
func Owns(sets []string, name string) bool {
	return slices.ContainsFunc(sets, func(set string) bool {
		part, ok := strings.CutPrefix(format.Uncompressed(name), set+"_")
		kind, _, _ := strings.Cut(part, "_")
		return ok && strings.HasSuffix(part, ".txt") && slices.Contains([]string{"A.txt", "graph", "node", "edge", "label"}, kind)
	})
}

// An Opener returns the text of a file.
type Opener func(path string) (io.Reader, error)

// Read yields the graphs of a set. The format lets nodes and edges come in any
// order, so the whole set is held in memory, at 12 bytes for each.
func Read(path string, open Opener, o format.Options) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		s := set{path: path, open: open, texts: []string{""}, numbers: map[string]int32{"": 0}}
		if err := s.read(o); err != nil {
			yield(format.Fail(err))
			return
		}
		for first := 0; first < len(s.graphs); first += jobGraphs {
			if !yield(func() (results []format.Result) {
				for i := first; i < min(first+jobGraphs, len(s.graphs)); i++ {
					results = append(results, s.result(i, o))
				}
				return results
			}) {
				return
			}
		}
	}
}

const jobGraphs = 64

type set struct {
	path    string
	open    Opener
	graphs  []member
	nodes   []place
	texts   []string // the distinct labels and values
	numbers map[string]int32
}

// A member is one graph. Its labels and values are numbers of texts.
type member struct {
	labels            []int32
	vectors           [][]float64
	arcs              []arc
	class, attributes int32
	err               error
}

// A place is a node's graph and its number there.
type place struct{ graph, node int32 }

type arc struct{ u, v, label int32 }

func (s *set) result(i int, o format.Options) format.Result {
	m := s.graphs[i]
	if m.err != nil {
		return format.Result{Err: m.err}
	}
	labels := make([]string, len(m.labels))
	for v, label := range m.labels {
		labels[v] = s.texts[label]
	}
	r := network.Parts{Labels: labels, Vectors: m.vectors, Edges: s.edges(m.arcs, o.Directed)}.Assemble(strconv.Itoa(i+1), o)
	for name, value := range map[string]int32{"class": m.class, "attributes": m.attributes} {
		if value != 0 {
			if r.Props == nil {
				r.Props = make(map[string]string)
			}
			r.Props[name] = s.texts[value]
		}
	}
	return r
}

// edges takes an arc and its reverse for one undirected edge, unless direction counts.
func (s *set) edges(arcs []arc, directed bool) []source.Edge {
	compare := func(a, b arc) int {
		if a.u != b.u {
			return int(a.u - b.u)
		}
		return int(cmp.Or(a.v-b.v, a.label-b.label))
	}
	slices.SortFunc(arcs, compare)
	edges := make([]source.Edge, 0, len(arcs)/2)
	for _, a := range arcs {
		_, mutual := slices.BinarySearchFunc(arcs, arc{a.v, a.u, a.label}, compare)
		if mutual = mutual && !directed; !mutual || a.u <= a.v {
			edges = append(edges, source.Edge{U: int(a.u), V: int(a.v), Label: s.texts[a.label], Directed: !mutual})
		}
	}
	return edges
}

func (s *set) read(o format.Options) error {
	if err := s.readNodes(o.NodeLabel != format.None); err != nil {
		return err
	}
	if err := s.readVectors(o.NodeVector); err != nil {
		return err
	}
	if err := s.readEdges(o.EdgeLabel != format.None); err != nil {
		return err
	}
	classes, attributes := s.column("graph_labels", true), s.column("graph_attributes", true)
	for i := range s.graphs {
		s.graphs[i].class, s.graphs[i].attributes = s.intern(classes.next()), s.intern(attributes.next())
	}
	return cmp.Or(classes.finish("graphs"), attributes.finish("graphs"))
}

func (s *set) readNodes(labelled bool) error {
	owners, graphs := s.required("graph_indicator"), 0
	for line := range owners.all() {
		graph, err := strconv.ParseInt(string(line), 10, 32)
		if err != nil || graph < 1 {
			return owners.errorf("expected the number of a graph, from 1, but found %s", format.Excerpt(line))
		}
		s.nodes, graphs = append(s.nodes, place{graph: int32(graph - 1)}), max(graphs, int(graph))
	}
	if graphs > len(s.nodes)+maxEmptyGraphs {
		return fmt.Errorf("%s names graph %d, but has only %d nodes", owners.name, graphs, len(s.nodes))
	}
	s.graphs = make([]member, graphs)
	labels := s.column("node_labels", labelled)
	for i := range s.nodes {
		m := &s.graphs[s.nodes[i].graph]
		s.nodes[i].node, m.labels = int32(len(m.labels)), append(m.labels, s.intern(labels.next()))
	}
	return cmp.Or(owners.err, labels.finish("nodes"))
}

// readVectors reads some columns of the nodes' attributes, which are named by their numbers.
func (s *set) readVectors(names []string) error {
	if names == nil {
		return nil
	}
	columns := make([]int, len(names))
	for i, name := range names {
		if columns[i], _ = strconv.Atoi(name); columns[i] < 1 {
			return fmt.Errorf("the nodes have no attribute %q: those of a TU set are numbered from 1, as in --node-vector 1,2", name)
		}
	}
	rows := s.required("node_attributes")
	for v, at := range s.nodes {
		m, cells := &s.graphs[at.graph], strings.Split(string(rows.next()), ",")
		vector := make([]float64, len(names))
		for i, column := range columns {
			var text string
			if column <= len(cells) {
				text = cells[column-1]
			}
			var err error
			if vector[i], err = network.Number(text, strconv.Itoa(v+1), names[i]); err != nil && m.err == nil {
				m.err = rows.errorf("%w", err)
			}
		}
		m.vectors = append(m.vectors, vector)
	}
	return rows.finish("nodes")
}

// maxEmptyGraphs keeps one wrong number from making billions of graphs.
const maxEmptyGraphs = 1000

func (s *set) readEdges(labelled bool) error {
	ends, labels := s.required("A"), s.column("edge_labels", labelled)
	for line := range ends.all() {
		u, v, ok := twoNumbers(line)
		if !ok || min(u, v) < 1 || max(u, v) > len(s.nodes) {
			return ends.errorf("expected two node numbers from 1 to %d, but found %s", len(s.nodes), format.Excerpt(line))
		}
		from, to := s.nodes[u-1], s.nodes[v-1]
		m := &s.graphs[from.graph]
		if from.graph != to.graph && m.err == nil {
			m.err = ends.errorf("the edge joins graphs %d and %d", from.graph+1, to.graph+1)
		}
		m.arcs = append(m.arcs, arc{from.node, to.node, s.intern(labels.next())})
	}
	return cmp.Or(ends.err, labels.finish("edges"))
}

func (s *set) intern(line []byte) int32 {
	number, ok := s.numbers[string(line)]
	if !ok {
		number = int32(len(s.texts))
		s.numbers[string(line)], s.texts = number, append(s.texts, format.Text(line))
	}
	return number
}

func (s *set) required(part string) *column {
	c := s.column(part, true)
	if c.lines == nil && c.err == nil {
		c.err = fmt.Errorf("the TU set has no %s", c.name)
	}
	return c
}
