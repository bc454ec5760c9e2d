package gexf

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/source"
)

// Append appends the document of a record to b. Each label is written twice:
// as "label", which viewers show, and as an attribute ("type" for nodes, "kind"
// for edges), which still counts when labels only repeat the ids.
func Append(b []byte, r graph.Record) ([]byte, error) {
	var n source.Network
	if !source.IsMolecule(r.Source) {
		var err error
		if n, err = source.DecodeNetwork(r.Source, r.Graph.NumNodes()); err != nil {
			return nil, err
		}
	}
	labels, edges := r.Graph.Labels(), n.EdgesOf(r.Graph)
	id := func(v int) string {
		if n.IDs == nil {
			return strconv.Itoa(v)
		}
		return escape(n.IDs[v])
	}
	labelledNodes := slices.ContainsFunc(labels, func(label string) bool { return label != "" })
	labelledEdges := slices.ContainsFunc(edges, func(e source.Edge) bool { return e.Label != "" })
	way := "undirected" // networkx takes no graph that has both kinds of edge
	if len(edges) > 0 && !slices.ContainsFunc(edges, func(e source.Edge) bool { return !e.Directed }) {
		way = "directed"
	}

	b = append(b, xml.Header+`<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">`+"\n"...)
	b = fmt.Appendf(b, "  <graph defaultedgetype=\"%s\" mode=\"static\" name=\"%s\">\n", way, escape(r.ID))
	if labelledNodes {
		b = fmt.Appendf(b, declaration, "node", "type")
	}
	if labelledEdges {
		b = fmt.Appendf(b, declaration, "edge", "kind")
	}
	b = append(b, "    <nodes>\n"...)
	for v, label := range labels {
		b = appendLabel(fmt.Appendf(b, `      <node id="%s"`, id(v)), "node", label, labelledNodes)
	}
	b = append(b, "    </nodes>\n    <edges>\n"...)
	for i, e := range edges {
		b = fmt.Appendf(b, `      <edge id="%d" source="%s" target="%s"`, i, id(e.U), id(e.V))
		b = appendLabel(b, "edge", e.Label, labelledEdges)
	}
	return append(b, "    </edges>\n  </graph>\n</gexf>\n"...), nil
}

const declaration = `    <attributes class="%s" mode="static">
      <attribute id="0" title="%s" type="string"/>
    </attributes>
`

// appendLabel ends the element of a node or an edge.
func appendLabel(b []byte, element, label string, labelled bool) []byte {
	if !labelled {
		return append(b, "/>\n"...)
	}
	return fmt.Appendf(b, ` label="%s"><attvalues><attvalue for="0" value="%[1]s"/></attvalues></%s>`+"\n", escape(label), element)
}

func escape(text string) string {
	var out strings.Builder
	xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
}
