package measure

import (
	"encoding/csv"
	"os"
)

// ReadCSV returns all the rows of a file, its header too.
func ReadCSV(path string) ([][]string, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return csv.NewReader(f).ReadAll()
}
