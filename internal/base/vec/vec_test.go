package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

type source struct{ *rand.Rand }

func (r source) values(n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		if r.IntN(8) > 0 {
			values[i] = float32(r.NormFloat64())
		}
	}
	return values
}

// matrix returns a matrix with gaps between its rows, which no kernel may touch.
func (r source) matrix(rows, cols int) Matrix {
	stride := cols + r.IntN(3)
	return Matrix{r.values(rows*stride + 1), rows, cols, stride}
}

func (r source) rows(n, cols int) Rows {
	rows := r.matrix(1+r.IntN(5), cols).At(make([]int32, n))
	for i := range rows.Index {
		rows.Index[i] = r.Int32N(int32(rows.Rows))
	}
	return rows
}

// A trial runs the selected kernel on random operands and returns all that it
// may have written to.
var trials = map[string]func(r source, n int) []float32{
	"Multiply": func(r source, n int) []float32 {
		steps := []int{0, 1, 7, 64, 300}[r.IntN(5)]
		dst := r.matrix(r.IntN(20), n)
		p := Product{A: r.matrix(dst.Rows, steps), B: r.matrix(steps, n), Rectify: r.IntN(2) == 0}
		if r.IntN(2) == 0 {
			p.A, p.TransposeA = r.matrix(steps, dst.Rows), true
		}
		p.Plus = []Matrix{{}, dst, r.matrix(dst.Rows, n), r.matrix(1, n).Repeat(dst.Rows)}[r.IntN(4)]
		Multiply(dst, p)
		return dst.Data
	},
	"Transpose": func(r source, n int) []float32 {
		dst := r.matrix(4*r.IntN(5), n)
		Transpose(dst, r.matrix(n, dst.Rows))
		return dst.Data
	},
	"Scatter": func(r source, n int) []float32 {
		w := r.values(r.IntN(9))
		dst := r.rows(len(w), n)
		Scatter(dst, r.rows(len(w), n), w)
		return dst.Data
	},
	"ScatterProduct": func(r source, n int) []float32 {
		w := r.values(r.IntN(9))
		dst := r.rows(len(w), n)
		ScatterProduct(dst, r.rows(len(w), n), r.rows(len(w), n), w)
		return dst.Data
	},
	"AbsDiff": func(r source, n int) []float32 {
		dst := r.matrix(r.IntN(9), n)
		AbsDiff(dst, r.rows(dst.Rows, n), r.rows(dst.Rows, n))
		return dst.Data
	},
	"Dots": func(r source, n int) []float32 {
		entries := r.IntN(9)
		dst := r.values(entries + 1)
		Dots(dst[:entries], r.rows(entries, n), r.rows(entries, n))
		return dst
	},
	"AddScaled":  flat(func(r source, dst []float32) { AddScaled(dst, r.values(len(dst)), -1.5) }),
	"AddProduct": flat(func(r source, dst []float32) { AddProduct(dst, r.values(len(dst)), r.values(len(dst))) }),
	"KeepWhere":  flat(func(r source, dst []float32) { KeepWhere(dst, r.values(len(dst))) }),
	"Sigmoid": flat(func(r source, dst []float32) {
		AddScaled(dst, dst, float32(len(dst)))
		Sigmoid(dst, dst)
	}),
	"AbsDiffGrad": flat(func(r source, dst []float32) {
		n := len(dst) / 2
		AbsDiffGrad(dst, dst[n:], r.values(n), r.values(n), r.values(n))
	}),
	"Widen": flat(func(r source, dst []float32) {
		src := make([]byte, len(dst))
		for i := range src {
			src[i] = byte(r.Uint32())
		}
		Widen(dst, src, 0.25)
	}),
	"Adam": flat(func(r source, dst []float32) {
		n := len(dst) / 3
		KeepWhere(dst[2*n:], dst[2*n:])
		Adam(dst[:n], dst[n:], dst[2*n:], r.values(n), AdamStep{0.1, 0.01, 0.3, 0.02, 0.9, 0.5})
	}),
}

func flat(run func(r source, dst []float32)) func(source, int) []float32 {
	return func(r source, n int) []float32 {
		dst := r.values(n + 8)
		run(r, dst[:n])
		return dst
	}
}

func with(set kernelSet, run func()) {
	defer func(former kernelSet) { kernels = former }(kernels)
	kernels = set
	run()
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	if len(tuned()) == 0 {
		t.Skip("only the portable kernels run here")
	}
	for name, trial := range trials {
		for seed := range 1000 {
			result := func(set kernelSet) (got []float32) {
				with(set, func() { got = trial(source{rand.New(rand.NewPCG(uint64(seed), 0))}, seed%73) })
				return got
			}
			want, fastest := result(portable), result(tuned()[0])
			for i, got := range fastest {
				if !(math.Abs(float64(got-want[i])) <= 1e-4) {
					t.Fatalf("%s, seed %d: value %d is %v, want %v", name, seed, i, got, want[i])
				}
			}
			for _, set := range tuned()[1:] {
				if !slices.Equal(result(set), fastest) {
					t.Fatalf("%s, seed %d: %s and %s differ", name, seed, set.name, tuned()[0].name)
				}
			}
		}
	}
}

