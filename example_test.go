package simdb_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gonum.org/v1/gonum/graph/simple"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/similarity"
)

var ctx = context.Background()

const solvents = `smiles,id,bp
CO,methanol,65
CCO,ethanol,78
OCC,alcohol,78
CCCO,propanol,97
CC(C)O,isopropanol,82
CC(C)=O,acetone,56
CC(=O)O,acetic acid,118
CC#N,acetonitrile,82
CCOCC,ether,35
c1ccccc1,benzene,80
Cc1ccccc1,toluene,111
c1ccncc1,pyridine,115
`

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// openSolvents returns a temporary database of solvents, and its clean-up.
func openSolvents() (*simdb.DB, func()) {
	dir, err := os.MkdirTemp("", "solvents")
	check(err)
	db, err := simdb.Open(dir, nil)
	check(err)
	_, err = db.LoadReader(ctx, strings.NewReader(solvents), "solvents.csv", &simdb.LoadOptions{Options: graphio.Options{IDField: "id"}})
	check(err)
	return db, func() { db.Close(); os.RemoveAll(dir) }
}

func ExampleOpen() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)

	db, err := simdb.Open(dir, nil)
	check(err)
	defer db.Close()

	stats, err := db.Stats(ctx)
	check(err)
	fmt.Println(stats.Graphs, "graphs")
	// Output: 0 graphs
}

func ExampleDB_Load() {
	db, done := openSolvents()
	defer done()
	file, _ := os.CreateTemp("", "*.smi")
	defer os.Remove(file.Name())
	fmt.Fprint(file, "ClCCl dichloromethane\nC1CC unfinished\n")
	file.Close()

	report, err := db.Load(ctx, file.Name(), &simdb.LoadOptions{
		Rejected: func(bad *graphio.RecordError) { fmt.Println("rejected line", bad.Line) },
	})
	check(err)
	fmt.Println("stored", report.Stored, "of", report.Read)
	// Output:
	// rejected line 2
	// stored 1 of 2
}

func ExampleDB_Put() {
	db, done := openSolvents()
	defer done()

	g, err := graph.New([]string{"S", "C", "S"}, []graph.Edge{{U: 0, V: 1, Label: "double"}, {U: 1, V: 2, Label: "double"}})
	check(err)
	check(db.Put(ctx, graph.Record{ID: "carbon disulfide", Graph: g, Props: map[string]string{"bp": "46"}}))

	r, err := db.Get(ctx, "carbon disulfide")
	check(err)
	fmt.Println(r.Graph, r.Props["bp"])
	// Output: [S C S] 0-1:double 1-2:double 46
}

func ExampleDB_Put_gonum() {
	db, done := openSolvents()
	defer done()

	calls := simple.NewDirectedGraph()
	calls.SetEdge(simple.Edge{F: simple.Node(1), T: simple.Node(2)})
	calls.SetEdge(simple.Edge{F: simple.Node(1), T: simple.Node(3)})
	g, err := graph.FromGonum(calls, nil)
	check(err)
	check(db.Put(ctx, graph.Record{ID: "main", Graph: g}))

	r, err := db.Get(ctx, "main")
	check(err)
	fmt.Println(r.Graph.Gonum().From(0).Len(), "neighbours")
	// Output: 2 neighbours
}

func ExampleDB_Search() {
	db, done := openSolvents()
	defer done()

	phenol, err := graphio.ParseSMILES("Oc1ccccc1", nil)
	check(err)
	result, err := db.Search(ctx, phenol.Graph, &simdb.SearchOptions{K: 2, Where: "bp > 100"})
	check(err)
	for _, hit := range result.Hits {
		fmt.Println(hit.ID, hit.Distance, hit.Exact)
	}
	// Output:
	// toluene 1 true
	// pyridine 3 true
}

