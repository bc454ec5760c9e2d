package contrast

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadOutcome(t *testing.T) {
	var many []string
	for i := range 2 * (maxClasses + 1) {
		many = append(many, fmt.Sprint("c", i/2))
	}
	for _, c := range []struct {
		values    string
		asClasses bool
		split     *float64
		want      string
	}{
		{values: "b|a| b ||a", want: "[a b] [1 0 1 0], 1 missing, 0 text"},
		{values: "−1|1|1.0|-1", want: "[-1 1] [0 1 1 0]"},
		{values: "0|1|NA|1", want: "[0 1] [0 1 1], 0 missing, 1 text"},
		{values: "0|1|NA|1", asClasses: true, want: "[0 1 NA] [0 1 2 1]"},
		{values: "10|2|3|2|3|10", want: "[2 3 10] [2 0 1 0 1 2]"},
		{values: "10|2|3|7", want: "[low high] [1 0 0 1], 0 missing, 0 text, split at 3"},
		{values: "0,5|1,5|2,5|2,5|2,5", want: "[0 0 1 1 1], 0 missing, 0 text, split at 1.5"},
		{values: "0.5|0.5|0.5|1|2", want: "[0 0 0 1 1], 0 missing, 0 text, split at 0.5"},
		{values: "0|1|2|0|1|2", split: new(1.0), want: "[low high] [0 0 1 0 0 1]"},
		{values: "1|2|3", split: new(3.0), want: "runs from 1 to 3"},
		{values: "a|b|a", split: new(3.0), want: "no numbers"},
		{values: "1,250|3|4", want: "comma"},
		{values: "| ", want: "no value"},
		{values: "1|1.0|", want: `only the value "1"`},
		{values: "a|b|c", want: "a different value in each"},
		{values: strings.Join(many, "|"), want: "101 different values"},
	} {
		o, err := ReadOutcome(strings.Split(c.values, "|"), c.asClasses, c.split)
		got := fmt.Sprint(err)
		if err == nil {
			if got = fmt.Sprintf("%v %v, %d missing, %d text", o.Classes, o.Class, o.Missing, o.NotNumbers); o.Split != nil {
				got += fmt.Sprint(", split at ", *o.Split)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%.40s: %s, want %s", c.values, got, c.want)
		}
	}
}
