package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"example.com/simdb"
	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// samplingFlags are shared by label and train.
type samplingFlags struct {
	Exclude string `placeholder:"IDS_FILE" complete:"path" help:"Leave out the graphs that a file lists, such as test queries."`
	Seed    uint64 `placeholder:"N" help:"The same seed repeats a run."`
	costsFlag
}

func (f samplingFlags) excluded() ([]string, error) {
	if f.Exclude == "" {
		return nil, nil
	}
	return graphio.ReadIDs(f.Exclude)
}

type labelCommand struct {
	File   string  `placeholder:"CSV" complete:"path" help:"Read a table of a,b,ged or a,b,ged,lower or a,b,similarity."`
	Auto   *uint32 `placeholder:"N" help:"Have the solver label pairs until there are N of its own."`
	Clear  bool    `help:"Delete all labelled pairs."`
	Strict bool    `help:"With --file: stop at the first bad row."`
	samplingFlags
	Timeout time.Duration `placeholder:"T" help:"With --auto: stop after T, such as 90s, and keep what was labelled."`
}

func (c labelCommand) Validate() error {
	switch file, auto := c.File != "", c.Auto != nil; {
	case file && auto, c.Clear == (file || auto):
		return errors.New("give exactly one of --file, --auto and --clear")
	case !auto && c.Costs != nil:
		return errors.New("--costs goes with --auto; for the distances of a file, give it to train")
	case !auto && c.samplingFlags != samplingFlags{}:
		return errors.New("--exclude and --seed go with --auto")
	case c.Timeout < 0, !auto && c.Timeout != 0:
		return errors.New("--timeout goes with --auto, and cannot be negative")
	}
	return nil
}

func (c labelCommand) Run(j *job) error {
	db, err := j.connect(writing)
	if err != nil {
		return err
	}
	switch {
	case c.Clear:
		if err := db.write(simdb.Request{ClearPairs: true}); err != nil {
			return err
		}
		return j.report("Deleted all labelled pairs.", table.Int("pairs", 0))
	case c.Auto != nil:
		return c.auto(j, db)
	}
	f, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer f.Close()
	shown := 0
	request := simdb.Request{LoadPairs: &simdb.LoadPairsRequest{Name: c.File, Options: simdb.PairOptions{Strict: c.Strict}}, Upload: f}
	r, err := last(column(db.do(request), func(row simdb.Row) *simdb.LoadReport {
		if row.Rejected != nil {
			if shown++; shown <= 20 {
				j.rejected(row.Rejected)
			}
		}
		return row.Load
	}))
	if err != nil && r.Read == 0 {
		return err
	}
	if shown > 20 {
		j.notef("rejected: %d more", shown-20)
	}
	j.warner()(c.File, r.Notes)
	sentence := fmt.Sprintf("Read %s: %d stored, %d unchanged, %d rejected.", count(r.Read, "pair"), r.Stored, r.Unchanged, r.Rejected)
	return cmp.Or(err, j.report(sentence, table.Int("read", r.Read), table.Int("stored", r.Stored),
		table.Int("unchanged", r.Unchanged), table.Int("rejected", r.Rejected)), rejections(r.Rejected))
}

func (c labelCommand) auto(j *job, db *client) error {
	exclude, err := c.excluded()
	if err != nil {
		return err
	}
	costs, err := c.costs()
	if err := cmp.Or(err, db.mindLabels(costs)); err != nil {
		return err
	}
	request := &simdb.LabelRequest{N: int(*c.Auto), Options: simdb.LabelOptions{Costs: costs, Exclude: exclude, Seed: c.Seed, Timeout: c.Timeout}}
	r, err := last(column(db.do(simdb.Request{Label: request}), func(row simdb.Row) *simdb.LabelReport { return row.Label }))
	switch {
	case c.Timeout > 0 && errors.Is(err, context.DeadlineExceeded):
		j.notef("incomplete: labelling was stopped after %v; the pairs so far are kept, and the same command carries on", c.Timeout)
	case err != nil:
		return err
	case r.Total < request.N:
		j.notef("no pair is left to label")
	}
	sentence := fmt.Sprintf("Computed %s, %d of them exactly; the database now has %d.", count(r.Added, "pair"), r.Proven, r.Total)
	return j.report(sentence, table.Int("added", r.Added), table.Int("proven", r.Proven), table.Int("total", r.Total))
}

type trainCommand struct {
	samplingFlags
	Budget       time.Duration `placeholder:"T" help:"Fit all the work into about T, such as 90s or 5m; 0s means no limit."`
	Architecture string        `enum:"default,paper" default:"default" placeholder:"default|paper" help:"The networks to train."`
	Kind         *string       `enum:"distance,similarity" placeholder:"distance|similarity" help:"The pairs to learn from, if there are both kinds."`
	Plot         string        `placeholder:"FILE" complete:"path" help:"Draw the loss curves as .svg, .png or .pdf."`
}

