package main

import (
	"compress/gzip"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/tools/internal/measure"
)

//go:embed peers.py
var peersScript string

// python returns the CPU seconds that a task of peers.py reports.
func (b *bench) python(args ...string) (float64, error) {
	return answer[float64](exec.CommandContext(b.ctx, b.Python, append([]string{"-c", peersScript}, args...)...))
}

const (
	million     = 1_000_000
	searchCount = 200
)

// splitMolecules writes the parts of the SMILES file that the sections use. The
// file is shuffled, so its first rows are a fair sample, and its last rows, which
// are in neither collection, are fair queries.
func (b *bench) splitMolecules() error {
	_, err := measure.Kept(b.Work, "split", func() (rows int, err error) {
		f, err := os.Open(data("molecules/molecules-1m.smi.gz"))
		if err != nil {
			return 0, err
		}
		defer f.Close()
		z, err := gzip.NewReader(f)
		if err != nil {
			return 0, err
		}
		text, err := io.ReadAll(z)
		lines := slices.Collect(strings.Lines(string(text)))
		if err != nil || len(lines) < million+searchCount {
			return 0, errors.Join(errors.New("the file is short"), err)
		}
		for name, part := range map[string][]string{
			"100000.smi": lines[:million/10], "1000000.smi": lines[:million], "queries.smi": lines[len(lines)-searchCount:],
			"all.smi.gz": lines, "tenth.smi.gz": lines[:len(lines)/10],
		} {
			if err := writeText(b.path(name), strings.Join(part, "")); err != nil {
				return 0, err
			}
		}
		return len(lines), nil
	})
	return err
}

func writeText(path, text string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if !strings.HasSuffix(path, ".gz") {
		_, err = f.WriteString(text)
		return errors.Join(err, f.Close())
	}
	z := gzip.NewWriter(f)
	_, err = io.WriteString(z, text)
	return errors.Join(err, z.Close(), f.Close())
}

// moleculeModel returns the file of a model of the molecules. It serves to
// measure speed and memory, so it is trained only briefly.
func (b *bench) moleculeModel() (string, error) {
	path := b.path("molecules.model")
	_, err := measure.Kept(b.Work, "model", func() (bool, error) {
		return true, b.withNew("model.db", b.path("100000.smi"), func(db *simdb.DB) error {
			if _, err := db.Train(b.ctx, &simdb.TrainOptions{Budget: 30 * time.Second}); err != nil {
				return err
			}
			f, err := os.Create(path)
			if err != nil {
				return err
			}
			return errors.Join(db.ExportModel(b.ctx, f), f.Close())
		})
	})
	return path, err
}

// withNew runs f on a new database of the graphs at source.
func (b *bench) withNew(name, source string, f func(*simdb.DB) error) error {
	if err := os.RemoveAll(b.path(name)); err != nil {
		return err
	}
	db, err := simdb.Open(b.path(name), nil)
	if err != nil {
		return err
	}
	if _, err = db.Load(b.ctx, source, nil); err == nil {
		err = f(db)
	}
	return errors.Join(err, db.Close())
}

// with runs f on a database that exists.
func (b *bench) with(name string, f func(*simdb.DB) error) error {
	db, err := simdb.Open(b.path(name), &simdb.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(f(db), db.Close())
}

// embedded makes the database of the first n molecules, with embeddings.
func (b *bench) embedded(n int) (name string, c cost, err error) {
	if err := b.splitMolecules(); err != nil {
		return "", c, err
	}
	model, err := b.moleculeModel()
	if err != nil {
		return "", c, err
	}
	name = fmt.Sprint(n, ".db")
	c, err = b.loaded(name, b.path(fmt.Sprint(n, ".smi")), model)
	return name, c, err
}
