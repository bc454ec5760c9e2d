package libsvm_test

import (
	"fmt"

	"example.com/simdb/tools/internal/libsvm"
)

func ExampleAppendRow() {
	text := libsvm.AppendRow(nil, "-1", 1, []float64{25e6, 0, 1.0 / 3})
	text = libsvm.AppendRow(text, "2", 2, []float64{0, 1, 0.5})
	fmt.Printf("%s", text)
	// Output:
	// -1 0:1 1:25000000 2:0 3:0.3333333333333333
	// 2 0:2 1:0 2:1 3:0.5
}
