package table

import (
	"slices"
	"strings"
	"testing"
)

func FuzzIDs(f *testing.F) {
	f.Add("Title\n\n,query,radius\n0,50,3\n")
	f.Add("graph\tsize\n\"a\"\"b\"\t1\n# note\n")
	f.Fuzz(func(t *testing.T, text string) {
		if ids, _ := IDs(strings.NewReader(text)); slices.Contains(ids, "") || len(ids) > strings.Count(text, "\n")+1 {
			t.Errorf("got %q", ids)
		}
	})
}
