package main

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/picture"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// rosterFlags are shared by the commands whose rows name graphs that they choose from a collection.
type rosterFlags struct {
	costsFlag
	filterFlag
	timeoutFlag
	showFlag
	gridFlag
}

// A roster prints and draws such rows. It reads a record only if it must show more than the id.
type roster struct {
	showFlag
	db   *client
	out  *table.Writer
	grid *grid
}

func (f rosterFlags) roster(j *job, costs similarity.Costs) (*roster, error) {
	db, err := j.connect(reading)
	if err != nil {
		return nil, err
	}
	grid, err := f.grid(j, f.Show)
	return &roster{f.showFlag, db, j.table(), grid}, cmp.Or(err, f.check(db), db.mindLabels(costs))
}

func (r *roster) add(id, note string, cells ...table.Cell) (err error) {
	var record graph.Record
	if len(r.Show) > 0 || r.grid.wants() {
		if record, err = r.db.get(id); err != nil {
			return err
		}
	}
	if len(r.Show) > 0 {
		cells = append(cells, r.cells(r.db.job, record)...)
	}
	r.grid.add(picture.Tile{Record: record, Notes: []string{note}})
	r.out.Row(append([]table.Cell{table.Key("id", id)}, cells...)...)
	return nil
}

type clusterCommand struct {
	Within  distance `required:"" placeholder:"D" help:"The greatest distance from a centre to a member."`
	Centres bool     `help:"List only the centres."`
	rosterFlags
}

func (c clusterCommand) Validate() error {
	if c.Within < 0 || c.Timeout < 0 {
		return errors.New("--within and --timeout cannot be negative")
	}
	return nil
}

func (c clusterCommand) Run(j *job) error {
	costs, err := c.costs()
	if err != nil {
		return err
	}
	r, err := c.roster(j, costs)
	if err != nil {
		return err
	}
	request := simdb.Request{Cluster: &simdb.ClusterOptions{Within: float64(c.Within), Costs: costs, Where: c.Where, Timeout: c.Timeout}}
	graphs, clusters, late := 0, 0, false
	for m, err := range column(r.db.do(request), func(row simdb.Row) *simdb.ClusterMember { return row.ClusterMember }) {
		if late = c.timedOut(err); late {
			break
		}
		if graphs, clusters = graphs+1, m.Cluster; err == nil && (m.Centre || !c.Centres) {
			note := fmt.Sprintf("cluster %d, at %s", m.Cluster, costText(m.Distance))
			if m.Centre {
				note = fmt.Sprintf("centre of cluster %d", m.Cluster)
			}
			err = r.add(m.ID, note, table.Int("cluster", m.Cluster), table.Bool("centre", m.Centre), costCell("distance", m.Distance))
		}
		if err != nil {
			return cmp.Or(err, r.out.Flush())
		}
	}
	err = r.out.Flush()
	j.notef("%s in %s", count(graphs, "graph"), count(clusters, "cluster"))
	if late {
		j.notef("incomplete: the search for neighbours was stopped after %v, so clusters may be split", c.Timeout)
	}
	return cmp.Or(err, r.grid.write(j))
}

type pickCommand struct {
	N      int      `arg:"" help:"The number of graphs."`
	Seed   uint64   `placeholder:"N" help:"Start from another graph."`
	Avoid  string   `placeholder:"DB" complete:"path" help:"Keep away from the graphs of this database too."`
	Effort *float64 `placeholder:"X" help:"Spend X times the usual work on each pair."`
	rosterFlags
}

func (c pickCommand) Validate() error {
	switch {
	case c.N < 1:
		return errors.New("the number of graphs to pick must be at least 1")
	case c.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	case c.Effort != nil && !(*c.Effort > 0):
		return errors.New("--effort must be above 0")
	}
	return nil
}

func (c pickCommand) Run(j *job) error {
	costs, err := c.costs()
	if err != nil {
		return err
	}
	o := simdb.PickOptions{N: c.N, Seed: c.Seed, Effort: valueOf(c.Effort), Costs: costs, Where: c.Where, Timeout: c.Timeout}
	avoid, err := j.openOther(c.Avoid)
	if err != nil {
		return err
	}
	r, err := c.roster(j, costs)
	if err != nil {
		return err
	}
	picks := column(r.db.do(simdb.Request{Pick: &o, Other: avoid}), func(row simdb.Row) *simdb.Picked { return row.Picked })
	done, unproven, late := 0, 0, false
	for p, err := range picks {
		if late = c.timedOut(err); late {
			break
		}
		if done++; !p.Exact {
			unproven++
		}
		distance := table.Absent("distance")
		if p.Distance != nil {
			distance = boundCell(*p.Distance, p.Exact)
		}
		if err == nil {
			err = r.add(p.ID, fmt.Sprint("pick ", done), distance, table.Bool("exact", p.Exact).In(table.JSON, table.CSV))
		}
		if err != nil {
			return cmp.Or(err, r.out.Flush())
		}
	}
	err = r.out.Flush()
	if unproven > 0 {
		j.notef("not proven the farthest: %d of %s, chosen by the best edit paths found", unproven, count(done, "pick"))
	}
	if late {
		j.notef("incomplete: stopped after %v, with %d of %d", c.Timeout, done, c.N)
	} else if done < c.N {
		j.notef("only %s to pick from", count(done, "graph"))
	}
	return cmp.Or(err, r.grid.write(j))
}
