// Package shape is the part of a schema that shows in every graph: whether it is
// directed, and the length of its nodes' vectors. It imports graph.
package shape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
)

// A Shape is what graphs must share to be compared. The zero value is that of molecules.
type Shape struct {
	Directed bool
	Dim      int
}

// Of returns the shape of g.
func Of(g *graph.Graph) Shape { return Shape{g.Directed(), g.Dim()} }

// Among returns the shape of the first graph that has nodes.
func Among(graphs []*graph.Graph) (s Shape) {
	for _, g := range graphs {
		if s = Of(g); g.NumNodes() > 0 {
			break
		}
	}
	return s
}

// Fits reports whether g has the shape s. A graph without nodes lacks no vector.
func (s Shape) Fits(g *graph.Graph) bool {
	return g.Directed() == s.Directed && (g.Dim() == s.Dim || g.NumNodes() == 0)
}

// String completes "the graph is", as in "directed, with node vectors of length 2".
func (s Shape) String() string {
	way := "undirected"
	if s.Directed {
		way = "directed"
	}
	if s.Dim == 0 {
		return way + ", without node vectors"
	}
	return fmt.Sprintf("%s, with node vectors of length %d", way, s.Dim)
}

// VectorNames returns the names in a list such as "x, y".
func VectorNames(list string) ([]string, error) {
	if list == "" {
		return nil, nil
	}
	names := strings.Split(list, ",")
	for i := range names {
		if names[i] = strings.TrimSpace(names[i]); names[i] == "" || slices.Contains(names[:i], names[i]) {
			return nil, fmt.Errorf("the node vector %q is not a list of different attributes, such as x,y", list)
		}
	}
	return names, nil
}

// DefaultNames returns the names v0, v1 and so on, for vectors that came without any.
func DefaultNames(dim int) []string {
	names := make([]string, dim)
	for i := range names {
		names[i] = "v" + strconv.Itoa(i)
	}
	return names
}
