package where_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/internal/index/where"
)

var props = map[string]string{
	"SOL": "-7.5", "n": " 10 ", "m": "1e1", "id": "007", "blank": "", "nan": "NaN", "minus": "−2",
	"name": "Acetic acid", "class": "(A) low", "CAS": "50-78-2", "date": "2020-03-01",
	"smiles": `C/C=C\C(=O)[O-]`, "note": "it's\n50%", "Mol Weight": "180.2", "IC50 (nM)": "4",
	"Ki [uM]": "2", "Solubility in water": "3", "is active": "true", "5'-end": "A", "a<b": "1",
	"R and D": "x", "r_Energy-OPLS.2005": "1", "2020": "5", "größe": "1",
}

func lookup(field string) (string, bool) {
	value, ok := props[field]
	return value, ok
}

// Each filter is true, false or unknown, which its negation tells apart.
var filters = map[string][]string{
	"true": {
		"SOL < -7", "SOL<-7", "SOL <= -7.5", "SOL ≤ −7.5", "SOL = -7.50", "SOL == -75e-1", "SOL != 1", "SOL <> +1",
		"SOL < (-7)", "n > 9", "n > '9'", "id = 7", "id = '007'", "minus = -2",
		"-7 > SOL", "-8 < SOL <= -7.5", "100 <= Mol Weight <= 200", "SOL BETWEEN -7.5 AND -7 and n = 10",
		"name = 'Acetic acid'", `name = "Acetic acid"`, "name = “Acetic acid”", "name = Acetic acid and n = 10",
		"(class = (A) low)", "CAS = 50-78-2", "date >= '2020-01-01'", "blank = ''", "nan = NaN",
		`smiles contains '=C\C'`, "smiles contains [O-]", "name not contains 'base'", "note contains 'it''s'",
		"name like 'acetic%'", "name LIKE '_cetic ACID'", "note like 'it%'", "name not like 'acid'",
		"n in (1,10)", "name in ('x', Acetic acid)", "n not in (1, 2)",
		"absent is null", "blank IS NULL", "SOL is not null", "n = `m`", "SOL < `n`", "name != `class`",
		"Mol Weight > 180", "`Mol Weight` > 180", `"Mol Weight" > 180`, "'Mol Weight' > 180", "[Mol Weight] > 180",
		"IC50 (nM) < 5", "(IC50 (nM) < 5)", "Ki [uM] = 2", "Solubility in water = 3", "is active = true",
		"5'-end = A", "`a<b` = 1", "`R and D` = x", "r_Energy-OPLS.2005 = 1", "`2020` = 5", "größe = 1",
		"n = 10 Or n = 1 aNd n = 2", "not n = 1 and n = 10", "NOT(n = 1)", "!(n = 1) && (n = 2 || n = 10)",
		"(n = 10) & (SOL < 0)", "absent = 1 or n = 10",
	},
	"false": {
		"SOL < -7.5", "SOL > -7.5", "SOL ≠ -7.5", "-7 < SOL", "-9 < SOL < -8", "SOL not between -8 and -7",
		"id = '7'", "name = 'acetic acid'", "name contains 'ACID'", "name like 'acetic.acid'", "n in (1, 2)",
		"SOL is null", "(n = 10 or n = 1) and n = 2", "absent = 1 and n = 1", "n < `m`",
	},
	"unknown": {
		"absent < 1", "absent != 1", "absent != 'x'", "absent contains ''", "absent not like 'x'", "absent not in (1)",
		"name < 1", "name != 1", "blank = 0", "nan != 1", "CAS > 1", "sol < 0", "name < `n`", "n = `absent`",
		"absent = 1 and n = 10", "absent = 1 or n = 1",
	},
}

func TestMatch(t *testing.T) {
	for want, texts := range filters {
		for _, text := range texts {
			for filter, matches := range map[string]bool{text: want == "true", "not (" + text + ")": want == "false"} {
				e, err := where.Parse(filter, where.Params{})
				if err != nil {
					t.Error(err)
				} else if got, err := e.Match(lookup); err != nil || got != matches {
					t.Errorf("%s: match is %v (%v), want %v", filter, got, err, matches)
				}
			}
		}
	}
}

