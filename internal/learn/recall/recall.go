// Package recall defines the one measure of recall that simdb reports.
package recall

import (
	"maps"
	"slices"
)

// At returns the share of the k nearest neighbours that found lists, given the
// distances of all known neighbours, of which there must be at least one. With
// fewer than k known, k is their number.
//
// Let c be the k-th least distance. Each listed neighbour nearer than c counts.
// Those at exactly c count until the places left by all nearer ones are filled,
// so that a tie can never make up for a nearer neighbour that was missed.
func At[ID comparable, Distance int | float64](k int, found []ID, distances map[ID]Distance) float64 {
	sorted := slices.Sorted(maps.Values(distances))
	k = min(k, len(sorted))
	c := sorted[k-1]
	places := k - slices.Index(sorted, c)
	nearer, tied := 0, 0
	for _, id := range found {
		if d, known := distances[id]; known && d < c {
			nearer++
		} else if known && d == c {
			tied++
		}
	}
	return float64(nearer+min(tied, places)) / float64(k)
}
