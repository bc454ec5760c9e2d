package picture

import (
	_ "embed"
	"html/template"
	"io"
	"sync"
)

// A Gallery is a list of things to show, such as patterns, each on some graphs.
// All its texts may be anybody's.
type Gallery struct {
	Title    string
	Notes    []string
	Exhibits []Exhibit
}

// An Exhibit is a row of graphs, without their notes, below a heading.
type Exhibit struct {
	Heading string
	Notes   []string
	Tiles   []Tile
}

// The size of a tile with its id, and the way from one to the next.
const (
	exhibitTile = tileWidth + (tileHeight+lineHeight+tileGap)*1i
	exhibitStep = tileWidth + tileGap
)

// SVG writes the gallery as one picture. A line that is too long is whole in its tooltip.
func (g Gallery) SVG(w io.Writer) error {
	across := 3
	for _, e := range g.Exhibits {
		across = max(across, len(e.Tiles))
	}
	width, y := float64(across*exhibitStep+tileGap), 0.0
	var body canvas
	line := func(size float64, colour, attributes, text string) {
		y += size + 6
		body.printf("<g><title>%s</title>\n", escape(shorten(text, 4000)))
		body.text(complex(tileGap+2, y-size/2), size, colour, fromLeft+attributes, shorten(text, int(width/(size*charWidth))))
		body.WriteString("</g>\n")
	}
	heading := func(size float64, text string, notes []string) {
		y += tileGap
		line(size, ink, bold, text)
		for _, note := range notes {
			line(12, faint, "", note)
		}
		y += tileGap
	}
	heading(17, g.Title, g.Notes)
	for _, e := range g.Exhibits {
		heading(14, e.Heading, e.Notes)
		for i, t := range e.Tiles {
			t.drawFramed(&body, complex(float64(tileGap+i*exhibitStep), y))
		}
		y += imag(exhibitTile) + tileGap
	}
	var c canvas
	c.begin(width, y, g.Title)
	c.Write(body.Bytes())
	c.end()
	_, err := c.WriteTo(w)
	return err
}

func (t Tile) drawFramed(c *canvas, corner complex128) {
	s := styleOf(t.Graph)
	f := whole(t.Record, s)
	f.highlight(t.Part)
	f.at = s.layout(f, nil)
	c.box(corner+exhibitTile/2, exhibitTile/2, 6, "none", pen{"#d0d7de", 1, ""})
	cell{plate: newPlate(s, panel{figure: f}), title: t.ID}.fill(c, corner, tileWidth)
}

//go:embed gallery.html
var galleryText string

var galleryTemplate = sync.OnceValue(func() *template.Template {
	draw := func(t Tile) template.HTML { // whose text the canvas escapes
		var c canvas
		c.begin(real(exhibitTile)+2, imag(exhibitTile)+2, t.ID)
		t.drawFramed(&c, 1+1i)
		c.end()
		return template.HTML(c.String())
	}
	return template.Must(template.New("").Funcs(template.FuncMap{"printable": printable, "draw": draw}).Parse(galleryText))
})

// Page writes the gallery as one HTML page that needs no script and no other file.
func (g Gallery) Page(w io.Writer) error { return galleryTemplate().Execute(w, g) }
