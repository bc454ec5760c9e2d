package graphio

import (
	"io"
	"strings"
	"unicode"
)

// A SMARTSLine is a pattern of a file, which has not been parsed.
type SMARTSLine struct {
	Line         int // from 1
	SMARTS, Name string
}

// ReadSMARTS reads a file that has a pattern on each line, and after a blank perhaps
// its name. It passes over empty lines, and those that start with #.
func ReadSMARTS(path string) (patterns []SMARTSLine, err error) {
	err = withText(path, func(in io.Reader) error {
		text, err := io.ReadAll(in)
		for i, line := range strings.Split(string(text), "\n") {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				end := strings.IndexFunc(line+" ", unicode.IsSpace)
				patterns = append(patterns, SMARTSLine{i + 1, line[:end], strings.TrimSpace(line[end:])})
			}
		}
		return err
	})
	return patterns, err
}
