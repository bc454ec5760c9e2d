package simdb_test

import (
	"fmt"

	"example.com/simdb"
)

func ExampleDB_Match() {
	db, done := openSolvents()
	defer done()

	patterns := []simdb.Pattern{{SMARTS: "[CX3]=O"}, {SMARTS: "[Xe]"}}
	tallies, err := db.Match(ctx, patterns, nil, func(m simdb.Match) error {
		fmt.Println(m.ID, "contains", patterns[m.Pattern].SMARTS, "at", m.Mapping)
		return nil
	})
	check(err)
	fmt.Println(tallies[0].Count, tallies[1].Count)
	// Output:
	// acetone contains [CX3]=O at [1 3]
	// acetic acid contains [CX3]=O at [1 2]
	// 2 0
}

func ExampleDB_Search_contains() {
	db, done := openSolvents()
	defer done()
	ethanol, err := db.Get(ctx, "ethanol")
	check(err)

	result, err := db.Search(ctx, ethanol.Graph, &simdb.SearchOptions{Contains: "C=O"})
	check(err)
	for _, hit := range result.Hits {
		fmt.Println(hit.ID, hit.Distance)
	}
	// Output:
	// acetic acid 2
	// acetone 3
}
