package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/simdb/graph"
	"example.com/simdb/similarity"
	"example.com/simdb/tools/internal/measure"
)

func (b *bench) pairs(ctx context.Context) error {
	records, err := b.read(ctx, aidsScreen)
	if err != nil {
		return err
	}
	fmt.Println("| Nodes | Pairs | Mean distance | AStar-BMao, ms a pair | simdb | Times faster |\n|--:|--:|--:|--:|--:|--:|")
	for _, set := range []struct{ nodes, pairs int }{{10, 5000}, {15, 500}, {20, 50}} {
		sized := slices.DeleteFunc(slices.Clone(records), func(r graph.Record) bool { return r.Graph.NumNodes() != set.nodes })
		random := rand.New(rand.NewPCG(uint64(set.nodes), 0))
		var from, to []*graph.Graph
		for range set.pairs {
			order := random.Perm(len(sized))
			from, to = append(from, sized[order[0]].Graph), append(to, sized[order[1]].Graph)
		}
		if err := b.Row(fmt.Sprint("pairs-", set.nodes), func() (string, error) { return b.comparePairs(ctx, from, to) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) comparePairs(ctx context.Context, from, to []*graph.Graph) (string, error) {
	found, sum := make([]int, len(from)), 0
	ours, err := measure.CPU(func() error {
		for i := range from {
			found[i] = similarity.Distance(ctx, from[i], to[i], nil).Upper
			sum += found[i]
		}
		return ctx.Err()
	})
	if err != nil {
		return "", err
	}

	left, err := b.writeForPeer("from", from)
	if err != nil {
		return "", err
	}
	right, err := b.writeForPeer("to", to)
	if err != nil {
		return "", err
	}
	args := []string{"-m", "pair", "-g", "-q", left, "-d", right}
	out, theirs, err := b.peer.run(ctx, args, slices.Concat(args, []string{"-t", "0"}))
	if err != nil {
		return "", err
	}
	if want := numbersAfter("*** GEDs ***", out); !slices.Equal(found, want) {
		return "", fmt.Errorf("simdb finds the distances %v, and the peer %v", found, want)
	}
	return fmt.Sprintf("| %d | %d | %.1f | %s |", from[0].NumNodes(), len(from), float64(sum)/float64(len(from)), beside(theirs, ours, len(from))), nil
}
