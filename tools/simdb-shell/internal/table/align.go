package table

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	gap       = "  "
	narrowest = 6   // that a column of text is cut to
	mostPad   = 120 // where nothing is cut, a wider cell overflows and leaves its column as it is
)

// align writes the held rows as a table. Later rows may widen its columns.
func (w *Writer) align() {
	rows := w.held
	if len(rows) == 0 {
		return
	}
	titled := !w.started
	if titled {
		names := header(rows[0])
		if last := len(names) - 1; last >= 0 && !slices.ContainsFunc(rows, func(row []Cell) bool { return !row[last].optional }) {
			names[last].text = ""
		}
		rows = slices.Insert(rows, 0, names)
	}
	w.held, w.started = nil, true
	if w.widths == nil {
		w.widths = make([]int, len(rows[0]))
	}
	numeric, whole := make([]bool, len(w.widths)), make([]bool, len(w.widths))
	for _, row := range rows {
		for i := range row {
			row[i].text = Printable(row[i].text)
			if width := runewidth.StringWidth(row[i].text); w.Width > 0 || width <= mostPad {
				w.widths[i] = max(w.widths[i], width)
			}
			numeric[i] = numeric[i] || row[i].numeric
			whole[i] = whole[i] || row[i].numeric || row[i].key
		}
	}
	w.fit(whole)
	w.fit(numeric)
	for n, row := range rows {
		line := w.line(row, numeric)
		if n == 0 && titled && w.Colour {
			line = "\x1b[1m" + line + "\x1b[0m"
		}
		w.out.WriteString(line + "\n")
	}
}

// fit narrows the widest of the columns that are not fixed, until the table fits
// the terminal or they are all narrow.
func (w *Writer) fit(fixed []bool) {
	if w.Width == 0 {
		return
	}
	total := len(gap) * (len(w.widths) - 1)
	for i := range w.widths {
		w.widths[i] = min(w.widths[i], max(w.Width, 24)) // no number is wider
		total += w.widths[i]
	}
	for ; total > w.Width; total-- {
		widest := -1
		for i, width := range w.widths {
			if !fixed[i] && width > narrowest && (widest < 0 || width >= w.widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		w.widths[widest]--
	}
}

func (w *Writer) line(row []Cell, numeric []bool) string {
	for len(row) > 0 && row[len(row)-1].text == "" {
		row = row[:len(row)-1]
	}
	parts := make([]string, len(row))
	for i, c := range row {
		parts[i] = c.text
		if numeric[i] {
			parts[i] = runewidth.FillLeft(c.text, w.widths[i])
			continue
		}
		if w.Width > 0 {
			parts[i] = runewidth.Truncate(c.text, w.widths[i], "…")
		}
		if i < len(row)-1 {
			parts[i] = runewidth.FillRight(parts[i], w.widths[i])
		}
	}
	return strings.Join(parts, gap)
}
