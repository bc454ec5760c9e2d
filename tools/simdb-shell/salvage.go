package main

import (
	"fmt"
	"strings"

	"example.com/simdb"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type salvageCommand struct {
	Dir string `arg:"" complete:"path" help:"A folder that is absent or empty."`
}

func (c salvageCommand) Run(j *job) error {
	if j.path == "" {
		return usagef("name a database before the command, as in: simdb-shell molecules.db salvage saved.db")
	} else if isURL(j.path) {
		return usagef("salvage reads the folder of a database: stop the server, and run it there")
	}
	_ = j.close() // to free the lock; a damaged database may well fail to close
	r, err := simdb.Salvage(j.ctx, j.path, c.Dir, &simdb.SalvageOptions{Progress: j.bar.update})
	if err != nil {
		return err
	}
	for _, problem := range r.Problems {
		j.notef("problem: %s", problem)
	}
	err = j.report(describeSalvage(r, c.Dir),
		table.Text("salvage", c.Dir), table.Bool("complete", r.Complete()),
		table.Int("graphs", r.Graphs), table.Int("pairs", r.Pairs), table.Bool("model", r.Model),
		table.Int("lost_graphs", r.LostGraphs), table.Int("lost_pairs", r.LostPairs), table.Int("lost_commits", r.LostCommits),
		table.Bool("lost_model", r.LostModel), table.Bool("lost_settings", r.LostSettings),
		table.Int("doubtful_graphs", len(r.Doubtful)), table.Int("doubtful_pairs", r.DoubtfulPairs),
		table.List("lost_ids", r.LostIDs), table.List("doubtful_ids", r.Doubtful), table.List("problems", r.Problems))
	if err == nil && !r.Complete() {
		return errRejected
	}
	return err
}

func describeSalvage(r *simdb.SalvageReport, dir string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Saved %s and %s to %s.", count(r.Graphs, "graph"), count(r.Pairs, "pair"), dir)
	if r.Complete() {
		return text.String() + " Nothing was lost."
	}
	fmt.Fprintf(&text, " Lost %s and %s.", count(r.LostGraphs, "graph"), count(r.LostPairs, "pair"))
	if r.LostCommits > 0 {
		fmt.Fprintf(&text, " %s could not be read.", count(r.LostCommits, "commit"))
	}
	if len(r.Doubtful)+r.DoubtfulPairs > 0 {
		fmt.Fprintf(&text, " Of those saved, %s and %s may be out of date.", count(len(r.Doubtful), "graph"), count(r.DoubtfulPairs, "pair"))
	}
	if len(r.Doubtful)+len(r.LostIDs) > 0 {
		text.WriteString(" With --format json, salvage lists their ids.")
	}
	return text.String()
}
