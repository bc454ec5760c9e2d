package present

import (
	"fmt"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/remote/wire"
	"example.com/simdb/similarity"
)

const mostTiles = 500

// show gives the records of a row what the request asks for, but for their points.
func (a *answer) show(row *wire.Row) error {
	s := &a.Show
	if s.Fields == nil && s.SVG == "" && !s.Embedding && !s.Layout && !s.Point && !s.Grid {
		return nil
	}
	records := recordsOf(row)
	shown := make([]wire.Shown, len(records))
	row.Shown = make(map[*graph.Record]*wire.Shown, len(records))
	for i, r := range records {
		row.Shown[r] = &shown[i]
	}
	err := parallel.For(a.ctx, len(records), func(_, i int) (err error) {
		if source.Stale(records[i].Source, records[i].Graph) { // as when a client has edited the graph
			records[i].Source = nil
		}
		r := *records[i]
		if s.Fields != nil {
			shown[i].Fields = make(map[string]string)
		}
		for _, name := range s.Fields {
			if value, ok := simdb.Field(r, name); ok {
				shown[i].Fields[name] = value
			}
		}
		if s.Layout {
			shown[i].Layout = layOut(r)
		}
		if s.SVG != "" {
			shown[i].SVG, err = a.picture(row, i, r)
		}
		return err
	})
	if err == nil && s.SVG == "pair" {
		row.SVG, err = a.pictureOfPair(row)
	}
	if err == nil && s.Embedding && records != nil {
		var vectors [][]float32
		vectors, err = a.embed(records)
		for i, vector := range vectors {
			shown[i].Embedding = vector
		}
	}
	if s.Grid && !row.Interim {
		a.addTiles(row)
	}
	return err
}

// picture draws r, which is the i-th record of a row.
func (a *answer) picture(row *wire.Row, i int, r graph.Record) (string, error) {
	var svg strings.Builder
	var err error
	switch plain := a.Show.SVG == "plain"; {
	case !plain && row.Result != nil && i > 0:
		query, costs, mapping := row.Result.Query, a.Search.Options.Costs, row.Result.Hits[i-1].Mapping
		if !row.Result.HasBounds { // no solver has seen the hit, so a quick edit path will do
			mapping = similarity.Distance(a.ctx, query.Graph, r.Graph, &similarity.Options{Costs: &costs, Budget: 5000}).Mapping
		}
		err = picture.Edited(&svg, query, r, mapping, costs, a.Show.SVG == "pair")
	case !plain && row.Match != nil:
		err = picture.Single(&svg, r, a.matchedPart(row.Match))
	default:
		err = picture.Single(&svg, r, picture.Part{})
	}
	return svg.String(), err
}

func (a *answer) matchedPart(m *simdb.Match) picture.Part {
	p := a.Match.Patterns[m.Pattern]
	if p.Graph == nil && p.SMARTS == "" {
		if stored, _ := a.get([]string{p.ID}); stored != nil { // or else only its nodes are marked
			p.Record = stored[0]
		}
	}
	return MatchedPart(p, m.Mapping)
}

// pictureOfPair draws the two records of a comparison or of a join side by side.
func (a *answer) pictureOfPair(row *wire.Row) (string, error) {
	var svg strings.Builder
	var err error
	switch c, p := row.Comparison, row.NearPair; {
	case p != nil:
		err = picture.Edited(&svg, p.A, p.B, p.Mapping, a.Join.Costs, true)
	case c != nil && a.Diff != nil:
		r := similarity.Result{Lower: int(c.Lower), Upper: len(c.Edits), LowerCost: c.Lower, UpperCost: c.Upper, Mapping: c.Mapping}
		if c.Exact {
			r.Upper = r.Lower
		}
		err = picture.Diff(&svg, c.A, c.B, r, a.Diff.Costs)
	case c != nil:
		caption := fmt.Sprintf("edges in common: %d", len(c.Edges))
		if !c.Exact {
			caption += fmt.Sprintf(", of up to %g", c.Upper)
		}
		err = picture.Common(&svg, c.A, c.B, similarity.Subgraph{Edges: c.Edges, Upper: int(c.Upper), Mapping: c.Mapping}, caption)
	}
	return svg.String(), err
}

func (a *answer) embed(records []*graph.Record) (vectors [][]float32, _ error) {
	graphs := make([]*graph.Graph, len(records))
	for i, r := range records {
		graphs[i] = r.Graph
	}
	for row, err := range a.searcher.Do(a.ctx, simdb.Request{Embed: graphs}) {
		if err != nil {
			return nil, err
		} else if row.Embedding != nil {
			vectors = append(vectors, row.Embedding)
		}
	}
	if len(vectors) != len(graphs) {
		return nil, fmt.Errorf("the database gave %d embeddings of %d", len(vectors), len(graphs))
	}
	return vectors, nil
}

func (a *answer) addTiles(row *wire.Row) {
	for i, r := range foundIn(row) {
		if len(a.tiles) == mostTiles {
			return
		}
		t := picture.Tile{Record: *r}
		if row.Match != nil {
			t.Part = a.matchedPart(row.Match)
		}
		for _, f := range findings(row, i) {
			t.Notes = append(t.Notes, f.name+": "+f.value)
		}
		for _, name := range a.Show.Fields {
			if value, ok := row.Shown[r].Fields[name]; ok {
				t.Notes = append(t.Notes, name+": "+value)
			}
		}
		a.tiles = append(a.tiles, t)
	}
}

func (a *answer) grid() (string, error) {
	var svg strings.Builder
	err := picture.Grid(&svg, a.tiles)
	return svg.String(), err
}
