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
