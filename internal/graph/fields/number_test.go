package fields

import "testing"

func TestReadings(t *testing.T) {
	for text, want := range map[string]float64{
		"7,50": 7.5, "-7,5": -7.5, "−0,125": -0.125, "1234,567": 1234.567, "1,2345": 1.2345, "1,5E-03": 0.0015, "1.250": 1.25,
		"1,250.00": 1250, "1.250,5": 1250.5, "2,400,000": 2.4e6, "2.400.000": 2.4e6, " 1 250 ": 1250,
		"1\u00a0250,125": 1250.125, "1\u202f250\u202f000.5": 1250000.5, "1'250.5": 1250.5,
	} {
		if grouped, decimal, ok := Readings(text); !ok || grouped != want || decimal != want {
			t.Errorf("%q is read as %v and %v (%v), want %v", text, grouped, decimal, ok, want)
		}
	}
	for _, text := range []string{"", ",", "5,", "1,2,3", "1.2.3", "12,34.5", "1 25", "1, 2", "0,125,000", "1,250 000", "1,250.000,5", "01.02.2024", "a 1,5"} {
		if x, _, ok := Readings(text); ok {
			t.Errorf("%q is read as %v", text, x)
		}
	}
}
