// Package cluster is a database that is cut into shards, each of which several nodes hold.
// A [Node] is a [simdb.Searcher] for the whole of it, and package remote can serve one.
// docs/cluster.md says how to run a cluster, and what it promises.
//
// NATS carries the messages, and JetStream agrees on the order of writes. Each *group* of
// replicas has one log. The groups are the shards and the *catalogue*, which fixes the schema and
// holds the labelled pairs, with copies of their graphs. A replica is an ordinary database.
//
// The node that gets a request coordinates it, and keeps nothing of it. A write is appended to the
// logs of its shards, and acknowledged when a quorum of the replicas have applied it (write.go). A
// read first polls the nodes, which shows how far a replica must be to have every such write
// (view.go), and then asks one replica of each shard (ask.go). So it needs no leader, and does not
// wait for an election.
package cluster
