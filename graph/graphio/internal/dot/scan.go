package dot

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
)

// A token is a mark such as "{" or "->", a keyword in lower case, or one of these.
const (
	name = "a name"
	end  = "the end of the file"
)

var keywords = []string{"strict", "graph", "digraph", "subgraph", "node", "edge"}

// A scanner reads tokens. Its first failure sticks, and from then on it is at the end.
type scanner struct {
	in    *bufio.Reader
	token string
	text  string // of a name
	line  int    // on which the token starts, from 1

	err    error
	broken bool // the stream is at fault

	lines, size int // read so far; the size is that of the current graph
	buffer      []byte
}

func (s *scanner) fail(err error) {
	if s.token = end; s.err == nil {
		s.err = err
	}
}

// peek returns the next byte, or -1 at the end.
func (s *scanner) peek() int {
	if s.err != nil {
		return -1
	}
	next, err := s.in.Peek(1)
	if err == nil {
		return int(next[0])
	}
	if err != io.EOF {
		s.fail(err)
		s.broken = true
	}
	return -1
}

// read is peek that moves on.
func (s *scanner) read() int {
	c := s.peek()
	if c < 0 {
		return c
	}
	s.in.Discard(1)
	if s.size++; s.size > format.MaxDocument {
		s.fail(fmt.Errorf("the graph is above the limit of %d MiB", format.MaxDocument>>20))
	}
	if c == '\n' {
		s.lines++
	}
	return c
}

// skip moves past the given text, if that comes next.
func (s *scanner) skip(text string) bool {
	if s.peek() != int(text[0]) {
		return false
	}
	if next, _ := s.in.Peek(len(text)); string(next) != text {
		return false
	}
	for range len(text) {
		s.read()
	}
	return true
}

func (s *scanner) keep(c int) {
	if s.buffer = append(s.buffer, byte(c)); len(s.buffer) > format.MaxLine {
		s.fail(fmt.Errorf("a name is above the limit of %d MiB", format.MaxLine>>20))
	}
}

// skipBlanks also skips comments, and the lines of a preprocessor.
func (s *scanner) skipBlanks() {
	for {
		switch c := s.peek(); {
		case c >= 0 && c <= ' ':
			s.read()
		case s.skip("\uFEFF"): // of a file that was joined to another
		case s.skip("#") || s.skip("//"):
			for c >= 0 && c != '\n' {
				c = s.read()
			}
		case s.skip("/*"):
			for line := s.lines + 1; !s.skip("*/") && s.err == nil; {
				if s.read() < 0 {
					s.line = line
					s.fail(errUnclosed("comment", "*/"))
				}
			}
		default:
			return
		}
	}
}

func errUnclosed(what, mark string) error {
	return fmt.Errorf("the %s that starts here has no closing %s", what, mark)
}

// next moves to the next token.
func (s *scanner) next() {
	if s.skipBlanks(); s.err != nil {
		return
	}
	s.token, s.line, s.buffer = name, s.lines+1, s.buffer[:0]
	switch c := s.peek(); {
	case c < 0:
		s.token = end
	case s.skip("->"):
		s.token = "->"
	case s.skip("--"):
		s.token = "--"
	case s.skip(`"`):
		s.quoted()
	case s.skip("<"):
		s.html()
	case c == '-' || isWord(c):
		s.word()
	default:
		s.token = string(rune(s.read()))
	}
	if s.err != nil {
		s.token = end
	} else if s.token == name {
		s.text = format.Text(bytes.ReplaceAll(s.buffer, []byte("\r"), nil))
	}
}

func isWord(c int) bool {
	return c == '_' || c == '.' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

// word reads a name or a number without quotes. Unlike Graphviz, it does not cut
// "2a", "1e-05" or "a-1" in two.
func (s *scanner) word() {
	first := s.read()
	s.keep(first)
	for last := first; ; s.keep(last) {
		c := s.peek()
		if !isWord(c) && !(first <= '9' && last|0x20 == 'e' && s.atSignedDigit()) {
			break
		}
		last = s.read()
	}
	if next, _ := s.in.Peek(2); len(next) == 2 && next[0] == '-' && isWord(int(next[1])) {
		s.fail(fmt.Errorf("the name that starts with %s has a hyphen, and so needs double quotes", format.Excerpt(s.buffer)))
	} else if i := slices.IndexFunc(keywords, func(k string) bool { return strings.EqualFold(k, string(s.buffer)) }); i >= 0 {
		s.token = keywords[i]
	} else if string(s.buffer) == "-" {
		s.token = "-"
	}
}

func (s *scanner) atSignedDigit() bool {
	next, _ := s.in.Peek(2)
	return s.err == nil && len(next) == 2 && (next[0] == '-' || next[0] == '+') && next[1] >= '0' && next[1] <= '9'
}

// quoted reads the rest of a string, and those that + joins to it. The only escapes
// are those of a quote and of a line end.
func (s *scanner) quoted() {
	for s.err == nil {
		switch c := s.read(); {
		case c < 0:
			s.fail(errUnclosed("string", `"`))
		case c == '"':
			if s.skipBlanks(); !s.skip("+") {
				return
			}
			if s.skipBlanks(); !s.skip(`"`) {
				s.fail(fmt.Errorf("expected a quoted string after %s +", format.Excerpt(s.buffer)))
			}
		case c != '\\':
			s.keep(c)
		case s.skip(`"`):
			s.keep('"')
		case s.skip(`\`):
			s.keep(c)
			s.keep(c)
		default:
			for s.skip("\r") {
			}
			if !s.skip("\n") {
				s.keep(c)
			}
		}
	}
}

// html reads the rest of a string in angle brackets.
func (s *scanner) html() {
	for depth := 1; s.err == nil; {
		c := s.read()
		switch c {
		case -1:
			s.fail(errUnclosed("HTML string", ">"))
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return
			}
		}
		s.keep(c)
	}
}

// accept moves past the token, if that is the current one.
func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

// expect moves past the token, and returns its text if it is a name.
func (s *scanner) expect(token string) string {
	text := s.text
	if !s.accept(token) {
		s.unexpected(quote(token))
	}
	return text
}

func (s *scanner) unexpected(wanted string) {
	found, hint := quote(s.token), ""
	if s.token == name {
		found = format.Excerpt(s.text)
	} else if s.token != end && !strings.Contains("{}[];", s.token) {
		hint = ": a name that is a keyword, or has other characters than letters, digits and _, needs double quotes"
	}
	s.fail(fmt.Errorf("expected %s, but found %s%s", wanted, found, hint))
}

func quote(token string) string {
	if token == name || token == end {
		return token
	}
	return format.Excerpt(token)
}
