package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/simdb/tools/internal/measure"
)

const million = 1_000_000

// A collection is a set of graphs to store.
type collection struct {
	name, title string
	size        int
	model       string // a file, if the graphs are to be embedded
	source      func(context.Context) (path string, err error)
}

// molecules returns the first n rows of the file of real molecules, which is shuffled.
func (b *bench) molecules(n int) collection {
	return b.fromReal("real", ".smi", n, func(_ int, line string) string { return line + "\n" })
}

// hundredth returns every hundredth molecule of molecules(n).
func (b *bench) hundredth(n int) collection {
	return b.fromReal("hundredth", ".smi", n, func(row int, line string) string {
		if row%100 != 0 {
			return ""
		}
		return line + "\n"
	})
}

// prices is the number of values of the property price, which starts at 0.
const prices = 10_000

// priced returns molecules(n) with a price for each molecule, drawn at random.
func (b *bench) priced(n int) collection {
	return b.fromReal("priced", ".tsv", n, func(row int, line string) string {
		header := ""
		if row == 0 {
			header = "smiles\tid\tprice\n"
		}
		smiles, id := splitRow(line)
		return fmt.Sprintf("%s%s\t%s\t%d\n", header, smiles, id, rand.New(rand.NewPCG(1, uint64(row))).IntN(prices))
	})
}

// fromReal returns a collection whose file has some text for each of n real rows.
func (b *bench) fromReal(name, ending string, n int, text func(row int, line string) string) collection {
	name = fmt.Sprint(name, "-", n)
	return collection{name, count(n) + " real molecules", n, b.model, func(context.Context) (string, error) {
		if n > million {
			return "", errors.New("at most a million real molecules can be stored, since the rest are queries")
		}
		return b.Made(name+ending, func(path string) error {
			lines, err := measure.MoleculeRows(0, n)
			var all strings.Builder
			for row, line := range lines {
				all.WriteString(text(row, line))
			}
			return errors.Join(err, os.WriteFile(path, []byte(all.String()), 0o644))
		})
	}}
}

func splitRow(line string) (smiles, id string) {
	smiles, rest, _ := strings.Cut(line, "\t")
	id, _, _ = strings.Cut(rest, "\t")
	return smiles, id
}

// library returns the first n molecules that the corpus's generator of amides prints.
func (b *bench) library(n int) collection {
	name := fmt.Sprint("library-", n)
	return collection{name, count(n) + " of the library", n, b.model, func(ctx context.Context) (string, error) {
		return b.Made(name+".smi", func(path string) error {
			f, err := os.Create(path)
			if err != nil {
				return err
			}
			cmd := exec.CommandContext(ctx, measure.Data("molecules/library"), strconv.Itoa(n))
			cmd.Stdout, cmd.Stderr = f, os.Stderr
			return errors.Join(cmd.Run(), f.Close())
		})
	}}
}

// archived returns a collection that is a file or folder in an archive of the corpus.
func (b *bench) archived(name, archive, file string) collection {
	return collection{name: name, title: "`" + file + "`", source: func(context.Context) (string, error) {
		dir, err := b.Unpacked(archive)
		return filepath.Join(dir, file), err
	}}
}

func (b *bench) aids() collection {
	return b.archived("aids", "molecules/aids-full.tar.gz", "aids.txt")
}