var mistakes = map[string]string{
	"":                       "column 1: expected a field",
	"SOL":                    `column 4: expected a comparison after the field "SOL"`,
	"SOL <":                  "column 6: expected a value",
	"größe < and":            "column 9: expected a value",
	"SOL < -7 and":           "column 13: expected a field",
	"SOL > -7 and < -3":      "column 14: expected a field",
	"SOL =< 1":               "column 5: write <= for =<",
	"SOL < -7,5":             "column 9: a number takes no comma",
	"SOL < low":              `column 7: "low" is not a number`,
	"MW = 5 kDa":             `column 8: unexpected "kDa"`,
	"SOL < 1, n > 2":         `column 8: unexpected ",": join conditions`,
	"a = x b = y":            `column 9: unexpected "=": join conditions`,
	"name = 'x":              "column 8: this ' is never closed",
	"(SOL < 1":               "column 1: this ( is never closed",
	"SOL < 1)":               "column 8: this ) closes nothing",
	"smiles contains C(=O)O": `column 19: expected ) after "C("`,
	"name contains `x`":      "column 15: contains takes text",
	"name like '\xff'":       "column 11: this pattern",
	"SOL = NULL":             "column 7: nothing compares with null",
	"name is 'x'":            `column 9: "is" goes only with null`,
	"n in [1, 2]":            "column 6: expected a list in parentheses",
	"n in ()":                "column 7: expected a value",
	"n between 1, 2":         `column 12: expected "and"`,
	"2020 > 1":               "column 1: this compares two numbers",
	strings.Repeat("(", 999): "column 201: nested more than",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := where.Parse(text, where.Params{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range slices.Concat(filters["true"], filters["unknown"]) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := where.Parse(text, where.Params{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "column ") {
				t.Fatalf("the error names no place: %v", err)
			}
			return
		}
		matches, _ := e.Match(func(field string) (string, bool) {
			if !slices.Contains(e.Fields(), field) {
				t.Fatalf("read %q, which is not among %q", field, e.Fields())
			}
			return lookup(field)
		})
		negation, err := where.Parse("not ("+text+")", where.Params{})
		if err != nil && !strings.Contains(err.Error(), "nested") {
			t.Fatal(err)
		}
		if err != nil {
			return
		}
		if negated, _ := negation.Match(lookup); matches && negated {
			t.Fatal("both the filter and its negation match")
		}
	})
}

func BenchmarkMatch(b *testing.B) {
	e, err := where.Parse("SOL < -7 and name contains 'acid'", where.Params{})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		e.Match(lookup)
	}
}

func Example() {
	e, err := where.Parse("SOL < -7 and (Mol Weight < 200 or SOL < -9)", where.Params{})
	if err != nil {
		fmt.Println(err)
		return
	}
	met, err := e.Match(lookup)
	fmt.Printf("%q %v %v\n", e.Fields(), met, err)
	// Output: ["SOL" "Mol Weight"] true <nil>
}

func TestAmbiguousNumbersAreNotGuessed(t *testing.T) {
	lookup := func(field string) (string, bool) { return map[string]string{"price": "1,250", "n": "3"}[field], true }
	for filter, want := range map[string]string{
		"price > 1": "true", "price > 5 or n = 3": "true", "price = '1,250'": "true",
		"price > 2000": "false", "price between 2 and 1000": "false", "price > 5 and n = 4": "false",
		"price > 5": "error", "not price > 5": "error", "price = 1.25": "error", "n < `price`": "error",
	} {
		e, err := where.Parse(filter, where.Params{})
		if err != nil {
			t.Fatal(err)
		}
		met, err := e.Match(lookup)
		bad, failed := errors.AsType[*where.Error](err)
		if failed != (want == "error") || met != (want == "true") || failed && bad.Field != "price" {
			t.Errorf("%s: got %v and %v, want %s", filter, met, err, want)
		}
	}
}
