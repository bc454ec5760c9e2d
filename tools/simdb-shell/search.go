package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/graph/source"
	"example.com/simdb/internal/picture"
	"example.com/simdb/internal/similarity/smarts"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type searchCommand struct {
	ID      *string `placeholder:"ID" complete:"id" help:"The query is this stored graph, which is left out of the hits."`
	IDs     *string `name:"ids" placeholder:"FILE" complete:"path" help:"The queries are the stored graphs that a file lists."`
	Smiles  *string `placeholder:"S" help:"The query is this molecule."`
	File    *string `placeholder:"PATH" complete:"path" help:"The queries are the graphs of a file, a folder, or - for standard input."`
	IDField string  `placeholder:"FIELD" help:"Name the queries of --file by this property."`

	SMILESField string `name:"smiles-field" placeholder:"COLUMN" help:"Take the queries of a table from this column."`
	WholeNames  bool   `help:"Keep the blanks in a name that follows a SMILES in --file."`
	As          string `placeholder:"FORMAT" help:"Read --file as sdf, smiles, csv, gexf, graphml, gxl, dot, tve or jsonl."`

	K        *int          `short:"k" placeholder:"N" help:"The number of hits: by default 10, or all with --within."`
	Within   *distance     `placeholder:"D" help:"Only hits at a distance of at most D."`
	Mode     *simdb.Mode   `enum:"wl,fast,refined,exact" placeholder:"MODE" help:"wl, fast, refined (the default) or exact."`
	Effort   *float64      `placeholder:"X" help:"Spend X times the usual work, for more recall or more speed."`
	Timeout  time.Duration `placeholder:"T" help:"End each query after T, such as 500ms, with the best hits so far."`
	Partial  bool          `help:"In a cluster, do without a shard that is down, and say so."`
	Page     *string       `placeholder:"first|CURSOR" help:"Show a page of hits, and the cursor of the next."`
	With     []string      `placeholder:"DB" sep:"none" complete:"path" help:"Search this database too, and merge the hits. May be repeated."`
	Contains *string       `placeholder:"P" help:"Only hits that match this SMARTS pattern."`
	costsFlag
	filterFlag
	showFlag

	Stages bool   `help:"Also print the time and the candidates of each stage."`
	HTML   string `placeholder:"FILE" complete:"path" help:"Draw the queries and hits on a web page."`
	Export string `placeholder:"FILE" complete:"path" help:"Write the hits with their query, rank and distance, or their embeddings, as export does."`
	gridFlag
}

func (c searchCommand) Validate() error {
	sources := slices.DeleteFunc([]*string{c.ID, c.IDs, c.Smiles, c.File}, func(s *string) bool { return s == nil })
	switch {
	case len(sources) != 1:
		return errors.New("give exactly one of --id, --ids, --smiles and --file")
	case c.K != nil && *c.K < 1:
		return errors.New("-k must be at least 1")
	case c.Within != nil && *c.Within < 0, c.Timeout < 0:
		return errors.New("--within and --timeout cannot be negative")
	case c.Effort != nil && !(*c.Effort > 0):
		return errors.New("--effort must be above 0")
	case c.Within != nil && valueOf(c.Mode) == simdb.WL:
		return errors.New("--mode wl has no distances for --within to limit")
	case c.Page != nil && *c.Page == "":
		return errors.New("--page takes first, or the cursor that the last page gave")
	case c.Contains != nil && *c.Contains == "":
		return errors.New("--contains takes a SMARTS pattern, and this one is empty")
	case c.File == nil && (c.SMILESField != "" || c.WholeNames || c.As != ""):
		return errors.New("--smiles-field, --whole-names and --as go with --file")
	case c.Export != "":
		_, err := exportFormat(c.Export, "")
		return err
	}
	return nil
}

func valueOf[T comparable](flag *T) (value T) {
	if flag != nil {
		value = *flag
	}
	return value
}

