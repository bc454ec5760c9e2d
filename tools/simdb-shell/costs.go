package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// costsFlag is shared by the commands that measure distances.
type costsFlag struct {
	Costs *string `placeholder:"C" complete:"path" help:"Of edits: unit, chem, a JSON file, or a list such as node-relabel=0.5."`
}

// costs reads the flag as a name or a list, or else as the path of a file.
func (f costsFlag) costs() (similarity.Costs, error) {
	if f.Costs == nil {
		return similarity.Costs{}, nil
	}
	costs, notText := similarity.ParseCosts(*f.Costs)
	if notText == nil {
		return costs, nil
	}
	file, err := os.Open(*f.Costs)
	if err != nil && strings.ContainsAny(*f.Costs, "={") {
		return costs, notText
	} else if err != nil {
		return costs, fmt.Errorf("%w; as a file: %w", notText, unreadable(err))
	}
	defer file.Close()
	if costs, err = similarity.ReadCosts(file); err != nil {
		err = fmt.Errorf("%s: %w", *f.Costs, err)
	}
	return costs, err
}

func isUnit(costs similarity.Costs) bool { return costs.String() == "unit" }

// costText shows a distance to people, with up to four decimals.
func costText(cost float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(cost, 'f', 4, 64), "0"), ".")
}

func costCell(name string, cost float64) table.Cell {
	return table.Float(name, cost, 0).Shown(costText(cost))
}
