package graphio

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/tu"
)

// folder plans everything in and below dir. It follows links to files, but not
// to folders, which could lead in a circle.
func (p planner) folder(dir string) bool {
	list, err := p.readDir(dir)
	if err != nil {
		return p.fail(&file{name: dir, inFolder: true}, err)
	}
	slices.SortFunc(list, func(a, b os.DirEntry) int { return naturalOrder(a.Name(), b.Name()) })
	var sets []string
	for _, item := range list {
		if set, ok := tu.SetOf(item.Name()); ok {
			sets = append(sets, set)
		}
	}
	for _, item := range list {
		f, more := &file{name: filepath.Join(dir, item.Name()), inFolder: true}, true
		switch {
		case isClutter(item.Name()):
		case item.IsDir():
			more = p.folder(f.name)
		case tu.Owns(sets, item.Name()):
			if set, ok := tu.SetOf(f.name); ok {
				more = p.set(f, set)
			}
		case item.Type().IsRegular() || p.archive == nil && leadsToFile(f.name):
			more = p.file(f)
		}
		if !more {
			return false
		}
	}
	return true
}

// leadsToFile is also true of a broken link, which deserves an error.
func leadsToFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

// isClutter reports whether a name is one that lies beside data and holds none.
func isClutter(name string) bool {
	name = strings.ToLower(name)
	stem, ending := splitName(name)
	// LLVM names the graph of main ".main.dot", and macOS the attributes of a.dot "._a.dot".
	hidden := strings.HasPrefix(name, ".") && (ending != "dot" || strings.HasPrefix(name, "._"))
	return hidden || ending == "cxl" || strings.HasPrefix(name, "readme") || strings.HasPrefix(name, "~$") ||
		slices.Contains([]string{"license", "licence", "__macosx"}, stem) || name == "thumbs.db" || name == "desktop.ini"
}

// naturalOrder compares names, taking each run of digits for a number.
func naturalOrder(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		restX, restY := strings.TrimLeft(x, "0123456789"), strings.TrimLeft(y, "0123456789")
		order := cmp.Compare(x[0], y[0])
		if len(restX) < len(x) && len(restY) < len(y) {
			m, n := strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
			order = cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n))
		} else {
			restX, restY = x[1:], y[1:]
		}
		if order = cmp.Or(order, cmp.Compare(min(len(restX), 1), min(len(restY), 1))); order != 0 {
			return order
		}
		x, y = restX, restY
	}
	return cmp.Compare(a, b)
}
