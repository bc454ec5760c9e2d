package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/simdb/internal/index/scan"
)

// An Assignment puts a row in a cluster.
type Assignment struct {
	Member
	Cluster int // from 1
	Centre  bool
	Cost    int // from the centre
}

// Cluster is the sphere exclusion of Taylor (1995) and Butina (1999). It takes the selected
// rows by falling number of neighbours within a distance from them, and then by serial number.
// One that is still free becomes a centre, and takes its free neighbours.
//
// Each cluster comes whole: its centre, and then the others by cost and serial number. If
// ctx ends during the join, the clusters of the pairs found so far come with its error.
func (e *Engine) Cluster(ctx context.Context, s scan.Selection, within float64, progress func(done, total int)) ([]Assignment, error) {
	radius, err := e.radius(within)
	if err != nil {
		return nil, err
	}
	type neighbour struct{ place, cost int }
	var members []Member
	err = e.Index.Each(ctx, s, func(c scan.Candidate) error {
		row, err := e.Index.Row(c)
		members = append(members, memberOf(&row))
		return err
	})
	if err != nil {
		return nil, err
	}
	bySerial := func(a, b Member) int { return cmp.Compare(a.Serial, b.Serial) }
	slices.SortFunc(members, bySerial)
	neighbours, symmetric := make([][]neighbour, len(members)), !e.Measure.Traits().Asymmetric
	err = (&rangeJoin{Engine: e, radius: radius, Join: Join{Selection: s, Progress: progress, Found: func(l Link) error {
		a, _ := slices.BinarySearchFunc(members, l.A, bySerial)
		b, _ := slices.BinarySearchFunc(members, l.B, bySerial)
		if neighbours[a] = append(neighbours[a], neighbour{b, l.Upper}); symmetric {
			neighbours[b] = append(neighbours[b], neighbour{a, l.Upper})
		}
		return nil
	}}}).run(ctx)
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}

	order := make([]int, len(members))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(len(neighbours[b])-len(neighbours[a]), a-b) })
	list, taken, cluster := make([]Assignment, 0, len(members)), make([]bool, len(members)), 0
	for _, centre := range order {
		if taken[centre] {
			continue
		}
		cluster++
		list, taken[centre] = append(list, Assignment{members[centre], cluster, true, 0}), true
		slices.SortFunc(neighbours[centre], func(a, b neighbour) int { return cmp.Or(a.cost-b.cost, a.place-b.place) })
		for _, n := range neighbours[centre] {
			if !taken[n.place] {
				list, taken[n.place] = append(list, Assignment{members[n.place], cluster, false, n.cost}), true
			}
		}
	}
	return list, err
}
