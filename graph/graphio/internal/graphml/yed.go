package graphml

import (
	"strconv"

	"example.com/simdb/graph/graphio/internal/xmlwalk"
)

// yEdLabels finds the label in the drawing that yEd keeps in a <data> element.
// A group has several looks, such as open and closed, and one of them is active.
type yEdLabels struct {
	look, active int  // from 1; look is 0 outside a group's looks
	placed       bool // the open label has layout elements
	havePlain    bool // an earlier one had none
}

func isLabel(name string) bool { return name == "NodeLabel" || name == "EdgeLabel" }

func (y *yEdLabels) open(e xmlwalk.Element) {
	switch {
	case e.Name == "data":
		*y = yEdLabels{}
	case e.Name == "Realizers":
		active, _ := strconv.Atoi(e.Attr("active"))
		y.look, y.active = 0, active+1
	case e.Parent == "Realizers":
		y.look++
	case isLabel(e.Name):
		y.placed = false
	case isLabel(e.Parent):
		y.placed = true
	}
}

// close reports whether e is a label that takes the place of any before it. One
// with layout elements yields to a plain one, as a table's rows do to its title.
func (y *yEdLabels) close(e xmlwalk.Element, text string) bool {
	if !isLabel(e.Name) || text == "" || y.look != y.active || y.placed && y.havePlain {
		return false
	}
	y.havePlain = !y.placed
	return true
}