func (c trainCommand) Validate() (err error) {
	if c.Budget < 0 {
		return errors.New("--budget cannot be negative")
	}
	if c.Plot != "" {
		_, err = plotFormat(c.Plot)
	}
	return err
}

func (c trainCommand) Run(j *job) error {
	options := &simdb.TrainOptions{Seed: c.Seed, Budget: c.Budget}
	if c.Architecture == "paper" {
		options.Architecture = encoder.Paper
	}
	for _, kind := range []graph.PairKind{graph.Distance, graph.Similarity} {
		if valueOf(c.Kind) == kind.String() {
			options.Kind = &kind
		}
	}
	db, err := j.connect(writing)
	if err != nil {
		return err
	}
	if options.Exclude, err = c.excluded(); err != nil {
		return err
	}
	if options.Costs, err = c.costs(); err != nil {
		return err
	}
	if err := cmp.Or(j.checkOutputs(c.Exclude, c.Plot), db.mindLabels(options.Costs)); err != nil {
		return err
	}
	hadBuiltin, start := db.hasBuiltin(), time.Now()
	r, err := last(column(db.do(simdb.Request{Train: options}), func(row simdb.Row) *simdb.TrainReport { return row.Train }))
	if err != nil {
		return err
	}
	if unknown := len(options.Exclude) - r.Excluded; unknown > 0 {
		j.notef("%s names %s that the database does not have", c.Exclude, count(unknown, "id"))
	}
	err = printTraining(j, &r, time.Since(start))
	if r.Unembedded {
		j.notef("the budget was too short for so much data: %s", j.unembeddedText())
	}
	if hadBuiltin {
		j.notef("the new model has replaced the built-in one, which `model builtin` brings back")
	}
	if shortfall := shortfallText(&r); shortfall != "" {
		j.notef("warning: %s; %s", shortfall, c.remedy(db, options.Costs))
	}
	if err != nil || c.Plot == "" {
		return err
	}
	return j.writeFile(c.Plot, func(w io.Writer) error { return plotLoss(w, c.Plot, r.Curve) })
}

func printTraining(j *job, r *simdb.TrainReport, took time.Duration) error {
	wl, fast := table.Absent("wl_recall"), table.Absent("fast_recall")
	if r.Recall != nil {
		wl, fast = table.Float("wl_recall", r.Recall.Rows[0].Recall, 2), table.Float("fast_recall", r.Recall.Rows[1].Recall, 2)
	}
	previous, unjudged := table.Absent("previous_recall"), table.Absent("unjudged")
	if r.PreviousRecall != nil {
		previous = table.Float("previous_recall", *r.PreviousRecall, 2)
	}
	if r.Unjudged != "" {
		unjudged = table.Text("unjudged", r.Unjudged)
	}
	with, without, work := table.Absent("recall_with"), table.Absent("recall_without"), table.Absent("relative_work")
	if v := r.Verdict; v != nil {
		with, without, work = table.Float("recall_with", v.With, 3), table.Float("recall_without", v.Without, 3), table.Float("relative_work", v.Work, 2)
	}
	if *j.Format != table.Aligned {
		return j.table().Record(
			table.Int("labelled", r.Labelled), table.Int("train_pairs", r.TrainPairs), table.Int("validation_pairs", r.ValidationPairs),
			table.Float("teacher_mse", r.Teacher.MSE*mseScale, 3), table.Float("student_mse", r.Student.MSE*mseScale, 3),
			table.Float("teacher_rho", r.Teacher.Spearman, 3), table.Float("student_rho", r.Student.Spearman, 3),
			wl, fast, table.Float("seconds", took.Seconds(), 1),
			table.Bool("helps", r.Verdict != nil && r.Verdict.Helps), with, without, work, previous, unjudged,
			table.Bool("unembedded", r.Unembedded).In(table.JSON), table.Float("baseline_mse", r.BaselineMSE*mseScale, 3).In(table.JSON))
	}
	lines := []string{fmt.Sprintf("Trained on %s in %v.", count(r.TrainPairs, "pair"), roughly(took))}
	if r.Labelled > 0 {
		lines[0] = fmt.Sprintf("The solver labelled %s. %s", count(r.Labelled, "pair"), lines[0])
	}
	if r.ValidationPairs > 0 {
		lines = append(lines, fmt.Sprintf("On %s: teacher mse %.2f×10⁻³, ρ %.3f; student mse %.2f×10⁻³, ρ %.3f.",
			count(r.ValidationPairs, "validation pair"), r.Teacher.MSE*mseScale, r.Teacher.Spearman, r.Student.MSE*mseScale, r.Student.Spearman))
	}
	if r.Recall != nil {
		lines = append(lines, fmt.Sprintf("Recall@%d on %s: %.2f with WL alone, %.2f with the student.",
			r.Recall.K, count(r.Recall.Queries, "held-out query"), r.Recall.Rows[0].Recall, r.Recall.Rows[1].Recall))
	}
	var err error
	for _, line := range append(lines, verdictText(r)) {
		err = cmp.Or(err, j.say(line))
	}
	return err
}
