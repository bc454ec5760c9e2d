package picture

import (
	"fmt"
	"io"
	"math"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
)

// A Tile is one graph of a grid.
type Tile struct {
	graph.Record
	Notes []string // lines of anybody's text, below the id
	Part  Part
}

// A Pair is two graphs that share a place in a grid.
type Pair struct {
	A, B    graph.Record
	Mapping []int
	Notes   []string // lines of anybody's text, below the ids
}

// In pixels, but for the columns.
const (
	tileWidth   = 280
	tileHeight  = 200 // without the text
	tileGap     = 8
	lineHeight  = 16
	gridColumns = 5
)

// Grid writes one SVG picture of the tiles, row by row. A graph that is too large
// for its tile is scaled down, and a line that is too long is whole in its tooltip.
func Grid(w io.Writer, tiles []Tile) error {
	cells := make([]cell, len(tiles))
	for i, t := range tiles {
		s := styleOf(t.Graph)
		f := whole(t.Record, s)
		f.highlight(t.Part)
		f.at = s.layout(f, nil)
		cells[i] = cell{newPlate(s, panel{figure: f}), t.ID, t.Notes}
	}
	across := min(int(math.Ceil(math.Sqrt(float64(len(tiles))))), gridColumns)
	return writeGrid(w, cells, "graphs", tileWidth, across, nil)
}

// Pairs is [Grid] for pairs, each with the edits of its mapping under the costs marked.
func Pairs(w io.Writer, pairs []Pair, costs similarity.Costs) error {
	cells := make([]cell, len(pairs))
	for i, p := range pairs {
		s := styleOf(p.A.Graph, p.B.Graph)
		before, after, err := compare(p.A, p.B, p.Mapping, costs, s, nil)
		if err != nil {
			return fmt.Errorf("drawing %q and %q: %w", p.A.ID, p.B.ID, err)
		}
		cells[i] = cell{newPlate(s, panel{figure: before}, panel{figure: after}), p.A.ID + " → " + p.B.ID, p.Notes}
		cells[i].stacked = false
	}
	return writeGrid(w, cells, "pairs", 2*tileWidth+arrowRoom, min(len(pairs), gridColumns/2), newLegend(costs.NodeVector != 0))
}

// A cell is one place in a grid.
type cell struct {
	plate
	title string
	notes []string
}

// writeGrid puts so many cells of a width in each row, and below them any legend.
func writeGrid(w io.Writer, cells []cell, noun string, width float64, across int, key legend) error {
	lines := 1
	for _, cell := range cells {
		lines = max(lines, 1+len(cell.notes))
	}
	across = max(across, 1)
	down := max((len(cells)+across-1)/across, 1)
	size := complex(width, float64(tileHeight+lines*lineHeight+tileGap))
	step := size + tileGap*(1+1i)
	right, bottom := float64(across)*real(step)+tileGap, float64(down)*imag(step)+tileGap
	if key != nil {
		bottom += 2 * lineHeight
	}

	var c canvas
	c.begin(right, bottom, fmt.Sprintf("a grid of %s: %d", noun, len(cells)))
	if len(cells) == 0 {
		c.text(step/2, 12, faint, "", "no "+noun)
	}
	for i, cell := range cells {
		corner := complex(float64(i%across)*real(step), float64(i/across)*imag(step)) + tileGap*(1+1i)
		c.box(corner+size/2, size/2, 6, "none", pen{"#d0d7de", 1, ""})
		cell.fill(&c, corner, width)
	}
	key.draw(&c, complex(right/2, bottom-lineHeight))
	c.end()
	_, err := c.WriteTo(w)
	return err
}

func (p cell) fill(c *canvas, corner complex128, width float64) {
	scale := min(1, width/p.width(), tileHeight/p.height())
	origin := corner + complex(width-scale*p.width(), tileHeight-scale*p.height())/2
	c.printf(`<g transform="translate(%.1f %.1f) scale(%.4f)">`+"\n", real(origin), imag(origin), scale)
	p.draw(c, 0, false)
	c.WriteString("</g>\n")

	line := func(row int, size float64, colour, attributes, text string) {
		c.printf("<g><title>%s</title>\n", escape(shorten(text, 1000)))
		c.text(corner+complex(width/2, tileHeight+(float64(row)+0.5)*lineHeight), size, colour, attributes, shorten(text, int(width/(size*charWidth))))
		c.WriteString("</g>\n")
	}
	line(0, 13, ink, bold, p.title)
	for i, note := range p.notes {
		line(1+i, 11.5, faint, "", note)
	}
}
