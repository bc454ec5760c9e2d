package measure

import (
	"bufio"
	"compress/gzip"
	"math"
	"os"
	"slices"
	"strings"
)

// MoleculeRows returns the lines of the file of real molecules from one row, counted
// from 0, until another or the end. Each has a SMILES, an id and the tag of its source.
func MoleculeRows(from, until int) (lines []string, err error) {
	f, err := os.Open(Data("molecules/molecules-1m.smi.gz"))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	scanner := bufio.NewScanner(z)
	for row := 0; row < until && scanner.Scan(); row++ {
		if row >= from {
			lines = append(lines, scanner.Text())
		}
	}
	return lines, scanner.Err()
}

// BuiltinTags are those of the rows that the built-in model learns from.
var BuiltinTags = []string{"muv", "hiv", "pubchem100k"}

// TaggedMolecules returns, as a SMILES file, the rows that have one of some tags.
func TaggedMolecules(tags ...string) (string, error) {
	lines, err := MoleculeRows(0, math.MaxInt)
	var file strings.Builder
	for _, line := range lines {
		if fields := strings.Split(line, "\t"); len(fields) > 2 && slices.Contains(tags, fields[2]) {
			file.WriteString(fields[0] + "\t" + fields[1] + "\n")
		}
	}
	return file.String(), err
}
