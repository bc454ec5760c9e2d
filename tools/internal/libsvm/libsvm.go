// Package libsvm writes Gram matrices in the form that LIBSVM's svm-train reads
// with -t 4. It imports no other package of simdb.
package libsvm

import "strconv"

// AppendRow appends one line of a precomputed kernel to dst, as in
// "-1 0:2 1:0.25 2:1\n". LIBSVM needs class to be a number, and serial to count
// the rows from 1. It finds values by their place, so zeros are written too.
func AppendRow(dst []byte, class string, serial int, row []float64) []byte {
	dst = append(append(dst, class...), " 0:"...)
	dst = strconv.AppendInt(dst, int64(serial), 10)
	for i, value := range row {
		dst = strconv.AppendInt(append(dst, ' '), int64(i+1), 10)
		dst = strconv.AppendFloat(append(dst, ':'), value, 'f', -1, 64)
	}
	return append(dst, '\n')
}
