// Package layout says which shard has an id, and which nodes are to hold each group of replicas.
package layout

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/zeebo/xxh3"
)

// ShardOf returns the shard of an id. A load renames a record by adding "~" and eight hex digits,
// and these do not count, so that one shard can decide that alone. Stored data depends on this function.
func ShardOf(id string, shards int) int {
	const suffix = len("~01234567")
	for len(id) >= suffix && id[len(id)-suffix] == '~' && strings.Trim(id[len(id)-suffix+1:], "0123456789abcdef") == "" {
		id = id[:len(id)-suffix]
	}
	return int(xxh3.HashString(id) % uint64(shards))
}

// ShardsFile has the number of shards in a backup, so that one which is missing is noticed.
const ShardsFile = "catalogue/SHARDS"

// A Cluster is what its founders fix for good. Each node's folder keeps it too, so it outlasts the layout.
type Cluster struct {
	ID               string // tells it from any other
	Shards, Replicas int
}

// A Layout is the aim that the nodes work towards. No promise rests on it: who holds a group is
// in that group's log, and a node that acts on an old layout only wastes work.
type Layout struct {
	Cluster
	Nodes   []string
	Retired []string   // which stay out when they start again, unless that is with an empty folder
	Groups  [][]string // the shards and then the catalogue, each with its nodes in order
	// Servers has the id of each node's own NATS server, if it has one.
	Servers map[string]string

	revision uint64
	stored   time.Time // which tells it from one of a bucket that was lost
}

// New spreads the shards and the catalogue of a cluster over some nodes.
func New(c Cluster, nodes []string) *Layout {
	l := &Layout{Cluster: c, Servers: make(map[string]string), Groups: make([][]string, c.Shards+1)}
	return l.WithNodes(nodes)
}

// WithNodes returns a layout for at least one node, whose numbers of shards differ by at most
// one. It moves few replicas.
func (l *Layout) WithNodes(nodes []string) *Layout {
	next := &Layout{Cluster: l.Cluster, Servers: maps.Clone(l.Servers), Nodes: slices.Compact(slices.Sorted(slices.Values(nodes))), revision: l.revision}
	next.Retired = slices.DeleteFunc(slices.Clone(l.Retired), func(n string) bool { return slices.Contains(nodes, n) })
	load := make(map[string]int) // in shards, since the catalogue is small
	count := func(group int, node string, n int) {
		if group < l.Shards {
			load[node] += n
		}
	}
	for g, holders := range l.Groups {
		next.Groups = append(next.Groups, slices.DeleteFunc(slices.Clone(holders), func(n string) bool { return !slices.Contains(nodes, n) }))
		for _, n := range next.Groups[g] {
			count(g, n, 1)
		}
	}
	byLoad := func(a, b string) int { return load[a] - load[b] }
	for moved := true; moved; {
		moved = false
		for g, holders := range next.Groups {
			others := slices.DeleteFunc(slices.Clone(next.Nodes), func(n string) bool { return slices.Contains(holders, n) })
			if len(others) == 0 {
				continue
			}
			idlest := slices.MinFunc(others, byLoad)
			if len(holders) >= l.Replicas {
				busiest := slices.MaxFunc(holders, byLoad)
				if g == l.Shards || load[busiest] <= load[idlest]+1 {
					continue
				}
				holders = slices.DeleteFunc(holders, func(n string) bool { return n == busiest })
				count(g, busiest, -1)
			}
			count(g, idlest, 1)
			next.Groups[g], moved = slices.Sorted(slices.Values(append(holders, idlest))), true
		}
	}
	return next
}

// Without returns a layout from which a node, which is not the last, has retired.
func (l *Layout) Without(node string) *Layout {
	next := l.WithNodes(slices.DeleteFunc(slices.Clone(l.Nodes), func(n string) bool { return n == node }))
	next.Retired = append(next.Retired, node)
	return next
}

// A Store keeps the layout in a JetStream bucket.
type Store struct{ kv jetstream.KeyValue }

const bucket, key = "simdb", "layout"

// ErrNone says that no layout has been stored.
var ErrNone = jetstream.ErrKeyNotFound

// Open makes the bucket, with so many copies, if it is not there.
func Open(ctx context.Context, js jetstream.JetStream, copies int) (*Store, error) {
	kv, err := js.KeyValue(ctx, bucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		kv, err = js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: bucket, Replicas: copies})
	}
	return &Store{kv}, err
}

// Get returns the stored layout, or else known if that is later. Known may be nil.
func (s *Store) Get(ctx context.Context, known *Layout) (*Layout, error) {
	entry, err := s.kv.Get(ctx, key)
	if err != nil || known != nil && known.revision >= entry.Revision() && !entry.Created().After(known.stored) {
		return known, err
	}
	l := &Layout{revision: entry.Revision(), stored: entry.Created()}
	if err := json.Unmarshal(entry.Value(), l); err != nil {
		return known, err
	} else if l.ID == "" || l.Servers == nil || l.Shards < 1 || l.Replicas < 1 || len(l.Groups) != l.Shards+1 {
		return known, errors.New("the bucket " + bucket + " holds no layout of a cluster")
	}
	return l, nil
}

// Put stores l, unless another has replaced the one that it was made from.
func (s *Store) Put(ctx context.Context, l *Layout) (err error) {
	data, _ := json.Marshal(l) // of numbers and strings
	l.revision, err = s.kv.Update(ctx, key, data, l.revision)
	return err
}
