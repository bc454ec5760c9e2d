package where

import (
	"errors"
	"testing"
)

func TestReadings(t *testing.T) {
	for text, want := range map[string]float64{
		"7,50": 7.5, "-7,5": -7.5, "−0,125": -0.125, "1234,567": 1234.567, "1,2345": 1.2345, "1,5E-03": 0.0015, "1.250": 1.25,
		"1,250.00": 1250, "1.250,5": 1250.5, "2,400,000": 2.4e6, "2.400.000": 2.4e6, " 1 250 ": 1250,
		"1\u00a0250,125": 1250.125, "1\u202f250\u202f000.5": 1250000.5, "1'250.5": 1250.5,
	} {
		if grouped, decimal, ok := readings(text); !ok || grouped != want || decimal != want {
			t.Errorf("%q is read as %v and %v (%v), want %v", text, grouped, decimal, ok, want)
		}
	}
	for _, text := range []string{"", ",", "5,", "1,2,3", "1.2.3", "12,34.5", "1 25", "1, 2", "0,125,000", "1,250 000", "1,250.000,5", "01.02.2024", "a 1,5"} {
		if x, _, ok := readings(text); ok {
			t.Errorf("%q is read as %v", text, x)
		}
	}
}

func TestAmbiguousNumbersAreNotGuessed(t *testing.T) {
	lookup := func(field string) (string, bool) { return map[string]string{"price": "1,250", "n": "3"}[field], true }
	for filter, want := range map[string]string{
		"price > 1": "true", "price > 5 or n = 3": "true", "price = '1,250'": "true",
		"price > 2000": "false", "price between 2 and 1000": "false", "price > 5 and n = 4": "false",
		"price > 5": "error", "not price > 5": "error", "price = 1.25": "error", "n < `price`": "error",
	} {
		e, err := Parse(filter, Params{})
		if err != nil {
			t.Fatal(err)
		}
		met, err := e.Match(lookup)
		bad, failed := errors.AsType[*Error](err)
		if failed != (want == "error") || met != (want == "true") || failed && bad.Field != "price" {
			t.Errorf("%s: got %v and %v, want %s", filter, met, err, want)
		}
	}
}
