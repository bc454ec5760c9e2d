package tu

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"strconv"

	"example.com/simdb/graph/graphio/internal/format"
)

// A column is one file of a set. One that is absent has only empty values.
type column struct {
	name        string
	lines       *bufio.Scanner
	line        int
	asked, read int // values
	err         error
}

func (s *set) column(part string, wanted bool) *column {
	path := s.path + "_" + part + ".txt"
	c := &column{name: filepath.Base(path)}
	if !wanted {
		return c
	}
	in, err := s.open(path)
	if err == nil {
		c.lines = bufio.NewScanner(in)
		c.lines.Buffer(nil, format.MaxLine)
	} else if !errors.Is(err, fs.ErrNotExist) {
		c.err = fmt.Errorf("%s: %w", c.name, err)
	}
	return c
}

// next returns the next line that is not blank, or nil.
func (c *column) next() []byte {
	if c.lines == nil {
		return nil
	}
	for c.asked++; c.lines.Scan(); {
		c.line++
		if line := bytes.TrimSpace(c.lines.Bytes()); len(line) > 0 && c.lines.Err() == nil {
			c.read++
			return line
		}
	}
	if err := c.lines.Err(); err != nil && c.err == nil {
		c.err = c.errorf("%w", err)
	}
	return nil
}

func (c *column) all() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line := c.next(); line != nil && yield(line); {
			line = c.next()
		}
	}
}

// finish requires that the file had just as many values as were asked for.
func (c *column) finish(owners string) error {
	wanted := c.asked
	for range c.all() {
	}
	if c.err == nil && c.read != wanted {
		return fmt.Errorf("%s has %d lines, but there are %d %s", c.name, c.read, wanted, owners)
	}
	return c.err
}

func (c *column) errorf(message string, args ...any) error {
	return fmt.Errorf("%s, line %d: %w", c.name, c.line, fmt.Errorf(message, args...))
}

// twoNumbers reads the likes of "1, 2".
func twoNumbers(line []byte) (a, b int, ok bool) {
	const separators = ", \t;"
	i := bytes.IndexAny(line, separators)
	if i < 0 {
		return 0, 0, false
	}
	a, errA := strconv.Atoi(string(line[:i]))
	b, errB := strconv.Atoi(string(bytes.TrimLeft(line[i:], separators)))
	return a, b, errA == nil && errB == nil
}