func (c searchCommand) Run(j *job) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	if err := db.mergeWith(c.With); err != nil {
		return err
	}
	grid, err := c.grid(j, c.Show)
	if err := cmp.Or(err, c.check(db), j.checkOutputs(valueOf(c.File), c.HTML, c.Export)); err != nil {
		return err
	}
	source := &queries{job: j}
	all, err := c.queries(source, db)
	if err != nil {
		return err
	}
	out, done, incomplete := j.table(), 0, false
	defer out.Flush()
	var kept []simdb.Row
	for row, err := range db.search(all, options) {
		switch {
		case err != nil:
			return err
		case row.Skipped != nil && c.IDs == nil:
			return row.Skipped
		case row.Skipped != nil:
			source.reject(row.Skipped)
		case row.Result != nil:
			if other := row.Result.UnusedModel; other != "" && done == 0 {
				j.notef("the model was trained for the costs %s, so this search goes without it", other)
			}
			if err := c.print(j, out, row); err != nil {
				return err
			}
			if options.Costs.String() == "unit" {
				j.mentionBuiltin(db, row.Result)
			}
			grid.addHits(row.Result)
			incomplete = incomplete || row.Result.Incomplete
			if c.HTML != "" || c.Export != "" {
				kept = append(kept, row)
			}
			if done++; terminalWidth(j.stdout) == 0 && done > 1 {
				j.bar.update(simdb.Progress{Stage: "search", Done: done})
			}
		}
	}
	if err := cmp.Or(out.Flush(), source.err, j.ctx.Err()); err != nil {
		return err
	}
	if incomplete && c.Partial {
		j.mentionLacking()
	}
	if done == 0 && source.rejections == 0 {
		return fmt.Errorf("%s holds no query", cmp.Or(valueOf(c.File), valueOf(c.IDs)))
	}
	return cmp.Or(c.save(j, db, kept, options.Costs), grid.write(j), rejections(source.rejections))
}

func (c searchCommand) options() (o simdb.SearchOptions, err error) {
	o = simdb.SearchOptions{Mode: valueOf(c.Mode), K: valueOf(c.K), WithinCost: (*float64)(c.Within), Effort: valueOf(c.Effort), Timeout: c.Timeout, Partial: c.Partial, Where: c.Where, Contains: valueOf(c.Contains)}
	if page := valueOf(c.Page); page != "first" {
		o.After = page
	}
	o.Costs, err = c.costs()
	return o, err
}

func (c searchCommand) print(j *job, out *table.Writer, row simdb.Row) error {
	r := row.Result
	query := table.Text("query", r.Query.ID)
	if c.ID != nil || c.Smiles != nil {
		query = query.In(table.JSON, table.CSV)
	}
	for i, hit := range r.Hits {
		distance, lower, upper := table.Absent("distance").In(table.CSV), table.Absent("lower"), table.Absent("upper")
		if r.HasDistance {
			distance = table.Float("distance", hit.Distance, 0).Shown(distanceText(r, hit))
		}
		proof := table.Absent("").In(table.JSON)
		if r.HasBounds {
			lower, upper, proof = costCell("lower", hit.LowerCost), costCell("upper", hit.UpperCost), table.Text("proven", "yes").In(table.Aligned)
			if !hit.Exact {
				proof = proof.Shown("≥ " + costText(hit.LowerCost))
			}
		}
		out.Row(slices.Concat([]table.Cell{
			query, table.Int("rank", r.Offset+i+1), table.Key("id", hit.ID), table.Float("similarity", hit.Similarity, 3), distance, proof,
			lower.In(table.JSON, table.CSV), upper.In(table.JSON, table.CSV), table.Bool("exact", hit.Exact).In(table.JSON, table.CSV),
			table.Bool("incomplete", r.Incomplete).In(table.JSON, table.CSV),
		}, c.database(j, row, i), c.next(r, i), missChance(r), c.cells(j, hit.Record))...)
	}
	likelyMissed := valueOf(r.MissChance) >= 0.5
	doubtful := r.MissChance != nil && (c.Stages || likelyMissed && *j.Format == table.Aligned)
	remarks := doubtful || r.Incomplete || len(r.Hits) == 0 || c.Stages || c.Page != nil
	doubt := source.Doubt(r.Query.Source)
	err := out.Pace(remarks || doubt != "")
	j.doubt(r.Query.ID, doubt)
	if r.Incomplete && c.Partial {
		j.notef("incomplete: the search for %s lacked a shard or was stopped early, and may have missed nearer graphs", r.Query.ID)
	} else if r.Incomplete {
		j.notef("incomplete: the search for %s was stopped early, and may have missed nearer graphs%s", r.Query.ID, c.remedy(j))
	} else if len(r.Hits) == 0 && *j.Format == table.Aligned {
		j.notef("no hits for %s", r.Query.ID)
	}
	if c.Contains != nil && len(r.Hits) == 0 && !r.Incomplete {
		j.doubt(*c.Contains, smarts.Doubt(*c.Contains))
	}
	if c.Page != nil && r.Next != "" && *j.Format == table.Aligned {
		j.notef("next: --page %s", r.Next)
	}
	if doubtful {
		advice := ""
		if likelyMissed {
			advice = "; --effort lowers it"
		}
		j.notef("the model puts the chance that a nearer graph was missed for %s at %.1f%%%s", r.Query.ID, 100**r.MissChance, advice)
	}
	if c.Stages {
		for _, s := range r.Stages {
			j.notef("%-8s %8d → %-6d %v", s.Name, s.In, s.Out, roughly(s.Time))
		}
	}
	return err
}

