package picture

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

const (
	ink   = "#1f2328"
	faint = "#656d76"
	paper = "#fff"
)

// A canvas collects SVG. It styles by attributes alone, which every viewer and
// editor honours. Points are complex numbers, in pixels.
type canvas struct{ bytes.Buffer }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

// begin opens a picture. Title is what a screen reader says of it.
func (c *canvas) begin(width, height float64, title string) {
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" role="img" aria-label="%s"`, width, height, escape(title))
	c.printf(` font-family="Helvetica, Arial, sans-serif" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">` + "\n")
	c.printf(`<rect width="100%%" height="100%%" fill="%s"/>`+"\n", paper)
}

func (c *canvas) end() { c.WriteString("</svg>\n") }

// A pen draws lines.
type pen struct {
	colour string
	width  float64
	dashes string
}

// String returns the attributes that select p.
func (p pen) String() string {
	text := fmt.Sprintf(`stroke="%s" stroke-width="%g"`, p.colour, p.width)
	if p.dashes != "" {
		text += fmt.Sprintf(` stroke-dasharray="%s"`, p.dashes)
	}
	return text
}

func (c *canvas) line(a, b complex128, p pen) {
	c.printf(`<path d="M%.1f %.1fL%.1f %.1f" %v/>`+"\n", real(a), imag(a), real(b), imag(b), p)
}

func (c *canvas) polygon(fill string, p pen, corners ...complex128) {
	points := make([]string, len(corners))
	for i, z := range corners {
		points[i] = fmt.Sprintf("%.1f,%.1f", real(z), imag(z))
	}
	c.printf(`<polygon points="%s" fill="%s" %v/>`+"\n", strings.Join(points, " "), fill, p)
}

// box draws a rectangle with round corners, of which half is half the diagonal.
func (c *canvas) box(centre, half complex128, radius float64, fill string, p pen) {
	c.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%.1f" fill="%s" %v/>`+"\n",
		real(centre-half), imag(centre-half), 2*real(half), 2*imag(half), radius, fill, p)
}

// lozenge draws a diamond, drawn out sideways if half is wider than high.
func (c *canvas) lozenge(centre, half complex128, fill string, p pen) {
	r, flat := 1.3*imag(half), 2.6*(real(half)-imag(half))
	c.printf(`<path d="M%.1f %.1fh%.1fl%.1[4]f %.1[4]f -%.1[4]f %.1[4]fh-%.1[3]fl-%.1[4]f -%.1[4]fz" fill="%[5]s" %[6]v/>`+"\n",
		real(centre)-flat/2, imag(centre)-r, flat, r, fill, p)
}

// text centres a line of anybody's text on a point.
func (c *canvas) text(centre complex128, size float64, colour, attributes, text string) {
	c.printf(`<text x="%.1f" y="%.1f" font-size="%g" fill="%s"%s>%s</text>`+"\n",
		real(centre), imag(centre)+0.35*size, size, colour, attributes, escape(text))
}

// Attributes of text.
const (
	bold     = ` font-weight="bold"`
	italic   = ` font-style="italic"`
	fromLeft = ` text-anchor="start"`
	outlined = ` stroke="` + paper + `" stroke-width="3" paint-order="stroke"`
)

// printable replaces what XML forbids, and codes that would reorder the text
// around them.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.In(r, unicode.Bidi_Control, unicode.Noncharacter_Code_Point) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func escape(text string) string { return html.EscapeString(printable(text)) }

// ruler measures text in the same way in every locale.
var ruler = &runewidth.Condition{StrictEmojiNeutral: true}

func columns(text string) int { return ruler.StringWidth(text) }

func shorten(text string, limit int) string { return ruler.Truncate(printable(text), limit, "…") }

// textWidth estimates the pixels that text takes.
func textWidth(text string, size float64) float64 { return size * charWidth * float64(columns(text)) }
