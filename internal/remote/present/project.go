package present

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/remote/wire"
)

const mostPoints = 20_000

var errManyPoints = wire.Limitf("a map has at most %d points; ask for a sample", mostPoints)

// project gives each record of the rows a point, and says what those are made of.
func (a *answer) project(rows []*wire.Row) (projected string, _ error) {
	var records []*graph.Record
	var shown []*wire.Shown
	for _, row := range rows {
		for _, r := range recordsOf(row) {
			records, shown = append(records, r), append(shown, row.Shown[r])
		}
	}
	if len(records) > mostPoints {
		return "", errManyPoints
	}
	projected = "embeddings"
	vectors, err := a.embed(records)
	if errors.Is(err, simdb.ErrNoModel) {
		projected, vectors = "sketches", sketches(records)
	} else if err != nil {
		return "", err
	}
	for i, point := range principalComponents(vectors) {
		shown[i].Point = point
	}
	return projected, nil
}

// sketches returns that of each record at unit length, and with the roots of its counts, so that
// neither the size of a graph nor its commonest label decides its place (the Hellinger mapping).
func sketches(records []*graph.Record) [][]float32 {
	vectors := make([][]float32, len(records))
	var c colour.Colouring
	for i, r := range records {
		c.Set(r.Graph)
		counts, sum := sketch.Of(&c), 0.0
		for _, count := range counts {
			sum += float64(count)
		}
		vectors[i] = make([]float32, len(counts))
		for j, count := range counts {
			vectors[i][j] = float32(math.Sqrt(float64(count) / max(sum, 1)))
		}
	}
	return vectors
}

// principalComponents returns the first two of each vector, scaled to lie between -1 and 1.
func principalComponents(vectors [][]float32) [][]float32 {
	flat := make([]float32, 2*len(vectors))
	points := slices.Collect(slices.Chunk(flat, 2))
	if len(vectors) < 2 || len(vectors[0]) < 2 {
		return points
	}
	n, dim := len(vectors), len(vectors[0])
	data := mat.NewDense(n, dim, nil)
	for j := range dim {
		mean := 0.0
		for _, vector := range vectors {
			mean += float64(vector[j]) / float64(n)
		}
		for i, vector := range vectors {
			data.Set(i, j, float64(vector[j])-mean)
		}
	}
	var covariance mat.SymDense
	var eigen mat.EigenSym
	if stat.CovarianceMatrix(&covariance, data, nil); !eigen.Factorize(&covariance, true) {
		return points
	}
	var axes, places mat.Dense
	eigen.VectorsTo(&axes) // by rising variance
	places.Mul(data, axes.Slice(0, dim, dim-2, dim))
	reach := max(mat.Max(&places), -mat.Min(&places), 1e-6)
	for i, point := range points {
		point[0], point[1] = float32(places.At(i, 1)/reach), float32(places.At(i, 0)/reach)
	}
	return points
}