// A hit carries the mapping of nodes that its distance is the cost of.
func ExampleDB_Search_diff() {
	db, done := openSolvents()
	defer done()

	phenol, err := graphio.ParseSMILES("Oc1ccccc1", nil)
	check(err)
	result, err := db.Search(ctx, phenol.Graph, nil)
	check(err)
	best := result.Hits[0]
	path, err := similarity.NewEditPath(phenol.Graph, best.Graph, best.Mapping)
	check(err)
	fmt.Println(best.ID, path)
	// Output: toluene [relabel node 0 O → C]
}

func ExampleDB_Search_costs() {
	db, done := openSolvents()
	defer done()
	query, err := graphio.ParseSMILES("CCN", nil)
	check(err)
	costs, err := similarity.ParseCosts("node-relabel=0.25,node-insert=0.5")
	check(err)
	result, err := db.Search(ctx, query.Graph, &simdb.SearchOptions{Costs: costs, WithinCost: new(0.5)})
	check(err)
	for _, hit := range result.Hits {
		fmt.Println(hit.ID, hit.Distance, hit.Exact)
	}
	// Output:
	// alcohol 0.25 true
	// ethanol 0.25 true
}

func ExampleDB_SearchAll() {
	db, done := openSolvents()
	defer done()

	stored := []graph.Record{{ID: "benzene"}, {ID: "ethanol"}}
	for result, err := range db.SearchAll(ctx, slices.Values(stored), &simdb.SearchOptions{K: 1}) {
		check(err)
		fmt.Println(result.Query.ID, "→", result.Hits[0].ID)
	}
	// Output:
	// benzene → pyridine
	// ethanol → alcohol
}

func ExampleDB_Train() {
	db, done := openSolvents()
	defer done()

	report, err := db.Train(ctx, nil)
	check(err)
	fmt.Println("the solver labelled", report.Labelled, "pairs")

	kekule, err := graphio.ParseSMILES("C1=CC=CC=C1C", nil)
	check(err)
	result, err := db.Search(ctx, kekule.Graph, &simdb.SearchOptions{Mode: simdb.Fast})
	check(err)
	fmt.Println(result.Hits[0].ID, result.Hits[0].Similarity)
	// Output:
	// the solver labelled 66 pairs
	// toluene 1
}

func ExampleDB_Scan() {
	db, done := openSolvents()
	defer done()

	for r, err := range db.Scan(ctx, &simdb.ScanOptions{Where: "bp < 60"}) {
		check(err)
		fmt.Println(r.ID)
	}
	// Output:
	// acetone
	// ether
}

func ExampleDB_Scan_sorted() {
	db, done := openSolvents()
	defer done()

	for r, err := range db.Scan(ctx, &simdb.ScanOptions{Sort: "bp", Descending: true, Limit: 2}) {
		check(err)
		fmt.Println(r.ID, r.Props["bp"])
	}
	// Output:
	// acetic acid 118
	// pyridine 115
}

func ExampleDB_Check() {
	db, done := openSolvents()
	defer done()

	report, err := db.Check(ctx, &simdb.CheckOptions{Rebuild: true})
	check(err)
	fmt.Println(report.Graphs, "graphs,", len(report.Problems), "problems")
	// Output: 12 graphs, 0 problems
}

func ExampleDB_Shutdown() {
	db, done := openSolvents()
	defer done()

	patience, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	check(db.Shutdown(patience))
	_, err := db.Stats(ctx)
	fmt.Println(err)
	// Output: the database is closed
}

func ExampleDB_Dedupe() {
	db, done := openSolvents()
	defer done()

	groups, err := db.Dedupe(ctx, nil)
	check(err)
	fmt.Println(groups)
	// Output: [[ethanol alcohol]]
}

func ExampleDB_Backup() {
	db, done := openSolvents()
	defer done()
	dir, _ := os.MkdirTemp("", "backup")
	defer os.RemoveAll(dir)

	check(db.Backup(ctx, dir))
	backup, err := simdb.Open(dir, &simdb.Options{ReadOnly: true})
	check(err)
	defer backup.Close()
	report, err := backup.Check(ctx, nil)
	fmt.Println(report.Graphs, err)
	// Output: 12 <nil>
}

