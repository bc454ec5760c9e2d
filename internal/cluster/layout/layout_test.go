package layout

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func TestARenamedRecordStaysInItsShard(t *testing.T) {
	for id, same := range map[string]bool{"a~0123abcd": true, "a~0123abcd~ffffffff": true, "a~0123abc": false, "a~0123abcg": false, "a-0123abcd": false} {
		if got := ShardOf(id, 1<<30) == ShardOf("a", 1<<30); got != same {
			t.Errorf("%s is with a: %v", id, got)
		}
	}
	if got := ShardOf("a", 1000); got != 0xe6c632b61e964e1f%1000 { // the published XXH3 of "a"
		t.Errorf("a has moved to shard %d, and stored clusters would not find it", got)
	}
}

func TestLayoutsAreEvenAndMoveLittle(t *testing.T) {
	const shards, replicas = 12, 3
	l := New(Cluster{Shards: shards, Replicas: replicas}, []string{"n0"})
	step := func(next *Layout) {
		t.Helper()
		load, moved := make(map[string]int), 0
		for g, holders := range next.Groups {
			if len(slices.Compact(slices.Clone(holders))) != min(replicas, len(next.Nodes)) {
				t.Fatalf("group %d is on %v, of %v", g, holders, next.Nodes)
			}
			for _, n := range holders {
				if g < shards {
					if load[n]++; !slices.Contains(l.Groups[g], n) {
						moved++
					}
				}
			}
		}
		loads := slices.Sorted(maps.Values(load))
		if !slices.Equal(slices.Sorted(maps.Keys(load)), next.Nodes) || loads[len(loads)-1]-loads[0] > 1 || moved > loads[len(loads)-1]+2 {
			t.Fatalf("%d replicas moved, to give %v", moved, load)
		}
		l = next
	}
	for i := 1; i < 9; i++ {
		step(l.WithNodes(append(l.Nodes, fmt.Sprint("n", i))))
	}
	for _, n := range []string{"n4", "n0", "n8", "n2"} {
		step(l.Without(n))
	}
}