// A value must get the same bits in a full register, in a tail and in a narrow tile.
func TestResultsDoNotDependOnTheirPlace(t *testing.T) {
	const n = 2*16 + 2*4 + 3
	r := source{rand.New(rand.NewPCG(1, 0))}
	start, a, x, y := r.values(6*n), r.matrix(6, 9), r.matrix(9, n), r.values(n)
	for name, run := range map[string]func(dst, x Matrix, y []float32){
		"AddScaled":  func(dst, _ Matrix, y []float32) { AddScaled(dst.Row(0), y, 0.3) },
		"AddProduct": func(dst, x Matrix, y []float32) { AddProduct(dst.Row(0), x.Row(0), y) },
		"Sigmoid":    func(dst, _ Matrix, y []float32) { Sigmoid(dst.Row(0), y) },
		"Adam": func(dst, _ Matrix, y []float32) {
			KeepWhere(dst.Row(2), dst.Row(2))
			Adam(dst.Row(0), dst.Row(1), dst.Row(2), y, AdamStep{0.1, 0.01, 0.3, 0.02, 0.9, 0.5})
		},
		"Multiply": func(dst, x Matrix, _ []float32) { Multiply(dst, Product{A: a, B: x, Plus: dst}) },
	} {
		for _, set := range tuned() {
			together, apart := Dense(6, n, slices.Clone(start)), Dense(6, n, slices.Clone(start))
			with(set, func() {
				run(together, x, y)
				for j := range n {
					run(apart.Columns(j, 1), x.Columns(j, 1), y[j:])
				}
			})
			if !slices.Equal(together.Data, apart.Data) {
				t.Errorf("%s with %s: got %v together, and %v apart", name, set.name, together.Data, apart.Data)
			}
		}
	}
}

func TestMultiplyByHand(t *testing.T) {
	dst := Dense(2, 2, make([]float32, 4))
	Multiply(dst, Product{
		A: Dense(3, 2, []float32{1, 4, 2, 5, 3, 6}), TransposeA: true,
		B:    Dense(3, 2, []float32{1, 0, 0, 1, 1, -1}),
		Plus: Dense(1, 2, []float32{10, 0.5}).Repeat(2), Rectify: true,
	})
	if want := []float32{14, 0, 20, 0}; !slices.Equal(dst.Data, want) {
		t.Errorf("got %v, want %v", dst.Data, want)
	}
}

func TestMisfitOperandsPanic(t *testing.T) {
	m := Dense(2, 8, make([]float32, 16))
	for name, run := range map[string]func(){
		"shapes":       func() { Multiply(m, Product{A: m, B: m}) },
		"short data":   func() { Transpose(Matrix{m.Data[:15], 8, 2, 2}, m) },
		"row too high": func() { Scatter(m.At([]int32{2}), m.At([]int32{0}), []float32{1}) },
		"row negative": func() { Dots([]float32{0}, m.At([]int32{0}), m.At([]int32{-1})) },
		"last operand": func() { ScatterProduct(m.At([]int32{0}), m.At([]int32{1}), m.At([]int32{2}), []float32{1}) },
		"last entry":   func() { AbsDiff(m, m.At([]int32{0, 2}), m.At([]int32{0, 1})) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			run()
		})
	}
}

// BenchmarkMultiply runs the products of the models beside gonum's.
func BenchmarkMultiply(b *testing.B) {
	for _, shape := range []struct {
		name       string
		m, k, n    int
		transposeA bool
	}{
		{"layer", 1200, 32, 32, false},
		{"gradient", 32, 1200, 32, true},
		{"paper", 216, 64, 64, false},
		{"query", 25, 32, 32, false},
		{"head", 64, 120, 32, false},
	} {
		r := rand.New(rand.NewPCG(1, 0))
		random := func(rows, cols int) Matrix {
			m := Dense(rows, cols, make([]float32, rows*cols))
			for i := range m.Data {
				m.Data[i] = r.Float32()
			}
			return m
		}
		dst, p, transposeA := random(shape.m, shape.n), Product{A: random(shape.m, shape.k), B: random(shape.k, shape.n)}, blas.NoTrans
		if shape.transposeA {
			p.A, p.TransposeA, transposeA = random(shape.k, shape.m), true, blas.Trans
		}
		run := func(name string, multiply func()) {
			b.Run(fmt.Sprintf("%s-%dx%dx%d/%s", shape.name, shape.m, shape.k, shape.n, name), func(b *testing.B) {
				for b.Loop() {
					multiply()
				}
				b.ReportMetric(2*float64(shape.m*shape.k*shape.n)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
		run("gonum", func() { blas32.Gemm(transposeA, blas.NoTrans, 1, p.A.general(), p.B.general(), 0, dst.general()) })
		for _, set := range tuned() {
			with(set, func() { run(set.name, func() { Multiply(dst, p) }) })
		}
	}
}
