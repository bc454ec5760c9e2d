package cluster

import (
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/queue"
)

func TestATaskGoesToAnIdleNode(t *testing.T) {
	r := newRig(t, 2, 1, 2)
	claim := func() string { return queue.Claim(t.Context(), r.nodes[0].conn, 0) }
	r.must(r.nodes[0].worker.Run(func() error {
		r.eventually("the idle node is claimed", func() bool {
			node := claim()
			if node == nodeName(0) {
				t.Error("a busy node was claimed")
			}
			return node == nodeName(1)
		})
		r.eventually("it is idle again, since no task came", func() bool { return claim() == nodeName(1) })
		return r.nodes[1].worker.Run(func() error {
			r.equal("the claim while all are busy", claim(), "")
			r.do(r.nodes[0], simdb.Request{Join: &simdb.JoinOptions{Within: new(1.0)}}) // which does not wait for them
			return nil
		})
	}))
}

func TestATaskOutlivesItsNode(t *testing.T) {
	w := newTwin(t, 3, 1, 3)
	var records []graph.Record
	for _, id := range strings.Split("abcdefghijklmnopqrstuvwxyz", "") {
		records = append(records, w.record(id, "CC"))
		records[len(records)-1].Props = map[string]string{"text": strings.Repeat(id, smallPayload/16)} // its pairs are more than a call has on its way
	}
	w.same("the records", true, simdb.Request{Put: records})
	join := simdb.Request{Join: &simdb.JoinOptions{Within: new(0.0), Records: true}}
	var got []simdb.Row
	w.must(w.nodes[0].worker.Run(func() error { // so that only node 2 is idle
		return w.nodes[1].worker.Run(func() error {
			w.eventually("node 2 takes tasks", func() bool { return queue.Claim(t.Context(), w.nodes[0].conn, 0) == nodeName(2) })
			w.must(w.nodes[2].worker.Run(func() error { return nil }))
			w.must(w.nodes[2].conn.Flush())
			return relay(t.Context(), w.nodes[0], join, func(row simdb.Row) error {
				if row.NearPair != nil {
					got = append(got, row)
				}
				return w.nodes[2].Close()
			})
		})
	}))
	w.equal("the pairs", slices.Sorted(slices.Values(lines(got))), slices.Sorted(slices.Values(lines(w.do(w.db, join)))))
}
