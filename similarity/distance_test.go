package similarity

import (
	"testing"

	"example.com/simdb/internal/graphtest"
)

func TestMappingCostsUpper(t *testing.T) {
	r := graphtest.Rand(1)
	for range 300 {
		a, b := graphtest.Random(r, r.IntN(9)), graphtest.Random(r, r.IntN(9))
		got := Distance(t.Context(), a, b, nil)
		path, err := NewEditPath(a, b, got.Mapping)
		if err != nil || len(path) != got.Upper || !got.Exact() {
			t.Fatalf("%v to %v: %+v, path %v, %v", a, b, got, path, err)
		}
		made, err := path.Apply(a)
		if err != nil || Distance(t.Context(), made, b, nil).Upper != 0 {
			t.Fatalf("%v to %v: path %v makes %v, %v", a, b, path, made, err)
		}
	}
}
