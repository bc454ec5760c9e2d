package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/remote/present"
	"example.com/simdb/internal/similarity/smarts"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type matchCommand struct {
	Smarts  *string `placeholder:"P" help:"The query is this SMARTS pattern."`
	Smiles  *string `placeholder:"S" help:"The query is this molecule."`
	ID      *string `placeholder:"ID" complete:"id" help:"The query is this stored graph."`
	File    *string `placeholder:"PATH" complete:"path" help:"The queries are the patterns of a .smarts file, or the graphs of any other."`
	IDField string  `placeholder:"FIELD" help:"Name the graphs of --file by this property."`
	As      string  `placeholder:"FORMAT" help:"Read --file as smarts, sdf, smiles, csv, gexf, graphml, gxl, dot, tve or jsonl."`

	Stereo  bool          `help:"The configurations that a query states must agree."`
	Limit   *int          `placeholder:"N" help:"Stop at N graphs for each query."`
	Count   bool          `help:"Print only how many graphs contain each query."`
	Timeout time.Duration `placeholder:"T" help:"End after T, such as 500ms, with the graphs found so far."`
	Partial bool          `help:"In a cluster, do without a shard that is down, and say so."`
	With    []string      `placeholder:"DB" sep:"none" complete:"path" help:"Look in this database too. May be repeated."`
	filterFlag
	showFlag
	gridFlag
}

func (c matchCommand) Validate() error {
	sources := slices.DeleteFunc([]*string{c.Smarts, c.Smiles, c.ID, c.File}, func(s *string) bool { return s == nil })
	switch {
	case len(sources) != 1:
		return errors.New("give exactly one of --smarts, --smiles, --id and --file")
	case c.Limit != nil && *c.Limit < 1:
		return errors.New("--limit must be at least 1")
	case c.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	case c.File == nil && (c.IDField != "" || c.As != ""):
		return errors.New("--id-field and --as go with --file")
	case c.Count && (c.SVG != "" || c.Show != nil):
		return errors.New("--count lists no graphs for --svg or --show")
	}
	return nil
}

