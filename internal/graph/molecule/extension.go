package molecule

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// extension returns what the text leaves unsaid, in the terms of ChemAxon's
// extended SMILES, or "". Atoms and bonds count from 0, in the order of the text.
func (w *speller) extension() string {
	var features []string
	lists := make(map[string]int) // the place of each feature that has a list
	add := func(tag string, number int) {
		if i, known := lists[tag]; known {
			features[i] += "," + strconv.Itoa(number)
		} else {
			lists[tag], features = len(features), append(features, tag+":"+strconv.Itoa(number))
		}
	}
	if slices.ContainsFunc(w.Atoms, func(a Atom) bool { return a.Symbol != "" }) {
		labels := make([]string, len(w.atoms))
		for i, v := range w.atoms {
			labels[i] = escapeLabel(labelOf(w.Atoms[v].Symbol))
		}
		features = append(features, "$"+strings.Join(labels, ";")+"$")
	}
	var names groupNames
	for i, v := range w.atoms {
		if w.Atoms[v].isSinglet() {
			add("^3", i)
		}
		if c := w.nodes[v].centre; c != nil && c.group > 0 {
			add(names.of(w.Groups, c.group, "o"), i)
		}
	}
	geometry := w.unslashed()
	for i, bond := range w.bonds {
		if w.written[bond] == Zero {
			add("Z", i)
		} else if tag := geometry[bond]; tag != "" {
			add(tag, i)
		}
	}
	if features == nil {
		return ""
	}
	return " |" + strings.Join(features, ",") + "|"
}

// unslashed returns "c" or "t" for each double bond whose geometry the text does
// not show. They speak of the neighbours that come first in it.
func (w *speller) unslashed() map[int32]string {
	if w.slashes != nil || len(w.doubles) == 0 {
		return nil
	}
	tags := make(map[int32]string)
	for _, d := range w.doubles {
		for _, ligands := range d.ligands {
			if ligands[1] < ImplicitH && w.nodes[ligands[1]].place < w.nodes[ligands[0]].place {
				d.cis = !d.cis
			}
		}
		bond := w.between(d.ends[0], d.ends[1])
		if tags[bond] = "t"; d.cis {
			tags[bond] = "c"
		}
	}
	return tags
}

// groupNames numbers the stereo groups of each kind, in order of appearance.
type groupNames struct {
	names  map[int]string
	counts [NumGroupKinds]int
}

// of returns a name such as "&1". That of an Or group starts with or.
func (n *groupNames) of(groups []Group, group int, or string) string {
	if n.names == nil {
		n.names = make(map[int]string)
	}
	if kind := groups[group-1].Kind; n.names[group] == "" {
		n.counts[kind]++
		n.names[group] = [...]string{And: "&", Or: or}[kind] + strconv.Itoa(n.counts[kind])
	}
	return n.names[group]
}

// The names of pseudo-atoms that an extension knows only by an affix, and those that
// would seem to have one.
var (
	prefixed = regexp.MustCompile(`^(R\d+$|AP\d+$|_)`)
	suffixed = regexp.MustCompile(`^(Pol|Mod|[AQMX]H|[MX]|Q_e|star_e)$|_p$`)
)

// labelOf returns what an extension calls a pseudo-atom.
func labelOf(symbol string) string {
	if symbol == "Q" {
		return "Q_e"
	}
	if suffixed.MatchString(symbol) {
		symbol += "_p"
	}
	if prefixed.MatchString(symbol) {
		symbol = "_" + symbol
	}
	return symbol
}

// SymbolOfLabel returns the Symbol of a pseudo-atom that has a label in an extension.
func SymbolOfLabel(label string) string {
	switch label {
	case "star_e":
		return ""
	case "Q_e":
		return "Q"
	}
	return strings.TrimSuffix(strings.TrimPrefix(label, "_"), "_p")
}

// escapeLabel writes what could end a label, a cell or a line as a character reference.
func escapeLabel(label string) string {
	var text strings.Builder
	for _, r := range label {
		if r <= ' ' || strings.ContainsRune(`;,|$&"{}`, r) {
			fmt.Fprintf(&text, "&#%d;", r)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}
