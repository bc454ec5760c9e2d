package format

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Text turns a line of a file that declares no encoding into a string. The
// library judges by the first bytes that it is given, so it gets the line from
// where ASCII ends, with a line end.
func Text(line []byte) string {
	i := slices.IndexFunc(line, func(c byte) bool { return c >= utf8.RuneSelf })
	if i < 0 {
		return string(line)
	}
	encoding, _, _ := charset.DetermineEncoding(append(slices.Clip(line[i:]), '\n'), "")
	rest, _ := encoding.NewDecoder().Bytes(line[i:]) // decoders replace what they cannot read
	return string(line[:i]) + strings.ToValidUTF8(string(rest), "\uFFFD")
}
