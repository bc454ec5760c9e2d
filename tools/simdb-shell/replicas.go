package main

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

// replicas are those of a cluster, by shard; one database has none.
type replicas [][]simdb.ReplicaStats

func (shards replicas) with(list []simdb.ReplicaStats) replicas {
	for _, r := range list {
		if n := len(shards); n == 0 || shards[n-1][0].Shard != r.Shard {
			shards = append(shards, nil)
		}
		shards[len(shards)-1] = append(shards[len(shards)-1], r)
	}
	return shards
}

// cells returns what stats adds for them. A table has a line for each shard.
func (shards replicas) cells() (cells []table.Cell) {
	if shards == nil {
		return nil
	}
	var rows [][]table.Cell
	lag := 0
	for _, shard := range shards {
		cells = append(cells, table.Text(shard[0].Shard, describeReplicas(shard)).In(table.Aligned))
		for _, r := range shard {
			lag = max(lag, r.Lag)
			rows = append(rows, []table.Cell{
				table.Text("shard", r.Shard), table.Text("node", r.Node), table.Text("state", r.State), table.Int("graphs", r.Graphs), table.Int("lag", r.Lag),
			})
		}
	}
	return append([]table.Cell{table.Int("shards", len(shards)-1), table.Int("lag", lag), table.Rows("replicas", rows)}, cells...) // the catalogue is none
}

// mentionLacking names the shards that cannot serve, after an incomplete answer to --partial.
func (j *job) mentionLacking() {
	if j.server == nil {
		return
	}
	serves := func(r simdb.ReplicaStats) bool { return r.State == "serving" || r.State == "read-only" }
	for row := range j.server.Do(j.ctx, simdb.Request{Stats: true}) { // whose first row needs no shard to answer
		for _, shard := range replicas(nil).with(row.Replicas) {
			if shard[0].Shard != "catalogue" && !slices.ContainsFunc(shard, serves) {
				j.notef("%s cannot serve: %s", shard[0].Shard, describeReplicas(shard))
			}
		}
		return
	}
}

func describeReplicas(shard []simdb.ReplicaStats) string {
	var parts []string
	for _, r := range shard {
		part := strings.TrimSpace(r.Node + " " + r.State)
		if r.Lag > 0 {
			part += fmt.Sprintf(" (%d behind)", r.Lag)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
