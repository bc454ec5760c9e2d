package main

import (
	"cmp"
	"errors"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// mseScale gives a mean squared error in units of 10⁻³, as the papers do.
const mseScale = 1000

type evalCommand struct {
	Queries string `placeholder:"PATH" complete:"path" help:"Query graphs; by default, stored graphs that were held out of training."`
	Truth   string `placeholder:"CSV" complete:"path" help:"With --queries: their distances to stored graphs."`
	costsFlag

	Recall bool      `help:"Measure recall against time for each mode and effort."`
	IDs    string    `name:"ids" placeholder:"FILE" complete:"path" help:"With --recall: the stored graphs to search for."`
	Sample uint16    `placeholder:"N" help:"With --recall: or this many at random, by default 50."`
	K      uint16    `short:"k" placeholder:"N" help:"With --recall: the number of neighbours, by default 10."`
	Effort []float64 `placeholder:"X,..." help:"With --recall: the efforts, by default 0.25,1,4."`
}

func (c evalCommand) Validate() error {
	switch {
	case (c.Queries == "") != (c.Truth == ""):
		return errors.New("--queries and --truth go together")
	case c.Recall && c.Queries != "":
		return errors.New("--recall takes stored queries, with --ids")
	case !c.Recall && (c.IDs != "" || c.Sample != 0 || c.K != 0 || c.Effort != nil):
		return errors.New("--ids, --sample, -k and --effort go with --recall")
	}
	return nil
}

func (c evalCommand) Run(j *job) error {
	costs, err := c.costs()
	if err != nil {
		return err
	}
	db, err := j.connect(reading)
	if err != nil {
		return err
	}
	if err := db.mindLabels(costs); err != nil {
		return err
	}
	if c.Recall {
		return c.recall(j, db, costs)
	}
	if c.Queries == "" && db.hasBuiltin() {
		return errors.New("the built-in model was not trained here, so no stored pair was set aside to judge it on; " +
			"eval --recall measures how well it searches this database, or give --queries and --truth")
	}
	var options simdb.EvalOptions
	if c.Costs != nil {
		options.Costs = &costs
	}
	source := &queries{job: j}
	if c.Queries != "" {
		opts, err := db.readOptions()
		if err != nil {
			return err
		}
		for batch := range source.read(c.Queries, opts) {
			options.Queries = append(options.Queries, batch...)
		}
		if len(options.Queries) == 0 || source.err != nil {
			return cmp.Or(source.err, errors.New(c.Queries+" holds no query"))
		}
		for row, err := range graphio.ReadPairs(c.Truth) {
			if err := cmp.Or(err, j.ctx.Err()); err != nil {
				return err
			}
			options.Truth = append(options.Truth, row.Pair)
		}
	}
	r, err := first(column(db.do(simdb.Request{Eval: &options}), func(row simdb.Row) *simdb.EvalReport { return row.Eval }))
	if err != nil {
		return err
	}
	out := j.table()
	row := func(name string, m similarity.Metrics) {
		out.Row(table.Text("model", name), table.Float("mse", m.MSE*mseScale, 3), table.Float("rho", m.Spearman, 3), table.Float("tau", m.Kendall, 3),
			table.Float("p@10", m.PrecisionAt10, 3), table.Float("p@20", m.PrecisionAt20, 3), table.Int("queries", r.Queries), table.Int("pairs", r.Pairs))
	}
	row("teacher", r.Teacher)
	row("student", r.Student)
	row("wl", r.WL)
	err = out.Flush()
	j.notef("mse is ×10⁻³; p@k counts every graph that ties with the k-th nearest as a hit")
	if r.Pairs <= 20*r.Queries {
		j.notef("a query has only %.1f labelled graphs on average, and p@k is 1 for any that has at most k; eval --recall measures searches", float64(r.Pairs)/float64(r.Queries))
	}
	return cmp.Or(err, rejections(source.rejections))
}

func (c evalCommand) recall(j *job, db *client, costs similarity.Costs) (err error) {
	options := &simdb.RecallOptions{Costs: costs, Queries: int(c.Sample), K: int(c.K), Efforts: c.Effort}
	if c.IDs != "" {
		if options.IDs, err = graphio.ReadIDs(c.IDs); err != nil {
			return err
		}
	}
	r, err := first(column(db.do(simdb.Request{Recall: options}), func(row simdb.Row) *simdb.RecallReport { return row.Recall }))
	if err != nil {
		return err
	}
	out := j.table()
	for _, row := range r.Rows {
		out.Row(table.Text("mode", string(row.Mode)), table.Float("effort", row.Effort, -1), table.Float("recall", row.Recall, 3),
			table.Float("ms", row.Time.Seconds()*1000, 2), table.Int("k", r.K), table.Int("queries", r.Queries))
	}
	err = out.Flush()
	j.notef("recall is against the best neighbours that a much longer search found, so it is an upper estimate")
	return err
}
