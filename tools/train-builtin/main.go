// Train-builtin makes the model of package builtin.
//
//	go run ./tools/train-builtin FILE
//
// It is a plain training, on the rows of the corpus's million molecules that are tagged
// muv, hiv or pubchem100k.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/simdb"
	"example.com/simdb/tools/internal/measure"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: train-builtin FILE")
	}
	if err := train(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func train(ctx context.Context, path string) (err error) {
	rows, err := measure.TaggedMolecules(measure.BuiltinTags...)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "train-builtin")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	db, err := simdb.Open(dir, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	loaded, err := db.LoadReader(ctx, strings.NewReader(rows), "molecules.smi", nil)
	if err != nil {
		return err
	}
	report, err := db.Train(ctx, nil)
	if err != nil {
		return err
	}
	fmt.Printf("%d molecules; %+v\n", loaded.Stored, report.Verdict)
	if report.Verdict == nil || !report.Verdict.Helps {
		return errors.New("the model does not help a search")
	}
	var model bytes.Buffer
	if err := db.ExportModel(ctx, &model); err != nil {
		return err
	}
	return os.WriteFile(path, model.Bytes(), 0o644)
}
