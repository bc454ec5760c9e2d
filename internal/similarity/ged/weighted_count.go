package ged

import "example.com/simdb/internal/similarity/measure"

// A counter bounds a weighted distance without looking at structure.
type counter struct {
	*weightedQuery
	nodeCounts, edgeCounts []int32 // of the query, by label
	deletes                []int   // the price of each node of the query
	left                   []int32 // scratch
	nearest                []int
}

func (c *counter) prepare(q *weightedQuery, g *reading) {
	c.weightedQuery, c.nodeCounts, c.edgeCounts = q, make([]int32, q.nodes.own+1), make([]int32, q.edges.own+1)
	for v, label := range g.Nodes {
		c.nodeCounts[g.nodeLabels[label]]++
		c.deletes = append(c.deletes, q.model.Nodes.Delete(q.nodes.kinds[v]))
	}
	for _, e := range g.Edges {
		c.edgeCounts[g.edgeLabels[e.Label]]++
	}
}

// bound returns what the counts of labels prove, and the vectors of small graphs.
func (c *counter) bound(g *reading) int {
	d := measure.Difference{Nodes: len(g.Nodes), Edges: len(g.Edges)}
	d.NodeLabels, d.EdgeLabels = d.Nodes+len(c.nodes.kinds), d.Edges+len(c.edges.kinds)
	c.left = append(c.left[:0], c.nodeCounts...)
	for _, label := range g.Nodes {
		d.NodeLabels -= 2 * c.take(g.nodeLabels[label])
	}
	c.left = append(c.left[:0], c.edgeCounts...)
	for _, e := range g.Edges {
		d.EdgeLabels -= 2 * c.take(g.edgeLabels[e.Label])
	}
	nodeSurplus, nodeChanges := c.nodes.difference(d.Nodes, d.NodeLabels)
	edgeSurplus, edgeChanges := c.edges.difference(d.Edges, d.EdgeLabels)
	return max(nodeSurplus+c.nodes.changing[nodeChanges], c.vectorBound(g)) + edgeSurplus + c.edges.changing[edgeChanges]
}

// take uses up one of a label, and returns 1 if there was one left.
func (c *counter) take(label int32) int {
	if int(label) >= len(c.left) || c.left[label] == 0 {
		return 0
	}
	c.left[label]--
	return 1
}

// vectorBound bounds the cost of the nodes by reducing the rows of the matrix of their
// vectors' prices, and then its columns: each node of the query pays for its nearest or
// for its deletion, and each node of g for the least that it adds to that.
func (c *counter) vectorBound(g *reading) (bound int) {
	const longest = 4096
	dim := c.vectorLength(g.Graph)
	if dim == 0 || len(g.Nodes)*len(c.deletes)*dim > longest {
		return 0
	}
	c.nearest = resized(c.nearest, 2*len(g.Nodes))
	row, adds := c.nearest[:len(g.Nodes)], c.nearest[len(g.Nodes):]
	for v := range adds {
		adds[v] = c.nodes.inserting
	}
	for u, least := range c.deletes {
		for v := range row {
			row[v] = c.model.Move(c.graph.Vectors[u*dim:][:dim], g.Vectors[v*dim:][:dim])
			least = min(least, row[v])
		}
		for v, price := range row {
			adds[v] = min(adds[v], price-least)
		}
		bound += least
	}
	for _, more := range adds {
		bound += more
	}
	return bound
}
