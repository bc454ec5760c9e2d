package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"example.com/simdb"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/wl/subtree"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// contrastFlags are those of patterns --by.
type contrastFlags struct {
	By      string   `placeholder:"FIELD" help:"In place of A and B: the patterns that tell this field's classes apart, or its high and low values."`
	Classes bool     `help:"Take each value for a class, even if they are numbers."`
	Split   *float64 `placeholder:"X" help:"Numbers above X are high. By default X is the median."`
	Alpha   *float64 `placeholder:"P" help:"List patterns whose corrected p-value is at most P: by default 0.05, or any with 1."`
	Limit   *int     `placeholder:"N" help:"List at most N patterns, by default 20."`
	All     bool     `help:"List those too that a better pattern explains."`
	filterFlag
	timeoutFlag
	SVG  string `placeholder:"FILE" complete:"path" help:"Draw each pattern on example graphs."`
	HTML string `placeholder:"FILE" complete:"path" help:"Likewise, on a web page."`
}

func (c contrastFlags) validate() error {
	switch {
	case c.Classes && c.Split != nil:
		return errors.New("give at most one of --classes and --split")
	case c.Split != nil && (math.IsNaN(*c.Split) || math.IsInf(*c.Split, 0)):
		return errors.New("--split must be a finite number")
	case c.Alpha != nil && !(*c.Alpha > 0 && *c.Alpha <= 1):
		return errors.New("--alpha must be above 0, and at most 1")
	case c.Limit != nil && (*c.Limit < 1 || *c.Limit > 1000):
		return errors.New("--limit must be from 1 to 1000")
	case c.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	return checkSVGName(c.SVG)
}

func (c contrastFlags) contrast(j *job, rounds int) error {
	db, err := j.connect(reading)
	if err := cmp.Or(err, j.checkOutputs("", c.SVG, c.HTML)); err != nil {
		return err
	}
	o := simdb.ContrastOptions{
		By: c.By, Classes: c.Classes, Split: c.Split, Rounds: rounds, Alpha: cmp.Or(valueOf(c.Alpha), 0.05), Limit: valueOf(c.Limit), All: c.All,
		Records: c.SVG+c.HTML != "", Where: c.Where, Timeout: c.Timeout,
	}
	report, err := first(column(db.do(simdb.Request{Contrast: &o}), func(row simdb.Row) *simdb.ContrastReport { return row.Contrast }))
	if c.timedOut(err) {
		j.notef("incomplete: stopped after %v, before any pattern was tested", c.Timeout)
		return nil
	} else if err != nil {
		return err
	}
	v := contrastView{o, report}
	out := j.table()
	for _, p := range report.Patterns {
		out.Row(v.cells(p)...)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	for _, note := range v.notes() {
		j.notef("%s", note)
	}
	draw := func(path string, as func(picture.Gallery, io.Writer) error) error {
		if path == "" {
			return nil
		}
		err := j.writePicture(path, func(w io.Writer) error { return as(v.gallery(), w) })
		if err == nil {
			j.notef("Drew %s in %s.", count(len(report.Patterns), "pattern"), path)
		}
		return err
	}
	return cmp.Or(draw(c.SVG, picture.Gallery.SVG), draw(c.HTML, picture.Gallery.Page))
}

// A contrastView puts a report into rows, words and pictures.
type contrastView struct {
	asked simdb.ContrastOptions
	simdb.ContrastReport
}

func (v contrastView) cells(p simdb.ContrastPattern) []table.Cell {
	var support [][]table.Cell
	for class, name := range v.Classes {
		support = append(support, []table.Cell{table.Text("class", name), table.Int("graphs", p.Support[class]), table.Int("of", v.Sizes[class])})
	}
	var examples []string
	for _, r := range p.Examples {
		examples = append(examples, r.ID)
	}
	smarts, difference := table.Absent("smarts"), table.Absent("difference").In(table.CSV)
	if p.SMARTS != "" {
		smarts = table.Text("smarts", p.SMARTS)
	}
	if v.Split != nil {
		difference = roundedCell("difference", p.Difference)
	}
	return []table.Cell{
		table.Text("class", v.Classes[p.Class]), table.Text("direction", direction(p)),
		table.Rows("support", support), table.Text("support", v.support(p)).In(table.CSV), table.Text("support", v.briefSupport(p)).In(table.Aligned),
		roundedCell("odds_ratio", p.OddsRatio), difference, pCell("p", p.P), pCell("corrected", p.Corrected),
		table.List("examples", examples).In(table.JSON, table.CSV), table.Text("example", p.Examples[0].ID).In(table.Aligned),
		table.Int("round", p.Round), table.Int("at_least", p.Times),
		table.Key("pattern", p.Text).Shown(cmp.Or(p.SMARTS, p.Text)), smarts.In(table.JSON, table.CSV),
	}
}

func direction(p simdb.ContrastPattern) string {
	if p.OddsRatio < 1 {
		return "depleted"
	}
	return "enriched"
}

func (v contrastView) support(p simdb.ContrastPattern) string {
	parts := make([]string, len(v.Classes))
	for class, name := range v.Classes {
		parts[class] = fmt.Sprintf("%s: %d/%d", name, p.Support[class], v.Sizes[class])
	}
	return strings.Join(parts, ", ")
}

// briefSupport sets the pattern's class against all the others, if they are too many to read.
func (v contrastView) briefSupport(p simdb.ContrastPattern) string {
	const mostClasses = 4
	if len(v.Classes) <= mostClasses {
		return v.support(p)
	}
	have, of := p.Support[p.Class], v.Sizes[p.Class]
	return fmt.Sprintf("%s: %d/%d, others: %d/%d", v.Classes[p.Class], have, of, addUp(p.Support)-have, addUp(v.Sizes)-of)
}

func addUp(counts []int) (sum int) {
	for _, n := range counts {
		sum += n
	}
	return sum
}

// rounded returns three digits of x, or all those before the point.
func rounded(x float64) string {
	if size := math.Abs(x); size >= 100 && size < 1e9 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

func roundedCell(name string, x float64) table.Cell { return table.Float(name, x, 0).Shown(rounded(x)) }

func pText(p float64) string {
	if p <= 1e-300 {
		return "<1e-300"
	}
	return strconv.FormatFloat(p, 'g', 2, 64)
}

func pCell(name string, p float64) table.Cell { return table.Float(name, p, 0).Shown(pText(p)) }

// notes says what the rows do not.
func (v contrastView) notes() []string {
	graphs := addUp(v.Sizes)
	compared := fmt.Sprintf("each of the %d values of %s is a class", len(v.Classes), v.asked.By)
	if v.Split != nil {
		compared = fmt.Sprintf("%s is high above %g (%s), and else low (%d)", v.asked.By, *v.Split, count(v.Sizes[1], "graph"), v.Sizes[0])
	}
	notes := []string{fmt.Sprintf("%s on %s; %s", count(v.Tests, "test"), count(graphs, "graph"), compared)}
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(v.Missing > 0, "left out %s with no %s", count(v.Missing, "graph"), v.asked.By)
	remedy := "--classes makes a class of each value"
	if v.Split != nil {
		remedy = "if those are limits, such as <0.1, update them to numbers, since leaving out the extremes weakens the patterns"
	}
	note(v.NotNumbers > 0, "left out %s whose %s is not a number; %s", count(v.NotNumbers, "graph"), v.asked.By, remedy)
	note(v.Unread > 0, "incomplete: time ran out after %v, so this is of a random %d of the %d graphs", v.asked.Timeout, graphs, graphs+v.Unread)
	note(v.Tests == 0, "no pattern tells any of these graphs from another")
	note(v.Tests > 0 && len(v.Patterns) == 0, "no pattern is significant at %g, given the number tried; --alpha 1 lists the best anyway", v.asked.Alpha)
	note(v.More, "the list ends at its limit, and there may be more")
	return notes
}

func (v contrastView) gallery() picture.Gallery {
	g := picture.Gallery{Title: "Patterns by " + v.asked.By, Notes: v.notes()}
	for i, p := range v.Patterns {
		e := picture.Exhibit{Heading: fmt.Sprintf("%d. %s", i+1, cmp.Or(p.SMARTS, p.Text))}
		if p.Times > 1 {
			e.Heading = fmt.Sprintf("%d. at least %d × %s", i+1, p.Times, cmp.Or(p.SMARTS, p.Text))
		}
		effect := "odds ratio " + rounded(p.OddsRatio)
		if v.Split != nil {
			effect += ", difference of means " + rounded(p.Difference)
		}
		e.Notes = []string{
			fmt.Sprintf("round %d; %s in class %s: %s; p %s, corrected %s", p.Round, direction(p), v.Classes[p.Class], effect, pText(p.P), pText(p.Corrected)),
			"graphs that have it, by class: " + v.briefSupport(p),
		}
		for k, r := range p.Examples {
			nodes, edges := subtree.Seen(r.Graph, p.Centres[k], p.Round)
			e.Tiles = append(e.Tiles, picture.Tile{Record: r, Part: picture.Part{Nodes: nodes, Edges: edges}})
		}
		g.Exhibits = append(g.Exhibits, e)
	}
	return g
}