func (c matchCommand) Run(j *job) error {
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	if err := db.mergeWith(c.With); err != nil {
		return err
	}
	grid, err := c.grid(j, c.Show)
	if err := cmp.Or(err, c.check(db), j.checkOutputs(valueOf(c.File), c.SVG)); err != nil {
		return err
	}
	source := &queries{job: j}
	patterns, err := c.patterns(source, db)
	if err := cmp.Or(err, source.err); err != nil {
		return err
	}
	if len(patterns) == 0 && source.rejections == 0 {
		return fmt.Errorf("%s holds no query", valueOf(c.File))
	}
	out := j.table()
	defer out.Flush()
	options := simdb.MatchOptions{Limit: valueOf(c.Limit), Stereo: c.Stereo, Records: true, Timeout: c.Timeout, Partial: c.Partial, Where: c.Where}
	var tallies []simdb.Tally
	for row, err := range db.do(simdb.Request{Match: &simdb.MatchRequest{Patterns: patterns, Options: options, Count: c.Count}}) {
		if row.Match != nil {
			err = c.print(j, out, grid, patterns[row.Match.Pattern], row)
		} else if row.Tally != nil {
			tallies = append(tallies, *row.Tally)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(c.conclude(j, out, patterns, tallies), grid.write(j), rejections(source.rejections))
}

// patterns returns the queries, each with a name.
func (c matchCommand) patterns(source *queries, db *client) (patterns []simdb.Pattern, _ error) {
	switch {
	case c.Smarts != nil:
		return []simdb.Pattern{smartsPattern(*c.Smarts, "")}, nil
	case c.ID != nil:
		r, err := db.get(*c.ID)
		return []simdb.Pattern{{Record: r}}, err
	case c.File != nil && (c.As == "smarts" || c.As == "" && isSMARTSFile(*c.File)):
		lines, err := graphio.ReadSMARTS(*c.File)
		for _, l := range lines {
			if _, err := smarts.Parse(l.SMARTS, c.Stereo); err != nil {
				source.reject(fmt.Errorf("%s: line %d, %w", *c.File, l.Line, err))
			} else {
				patterns = append(patterns, smartsPattern(l.SMARTS, l.Name))
			}
		}
		return patterns, err
	}
	batches, err := searchCommand{Smiles: c.Smiles, File: c.File, IDField: c.IDField, As: c.As}.queries(source, db)
	if err != nil {
		if _, notSMARTS := smarts.Parse(valueOf(c.Smiles), false); notSMARTS == nil {
			err = fmt.Errorf("%w; if it is a pattern, use --smarts", err)
		}
		return nil, err
	}
	for batch := range batches {
		for _, r := range batch {
			patterns = append(patterns, simdb.Pattern{Record: r})
		}
	}
	if source.rejections > 0 && c.As == "" {
		source.notef("a file of SMARTS patterns needs the ending .smarts, or --as smarts")
	}
	return patterns, nil
}

func smartsPattern(text, name string) simdb.Pattern {
	return simdb.Pattern{Record: graph.Record{ID: cmp.Or(name, text)}, SMARTS: text}
}

func isSMARTSFile(path string) bool {
	path = strings.ToLower(path)
	for _, compression := range []string{".gz", ".zst", ".bz2"} {
		path = strings.TrimSuffix(path, compression)
	}
	return strings.HasSuffix(path, ".smarts") || strings.HasSuffix(path, ".sma")
}

func (c matchCommand) print(j *job, out *table.Writer, g *grid, p simdb.Pattern, row simdb.Row) error {
	m, query := row.Match, table.Text("query", p.ID)
	if c.File == nil {
		query = query.In(table.JSON, table.CSV)
	}
	out.Row(slices.Concat(
		[]table.Cell{query, table.Key("id", m.ID), table.Ints("mapping", m.Mapping).In(table.JSON, table.CSV)},
		searchCommand{With: c.With}.database(j, row, 0), c.cells(j, m.Record))...)
	tile := picture.Tile{Record: m.Record}
	if g.wants() {
		tile.Notes, tile.Part = []string{"contains " + p.ID}, present.MatchedPart(p, m.Mapping)
	}
	g.add(tile)
	return out.Pace(false)
}

// conclude prints the counts if they were asked for, and says what the rows do not.
func (c matchCommand) conclude(j *job, out *table.Writer, patterns []simdb.Pattern, tallies []simdb.Tally) error {
	var late, slow []string
	hits := 0
	for i, t := range tallies {
		if t.Incomplete {
			late = append(late, patterns[i].ID)
		}
		if t.Slow {
			slow = append(slow, patterns[i].ID)
		}
		if hits += t.Count; c.Count {
			n := table.Int("count", t.Count)
			if t.Incomplete {
				n = n.Shown(fmt.Sprint("≥ ", t.Count))
			}
			out.Row(table.Key("query", patterns[i].ID), n, table.Bool("incomplete", t.Incomplete).In(table.JSON, table.CSV))
		}
	}
	err := out.Flush()
	switch {
	case len(late) > 0 && c.Partial:
		j.notef("incomplete: a shard was lacking or time ran out, and more graphs may match")
		j.mentionLacking()
	case len(late) > 0 && len(late) == len(tallies):
		j.notef("incomplete: time ran out after %v, and more graphs may match", c.Timeout)
	case len(late) > 0:
		j.notef("incomplete: time ran out after %v, and more graphs may match %s; the other queries are complete", c.Timeout, firstFew(late))
	case hits == 0 && !c.Count && *j.Format == table.Aligned:
		j.notef("no hits")
	}
	if slow != nil {
		j.notef("far slower than usual, and so left until last: %s", firstFew(slow))
	}
	for i, t := range tallies {
		j.doubt(patterns[i].ID, t.Warning)
	}
	return err
}

// firstFew lists some names, and counts the rest.
func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
