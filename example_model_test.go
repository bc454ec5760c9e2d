package simdb_test

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"example.com/simdb"
	"example.com/simdb/builtin"
)

func ExampleDB_Label() {
	db, done := openSolvents()
	defer done()

	report, err := db.Label(ctx, 20, &simdb.LabelOptions{Timeout: time.Minute})
	check(err)
	fmt.Println(report.Added, "pairs, of which", report.Proven, "are proven")
	// Output: 20 pairs, of which 20 are proven
}

func ExampleDB_Recall() {
	db, done := openSolvents()
	defer done()

	report, err := db.Recall(ctx, &simdb.RecallOptions{K: 3, Modes: []simdb.Mode{simdb.Refined}, Efforts: []float64{1}})
	check(err)
	fmt.Println(report.Rows[0].Mode, report.Rows[0].Recall)
	// Output: refined 1
}

func ExampleDB_ExportModel() {
	db, done := openSolvents()
	defer done()
	check(db.ImportModel(ctx, builtin.Model(), nil))
	ethanol, err := db.Get(ctx, "ethanol")
	check(err)

	var file bytes.Buffer
	check(db.ExportModel(ctx, &file))
	check(db.RemoveModel(ctx, nil))
	_, err = db.Embed(ctx, ethanol.Graph)
	fmt.Println("no model:", errors.Is(err, simdb.ErrNoModel))

	check(db.ImportModel(ctx, &file, nil))
	vector, err := db.Embed(ctx, ethanol.Graph)
	fmt.Println("embedded:", len(vector) > 0, err)
	// Output:
	// no model: true
	// embedded: true <nil>
}
