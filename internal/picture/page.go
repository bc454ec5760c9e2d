package picture

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"sync"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// A Hit is a record that a search found.
type Hit struct {
	graph.Record
	Distance   string // as it is to be shown; empty if there is none
	Similarity float64
	Mapping    []int // from the nodes of the query to those of the hit; nil if there is no edit path
}

// A Search is a query with its hits, best first.
type Search struct {
	Query  graph.Record
	Hits   []Hit
	Costs  similarity.Costs
	Offset int // the number of hits on earlier pages
}

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"printable": printable}).Parse(pageText))
})

// A card is what the page shows of a query or a hit.
type card struct {
	Hit
	Rank    int
	Picture template.HTML
}

// Page writes one HTML page that needs no script and no other file. It draws
// each query, and each hit beside it with the edits between them.
func Page(w io.Writer, searches []Search) error {
	out, page := bufio.NewWriter(w), pageTemplate()
	var key canvas
	marks := newLegend(slices.ContainsFunc(searches, func(s Search) bool { return s.Costs.NodeVector != 0 }))
	key.begin(marks.width(), 24, "legend")
	marks.draw(&key, complex(marks.width()/2, 12))
	key.end()
	if err := page.ExecuteTemplate(out, "head", template.HTML(key.String())); err != nil {
		return err
	}
	for _, search := range searches {
		cards, err := search.cards()
		if err != nil {
			return err
		}
		if err := page.ExecuteTemplate(out, "search", cards); err != nil {
			return err
		}
	}
	if err := page.ExecuteTemplate(out, "foot", len(searches)); err != nil {
		return err
	}
	return out.Flush()
}

// cards returns the card of the query, and then those of the hits.
func (search Search) cards() ([]card, error) {
	graphs := []*graph.Graph{search.Query.Graph}
	for _, hit := range search.Hits {
		graphs = append(graphs, hit.Graph)
	}
	s := styleOf(graphs...)
	query := portrait(search.Query, s)
	cards := []card{{Hit{Record: search.Query}, 0, inline(newPlate(s, panel{figure: query}), search.Query.ID)}}
	for i, hit := range search.Hits {
		var p plate
		if hit.Mapping == nil {
			p = newPlate(s, panel{figure: portrait(hit.Record, s)})
		} else {
			before, after, err := compare(search.Query, hit.Record, hit.Mapping, search.Costs, s, query)
			if err != nil {
				return nil, fmt.Errorf("drawing %q and %q: %w", search.Query.ID, hit.ID, err)
			}
			p = newPlate(s, panel{figure: before}, panel{figure: after})
		}
		cards = append(cards, card{hit, search.Offset + i + 1, inline(p, hit.ID)})
	}
	return cards, nil
}

// inline returns a plate as an element of a page. The canvas has escaped its text.
func inline(p plate, title string) template.HTML {
	var c canvas
	c.begin(p.width(), p.height(), title)
	p.draw(&c, 0, false)
	c.end()
	return template.HTML(c.String())
}