// doubt prints the warning of a query, if it has one.
func (j *job) doubt(query, warning string) {
	if warning != "" {
		j.notef("warning: %s: %s", query, warning)
	}
}

// database returns the cell, if several were searched, that says which has a hit.
func (c searchCommand) database(j *job, row simdb.Row, hit int) []table.Cell {
	if c.With == nil {
		return nil
	}
	return []table.Cell{table.Text("database", append([]string{j.path}, c.With...)[partOf(row, hit)])}
}

// next returns the cell, if pages were asked for, in which the last hit has the cursor.
func (c searchCommand) next(r *simdb.Result, hit int) []table.Cell {
	if c.Page == nil {
		return nil
	}
	cell := table.Absent("next")
	if hit == len(r.Hits)-1 && r.Next != "" {
		cell = table.Text("next", r.Next)
	}
	return []table.Cell{cell.In(table.JSON, table.CSV)}
}

// missChance returns the cell, if the student guided the search, with its estimate that a nearer graph remains.
func missChance(r *simdb.Result) []table.Cell {
	if r.MissChance == nil {
		return nil
	}
	return []table.Cell{table.Float("miss_chance", *r.MissChance, 3).In(table.JSON)}
}

// remedy says what would complete a search that its own budget stopped.
func (c searchCommand) remedy(j *job) string {
	if c.Timeout > 0 || j.ctx.Err() != nil {
		return ""
	}
	return "; raise --effort, or use --mode exact"
}

// distanceText marks an estimate with "~", and an upper bound with "≤".
func distanceText(r *simdb.Result, hit simdb.Hit) string {
	switch {
	case !r.HasDistance:
		return ""
	case !r.HasBounds:
		return fmt.Sprintf("~%.1f", hit.Distance)
	}
	return boundText(hit.UpperCost, hit.Exact)
}

// save writes the files that --html and --export ask for.
func (c searchCommand) save(j *job, db *client, results []simdb.Row, costs similarity.Costs) error {
	if c.HTML != "" {
		searches := drawable(j.ctx, results, costs)
		if err := j.ctx.Err(); err != nil {
			return err
		}
		if err := j.writePicture(c.HTML, func(w io.Writer) error { return picture.Page(w, searches) }); err != nil {
			return err
		}
		j.notef("Wrote the page to %s.", c.HTML)
	}
	if c.Export == "" {
		return nil
	}
	return j.exportHits(db, c.Export, results)
}
