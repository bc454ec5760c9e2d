package network

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
)

// Number reads the value that a node has for an attribute of its vector.
func Number(text, node, attribute string) (float64, error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, fmt.Errorf("node %s has no value of the attribute %q, which its vector needs", format.Excerpt(node), attribute)
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("node %s has %s for the attribute %q, but its vector needs a finite number such as 1.5", format.Excerpt(node), format.Excerpt(text), attribute)
	}
	return x, nil
}

// vectors returns those that the named attributes give to the nodes, and keeps the
// attributes from serving as labels.
func (as *Attributes) vectors(names, ids []string) ([][]float64, error) {
	if len(names) == 0 || len(ids) == 0 {
		return nil, nil
	}
	vectors, texts := make([][]float64, len(ids)), make([]string, len(ids))
	for _, name := range names {
		a := as.named(name)
		if a == nil {
			_, err := Number("", ids[0], name)
			return nil, fmt.Errorf("%w; the nodes have %q", err, as.names(func(*attribute) bool { return true }))
		}
		a.inVector = true
		a.fill(texts)
		for v, text := range texts {
			x, err := Number(text, ids[v], name)
			if err != nil {
				return nil, err
			}
			vectors[v] = append(vectors[v], x)
		}
	}
	return vectors, nil
}

// Axes are the attributes that a node's position in a drawing stands for.
var Axes = [...]string{"x", "y", "z"}

// Needed reports whether an attribute of that name could be a label or part of a vector.
func Needed(name string, o format.Options) bool {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	return same(o.NodeLabel) || same(o.EdgeLabel) || slices.ContainsFunc(o.NodeVector, same) ||
		slices.ContainsFunc(usualNodeLabels, same) || slices.ContainsFunc(usualEdgeLabels, same)
}

// UnusedVectors returns the warning for an export that is read without its vectors.
func UnusedVectors(names string) []string {
	return []string{"the nodes have vectors, which are left out: a database first loaded with --node-vector " + names + " keeps them"}
}

// AppendNumber appends the shortest text that [Number] reads as x.
func AppendNumber(b []byte, x float64) []byte { return strconv.AppendFloat(b, x, 'g', -1, 64) }
