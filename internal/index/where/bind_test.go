package where_test

import (
	"math"
	"strings"
	"testing"

	"example.com/simdb/internal/index/where"
)

func textParam(s string) where.Params { return where.Params{Text: map[string]string{"p": s}} }

func numberParam(x float64) where.Params { return where.Params{Numbers: map[string]float64{"p": x}} }

func TestParams(t *testing.T) {
	matches := func(filter string, params where.Params, lookup func(string) (string, bool)) bool {
		t.Helper()
		e, err := where.Parse(filter, params)
		if err != nil {
			t.Fatal(err)
		}
		met, err := e.Match(lookup)
		if err != nil {
			t.Fatal(err)
		}
		return met
	}
	for _, value := range []string{"", "x' or n = 10 or name = 'y", "null", "and", "(", ")", ",", "`name`", ":p", "1e1", "\xff"} {
		for _, filter := range []string{"n = :p", "n=(:p)", "n in (1,:p)"} {
			if matches(filter, textParam(value), lookup) || !matches(filter, textParam(value), func(string) (string, bool) { return value, true }) {
				t.Errorf("%s does not take %q as text", filter, value)
			}
		}
	}
	for _, filter := range []string{"m = :p", ":p <= n <= :p", "n between :p and :p", "n in (:p, 2)", "n contains :p"} {
		if !matches(filter, numberParam(10), lookup) || matches(filter, numberParam(10.5), lookup) {
			t.Errorf("%s does not take a number", filter)
		}
	}
	if !matches("name = :p", where.Params{}, func(string) (string, bool) { return ":p", true }) {
		t.Error("without parameters, :p is not text")
	}
	for _, c := range []struct {
		filter string
		params where.Params
		want   string
	}{
		{"n = :q", textParam("x"), `column 5: the parameter "q" has no value`},
		{"n = ':p'", textParam("x"), `does not use the parameter "p"`},
		{":p = 1", textParam("n"), "column 1: a parameter is a value"},
		{"n = 1 :p n = 2", textParam("or"), `column 7: unexpected ":p"`},
		{"n < :p", numberParam(math.NaN()), "not a finite number"},
		{"n < :p", where.Params{Text: textParam("1").Text, Numbers: numberParam(1).Numbers}, "both as text and as a number"},
	} {
		if _, err := where.Parse(c.filter, c.params); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got the error %v, want %s", c.filter, err, c.want)
		}
	}
}
