package smiles

import (
	"regexp"
	"slices"
	"strings"
)

// cutExtension splits an extended SMILES, such as "CC[O] |^1:2|", into the SMILES
// and the text between the bars.
func cutExtension(text string) (smiles, extension string) {
	if body, closed := strings.CutSuffix(text, "|"); closed {
		if smiles, extension, ok := strings.Cut(body, " |"); ok {
			return strings.TrimRight(smiles, " "), extension
		}
	}
	return text, ""
}

// extendedStart matches a word and an extension, which is known by its first
// feature: coordinates, atom labels, "r", or a tag and a colon.
var extendedStart = regexp.MustCompile(`^ *[^\s,;|"]+ +\|(?:[($]|r\b|[A-Za-z&^@]+\d*:)`)

// extendedLength returns that of the extended SMILES at the start of text, or 0.
// The commas, semicolons and bars in it separate no cells.
func extendedLength(text string) int {
	open := strings.IndexByte(text, '|')
	if open < 1 || text[open-1] != ' ' || !extendedStart.MatchString(text) {
		return 0
	}
	if length := strings.IndexByte(text[open+1:], '|'); length >= 0 {
		return open + length + 2
	}
	return 0
}

// Words ends a row's first cell at the blank after the SMILES and its extension.
// What follows is one name, if it is to be whole, or else a cell for each word.
func Words(cells []string, whole bool) []string {
	first := cells[0]
	switch {
	case strings.IndexByte(first, ' ') < 0:
	case whole:
		end := max(extendedLength(first), strings.IndexByte(first, ' '))
		if name := strings.TrimSpace(first[end:]); name != "" {
			cells = append([]string{first[:end], name}, cells[1:]...)
		}
	default:
		cells = append(strings.Fields(first), cells[1:]...)
	}
	return joinExtension(cells, 0)
}

// joinExtension gives the SMILES in a column the extension that blanks or tabs
// have parted from it.
func joinExtension(cells []string, column int) []string {
	rest := cells[column+1:]
	if len(rest) == 0 || !strings.HasPrefix(rest[0], "|") || strings.HasSuffix(cells[column], "|") {
		return cells
	}
	last := slices.IndexFunc(rest, func(cell string) bool { return strings.HasSuffix(cell, "|") })
	if last < 0 {
		return cells
	}
	whole := cells[column]
	if extension := strings.Join(rest[:last+1], " "); extension != "|" {
		whole += " " + extension
	}
	return slices.Concat(cells[:column], []string{whole}, rest[last+1:])
}
