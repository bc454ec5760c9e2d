package simdb_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
)

// Code that is written against a Searcher works on any of them.
func ExampleSearcher() {
	db, done := openSolvents()
	defer done()

	var searcher simdb.Searcher = db
	for row, err := range searcher.Do(ctx, simdb.Request{Get: []string{"ether", "water"}}) {
		check(err)
		switch {
		case row.Record != nil:
			fmt.Println(row.Record.ID, "boils at", row.Record.Props["bp"])
		case row.Skipped != nil:
			fmt.Println(row.Name, "is not stored")
		}
	}
	// Output:
	// ether boils at 35
	// water is not stored
}

// A server is little more than this: a request in, and rows out.
func ExampleDB_Do() {
	db, done := openSolvents()
	defer done()

	for row, err := range db.Do(ctx, simdb.Request{Dedupe: &simdb.DedupeOptions{Where: "bp < 80"}}) {
		check(err)
		if row.Progress == nil {
			line, err := json.Marshal(row)
			check(err)
			fmt.Println(string(line))
		}
	}
	// Output:
	// {"Group":["ethanol","alcohol"]}
	// {"Count":5}
}

func ExampleFailureOf() {
	db, done := openSolvents()
	defer done()

	text, err := json.Marshal(simdb.FailureOf(db.Delete(ctx, "water")))
	check(err)

	var arrived *simdb.Failure
	check(json.Unmarshal(text, &arrived))
	missing, _ := errors.AsType[*simdb.NotFoundError](arrived)
	fmt.Println(errors.Is(arrived, simdb.ErrNotFound), missing.ID)
	// Output: true water
}

// The query is stored only in the second database, which alone has prices.
func ExampleMerge() {
	ours, done := openSolvents()
	defer done()
	theirs, remove := openSolvents()
	defer remove()
	_, err := theirs.LoadReader(ctx, strings.NewReader("smiles,id,price\nOc1ccccc1,phenol,4\nNc1ccccc1,aniline,7\n"), "offer.csv", nil)
	check(err)

	for row, err := range simdb.Merge(ours, theirs).Do(ctx, simdb.Request{Search: &simdb.SearchRequest{
		Queries: []graph.Record{{ID: "phenol"}},
		Options: simdb.SearchOptions{K: 2, Where: "price < 10 or bp > 100"},
	}}) {
		check(err)
		for i, hit := range row.Result.Hits {
			fmt.Println(hit.ID, "in database", row.Parts[i])
		}
	}
	// Output:
	// aniline in database 1
	// toluene in database 0
}

func ExampleDB_Search_pages() {
	db, done := openSolvents()
	defer done()

	methanol, err := db.Get(ctx, "methanol")
	check(err)
	options := &simdb.SearchOptions{K: 2, Where: "bp < 80"}
	for {
		page, err := db.Search(ctx, methanol.Graph, options)
		check(err)
		for i, hit := range page.Hits {
			fmt.Println(page.Offset+i+1, hit.ID)
		}
		if options.After = page.Next; page.Next == "" {
			break
		}
	}
	// Output:
	// 1 methanol
	// 2 alcohol
	// 3 ethanol
	// 4 acetone
	// 5 ether
}
