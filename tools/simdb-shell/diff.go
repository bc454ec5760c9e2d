package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/picture"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// twoGraphs are the arguments of the commands that compare two graphs.
type twoGraphs struct {
	A string `arg:"" complete:"id,path" help:"A stored id, a file of one graph, or smiles:S."`
	B string `arg:"" complete:"id,path" help:"Likewise."`

	Directed   bool   `help:"In files: count direction, self-loops and parallel edges."`
	NodeVector string `placeholder:"A,B" help:"In files: the numeric attributes that are each node's vector."`
}

func (c twoGraphs) records(j *job) (a, b graph.Record, err error) {
	var db *client
	opts := new(graphio.Options)
	if _, absent := os.Stat(j.path); absent == nil || isURL(j.path) {
		if db, err = j.connect(reading); err == nil {
			opts, err = db.readOptions()
		}
	}
	if err == nil {
		opts.Directed, opts.NodeVector = opts.Directed || c.Directed, cmp.Or(c.NodeVector, opts.NodeVector)
		a, err = j.resolve(c.A, db, opts)
	}
	if err == nil {
		b, err = j.resolve(c.B, db, opts)
	}
	for _, r := range []graph.Record{a, b} {
		if err == nil && (c.Directed && !r.Graph.Directed() || c.NodeVector != "" && r.Graph.Dim() == 0 && r.Graph.NumNodes() > 0) {
			err = fmt.Errorf("--directed and --node-vector say how to read a file, and %s is not such a graph", r.ID)
		}
	}
	return a, b, err
}

// resolve returns the graph that a word names. The database may be nil.
func (j *job) resolve(name string, db *client, opts *graphio.Options) (graph.Record, error) {
	if db != nil {
		if r, err := db.get(name); !errors.Is(err, simdb.ErrNotFound) {
			return r, err
		}
	}
	if smiles, ok := strings.CutPrefix(name, "smiles:"); ok {
		r, err := graphio.ParseSMILES(smiles, opts)
		r.ID = cmp.Or(r.ID, smiles)
		return r, err
	}
	if _, err := os.Stat(name); err != nil && name != stdinPath {
		return graph.Record{}, fmt.Errorf("%q is neither a stored id nor a file; for a molecule, write smiles:%s", name, name)
	}
	var found []graph.Record
	dropped := 0
	for e, err := range j.entries(name, opts) {
		if err != nil {
			return graph.Record{}, err
		}
		if dropped += e.Notes.Directed; e.Pair == nil {
			if found = append(found, e.Record); len(found) > 1 {
				return graph.Record{}, fmt.Errorf("%s holds more than one graph; load it, and name one by its id", name)
			}
		}
	}
	if found == nil {
		return graph.Record{}, fmt.Errorf("%s holds no graph", name)
	}
	if dropped > 0 {
		j.notef("%s: ignored the direction of %s; --directed counts it", name, count(dropped, "edge"))
	}
	return found[0], nil
}

type diffCommand struct {
	twoGraphs
	costsFlag
	Timeout time.Duration `default:"10s" placeholder:"T" help:"Settle for the best path after T: by default 10s, or never with 0."`
	SVG     string        `placeholder:"FILE" complete:"path" help:"Draw both graphs with the edits coloured."`
}

func (c diffCommand) Validate() error { return checkSVGName(c.SVG) }

