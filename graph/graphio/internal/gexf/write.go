package gexf

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/graph/graphio/internal/network"
	"example.com/simdb/internal/graph/shape"
	"example.com/simdb/internal/graph/source"
)

// Append appends the document of a record to b. Each label is written twice:
// as "label", which viewers show, and as an attribute ("type" for nodes, "kind"
// for edges), which still counts when labels only repeat the ids. The numbers of a
// vector are attributes with the given names, which may be nil.
func Append(b []byte, r graph.Record, vector []string) ([]byte, error) {
	var n source.Network
	if !source.IsMolecule(r.Source) {
		var err error
		if n, err = source.DecodeNetwork(r.Source, r.Graph.NumNodes()); err != nil {
			return nil, err
		}
	}
	labels, edges := n.LabelsOf(r.Graph), n.EdgesOf(r.Graph)
	if vector == nil {
		vector = shape.DefaultNames(r.Graph.Dim())
	}
	if err := checkTexts(slices.Concat(labels, vector), n.IDs, edges); err != nil {
		return nil, err
	}
	id := func(v int) string {
		if n.IDs == nil {
			return strconv.Itoa(v)
		}
		return escape(n.IDs[v])
	}
	labelledNodes := slices.ContainsFunc(labels, func(label string) bool { return label != "" })
	labelledEdges := slices.ContainsFunc(edges, func(e source.Edge) bool { return e.Label != "" })
	way := "undirected"
	if r.Graph.Directed() || slices.ContainsFunc(edges, func(e source.Edge) bool { return e.Directed }) {
		way = "directed"
	}

	b = append(b, xml.Header+`<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">`+"\n"...)
	b, err := appendMeta(b, r, vector)
	if err != nil {
		return nil, err
	}
	b = fmt.Appendf(b, "  <graph defaultedgetype=\"%s\" mode=\"static\">\n", way)
	b = appendDeclarations(b, "node", "type", labelledNodes, vector)
	b = appendDeclarations(b, "edge", "kind", labelledEdges, nil)
	b = append(b, "    <nodes>\n"...)
	for v, label := range labels {
		b = appendValues(fmt.Appendf(b, `      <node id="%s"`, id(v)), "node", label, labelledNodes, r.Graph.Vector(v))
	}
	b = append(b, "    </nodes>\n    <edges>\n"...)
	for i, e := range edges {
		b = fmt.Appendf(b, `      <edge id="%d" source="%s" target="%s"`, i, id(e.U), id(e.V))
		if way == "directed" && !e.Directed {
			b = append(b, ` type="mutual"`...) // networkx refuses "undirected" here
		}
		b = appendValues(b, "edge", e.Label, labelledEdges, nil)
	}
	return append(b, "    </edges>\n  </graph>\n</gexf>\n"...), nil
}

// appendDeclarations declares the label as attribute 0, and the vector from 1 on.
func appendDeclarations(b []byte, class, title string, labelled bool, vector []string) []byte {
	if !labelled && len(vector) == 0 {
		return b
	}
	const attribute = `      <attribute id="%d" title="%s" type="%s"/>` + "\n"
	b = fmt.Appendf(b, `    <attributes class="%s" mode="static">`+"\n", class)
	if slices.Contains(vector, title) {
		title = "kind"
	}
	if labelled {
		b = fmt.Appendf(b, attribute, 0, title, "string")
	}
	for i, name := range vector {
		b = fmt.Appendf(b, attribute, i+1, escape(name), "double")
	}
	return append(b, "    </attributes>\n"...)
}

// appendValues ends the element of a node or an edge.
func appendValues(b []byte, element, label string, labelled bool, vector []float64) []byte {
	switch {
	case labelled:
		b = fmt.Appendf(b, ` label="%s"><attvalues><attvalue for="0" value="%[1]s"/>`, escape(label))
	case len(vector) > 0:
		b = append(b, "><attvalues>"...)
	default:
		return append(b, "/>\n"...)
	}
	for i, x := range vector {
		b = fmt.Appendf(b, `<attvalue for="%d" value="%s"/>`, i+1, network.AppendNumber(nil, x))
	}
	return fmt.Appendf(b, "</attvalues></%s>\n", element)
}

// checkTexts refuses the labels and node ids that would not be read back.
func checkTexts(labels, ids []string, edges []source.Edge) error {
	texts := slices.Concat(labels, ids)
	for _, e := range edges {
		texts = append(texts, e.Label)
	}
	notXML := func(c rune) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xFFFE || c == 0xFFFF }
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, notXML) {
			return errText("the label or node id", text)
		}
		if len(text) > maxText {
			return fmt.Errorf("the label or node id %s is above the limit of %d KiB for GEXF: write JSON Lines", format.Excerpt(text), maxText>>10)
		}
	}
	return nil
}

// maxText keeps an edge's tag, with its three texts escaped, within format.MaxLine.
const maxText = format.MaxLine / 16

func errText(what, text string) error {
	return fmt.Errorf("%s %s has a character that XML cannot hold: change it, or write another format", what, format.Excerpt(text))
}

func escape(text string) string {
	var out strings.Builder
	xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
}