func ExampleDB_Update() {
	db, done := openSolvents()
	defer done()

	check(db.Update(ctx, simdb.Change{ID: "ether", Set: map[string]string{"hazard": "flammable"}, Remove: []string{"bp"}}))
	r, err := db.Get(ctx, "ether")
	check(err)
	fmt.Println(r.Props)
	// Output: map[hazard:flammable id:ether]
}

// Read, change and write, and start again if another writer came between.
func ExampleVersionOf() {
	db, done := openSolvents()
	defer done()

	useOnce := func() error {
		r, err := db.Get(ctx, "ether")
		if err != nil {
			return err
		}
		uses, _ := strconv.Atoi(r.Props["uses"])
		return db.Update(ctx, simdb.Change{ID: r.ID, If: simdb.VersionOf(r), Set: map[string]string{"uses": strconv.Itoa(uses + 1)}})
	}
	var wg sync.WaitGroup
	for range 10 {
		wg.Go(func() {
			err := useOnce()
			for errors.Is(err, simdb.ErrConflict) {
				err = useOnce()
			}
			check(err)
		})
	}
	wg.Wait()
	r, err := db.Get(ctx, "ether")
	check(err)
	fmt.Println(r.Props["uses"])
	// Output: 10
}

func ExampleDB_PutIf() {
	db, done := openSolvents()
	defer done()

	r, err := graphio.ParseSMILES("COC ether", nil)
	check(err)
	fmt.Println(db.PutIf(ctx, map[string]simdb.Version{r.ID: simdb.Absent}, r))
	// Output: graph "ether": conflict: the id is taken
}

func ExampleParams() {
	db, done := openSolvents()
	defer done()

	params := simdb.Params{Text: map[string]string{"part": "ol"}, Numbers: map[string]float64{"least": 90}}
	for r, err := range db.Scan(ctx, &simdb.ScanOptions{Where: "id contains :part and bp >= :least", Params: params}) {
		check(err)
		fmt.Println(r.ID)
	}
	// Output:
	// propanol
	// toluene
}

func ExampleField() {
	db, done := openSolvents()
	defer done()

	for r, err := range db.Scan(ctx, &simdb.ScanOptions{Where: "rings > 0 and bp > 100"}) {
		check(err)
		nodes, _ := simdb.Field(r, "nodes")
		fmt.Println(r.ID, nodes)
	}
	// Output:
	// toluene 7
	// pyridine 6
}

func ExampleFilterError() {
	db, done := openSolvents()
	defer done()

	for _, err := range db.Scan(ctx, &simdb.ScanOptions{Where: "bp =< 80"}) {
		if bad, ok := errors.AsType[*simdb.FilterError](err); ok {
			fmt.Printf("%s\n%*s %s\n", bad.Where, bad.Column, "^", bad.Reason)
		}
	}
	// Output:
	// bp =< 80
	//    ^ write <= for =<
}

func ExampleSameness() {
	ctx := context.Background()
	db, remove := openSolvents()
	defer remove()

	const amines = `C[C@H](N)CC   S-amine
CC[C@H](C)N.Cl  S-salt
C[C@@H](N)CC  R-amine`
	_, err := db.LoadReader(ctx, strings.NewReader(amines), "amines.smi", nil)
	check(err)
	groups, err := db.Dedupe(ctx, &simdb.DedupeOptions{Same: simdb.SameParent, Where: "id like '_-%'"})
	check(err)
	for _, id := range groups[0] {
		r, err := db.Get(ctx, id)
		check(err)
		smiles, _ := simdb.Field(r, "smiles")
		fmt.Println(id, smiles)
	}
	// Output:
	// S-amine CC[C@H](C)N
	// S-salt CC[C@H](C)N.Cl
}
