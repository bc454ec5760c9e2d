package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/simdb-shell/internal/picture"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type searchCommand struct {
	ID      *string `placeholder:"ID" complete:"id" help:"The query is this stored graph, which is left out of the hits."`
	IDs     *string `name:"ids" placeholder:"FILE" complete:"path" help:"The queries are the stored graphs that a file lists."`
	Smiles  *string `placeholder:"S" help:"The query is this molecule."`
	File    *string `placeholder:"PATH" complete:"path" help:"The queries are the graphs of a file, a folder, or - for standard input."`
	IDField string  `placeholder:"FIELD" help:"Name the queries of --file by this property."`

	K       *int          `short:"k" placeholder:"N" help:"The number of hits: by default 10, or all with --within."`
	Within  *int          `placeholder:"D" help:"Only hits at most D edits away."`
	Mode    *simdb.Mode   `enum:"wl,fast,refined,exact" placeholder:"MODE" help:"wl, fast, refined (the default) or exact."`
	Effort  *float64      `placeholder:"X" help:"Spend X times the usual work, for more recall or more speed."`
	Timeout time.Duration `placeholder:"T" help:"End each query after T, such as 500ms, with the best hits so far."`
	filterFlag
	showFlag

	Stages bool   `help:"Also print the time and the candidates of each stage."`
	HTML   string `placeholder:"FILE" complete:"path" help:"Draw the queries and hits on a web page."`
	Export string `placeholder:"FILE" complete:"path" help:"Write the hits with their query, rank and distance, or their embeddings, as export does."`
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
	db, err := j.open(reading)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.check(j, db), j.checkOutputs(valueOf(c.File), c.HTML, c.Export)); err != nil {
		return err
	}
	source := &queries{job: j}
	all, err := c.queries(source, db)
	if err != nil {
		return err
	}
	options := &simdb.SearchOptions{Mode: valueOf(c.Mode), K: valueOf(c.K), Within: c.Within, Effort: valueOf(c.Effort), Timeout: c.Timeout, Where: c.Where}
	out, done := j.table(), 0
	defer out.Flush()
	var kept []*simdb.Result
	for result, err := range db.SearchAll(j.ctx, all, options) {
		if errors.Is(err, simdb.ErrNotFound) && c.IDs != nil {
			source.reject(err)
			continue
		}
		if result != nil {
			err = cmp.Or(err, c.print(j, out, result))
		}
		if err != nil {
			return err
		}
		if c.HTML != "" || c.Export != "" {
			kept = append(kept, result)
		}
		if done++; terminalWidth(j.stdout) == 0 && done > 1 {
			j.bar.update(simdb.Progress{Stage: "search", Done: done})
		}
	}
	if err := cmp.Or(out.Flush(), source.err, j.ctx.Err()); err != nil {
		return err
	}
	if done == 0 && source.rejections == 0 {
		return fmt.Errorf("%s holds no query", cmp.Or(valueOf(c.File), valueOf(c.IDs)))
	}
	return cmp.Or(c.save(j, db, kept), rejections(source.rejections))
}

func (c searchCommand) queries(source *queries, db *simdb.DB) (iter.Seq[graph.Record], error) {
	opts, err := db.ReadOptions(source.ctx)
	if err != nil {
		return nil, err
	}
	var list []graph.Record
	switch {
	case c.File != nil:
		opts.IDField = c.IDField
		return source.read(*c.File, opts), nil
	case c.Smiles != nil:
		r, err := graphio.ParseSMILES(*c.Smiles, opts)
		if err != nil {
			return nil, err
		}
		r.ID = cmp.Or(r.ID, strings.TrimSpace(*c.Smiles))
		list = append(list, r)
	case c.ID != nil:
		list = append(list, graph.Record{ID: *c.ID})
	default:
		ids, err := graphio.ReadIDs(*c.IDs)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			list = append(list, graph.Record{ID: id})
		}
	}
	return slices.Values(list), nil
}

// queries reads graphs that are not to be stored, and keeps what went wrong.
type queries struct {
	*job
	rejections int
	err        error
}

func (q *queries) reject(err error) {
	q.rejections++
	q.notef("rejected: %v", err)
}

func (q *queries) read(path string, opts *graphio.Options) iter.Seq[graph.Record] {
	return func(yield func(graph.Record) bool) {
		for e, err := range q.entries(path, opts) {
			if _, oneRecord := errors.AsType[*graphio.RecordError](err); oneRecord {
				q.reject(err)
			} else if q.err = err; err != nil || e.Pair == nil && !yield(e.Record) {
				return
			}
		}
	}
}

func (c searchCommand) print(j *job, out *table.Writer, r *simdb.Result) error {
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
			lower, upper, proof = table.Int("lower", hit.Lower), table.Int("upper", hit.Upper), table.Text("proven", "yes").In(table.Aligned)
			if !hit.Exact {
				proof = proof.Shown(fmt.Sprintf("≥ %d", hit.Lower))
			}
		}
		out.Row(append([]table.Cell{
			query, table.Int("rank", i+1), table.Key("id", hit.ID), table.Float("similarity", hit.Similarity, 3), distance, proof,
			lower.In(table.JSON, table.CSV), upper.In(table.JSON, table.CSV), table.Bool("exact", hit.Exact).In(table.JSON, table.CSV),
			table.Bool("incomplete", r.Incomplete).In(table.JSON, table.CSV),
		}, c.cells(j, hit.Record)...)...)
	}
	remarks := r.Incomplete || len(r.Hits) == 0 || c.Stages
	err := out.Pace(remarks)
	if r.Incomplete {
		j.notef("incomplete: the search for %s was stopped early, and may have missed nearer graphs%s", r.Query.ID, c.remedy(j))
	} else if len(r.Hits) == 0 && *j.Format == table.Aligned {
		j.notef("no hits for %s", r.Query.ID)
	}
	if c.Stages {
		for _, s := range r.Stages {
			j.notef("%-8s %8d → %-6d %v", s.Name, s.In, s.Out, roughly(s.Time))
		}
	}
	return err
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
	case !hit.Exact:
		return fmt.Sprintf("≤ %d", hit.Upper)
	}
	return fmt.Sprint(hit.Upper)
}

// save writes the files that --html and --export ask for.
func (c searchCommand) save(j *job, db *simdb.DB, results []*simdb.Result) error {
	if c.HTML != "" {
		searches := drawable(j.ctx, results)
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