func (c diffCommand) Run(j *job) error {
	costs, err := c.costs()
	if err != nil {
		return err
	}
	a, b, err := c.records(j)
	if err := cmp.Or(err, j.checkOutputs("", c.SVG)); err != nil {
		return err
	}
	if costs.NodeVector != 0 && a.Graph.Dim()+b.Graph.Dim() == 0 && a.Graph.NumNodes()+b.Graph.NumNodes() > 0 {
		return errors.New("costs: node-vector is given, but the graphs have no vectors; name their attributes with --node-vector")
	} else if costs.NodeVector == 0 && c.NodeVector != "" {
		j.notef("vectors count only with a cost, such as --costs node-vector=1")
	}
	unseen := labelsOf(costs)
	unseen.see(a.Graph)
	unseen.see(b.Graph)
	unseen.warn(j, "neither graph")
	ctx := j.ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	r := similarity.Distance(ctx, a.Graph, b.Graph, &similarity.Options{Costs: &costs})
	if r.Err != nil {
		return r.Err
	}
	if err := cmp.Or(printPath(j, a, b, r, costs), j.ctx.Err()); err != nil || c.SVG == "" {
		return err
	}
	return j.writePicture(c.SVG, func(w io.Writer) error { return picture.Diff(w, a, b, r, costs) })
}

func printPath(j *job, a, b graph.Record, r similarity.Result, costs similarity.Costs) error {
	path, prices, err := costs.EditPath(a.Graph, b.Graph, r.Mapping)
	if err != nil {
		return err
	}
	unit := isUnit(costs)
	rows, lines := make([][]table.Cell, len(path)), make([]string, len(path))
	for i, e := range path {
		v := table.Int("v", e.V)
		if strings.HasSuffix(e.Op.String(), "node") {
			v = table.Absent("v")
		}
		text := e.Describe(a.Graph.Directed())
		rows[i] = []table.Cell{table.Text("op", e.Op.String()), table.Int("u", e.U), v,
			table.Text("from", e.From), table.Text("to", e.To), table.Text("text", text)}
		if lines[i] = "  " + text; !unit {
			rows[i], lines[i] = append(rows[i], costCell("cost", prices[i])), fmt.Sprintf("  %-7s %v", costText(prices[i]), text)
		}
	}
	var claim string
	switch {
	case unit && r.Exact():
		claim = ", proven to be the fewest"
	case unit:
		claim = fmt.Sprintf(", the fewest found; at least %d are needed", r.Lower)
	case r.Exact():
		claim = fmt.Sprintf(" at a cost of %s, proven to be the least", costText(r.UpperCost))
	default:
		claim = fmt.Sprintf(" at a cost of %s, the least found; the distance is at least %s", costText(r.UpperCost), costText(r.LowerCost))
	}
	heading := fmt.Sprintf("%s → %s: %s%s", a.ID, b.ID, count(len(path), "edit"), claim)
	out := j.table()
	switch *j.Format {
	case table.JSON:
		return out.Record(table.Text("a", a.ID), table.Text("b", b.ID),
			table.Float("similarity", similarity.Score(r.UpperCost, a.Graph.NumNodes(), b.Graph.NumNodes()), 3),
			costCell("distance", r.UpperCost), costCell("lower", r.LowerCost), costCell("upper", r.UpperCost), table.Bool("exact", r.Exact()),
			table.Rows("edits", rows))
	case table.CSV:
		j.notef("%s", heading)
		for _, row := range rows {
			out.Row(row...)
		}
		return out.Flush()
	}
	err = j.say(heading)
	for _, line := range lines {
		err = cmp.Or(err, j.say(line))
	}
	return err
}

// drawable turns results into what a page shows. Hits that no solver has seen
// get a quick edit path, only so that they can be drawn beside the query.
func drawable(ctx context.Context, results []simdb.Row, costs similarity.Costs) []picture.Search {
	searches := make([]picture.Search, len(results))
	for i, row := range results {
		r := row.Result
		searches[i] = picture.Search{Query: r.Query, Offset: r.Offset, Costs: costs}
		for _, hit := range r.Hits {
			if !r.HasBounds && ctx.Err() == nil {
				hit.Mapping = similarity.Distance(ctx, r.Query.Graph, hit.Graph, &similarity.Options{Costs: &costs, Budget: 5000}).Mapping
			}
			searches[i].Hits = append(searches[i].Hits,
				picture.Hit{Record: hit.Record, Distance: distanceText(r, hit), Similarity: hit.Similarity, Mapping: hit.Mapping})
		}
	}
	return searches
}
