package column

import "strconv"

// A decimal is a short number as it was written, in half the bytes: its digits
// as a signed integer, above three bits that say how many follow the point.
type decimal int32

var powersOfTen = [8]int32{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

// parseDecimal returns the decimal that appendTo writes as text, if there is one.
func parseDecimal(text string) (d decimal, ok bool) {
	sign := 1
	if len(text) > 1 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if text == "" || len(text) > 1 && text[0] == '0' && text[1] != '.' {
		return 0, false
	}
	digits, places := 0, 0
	for i, c := range []byte(text) {
		switch {
		case c == '.' && places == 0 && i > 0 && i < len(text)-1:
			places = len(text) - 1 - i
		case c < '0' || c > '9' || digits >= 1<<28/10:
			return 0, false
		default:
			digits = 10*digits + int(c-'0')
		}
	}
	return decimal(sign*digits<<3 | places), places < len(powersOfTen) && (digits > 0 || sign > 0)
}

// number is what [strconv.ParseFloat] gives, since both operands are exact.
func (d decimal) number() float64 { return float64(d>>3) / float64(powersOfTen[d&7]) }

func (d decimal) appendTo(text []byte) []byte {
	digits, scale := int64(d>>3), int64(powersOfTen[d&7])
	if digits < 0 {
		text, digits = append(text, '-'), -digits
	}
	text = strconv.AppendInt(text, digits/scale, 10)
	if point := len(text); scale > 1 {
		text = strconv.AppendInt(text, scale+digits%scale, 10) // a 1, and then the places
		text[point] = '.'
	}
	return text
}
