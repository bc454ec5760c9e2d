package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"example.com/simdb/similarity"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// costsFlag is shared by the commands that measure distances.
type costsFlag struct {
	Costs *costsArgument `placeholder:"C" complete:"path" help:"Of edits: unit, chem, a JSON file, or a list such as node-relabel=0.5."`
}

// A costsArgument is read when it is first needed, and only once, since it may name a pipe.
type costsArgument struct {
	read func() (similarity.Costs, error)
}

func (a *costsArgument) UnmarshalText(data []byte) error {
	text := string(data)
	a.read = sync.OnceValues(func() (similarity.Costs, error) { return readCosts(text) })
	return nil
}

func (f costsFlag) costs() (similarity.Costs, error) {
	if f.Costs == nil {
		return similarity.Costs{}, nil
	}
	return f.Costs.read()
}

// readCosts reads a name or a list, or else the file of that path.
func readCosts(text string) (similarity.Costs, error) {
	costs, notText := similarity.ParseCosts(text)
	if notText == nil {
		return costs, nil
	}
	file, err := os.Open(text)
	if err != nil && strings.ContainsAny(text, "={") {
		return costs, notText
	} else if err != nil {
		return costs, fmt.Errorf("%w; as a file: %w", notText, unreadable(err))
	}
	defer file.Close()
	if costs, err = similarity.ReadCosts(file); err != nil {
		err = fmt.Errorf("%s: %w", text, err)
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
