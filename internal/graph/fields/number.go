package fields

import (
	"regexp"
	"strconv"
	"strings"
)

// Number reads a decimal number, which may have a typographer's minus sign.
// Words such as NaN and Inf are text.
func Number(s string) (float64, bool) {
	s = strings.TrimSpace(s)
	digits, negative := strings.CutPrefix(s, "−")
	if negative {
		s = "-" + digits
	}
	for _, c := range []byte(s) {
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	if s == "" { // spares ParseFloat's error, which is allocated
		return 0, false
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil
}

// A convention is a way to write numbers: a decimal mark, and the marks that may
// stand between groups of three digits.
type convention struct {
	form  *regexp.Regexp
	plain *strings.Replacer
}

var decimalPoint, decimalComma = newConvention(".", ","), newConvention(",", ".")

// blanks may group digits under either convention.
const blanks = " \u00a0\u2009\u202f'’"

func newConvention(decimal, thousands string) convention {
	grouped := `[1-9]\d{0,2}(([` + thousands + `]\d{3})+|([` + blanks + `]\d{3})+)`
	replacements := []string{decimal, "."}
	for _, mark := range thousands + blanks {
		replacements = append(replacements, string(mark), "")
	}
	return convention{
		regexp.MustCompile(`^[-+−]?((\d+|` + grouped + `)([` + decimal + `]\d+)?|\d+[` + decimal + `]\d+[eE][-+]?\d+)$`),
		strings.NewReplacer(replacements...),
	}
}

func (c convention) number(s string) (float64, bool) {
	if !c.form.MatchString(s) {
		return 0, false
	}
	return Number(c.plain.Replace(s))
}

// Readings returns the number that a stored value is if a comma groups thousands,
// and the one that it is if a comma is the decimal mark. They differ only for the
// likes of "1,250": a lone point is always decimal, as it is in a filter.
func Readings(s string) (grouped, decimal float64, ok bool) {
	if x, ok := Number(s); ok {
		return x, x, true
	}
	s = strings.TrimSpace(s)
	if s == "" || s[len(s)-1] < '0' || s[len(s)-1] > '9' || 'A' <= s[0] && s[0] <= 'z' { // spares most text the patterns
		return 0, 0, false
	}
	grouped, isGrouped := decimalPoint.number(s)
	decimal, isDecimal := decimalComma.number(s)
	if !isGrouped {
		grouped = decimal
	} else if !isDecimal {
		decimal = grouped
	}
	return grouped, decimal, isGrouped || isDecimal
}
