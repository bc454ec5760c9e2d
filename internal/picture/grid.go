package picture

import (
	"fmt"
	"io"
	"math"

	"example.com/simdb/graph"
)

// A Tile is one graph of a grid.
type Tile struct {
	graph.Record
	Notes []string // lines of anybody's text, below the id
	Part  Part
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
	lines := 1
	for _, t := range tiles {
		lines = max(lines, 1+len(t.Notes))
	}
	across := min(max(int(math.Ceil(math.Sqrt(float64(len(tiles))))), 1), gridColumns)
	down := max((len(tiles)+across-1)/across, 1)
	size := complex(tileWidth, float64(tileHeight+lines*lineHeight+tileGap))
	step := size + tileGap*(1+1i)

	var c canvas
	c.begin(float64(across)*real(step)+tileGap, float64(down)*imag(step)+tileGap, fmt.Sprintf("a grid of graphs: %d", len(tiles)))
	if len(tiles) == 0 {
		c.text(step/2, 12, faint, "", "no graphs")
	}
	for i, t := range tiles {
		corner := complex(float64(i%across)*real(step), float64(i/across)*imag(step)) + tileGap*(1+1i)
		c.box(corner+size/2, size/2, 6, "none", pen{"#d0d7de", 1, ""})
		t.draw(&c, corner)
	}
	c.end()
	_, err := c.WriteTo(w)
	return err
}

func (t Tile) draw(c *canvas, corner complex128) {
	s := styleOf(t.Graph)
	f := whole(t.Record, s)
	f.highlight(t.Part)
	f.at = s.layout(f, nil)
	p := newPlate(s, panel{figure: f})
	scale := min(1, tileWidth/p.width(), tileHeight/p.height())
	origin := corner + complex(tileWidth-scale*p.width(), tileHeight-scale*p.height())/2
	c.printf(`<g transform="translate(%.1f %.1f) scale(%.4f)">`+"\n", real(origin), imag(origin), scale)
	p.draw(c, 0, false)
	c.WriteString("</g>\n")

	line := func(row int, size float64, colour, attributes, text string) {
		c.printf("<g><title>%s</title>\n", escape(shorten(text, 1000)))
		c.text(corner+complex(tileWidth/2, tileHeight+(float64(row)+0.5)*lineHeight), size, colour, attributes, shorten(text, int(tileWidth/(size*charWidth))))
		c.WriteString("</g>\n")
	}
	line(0, 13, ink, bold, t.ID)
	for i, note := range t.Notes {
		line(1+i, 11.5, faint, "", note)
	}
}
