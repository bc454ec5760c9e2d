package pairs

import (
	"errors"
	"strings"
	"testing"
)

func FuzzPairs(f *testing.F) {
	f.Add("a,b,ged,lower\n1,2,3,2\n\"x\ny\",z,\"1,5\",\n")
	f.Add("Title\n\nleft;right;Similarity\nx;y;50%\n")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := NewReader(strings.NewReader(text))
		if err != nil {
			return
		}
		for line := r.Line(); ; line = r.Line() {
			p, err := r.Next()
			if _, ok := errors.AsType[RowError](err); err != nil && !ok {
				return
			}
			if r.Line() <= line || err == nil && p.Validate() != nil {
				t.Fatalf("line %d, after line %d, gave %v", r.Line(), line, p)
			}
		}
	})
}
