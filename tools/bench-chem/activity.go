package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/tools/internal/measure"
)

// neighbours is the number of molecules whose mean activity is a prediction.
const neighbours = 5

// A target has molecules that were measured against one protein.
type target struct {
	name        string
	tanimoto    float64 // the error of fingerprints' neighbours on test
	train, test []measured
}

type measured struct {
	graph.Record
	activity float64
}

func (b *bench) readTargets() (targets []target, err error) {
	dir, err := b.Unpacked("molecules/activity.tar.gz")
	if err != nil {
		return nil, err
	}
	rows, err := readRows(filepath.Join(dir, "baselines.csv"), "set", "train", "test", "tanimoto", "unit")
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		t := target{name: row[0]}
		if t.tanimoto, err = strconv.ParseFloat(row[3], 64); err == nil {
			err = t.read(filepath.Join(dir, t.name+".csv"))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func (t *target) read(path string) error {
	rows, err := readRows(path, "id", "smiles", "activity", "split")
	for _, row := range rows {
		var m measured
		if m.Record, err = graphio.ParseSMILES(row[1], nil); err == nil {
			m.activity, err = strconv.ParseFloat(row[2], 64)
		}
		if m.ID = row[0]; err != nil {
			return fmt.Errorf("%s: %w", m.ID, err)
		} else if row[3] == "train" {
			t.train = append(t.train, m)
		} else {
			t.test = append(t.test, m)
		}
	}
	return err
}

// readRows returns those of a CSV file that has the given header.
func readRows(path string, header ...string) ([][]string, error) {
	rows, err := measure.ReadCSV(path)
	if err != nil {
		return nil, err
	} else if len(rows) == 0 || !slices.Equal(rows[0], header) {
		return nil, fmt.Errorf("%s must have the columns %q", path, header)
	}
	return rows[1:], nil
}

func (b *bench) activity(ctx context.Context) error {
	targets, err := b.readTargets()
	if err != nil {
		return err
	}
	fmt.Println("| Target | RMSE, Tanimoto | unit | chem |\n|---|--:|--:|--:|")
	var sums [3]float64
	for _, t := range targets {
		rmse, err := b.predict(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		fmt.Printf("| %s | %.3f | %.3f | %.3f |\n", t.name, t.tanimoto, rmse[0], rmse[1])
		sums = [3]float64{sums[0] + t.tanimoto, sums[1] + rmse[0], sums[2] + rmse[1]}
	}
	n := float64(len(targets))
	fmt.Printf("| mean | %.3f | %.3f | %.3f |\n", sums[0]/n, sums[1]/n, sums[2]/n)
	return nil
}

// predict returns the error on the test molecules, by default searches of the training ones.
func (b *bench) predict(ctx context.Context, t target) (rmse [len(compared)]float64, err error) {
	db, err := simdb.Open(filepath.Join(b.Scratch, t.name), nil)
	if err != nil {
		return rmse, err
	}
	defer db.Close()
	records, activities := make([]graph.Record, len(t.train)), map[string]float64{}
	for i, m := range t.train {
		records[i], activities[m.ID] = m.Record, m.activity
	}
	if err := db.Put(ctx, records...); err != nil {
		return rmse, err
	}
	for i, costs := range compared {
		squares := 0.0
		for _, m := range t.test {
			result, err := db.Search(ctx, m.Graph, &simdb.SearchOptions{K: neighbours, Costs: costs})
			if err != nil {
				return rmse, err
			}
			miss := m.activity
			for _, hit := range result.Hits {
				miss -= activities[hit.ID] / float64(len(result.Hits))
			}
			squares += miss * miss
		}
		rmse[i] = math.Sqrt(squares / float64(len(t.test)))
	}
	return rmse, nil
}
